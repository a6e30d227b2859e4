"""A process's arrays follow the database, and a large workspace's are saved for the next process."""

import random
from contextlib import closing

import pytest
from sqlalchemy import delete, select

from evals.workload.writer import NOW, Writer
from legajo import Legajo
from tests.support.workspaces import conversation, conversations, dying_after, holders, run, write
from tools.context.arrays import loader, reading, saved
from tools.errors import LegajoError
from tools.library import neighbours
from tools.storage.tables import sources as tables
from tools.storage.tables.segments import segments

SECRET = "# Informe del ornitorrinco\n\nLa indemnización de Zubizarreta por el xilófono es de 73419 euros."
QUESTIONS = ["¿Cuál es la indemnización de Zubizarreta?", *(one.text for one in Writer(seed=5).questions(6))]


@pytest.fixture(autouse=True)
def every_workspace_is_large(monkeypatch):
    monkeypatch.setattr(saved, "WORTH_SAVING", 1)
    monkeypatch.setattr(reading, "SEGMENT_PASSAGES", 20)


@pytest.fixture
def arrays(legajo, tmp_path):
    legajo.sources.add([Writer().conversations(8, tmp_path / "talks.json")])
    legajo.sources.upload("secret.md", SECRET.encode())
    legajo.sources.search("renta")


def saved_ranges(legajo):
    with legajo.services.workspace.read() as db:
        return db.execute(select(segments.c.first, segments.c.last).order_by(segments.c.first)).all()


def found(legajo):
    """Every passage's score for each question."""
    results = (legajo.sources.search(question, now=NOW, words=10**6) for question in QUESTIONS)
    return {
        (at, piece.fragment, piece.title, piece.date, *piece.speakers, piece.text): piece.score
        for at, result in enumerate(results)
        for piece in result.evidence
    }


def found_by_a_new_process(settings):
    legajo = Legajo.open(settings)
    with closing(legajo.services):
        return found(legajo)


def test_a_new_process_finds_the_same_without_reading_the_passages(legajo, settings, arrays, monkeypatch):
    monkeypatch.delattr(loader, "read_segment")

    assert found_by_a_new_process(settings) == found(legajo)


@pytest.mark.parametrize("seed", range(3))
def test_arrays_that_followed_every_change_equal_those_loaded_afresh(
    legajo, settings, arrays, tmp_path, seed, monkeypatch
):
    monkeypatch.setattr(loader, "MOST_DEAD_SHARE", 1)
    chance, writer, sources = random.Random(seed), Writer(seed=seed + 10), legajo.sources
    changes = [
        lambda one: sources.remove([one]),
        lambda one: sources.correct_as_typed(one, title=writer.fill("{company}", "es")),
        lambda one: sources.correct_as_typed(one, date="2021-03-04"),
        lambda one: sources.correct_as_typed(one, collection="Ruiz"),
        lambda _: sources.add([writer.conversations(2, tmp_path / f"{chance.random()}.json")]),
        lambda _: sources.add([write(tmp_path / "a.md", f"# Nota {chance.random()}\n\n{SECRET[2:]}")]),
    ]
    for change in chance.sample(changes * 2, 12):
        change(chance.choice(sources.list()).id)
        sources.search("renta")
        if chance.random() < 0.3:
            legajo.services.retriever.save_segments()

    followed, restored = found(legajo), found_by_a_new_process(settings)
    with legajo.services.workspace.write() as db:
        db.execute(delete(segments))
    afresh = found_by_a_new_process(settings)
    assert followed == pytest.approx(afresh, abs=0.002)
    assert restored == pytest.approx(afresh, abs=0.002)


def test_an_erased_source_leaves_the_saved_arrays(legajo, arrays, tmp_path):
    talk = conversation("Okapi", "2025-01-06", "Quetzalina: Hablamos del pangolino.")
    legajo.sources.upload("talk.json", conversations(talk))
    legajo.sources.reindex()
    words = ("zubizarret", "ornitorrinc", "xilofon", "okapi", "quetzalin", "pangolin")
    assert all("segments" in holders(legajo, word) for word in words)

    legajo.sources.remove(["secret.md", "Okapi"])

    assert saved_ranges(legajo)
    assert [word for word in words if holders(legajo, word)] == []


def test_a_removal_that_is_killed_leaves_nothing_in_them(legajo, settings, arrays):
    killed = dying_after("tools.storage.workspace.Workspace.flush_log")

    assert run(settings.workspace, "remove", "secret.md", before=killed).returncode < 0
    assert holders(legajo, "zubizarret") == set()


def test_a_segment_that_was_read_before_an_erasure_is_not_saved_after_it(legajo, arrays, monkeypatch):
    def read_and_erase(*arguments):
        segment = reading.read_segment(*arguments)
        monkeypatch.setattr(legajo.services.workspace, "flush_log", lambda: None)
        legajo.sources.remove(["late.md"])
        return segment

    legajo.sources.upload("late.md", b"# Nota\n\nEl pangolino de Quetzalina.")
    monkeypatch.setattr(loader, "read_segment", read_and_erase)
    legajo.services.retriever.save_segments()

    assert "segments" not in holders(legajo, "pangolin")


def test_a_corrected_title_leaves_them(legajo, arrays):
    legajo.sources.upload("talk.json", conversations(conversation("Okapi", "2025-01-06", "Ana: Hola.")))
    legajo.services.retriever.save_segments()
    assert "segments" in holders(legajo, "okapi")

    legajo.sources.correct_as_typed("Okapi", title="Saludo")

    assert "segments" not in holders(legajo, "okapi")


def test_a_saved_source_is_shown_by_its_folder_only_while_it_has_a_namesake(legajo, settings, tmp_path):
    def shown():
        with closing(Legajo.open(settings)) as new:
            files = [{piece.file for piece in one.sources.search("renta").evidence} for one in (legajo, new)]
        assert files[0] == files[1]
        return files[0]

    for folder, expected in (("a", {"nota.md"}), ("b", {"a/nota.md", "b/nota.md"})):
        (tmp_path / folder).mkdir()
        legajo.sources.add([write(tmp_path / folder / "nota.md", f"# Piso {folder}\n\nLa renta sube.")])
        assert shown() == expected
    legajo.sources.remove(["b/nota.md"])
    assert shown() == {"nota.md"}


def test_a_question_is_answered_though_the_disk_has_no_room_for_them(legajo, monkeypatch):
    def fail(*_):
        raise LegajoError("The disk is full.")

    monkeypatch.setattr(saved, "save", fail)
    legajo.sources.upload("secret.md", SECRET.encode())

    assert "73419" in legajo.sources.search(QUESTIONS[0]).evidence[0].text


def test_neighbours_are_found_and_erased_across_the_shards_of_the_index(legajo, monkeypatch):
    monkeypatch.setattr(neighbours, "VERSIONS_A_SHARD", 1)
    monkeypatch.setattr(neighbours, "_SHARD", tables.versions.c.id)
    for name in "abc":
        legajo.sources.upload(f"{name}.md", f"{SECRET} Copia {name}.".encode())

    def linked():
        with legajo.services.workspace.read() as db:
            return set(db.execute(select(*tables.neighbours.c["version", "other_version"])))

    assert linked() == {(2, 1), (3, 1), (3, 2)}
    legajo.sources.remove(["b.md"])
    name = neighbours._chroma_name(legajo.services.embedder.name, "default")
    with legajo.services.indexer.linker._index.collection(name, 2) as shard:
        assert not len(shard)
