import csv
import io

from agents.rag.chronology import chronology
from tests.support.evidence_pieces import piece

EVIDENCE = [
    piece(
        "Ana: Ayer firmamos el acuerdo. La vista será el 4 de junio.",
        "2024-03-10",
        title="Llamada",
        speakers=["Ana"],
    ),
    piece("Sin novedades del juzgado.", title="Apunte"),
    piece(
        "El Sr. Ruiz fue despedido en octubre de 2023.",
        "2024-02-01",
        title="Demanda",
        page=2,
        page_label="296",
    ),
    piece("=Se envió el burofax | copia [7].", "2024-01-15", title="Burofax"),
]


def test_events_are_ordered_by_when_they_happened_and_not_when_they_were_told():
    rows = [
        line.strip("| ").split(" | ") for line in chronology(EVIDENCE, "es", True).markdown.splitlines()[2:]
    ]

    assert [row[:2] for row in rows] == [
        ["octubre de 2023", "El Sr. Ruiz fue despedido en octubre de 2023."],
        ["15 de enero de 2024", r"=Se envió el burofax \| copia \[7\]."],
        ["9 de marzo de 2024", "Ana: Ayer firmamos el acuerdo."],
        ["4 de junio de 2024", "Ana: La vista será el 4 de junio."],
        ["sin fecha", "Sin novedades del juzgado."],
    ]
    assert [row[2][-3:] for row in rows] == ["[3]", "[4]", "[1]", "[1]", "[2]"]
    assert rows[0][2] == "Demanda · 1 de febrero de 2024 · general · pág. 2 (impresa: 296) [3]"


def test_the_downloads_stand_alone_and_run_no_formula():
    document, sheet = chronology(EVIDENCE, "en", True).downloads
    rows = list(csv.reader(io.StringIO(sheet.text)))

    assert "- [3] Demanda · 1 February 2024 · general · p. 2" in document.text
    assert rows[1][:2] == ["2023-10-01", "2023-10-31"]
    assert rows[2][2].startswith("'=")
    assert [row[4] for row in rows[1:]] == ["the text", "the source", "the text", "the text", ""]


def test_an_event_that_two_sources_repeat_is_listed_once_and_cites_both():
    told = "The lease was signed on 5 May 2021."
    [event] = chronology([piece(told, "2022-01-01"), piece(told)], "en", True).events
    assert event.cites == [1, 2]


def test_a_dated_heading_dates_what_follows_it():
    amendment = piece(
        "Adenda de 10 de junio de 2024\n\nLa renta sube. Ayer se entregaron las llaves.", "2024-06-10"
    )
    assert [(event.when.start.day, event.text) for event in chronology([amendment], "es", True).events] == [
        (9, "Ayer se entregaron las llaves."),
        (10, "Adenda de 10 de junio de 2024. La renta sube."),
    ]
