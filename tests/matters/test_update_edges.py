"""What a model read as replacing a fact is an edge of the context graph."""

import datetime as dt
import re

import pytest

from tests.context.conftest import Shelf
from tests.support.matters import MATTER, is_a_revision, mail
from tools.context.settings import GraphSettings
from tools.library.corrections import Correction
from tools.models.choice import ModelSettings

pytestmark = pytest.mark.parametrize(
    "settings", ["sqlite", pytest.param("postgresql", marks=pytest.mark.full)], indirect=True
)

NOW = dt.datetime(2025, 3, 12, 9)
QUESTION = "Where is the spare warehouse key kept?"
OLD, NEW = "The spare warehouse key is kept in the blue locker.", "Gave it to Osvaldo, who took it home."


@pytest.fixture
def read(legajo, model):
    """Has a model read two unrelated mails, and link them as it is told."""
    legajo.sources.upload("old.eml", mail("Spare key", "03 Jan", OLD), MATTER)
    legajo.sources.upload("new.eml", mail("FYI", "07 Mar", NEW, "Leo Paz <leo@firm.example>"), MATTER)

    def read(kind="replaces", earlier=1, later=2):
        def reader(request):
            if is_a_revision(request):
                return {"links": [{"earlier": earlier, "later": later, "kind": kind}]}
            text = re.search(f"{OLD}|{NEW}", request.prompt)[0]
            return {"facts": [{"kind": "term", "text": text, "passages": [1]}]}

        model.otherwise = reader
        legajo.matters.refresh(MATTER)

    return read


def ways_to_the_news(legajo):
    return [piece.via for piece in Shelf(legajo).find(QUESTION).evidence if NEW in piece.text]


def drawn(legajo):
    return {link.kind for link in legajo.context_graph.fragments().links}


def test_a_question_about_the_old_value_reaches_the_later_message_by_that_edge_alone(legajo, read):
    assert (ways_to_the_news(legajo), drawn(legajo)) == ([], set())

    read()

    assert (ways_to_the_news(legajo), drawn(legajo)) == ([["update"]], {"update"})
    legajo.configuration.set(ModelSettings())
    answer = legajo.chat.ask(QUESTION, now=NOW).answer
    assert answer.index("blue locker") < answer.index("What came later") < answer.index("Osvaldo")
    legajo.configuration.set(GraphSettings(without=["update"]))
    assert (ways_to_the_news(legajo), drawn(legajo)) == ([], set())


def test_the_edge_never_leads_back_in_time(legajo, read):
    read(earlier=2, later=1)

    assert drawn(legajo) == set()


def test_the_edge_stays_in_the_view_and_in_its_collection(legajo, read):
    read("cancels")
    old, new = Shelf(legajo).find(QUESTION).evidence

    assert Shelf(legajo).titles(QUESTION, sources=[old.source]) == ["Spare key"]
    legajo.sources.correct(new.source, Correction(collection="other"))
    assert (ways_to_the_news(legajo), drawn(legajo)) == ([], set())
