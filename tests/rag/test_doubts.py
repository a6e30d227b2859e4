"""With no model, an answer says how far it can be trusted."""

import pytest

from legajo import Legajo
from tools.context.settings import GraphSettings
from tools.settings import Settings

LIGHTHOUSE = """# The Skerry lighthouse

The lighthouse was raised on a reef three miles from the harbour, after a winter in which nine boats were
lost there. Masons dressed every block of granite ashore, and fitted the courses together in a yard before
shipping them out. Work on the reef was possible only at low water in summer, so the tower took six seasons
to finish, and the engineer, Agnes Rennie, lived on a moored barge throughout. The lamp first burned colza
oil, and its beam was seen from nineteen miles away on a clear night. Three keepers served at a time, and a
boat relieved one of them each month when the weather allowed it.
"""


@pytest.fixture
def lighthouse(add):
    add("skerry.md", LIGHTHOUSE)


def test_the_words_that_match_are_marked_and_the_other_language_finds_it_too(ask, lighthouse):
    assert "**lamp**" in ask("What fuel did the lamp burn?").answer
    assert "colza" in ask("¿Qué aceite quemaba la lámpara del faro?").answer


def test_a_passage_on_the_subject_that_does_not_answer_is_no_evidence(ask, lighthouse):
    result = ask("Which painter exhibited a watercolour of the lighthouse in Paris galleries?")

    assert (result.abstained, result.evidence, "[1]" in result.answer) == (True, [], False)


def test_a_year_that_no_passage_tells_of_is_pointed_out(ask, add):
    add("cuota.md", "# Cuota\n\nEn Soria, a 4 de marzo de 2024.\n\nLa cuota del club es de 60 euros al mes.")

    assert "Ninguno de estos pasajes menciona: 2019" in ask("¿Cuál era la cuota del club en 2019?").answer
    assert "Ninguno" not in ask("¿Cuál era la cuota del club en 2024?").answer


def test_a_name_that_no_passage_holds_is_pointed_out(ask, add):
    add("a.md", "# Obra\n\nMarta Vidal firmó el presupuesto de la cubierta por 9.000 euros.")
    add("b.md", "# Viaje\n\nHugo Lasa volvió de Lisboa en tren.")

    answer = ask("¿Por cuánto firmaron Marta Vidal y Hugo Lasa el presupuesto de la cubierta?").answer

    assert "9.000" in answer
    assert "Hugo" in answer.replace("**", "")


def test_a_search_spends_its_words_on_the_part_of_a_long_passage_that_answers(legajo, lighthouse):
    (part,) = legajo.sources.search("What fuel did the lamp burn?", words=45).evidence
    (whole,) = legajo.sources.search("What fuel did the lamp burn?", words=500).evidence

    assert ("colza" in part.text, "granite" in part.text) == (True, False)
    assert part.text in whole.text == legajo.sources.read(whole.source)[0].text


def test_it_answers_and_abstains_with_reranking_off(ask, legajo, lighthouse):
    legajo.configuration.set(GraphSettings(without=["rerank"]))

    assert "colza" in ask("What oil did the lamp burn?").answer
    assert ask("Who won the chess tournament?").abstained


@pytest.mark.full
def test_a_reranker_that_cannot_be_loaded_stops_no_answer(tmp_path):
    (tmp_path / "empty").mkdir()
    legajo = Legajo.open(Settings(workspace=tmp_path / "workspace", reranker=str(tmp_path / "empty")))
    legajo.sources.upload("skerry.md", LIGHTHOUSE.encode())

    assert "colza" in legajo.chat.ask("What oil did the lamp burn?").answer


def test_a_number_chooses_the_document_and_the_rest_of_the_question_its_passage(ask, add):
    add(
        "a.md",
        "# Order\n\nNumber: PO-2024-311\nDate: 6 May 2024\n\n## Delivery\n\nThe goods go to the Hull depot.",
    )

    assert "Hull" in ask("Where do the goods of order PO-2024-311 go?").answer.splitlines()[0]
