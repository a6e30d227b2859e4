import datetime as dt

import pytest


@pytest.mark.parametrize(
    "question",
    [
        "¿Qué casos se discutieron en septiembre de 2024?",
        "¿Quién pasó a vernos en septiembre del año pasado?",
        "Repasemos qué se despachó en septiembre de 2024",
        "What kept us busy in September 2024?",
        "septiembre 2024",
    ],
)
def test_a_window_with_no_topic_lists_the_window_however_it_is_put(practice, question):
    found = practice.find(question)

    assert (found.intent, found.shape) == ("temporal", "list")
    assert [piece.title for piece in found.evidence] == ["Consulta de Ramiro", "Consulta de Sonia"]


@pytest.mark.parametrize(
    "question",
    [
        "¿Qué casos hay sobre desahucios?",
        "que consultas tuvimos sobre inquilinos que no pagan",
        "Which cases involve evicting a tenant?",
        "casos de desaucio",
    ],
)
def test_a_topic_lists_every_case_on_it_by_date(practice, question):
    assert practice.titles(question) == ["Consulta de Pilar", "Consulta de Ramiro"]


def test_a_window_filters_a_topic(practice):
    found = practice.find("¿Qué casos de desahucio vimos en el segundo semestre de 2024?")

    assert found.intent == "mixed"
    assert [piece.title for piece in found.evidence] == ["Consulta de Ramiro"]


def test_an_empty_window_offers_the_nearest_matches_outside_it(practice):
    found = practice.find("¿Qué casos de desahucio hubo en noviembre de 2024?")

    assert found.evidence == []
    assert [piece.title for piece in found.outside] == ["Consulta de Ramiro", "Consulta de Pilar"]


@pytest.mark.parametrize(
    "question", ["¿Qué casos hay sobre patentes?", "¿Hubo consultas sobre aduanas en 2024?"]
)
def test_a_topic_that_is_not_there_lists_nothing(practice, question):
    assert practice.titles(question) == []


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("¿Qué casos citan la ley nº 29/1994?", ["Consulta de Pilar"]),
        ("Which conversations mention article 56?", ["Consulta de Sonia"]),
        ("¿En qué consultas sale la cifra de 7500 €?", ["Consulta de Ramiro"]),
        ("¿Qué casos citan la Ley 39/2015?", []),
    ],
)
def test_an_identifier_matches_however_it_is_spelt_and_is_never_a_date(practice, question, titles):
    found = practice.find(question)

    assert found.window is None
    assert [piece.title for piece in found.evidence] == titles


def test_what_is_due_finds_a_date_that_an_earlier_talk_names(practice):
    assert practice.titles("¿Qué tengo mañana?") == ["Llamada de Úrsula"]


def test_what_happened_counts_a_mention_and_what_was_discussed_does_not(practice):
    assert practice.titles("¿Qué pasó el 19 de septiembre de 2024?") == ["Consulta de Sonia"]
    assert practice.titles("¿De qué se habló el 19 de septiembre de 2024?") == []


def test_a_list_is_complete_however_long(shelf):
    days = [dt.date(2024, 1, 1) + dt.timedelta(days) for days in range(120)]
    shelf.talks(*((f"Visita {day}", str(day), "Ana: Revisamos la caldera del edificio.") for day in days))

    assert [piece.date for piece in shelf.find("¿Qué reuniones hubo en 2024?").evidence] == days
    assert len(shelf.titles("¿Qué conversaciones hay sobre la caldera?")) == 120


def test_a_list_takes_in_the_same_topic_in_the_other_language(practice):
    practice.talks(
        ("Vertido al río", "2024-03-04", "Inés: La fábrica ha contaminado el río con residuos químicos."),
        (
            "River pollution",
            "2024-05-06",
            "Owen: The plant leaked chemicals into the river, and the fish died.",
        ),
        ("Late delivery", "2024-07-08", "Ruth: The supplier delivered the machines two months late."),
        collection="Industria",
    )

    assert practice.titles("¿Qué casos de vertido al río hubo?") == ["Vertido al río", "River pollution"]
