import datetime as dt
from itertools import permutations
from pathlib import Path

import pytest

from tests.support.evidence_pieces import piece
from tools.language.dates.windows import covering_window, find_windows
from tools.timeline.namesakes import namesakes
from tools.timeline.standing import settle

TODAY = dt.date(2024, 9, 15)


def settled_for(question, evidence):
    asked = find_windows(question, dt.datetime.combine(TODAY, dt.time(), dt.UTC), True)
    return settle(evidence, question, TODAY, covering_window([one.window for one in asked]), True)


def standings(question, *pieces):
    """In the order given, after checking that the order of retrieval makes no difference."""
    verdicts = set()
    for order in permutations(pieces):
        settled = {each.fragment: each.standing for each in settled_for(question, list(order))}
        verdicts.add(tuple(settled[each.fragment] for each in pieces))
    assert len(verdicts) == 1
    return verdicts.pop()


def january_then_june(question, first, second):
    return standings(question, piece(first, "2024-01-10"), piece(second, "2024-06-10"))


def test_an_amendment_leads_now_and_the_original_leads_for_march():
    original = piece("La renta del local es de 900 euros.", "2024-01-10")
    amendment = piece("La renta del local es de 950 euros.", "2024-06-10")

    def answer(question):
        return [(each.text[-10:-7], each.standing) for each in settled_for(question, [original, amendment])]

    assert answer("¿Cuál es la renta?") == [("950", "current"), ("900", "earlier")]
    assert answer("¿Cuál era la renta en marzo?") == [("900", "current"), ("950", "later")]
    assert answer("What was the original rent?") == [("900", "earlier"), ("950", "current")]


TABLES = Path(__file__).with_name("standings.txt").read_text(encoding="utf-8").split("\n\n")[1:]
CASES = [(case, heading) for heading, *cases in map(str.splitlines, TABLES) for case in cases]


@pytest.mark.parametrize(("case", "expected"), CASES)
def test_only_a_real_change_retires_a_statement(case, expected):
    assert [standing or "-" for standing in january_then_june(*case.split(" | "))] == expected.split()


@pytest.mark.parametrize(
    "change",
    [
        "A partir del 1 de enero de 2025 la renta será de 950 euros.",
        "La renta será de 950 euros. Esta adenda entra en vigor el 1 de noviembre.",
        "From October the rent will be €950.",
    ],
)
def test_a_change_waits_for_the_day_it_takes_effect(change):
    assert january_then_june("¿Cuál es la renta?", "La renta es de 900 euros.", change) == (
        "current",
        "later",
    )


def test_a_backdated_change_holds_from_before_it_was_said():
    change = "La renta es de 950 euros con efectos desde el 1 de marzo."
    assert january_then_june("¿Cuál era la renta en abril?", "La renta es de 900 euros.", change) == (
        "earlier",
        "current",
    )


def test_the_old_value_returns_when_a_temporary_one_ends():
    relief = "The rent is reduced to $700 until 31 August."
    assert january_then_june("What is the rent?", "The rent is $900.", relief) == ("current", "earlier")


def test_a_draft_does_not_replace_an_agreement():
    signed = piece("La renta es de 900 euros.", "2024-01-10")
    draft = piece("Las partes acuerdan una renta de 1.100 euros.", "2024-06-10", title="Borrador de adenda")
    assert standings("¿Cuál es la renta?", signed, draft) == ("current", "proposed")


def test_two_people_who_disagree_are_both_shown_and_neither_is_current():
    ana = piece("Ana: The fee is $2,000.", "2024-06-10", speakers=["Ana"])
    luis = piece("Luis: The fee is $2,500.", "2024-06-12", speakers=["Luis"])
    assert standings("What is the fee?", ana, luis) == ("disputed", "disputed")


def test_an_undated_statement_is_not_taken_for_the_older_one():
    pieces = piece("The fee is $2,000."), piece("The fee is $2,500.", "2024-06-12")
    assert standings("What is the fee?", *pieces) == ("disputed", "disputed")


def test_one_clients_change_never_touches_a_namesake_in_another_collection():
    north = piece("La renta de García es de 900 euros.", "2024-01-10", collection="north")
    south = piece("La renta de García sube a 950 euros.", "2024-06-10", collection="south")

    assert standings("¿Cuál es la renta de García?", north, south) == (None, None)
    assert namesakes([north, south], "renta de garcia") == [
        ("García (north)", [north]),
        ("García (south)", [south]),
    ]


def test_unnamed_clients_in_numbered_cases_are_different_people():
    fourth = piece("El sueldo era de $600.000.", "2024-01-10", title="Despido - Caso 4")
    ninth = piece("El sueldo era de $750.000.", "2024-06-10", title="Despido - Caso 9")
    assert standings("¿Cuál era el sueldo?", fourth, ninth) == (None, None)


def test_an_earlier_version_of_a_file_comes_after_the_present_one():
    old, new = piece("El plazo es de 30 días.", superseded=True), piece("El plazo es de 45 días.")
    settled = settled_for("¿Cuál es el plazo?", [old, new])
    assert [(each.text, each.standing) for each in settled] == [(new.text, "current"), (old.text, "earlier")]


def test_a_surname_that_fits_two_people_is_noticed_and_a_full_name_is_not():
    juan, luis = piece("Llamó Juan Pérez por el despido."), piece("Luis Pérez signed. Pérez will pay.")

    assert namesakes([juan, luis], "¿Qué pasó con Pérez?") == [("Juan Pérez", [juan]), ("Luis Pérez", [luis])]
    assert namesakes([juan, luis], "¿Qué pasó con Juan Pérez?") == []
    assert namesakes([juan, piece("Ayer Pérez trajo los recibos.")], "¿Qué pasó con Pérez?") == []


def test_an_amendment_is_tied_to_its_contract_by_their_titles_and_to_no_other():
    lease = piece("La renta es de 900 euros. Firma Ruiz.", "2024-01-10", title="Contrato ARR-2024-007")

    def amendment(title):
        return piece("La renta es de 950 euros. Firma Ebro.", "2024-06-10", title=title)

    question = "¿Cuál es la renta de Ruiz?"
    assert standings(question, lease, amendment("Adenda al contrato ARR-2024-007")) == ("earlier", "current")
    assert standings(question, lease, amendment("Adenda al contrato ARR-2024-009")) == (None, None)


def test_a_retroactive_amendment_replaces_what_was_signed_after_its_start():
    lease = piece("La renta es de 900 euros.", "2024-01-10")
    amendment = piece(
        "Con efectos desde el 1 de enero de 2024, la renta es de 850 euros.", "2024-06-10", title="Adenda"
    )

    assert standings("¿Cuál es la renta?", lease, amendment) == ("earlier", "current")


def test_one_year_s_report_does_not_retire_another_s():
    reports = (
        piece(f"The interest was ${amount}.", f"{year + 1}-02-01", period={"start": f"{year}-01-01"})
        for year, amount in ((2022, 500), (2023, 700))
    )

    assert standings("What was the interest?", *reports) == (None, None)


@pytest.mark.parametrize(
    "question", ["¿Quién paga la renta?", "¿Cuándo se paga la renta?", "¿Cuál es el DNI de Ruiz?"]
)
def test_a_changed_amount_is_no_answer_to_another_question(question):
    texts = "La renta de Ruiz es de 900 euros.", "La renta de Ruiz sube a 950 euros."

    assert january_then_june(question, *texts) == (None, None)
