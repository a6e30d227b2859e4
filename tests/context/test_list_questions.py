import pytest

from graph.planner.framing_fitting import SHIPPED, SHIPPED_FOR, shipped_path
from graph.planner.questions import read_question
from tests.context.conftest import NOW
from tools.library.search_models import Rerankers

LATE_2024 = ["Consulta de Tomás"]
EVICTIONS = ["Consulta de Pilar", "Consulta de Ramiro"]


@pytest.fixture
def series(shelf):
    rent = "Dueña: El inquilino no paga el alquiler desde hace {} meses y quiero recuperar el piso."
    wages = "Cliente: La empresa me debe {} nóminas y no me contesta."
    shelf.talks(
        *((f"Desahucio - Caso {n}", f"2024-0{n}-10", rent.format(n + 1)) for n in (1, 2, 3)),
        *((f"Salarios atrasados - Caso {n}", f"2024-0{n}-20", wages.format(n + 1)) for n in (1, 2)),
    )
    return shelf


@pytest.fixture
def minutes(shelf):
    shelf.talks(
        ("Reunión de enero", "2025-01-14", "Ana: Decidimos cambiar de transportista, queda aprobado."),
        ("Reunión de febrero", "2025-02-11", "Luis: El problema es un error en la etiquetadora."),
        ("Café", "2025-02-12", "Marta: Ha llegado el catálogo de primavera."),
    )
    return shelf


@pytest.mark.parametrize(
    "question",
    [
        "the meetings held last quarter",
        "Itemise the client sessions convened last quarter",
        "¿Qué entrevistas quedaron asentadas el trimestre pasado?",
        "Quiero ver las consultas con clientes del trimestre pasado",
        "**consultas** del **trimestre pasado**",
    ],
)
def test_a_period_that_holds_material_lists_it_whatever_the_words(practice, question):
    assert practice.titles(question) == LATE_2024


@pytest.mark.parametrize(
    "question",
    ["¿Qué casos hay sobre **desahucios**?", "casos de `desahucio`", "consultas sobre _desahucios_"],
)
def test_markup_changes_nothing(practice, question):
    assert practice.titles(question) == EVICTIONS


def test_a_name_still_narrows_the_list_when_the_words_around_it_are_new(practice):
    practice.document("aviso.md", "# Aviso\n\nLa OEPM ha publicado la solicitud de la marca.")

    assert practice.titles("Listame todo lo que nombre a OEPM") == ["Aviso"]


@pytest.mark.parametrize("question", ["Which conversations mention case 4471?", "case 4471"])
def test_case_before_a_number_finds_it_under_any_label(practice, question):
    practice.talks(
        ("Llamada de Vera", "2025-01-09", "Vera: Llamo por el siniestro 4471."), collection="Seguros"
    )

    assert practice.titles(question) == ["Llamada de Vera"]


@pytest.mark.parametrize(
    "question",
    [
        "Desahucio - Caso 2",
        "muéstrame el desahucio número 2",
        "¿De qué va el caso 2 de desahucio?",
        "eviction case 2",
    ],
)
def test_a_number_picks_one_source_out_of_a_series(series, question):
    assert set(series.titles(question)) == {"Desahucio - Caso 2"}


def test_a_number_that_counts_something_picks_no_source(series):
    assert "Desahucio - Caso 1" in series.titles("¿Qué casos hay de desahucio con 2 meses sin pagar?")


def test_a_number_that_the_series_lacks_does_not_pick_another_series(series):
    assert "Desahucio - Caso 3" not in series.titles("¿Qué casos hay de salarios atrasados, caso 3?")


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What did we decide?", "Reunión de enero"),
        ("¿Qué se acordó este año?", "Reunión de enero"),
        ("¿Qué problemas surgieron en febrero?", "Reunión de febrero"),
    ],
)
def test_a_type_lists_only_fragments_of_that_type(minutes, question, title):
    result = minutes.legajo.chat.ask(question, agent="rag", now=NOW)

    assert [piece.title for piece in result.evidence] == [title]


def test_a_period_with_nothing_of_the_type_is_still_listed(minutes):
    assert minutes.titles("¿Qué decidimos en febrero?") == ["Reunión de febrero", "Café"]


@pytest.mark.parametrize(
    "question",
    [
        "¿Qué descuento acordamos con Julia?",
        "What rent did we agree with the landlord?",
        "Are any inspections overdue?",
        "¿Qué plazos vencen el mes que viene?",
        "¿Cuánto se reclamó en el caso 12?",
        "Who signed the lease in March?",
    ],
)
def test_a_question_of_fact_stays_one(legajo, question):
    assert read_question(question, NOW, legajo.services).shape == "fact"


def test_reading_a_question_loads_no_cross_encoder(legajo, monkeypatch):
    monkeypatch.setattr(Rerankers, "load", lambda _: pytest.fail("It was loaded."))

    assert read_question("¿Qué casos hay sobre herencias?", NOW, legajo.services).shape == "list"


def test_the_weights_that_ship_are_those_of_the_examples():
    """If not, run `python -m graph.planner.framing_fitting`."""
    assert set(SHIPPED.iterdir()) == set(map(shipped_path, SHIPPED_FOR))
