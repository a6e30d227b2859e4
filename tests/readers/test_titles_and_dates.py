import datetime as dt
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.platypus import SimpleDocTemplate, Table

from tests.support.files import docx, pdf, read_one, xlsx
from tools.readers.blocks.marks import Aside
from tools.readers.documents.metadata import describe
from tools.readers.material import Block
from tools.readers.options import ReadOptions


def day_of(material):
    return material.date and str(material.date.day)


def word_table(rows):
    def build(document):
        table = document.add_table(len(rows), len(rows[0]))
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text

    return docx(build)


@pytest.mark.parametrize(
    ("rows", "day"),
    [
        ("Cliente | Olmo; Fecha | 3 de marzo de 2025; Importe | 40", "2025-03-03"),
        ("Fecha | 3 de marzo de 2025; Lugar | Soria", "2025-03-03"),
        ("Due date | 3 April 2025; Invoice date | 4 March 2025", "2025-03-04"),
        ("Fecha | 13/03/2025 | Vence | 13/04/2025; Cliente | Olmo | Serie | B", "2025-03-13"),
        ("Invoice | Invoice date | Due date; 12 | 4 March 2025 | 3 April 2025", "2025-03-04"),
        ("Código: PR-04 | Fecha: 2022-11-07; Versión: 3 | Página 1", "2022-11-07"),
        ("FECHA | CONCEPTO DEL CARGO | IMPORTE; 13/03/2025 | Luz | 40; 15/03/2025 | Agua | 9", None),
        ("Fecha | Concepto; 13/03/2025 | Luz", None),
        ("Date | 13/03/2025 | 14/03/2025 | 15/03/2025; Units | 4 | 5 | 6", None),
        ("13 March 2025 | ; Opening balance | 40", None),
        ("Factura 12 | 13/03/2025 | 40; Factura 13 | 19/03/2025 | 9", None),
        ("Soria, 3 de marzo de 2025 | Feria; Lugo, 9 de mayo de 2025 | Congreso", None),
        ("Fecha | 13/03/2025; Visita | Olmo; Fecha | 19/03/2025; Visita | Haya", None),
        ("NOMBRE DEL CLIENTE | SALDO VIVO", None),
    ],
)
def test_a_table_gives_no_title_and_only_its_particulars_give_a_date(rows, day):
    material = read_one("tabla.docx", word_table([row.split(" | ") for row in rows.split("; ")]))

    assert (material.title, day_of(material)) == ("tabla.docx", day)


def test_column_heads_in_large_type_are_no_title():
    rows = [["Supplier", "Orders", "Amount"], *([f"Mill {n}", f"{n}", f"{n},200.00"] for n in range(1, 9))]
    file = io.BytesIO()
    SimpleDocTemplate(file).build([Table(rows, 120, 24, style=[("FONTSIZE", (0, 0), (-1, 0), 14)])])

    assert read_one("orders.pdf", file.getvalue()).title == "orders.pdf"


@pytest.mark.parametrize("mark", ["\t", " | ", ";"])
def test_the_heads_of_a_table_in_plain_text_are_no_title(mark):
    text = f"CLIENTE{mark}SALDO\nOlmo{mark}40\nHaya{mark}9"

    assert read_one("saldos.txt", text).title == "saldos.txt"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("# Café con Irene - 14/10/2025 (en su oficina)\n\nHablamos.", "2025-10-14"),
        ("# Site walk, 2 October 2025, north yard\n\nAll tidy.", "2025-10-02"),
        ("# Recall plan - draft of 16 May 2025\n\nTo do.", "2025-05-16"),
        ("# Storage\n\nRevision 2, 25 August 2025. Owner: Stores.", "2025-08-25"),
        ("# Hire\n\nMade on 16 March 2025 between Alder and Birch.", "2025-03-16"),
        ("# Findings\n\nSite: Hull. Audit dates: 9 and 10 June 2025. Two findings.", "2025-06-10"),
        ("# Auto\n\nSanta Fe, 14 de agosto de 2025. Juzgado Civil.\n\nVistos.", "2025-08-14"),
        ("# Escrito\n\nPido que se rechace. Será justicia. Salta, 3 de abril de 2025.", "2025-04-03"),
        ("# Acta\n\nEn Salta, a los doce días de junio de dos mil veinticinco, comparece Ana.", "2025-06-12"),
        (
            '# Escrito\n\nRecibí esto: "Jujuy, 2 de enero de 2025. Intimo el pago."\n\nUno.\n\nDos.'
            "\n\nPido que se rechace. Salta, 3 de abril de 2025.",
            "2025-04-03",
        ),
        ("# Prórroga al 31 de diciembre de 2025\n\nSe acuerda.", None),
        ("# Plazo de entrega - 3 de mayo de 2025\n\nSe acuerda.", None),
        ("# Pagos\n\nSon dos. La segunda cuota, el 18 de agosto de 2025. Sin interés.", None),
        ("# Leave\n\nDates: 9 and 10 June 2025", None),
        ("# Adenda\n\nEn Salta, el ___ de octubre de 2025, las partes acuerdan.", None),
    ],
)
def test_a_document_that_plainly_states_its_date_has_it(text, day):
    assert day_of(read_one("a.md", text)) == day


