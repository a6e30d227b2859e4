import datetime as dt
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.context.pictures import lanes, parts
from tools.context.pictures.axis import MARKS_A_TICK, Axis
from tools.context.pictures.subjects import find_subjects
from tools.context.settings import GraphSettings
from tools.result import Window


def test_the_views_of_an_empty_workspace_are_empty(legajo):
    assert legajo.context_graph.by_source().nodes == []
    assert legajo.context_graph.statistics().nodes == 0


def test_changing_the_threshold_relinks_at_once(practice, legajo):
    def links(threshold):
        legajo.services.workspace.preferences.set(GraphSettings(alpha=0, threshold=threshold))
        picture = legajo.context_graph.by_source()
        titles = {node.id: node.label for node in picture.nodes}
        similar = (link for link in picture.links if link.kind == "similarity")
        return {frozenset((titles[link.source], titles[link.target])) for link in similar}

    assert links(1.0) == set()
    assert frozenset(("Consulta de Pilar", "Consulta de Ramiro")) in links(0.6)
    assert legajo.context_graph.statistics().components < 5


def test_a_view_is_filtered_by_date(practice, legajo):
    september = Window(start=dt.date(2024, 9, 1), end=dt.date(2024, 10, 1))

    labels = {node.label for node in legajo.context_graph.fragments(september).nodes}

    assert labels == {"Consulta de Ramiro", "Consulta de Sonia"}
    assert legajo.context_graph.statistics(september).sources == 2


def test_the_answer_tree_has_the_question_at_its_root(practice, legajo):
    question = "¿Qué casos hay sobre desahucios?"

    tree = legajo.context_graph.answer_tree(question, practice.find(question).evidence)

    assert [node.label for node in tree.nodes] == [question, "Consulta de Pilar", "Consulta de Ramiro"]
    assert {link.source for link in tree.links} == {"question"}


@pytest.fixture
def matters(shelf):
    shelf.talks(
        ("Order placed", "2024-03-04", "Ana: We ordered the turbines under contract CT-2024-031."),
        ("Order confirmed", "2024-03-05", "Bea: The supplier signed today."),
        ("Late delivery", "2024-10-01", "Ana: Nothing has arrived, in breach of contract CT-2024-031."),
        collection="Norvik",
    )
    shelf.document("memo.md", "# Penalty memo\n\nSee the minutes called Late delivery.", "Norvik")
    shelf.talks(("Roof leak", "2025-01-20", "Eva: Rain comes through the roof."), collection="Alba")
    return shelf


@pytest.fixture
def archive(shelf):
    """One collection with three clients in it, and too many sources for a row each."""
    clients = {"Benedetti": "cheque debt", "Cardozo": "dismissal wages", "Rinaudo": "inheritance house"}
    shelf.talks(
        *(
            (
                f"Call {at}",
                f"2024-{at % 12 + 1:02}-{at + 1:02}",
                f"Ana: {name} rang about the {matter}, {at}.",
            )
            for name, matter in clients.items()
            for at in range(15)
        )
    )
    return shelf


def named_links(picture):
    titles = {node.id: node.label for node in picture.nodes}
    return {(link.kind, *sorted((titles[link.source], titles[link.target]))) for link in picture.links}


def reachable(view, path=()):
    """Every source that can be opened by pressing groups and turning pages."""
    for page in range(view(path=path).pages):
        for node in view(path=path, page=page).nodes:
            if node.count > 1:
                inside = [*reachable(view, node.path)]
                assert len(inside) == node.count
                yield from inside
            else:
                yield node.id


def test_each_collection_has_a_lane_in_which_close_sources_are_a_group(matters, legajo):
    picture = legajo.context_graph.by_source()

    assert [(lane.label, lane.count) for lane in picture.lanes] == [("Alba", 1), ("Norvik", 4)]
    roof, march, late, memo = picture.nodes
    assert (march.count, march.x, roof.x, memo.x) == (2, 0, pytest.approx(1), None)
    assert march.x < late.x < roof.x
    opened = legajo.context_graph.by_source(path=march.path)
    assert [node.label for node in opened.nodes] == ["Order placed", "Order confirmed"]


def test_a_link_between_sources_keeps_its_kind(matters, legajo):
    picture = legajo.context_graph.by_source(path=("collection:Norvik",))

    assert named_links(picture) >= {
        ("shared_identifier", "Late delivery", "Order placed"),
        ("reference", "Late delivery", "Penalty memo"),
    }
    assert set(picture.kinds) == {link.kind for link in picture.links}


def test_a_source_is_shown_with_what_it_is_linked_to_outside_its_group(matters, legajo):
    graph = legajo.context_graph
    placed = graph.by_source(path=graph.by_source().nodes[1].path).nodes[0]

    around = graph.by_source(path=placed.path)

    assert [node.label for node in around.nodes if node.central] == ["Order placed"]
    assert ("shared_identifier", "Late delivery", "Order placed") in named_links(around)


def test_a_long_chat_shows_each_day_that_it_was_active(shelf, legajo):
    days = ("13/01/2024", "13/02/2024", "13/06/2024")
    shelf.document("chat.txt", "\n".join(f"{day}, 10:00 - Ana: Any news on {day}?" for day in days))

    (chat,) = legajo.context_graph.by_source().nodes

    assert (chat.date, chat.last, len(chat.active)) == (dt.date(2024, 1, 13), dt.date(2024, 6, 13), 3)


