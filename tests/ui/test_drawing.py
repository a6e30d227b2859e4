from itertools import combinations, pairwise

import htpy as h
import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legajo.configuration import SECTIONS
from tools.context.pictures.shapes import Link, Node, Picture
from tools.text.markdown import plain
from ui.app import safe
from ui.app.graph.drawing import Drawing
from ui.app.graph.layout import spare_links
from ui.app.graph.pictures import stroke
from ui.app.settings.sections import LABELS

URL = "https://elsewhere.example/x?secret=1"
BITS = [
    *("![a](", "[a](", URL, ")", "<", ">", "<img src=", "javascript:x", "[1]", "[r]: ", "![a][r]", '"', "'"),
    *("```", "mermaid", "\n", "\n\n", "| a |\n| - |\n", "`", "\\", "*", " ", "&lt;", "$", " onclick=x "),
]
HARMLESS = {"div", "p", "br", "hr", "em", "strong", "code", "pre", "ul", "ol", "li", "blockquote", "a", "b"}
HARMLESS |= {"table", "thead", "tbody", "tr", "th", "td", "h1", "h2"}


def drawn(text):
    html = safe.markdown(text, lambda number: h.b[number] if number == 1 else None)
    return lxml.html.fromstring(f"<div>{html}</div>")


@given(st.lists(st.sampled_from(BITS), max_size=14).map("".join))
def test_markdown_fetches_nothing_and_hides_no_address(text):
    for element in drawn(text).iter():
        assert element.tag in HARMLESS
        assert set(element.attrib) <= {"class", "href", "target", "rel", "start"}
        if element.tag == "a":
            assert element.text == element.get("href")
            assert element.text.startswith("https://")


@pytest.mark.parametrize(
    ("text", "shown", "citations"),
    [
        ("Rent is $1.000 y $2.000 [1].", "Rent is $1.000 y $2.000 1.", 1),
        (f"{plain('see [1]')}, `[1]` and [7]", "see [1], [1] and [7]", 0),
        (f"[the lease]({URL})", f"the lease ({URL})", 0),
        (f"<{URL}>", URL, 0),
    ],
)
def test_only_real_citations_become_buttons(text, shown, citations):
    page = drawn(text)

    assert (page.text_content().strip(), len(page.findall(".//b"))) == (shown, citations)


def test_a_dense_kind_of_link_is_thinned_to_its_strongest_and_a_rare_one_is_not():
    nodes = [Node(id=str(at), kind="note") for at in range(8)]
    pairs = [(str(one), str(other), other - one) for one, other in combinations(range(8), 2)]
    links = [Link(source=one, target=other, kind="similarity", weight=1 / gap) for one, other, gap in pairs]
    links.append(Link(source="0", target="7", kind="reply", weight=0.1))

    spare = spare_links(Picture(nodes=nodes), links)

    drawn = [(link.source, link.target) for at, link in enumerate(links) if at not in spare]
    assert drawn == [*pairwise("01234567"), ("0", "7")]


def test_a_kind_of_link_that_the_app_never_heard_of_is_drawn_and_named():
    nodes = [Node(id=key, label=key, kind="document", source=key, x=x) for key, x in (("a", 0), ("b", 1))]
    link = Link(source="a", target="b", kind="written_answer", weight=1)
    picture = Picture(nodes=nodes, links=[link], kinds={link.kind: 1}, total=2)

    page = lxml.html.fromstring(str(Drawing(picture, "sources", 54, ()).whole()))

    (edge,), (switch,), (swatch,) = map(page.find_class, ("edge", "kind", "swatch"))
    assert switch.text_content() == "Written answer 1"
    assert edge.get("data-tip").startswith("Written answer")
    assert set(edge.classes) - {"edge"} == set(swatch.classes) - {"swatch"} != {stroke("similarity")}


IN_SETUP = {"provider", "name", "base_url"}


@pytest.mark.parametrize("section", LABELS)
def test_every_setting_has_a_label_in_both_languages(section):
    assert set(LABELS[section]) == set(SECTIONS[section].model_fields) - IN_SETUP
    assert {len(names) for names in LABELS[section].values()} == {2}