def test_a_sheet_is_dated_by_the_line_above_its_table():
    rows = [["Saldos de clientes al 30/06/2025"], [], ["Cliente", "Saldo"], ["Olmo", 40], ["Haya", 9]]

    assert day_of(read_one("saldos.xlsx", xlsx(Hoja=rows))) == "2025-06-30"


@given(
    st.sampled_from(["struck", "deleted", "comment", "hidden"]),
    st.integers(0, 2),
    st.dates(dt.date(2001, 1, 1)),
)
def test_an_aside_gives_neither_title_nor_date(kind, place, day):
    blocks = [Block("heading", "Contrato de obra"), Block("paragraph", "Se pinta la nave.")]
    blocks[place:place] = Aside(
        kind, "BORRADOR VIEJO. Soria, 3 de mayo de 2024, fecha: 13/05/2024", "Ana", day
    ).blocks("es")
    material = describe("a.docx", blocks, ReadOptions())

    assert (material.title, material.date) == ("Contrato de obra", None)


def test_a_stamp_above_the_title_is_passed_over():
    assert read_one("a.txt", "CONFIDENCIAL\n\nPLAN DE CIERRE\n\nUno.").title == "PLAN DE CIERRE"


BODY = "Tern Shipping International runs ferries."


@pytest.mark.parametrize(
    ("pieces", "declared", "title"),
    [
        (["TERN S HIPPING I NTERNATIONAL"], None, "TERN SHIPPING INTERNATIONAL"),
        (["TERN S", "HIPPING", "I", "NTERNATIONAL"], "NTERNATIONAL", "a.pdf"),
        (["S I", "HIPPING NTERNATIONAL"], "HIPPING NTERNATIONAL", "a.pdf"),
        (["ANEXO A TARIFAS"], None, "ANEXO A TARIFAS"),
        (["T.E.R.N."], None, "T.E.R.N."),
        (["ACTA", "Se pacta la venta"], None, "ACTA"),
    ],
)
def test_a_title_is_never_a_piece_of_a_word(pieces, declared, title):
    blocks = [*(Block("heading", piece) for piece in pieces), Block("paragraph", BODY)]

    assert describe("a.pdf", blocks, ReadOptions(), declared).title == title


@pytest.mark.parametrize(
    ("cover", "body", "title"),
    [
        (["Commission file number 1-40517", "(Exact name of registrant)"], [], "tern report"),
        (
            ["Commission file number 1-40517", "(Exact name of registrant)"],
            ["We are Tern Lines, Inc. and run ferries."] * 3,
            "Tern Lines, Inc. 10-K 2021",
        ),
        (["Commission file number 1-40517", "# TERN LINES", "State: Ohio"], [], "TERN LINES 10-K 2021"),
    ],
)
def test_a_filing_is_not_named_for_its_file_number(cover, body, title):
    top = ["# SECURITIES AND EXCHANGE COMMISSION", "FORM 10-K", "For the fiscal year ended June 30, 2021"]
    lines = [part for line in (*top, *cover) for part in (line, "")]

    assert read_one("tern_report.pdf", pdf(lines, body)).title == title