def test_a_large_collection_is_divided_by_subject_and_can_be_listed_whole(archive, legajo):
    graph = legajo.context_graph
    subjects = sorted(graph.by_source().lanes, key=lambda lane: lane.label)

    assert [(lane.label.split(",")[0], lane.count) for lane in subjects] == [
        ("Benedetti", 15),
        ("Cardozo", 15),
        ("Rinaudo", 15),
    ]
    inside = graph.fragments(path=(f"source:{graph.by_source(path=subjects[1].path).nodes[0].source}",))
    assert "Cardozo" in inside.nodes[0].text
    listed = [node.date for page in (0, 1) for node in graph.by_source(path=("list:",), page=page).nodes]
    assert (len(listed), listed) == (45, sorted(listed))


@pytest.mark.parametrize("most_compared", [2500, 10])
def test_everything_is_reached_once_and_each_count_is_true(
    archive, matters, legajo, monkeypatch, most_compared
):
    monkeypatch.setattr(parts, "MOST_COMPARED", most_compared)
    monkeypatch.setattr(lanes, "MOST_LANES", 2)
    graph, sources = legajo.context_graph, legajo.sources.list()

    assert sorted(reachable(graph.by_source)) == sorted(source.id for source in sources)
    assert len({*reachable(graph.by_source, ("collection:default",))}) == 45
    assert len({*reachable(graph.fragments)}) == sum(source.fragments for source in sources)


def test_a_picture_says_when_it_could_not_follow_every_link(matters, legajo, monkeypatch):
    assert legajo.context_graph.by_source().all_links
    monkeypatch.setattr(lanes, "MOST_FOLLOWED", 2)

    picture = legajo.context_graph.by_source()

    assert (picture.all_links, sum(node.count for node in picture.nodes)) == (False, 5)


@pytest.mark.parametrize(
    "step", ["", "days:x", "days:5-1", f"days:{10**30}-{10**31}", "subject:x", "around:", "x:y"]
)
def test_a_path_is_followed_only_as_far_as_it_leads(matters, legajo, step):
    graph = legajo.context_graph

    assert graph.by_source(path=("collection:Norvik", step), page=7) == graph.by_source(
        path=("collection:Norvik",)
    )


def test_what_a_user_cannot_read_changes_nothing_that_they_see(matters, legajo):
    legajo.accounts.add_user("boss", admin=True)
    boss = legajo.as_user("boss")
    boss.accounts.add_user("ana")
    for name in ("Norvik", "Alba"):
        boss.accounts.grant(name, "ana", "reader")
    graph = boss.as_user("ana").context_graph
    before = graph.by_source(), graph.fragments(), graph.statistics()

    text = b"# Takeover\n\n3 May 1999\n\nLate delivery under contract CT-2024-031 lowers the price."
    (secret,) = boss.sources.upload("takeover.md", text, "Board").sources
    assert boss.context_graph.by_source().total == 6

    assert (graph.by_source(), graph.fragments(), graph.statistics()) == before
    for step in ("collection:Board", f"around:{secret}", f"source:{secret}", f"subject:{secret}"):
        assert (graph.by_source(path=(step,)), graph.fragments(path=(step,))) == before[:2]
    assert graph.of_source(secret).nodes == []


def test_a_removed_source_leaves_the_part_that_was_open(matters, legajo):
    path = legajo.context_graph.by_source().nodes[1].path

    legajo.sources.remove(["Order placed"])

    assert [node.label for node in legajo.context_graph.by_source(path=path).nodes] == ["Order confirmed"]


def test_the_answer_tree_names_the_edge_by_which_a_passage_was_reached(matters, legajo):
    first, second = (
        legajo.sources.read(legajo.sources.get(title).id)[0] for title in ("Order placed", "Late delivery")
    )
    first.path = [first.fragment]
    second.path, second.hops, second.via = [first.fragment, second.fragment], 1, ["shared_identifier"]

    tree = legajo.context_graph.answer_tree("What was ordered?", [first, second])

    assert [link.kind for link in tree.links] == ["match", "shared_identifier"]


@pytest.mark.parametrize("texts", [["same words"] * 5, ["", "1", "?"], ["alpha", "beta", "gamma"]])
def test_texts_that_nothing_tells_apart_have_no_subject(texts):
    assert [(name, len(members)) for name, members in find_subjects(texts, texts)] == [("", len(texts))]


LAST_DAY = dt.date.max.toordinal()


@given(st.lists(st.integers(0, LAST_DAY) | st.integers(739_000, 739_060), max_size=30), st.integers(1, 50))
def test_an_axis_keeps_days_in_order_and_its_labels_apart(days, across):
    axis, dated = Axis(np.array(days, int)), np.array(sorted({*days} - {0}), int)
    places, ticks = axis.place(dated), axis.ticks(across)

    assert all(0 <= one < other <= 1 for one, other in pairwise(places))
    assert all(other.x - one.x > 0.99 * MARKS_A_TICK / across for one, other in pairwise(ticks))
    assert bool(ticks) == bool(len(dated))


def test_one_old_deed_does_not_crush_a_busy_year():
    year = dt.date(2024, 1, 1).toordinal() + np.arange(0, 365, 7)

    axis = Axis(np.append(year, dt.date(1987, 5, 4).toordinal()))

    assert np.ptp(axis.place(year)) > 0.9
    assert len(axis.breaks) == 1
