import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.rag.chronology import chronology
from agents.rag.excerpts import Excerpts
from agents.rag.quotations import passages
from tests.support.evidence_pieces import piece
from tools.citations.checking import check_answer
from tools.citations.extracts import extract
from tools.citations.verdicts import ShownToModel
from tools.context.query import Findings, Query
from tools.language.sentences import split_sentences
from tools.library.fragments.analysis import mentions
from tools.storage.preferences import Region
from tools.timeline.periods import counted_periods
from tools.timeline.standing import settle, statements_on

TODAY = dt.date(2024, 9, 15)
RENT = "¿Cuál es la renta?"
UNSAID = [
    "[Tachado: «La renta sube a 990 euros desde el 3 de julio»]",
    "[Comentario al margen, Ana Gil, 2024-06-03, junto a «Renta»: «La renta pasa a 990 euros»]",
    "[Hidden: «The rent rises to €990 on 3 July»]",
    "↪ Luis: Hola. La renta sube a 990 euros el 3 de julio. ¿Vale?",
    "[renta 990 euros 3 de julio de 2024.pdf]",
    "☐ Acepto. La renta sube a 990 euros el 3 de julio.",
    "La renta sube a 990 euros el 3 de julio | ☐",
]


def answer(question, *evidence):
    query = Query(question, dt.datetime.combine(TODAY, dt.time(), dt.UTC))
    found = Findings(
        evidence=settle(list(evidence), question, TODAY, None, True),
        intent="structural",
        shape="fact",
        window=None,
    )
    return passages(found, query, "es", Excerpts(query, found, None), True)


@pytest.mark.parametrize("line", UNSAID)
@pytest.mark.parametrize("layout", ["Ana: {}\ngracias por todo", "Ana: Gracias por todo.\n{}"])
def test_what_a_source_does_not_itself_say_is_no_value_and_no_event(line, layout):
    if "☐" in line:
        layout = layout.replace("gracias", "Gracias")
    later = piece(layout.format(line), "2024-06-10", speakers=["Ana"])

    assert statements_on([later], RENT, True) == []
    [event] = chronology([later], "es", True).events
    assert (event.stated, "990" in event.text) == (False, False)


@pytest.mark.parametrize(
    "text",
    [
        "Renta: ☐ 990 euros ☒ 950 euros",
        "☐ La renta es de 990 euros ☒ La renta es de 950 euros",
        "☒ La renta es de 950 euros.\n☐ La renta es de 990 euros.",
        "Ana: ↪ Luis: La renta es de 990 euros.\nLa renta es de 950 euros.",
        "Ana: La renta es de 950 euros.\n[→ Eva Mora]\n[↩ citado por Luis]",
    ],
)
def test_what_stands_beside_them_still_counts(text):
    [statement] = statements_on([piece(text, "2024-06-10", speakers=["Ana"] * (":" in text))], RENT, True)

    assert (statement.value.split(":")[0].split()[0], statement.proposed) == ("950", False)


def test_a_struck_period_is_not_listed():
    rule = "Deberá pagar en el plazo de diez días desde la notificación"

    assert (len(counted_periods(rule)), counted_periods(f"[Tachado: «{rule}»]")) == (1, [])


def test_the_days_in_what_a_reply_quotes_are_not_counted_from_the_reply():
    assert mentions("↪ Luis: Voy mañana.\nGracias", TODAY, Region()) is None


def test_an_aside_is_quoted_with_its_label_when_it_is_asked_about():
    lease = piece("La renta es de 950 euros.\n[Tachado, junto a «La renta es de 950 euros»: «900»]")
    struck = piece("La renta es de 950 euros.\n[Tachado: «La fianza es de 1.800 euros»]")

    assert "900" not in answer(RENT, lease)
    assert "«900»" in answer("¿Qué renta se tachó?", lease)
    assert "Tachado: «La fianza es de 1.800 euros»" in answer("¿Cuál es la fianza?", struck)


def test_a_box_stays_with_its_label():
    filler = "El cliente ha leído las condiciones que figuran en el reverso de esta hoja. " * 4
    form = f"{filler}\n☐ Doy mi permiso. Mis datos irán a terceros.\n¿Tiene deudas? ☐ Sí ☒ No\n{filler}"

    assert extract(form, "¿Irán los datos a terceros?", 12) == "☐ Doy mi permiso. Mis datos irán a terceros."
    assert extract(form, "¿Tiene deudas?", 12).startswith("¿Tiene deudas? ☐ Sí ☒ No")


@given(
    st.lists(st.sampled_from([*UNSAID, "Ana: ", "☒", "☐", "\n", " ", "Sí. ", "¿No? ", "[", "»]"])).map(
        "".join
    )
)
def test_sentences_lose_nothing_and_keep_their_places(text):
    sentences = list(split_sentences(text))

    assert "".join("".join(each.text for each in sentences).split()) == "".join(text.split())
    assert all(text[each.start : each.end].strip() == each.text for each in sentences)
    assert all(len(each.stated) == len(each.text) for each in sentences)


def test_a_chronology_gives_both_days_where_the_direction_cannot_be_told():
    events = chronology([piece("Ana: Firmamos el jueves.", "2026-07-14", speakers=["Ana"])], "es", True)

    assert "| 16 de julio de 2026 o 9 de julio de 2026 |" in events.markdown
    assert "en duda" in events.downloads[1].text


def test_a_change_that_may_not_have_started_is_not_said_to_be_in_force():
    first = piece("La renta es de 900 euros.", "2024-01-10")
    change = piece("La renta es de 950 euros desde diciembre.", "2024-09-10")

    assert {each.standing for each in settle([first, change], RENT, TODAY, None, True)} == {"disputed"}


def test_a_citation_does_not_bear_out_the_wrong_year():
    said = piece("Ana: Hay que pagar antes del 15 de agosto.", "2026-07-14", speakers=["Ana"])

    def kept(year):
        claim = f"Hay que pagar antes del 15 de agosto de {year} [1]."
        return check_answer(claim, ShownToModel([said], today=TODAY), "es").answer == claim

    assert (kept(2026), kept(2025)) == (True, False)
