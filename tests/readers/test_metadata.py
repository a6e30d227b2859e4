import pytest

from tests.support.files import pdf, read_one


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Acta de 5 de octubre de 2018\n\nSe aprueba el plazo del 1 de marzo de 2019.", "2018-10-05"),
        ("CONTRATO\n\nEn Madrid, a 15 de enero de 2023\n\nReunidos", "2023-01-15"),
        (
            "En la ciudad de Posadas, a los 3 días del mes de mayo de 2021, se reúnen las partes.",
            "2021-05-03",
        ),
        ("Factura 12\nFecha de vencimiento: 30/04/2024\nFecha de emisión: 31/03/2024", "2024-03-31"),
        ("Invoice 7\nDue date: May 30, 2024\nInvoice date: April 30, 2024", "2024-04-30"),
        ("This Agreement is entered into as of the 2nd day of June, 2020, by Acme and Bolt.", "2020-06-02"),
        ("Harbor Foods\n12 Quay Road\n\nMonday, 4 March 2024\n\nDear Ms Reed,", "2024-03-04"),
        ("LEEDS, Sept. 12, 2023 – Acme today announced a recall.", "2023-09-12"),
        (
            "Adenda al contrato de 10 de enero de 2023\n\nLa renta sube.\n\nFirmado el 1 de junio de 2023.",
            "2023-06-01",
        ),
        ("Código: PR-04 | Versión: 3 | Fecha: 2022-11-07", "2022-11-07"),
        ("SENTENCIA\n\nEn Sevilla, a treinta y uno de mayo de dos mil veinticinco.", "2025-05-31"),
        ("ESCRITURA\n\nEn Lugo, a 3 de mayo de 2.004.", "2004-05-03"),
        ("La renta es de 900 euros.", None),
        ("Expediente 2019. Según la Ley 39/2015, Julio debe responder.", None),
        ("Nombre: Ana\nFecha de nacimiento: 3 de mayo de 1980", None),
        ("Name: Ana\nDate of birth: 3 May 1980", None),
        ("Jo Marsh (May 3, 1931 – June 9, 2001) was a painter.", None),
        ("Jo Marsh (born 3 May 1931) is a painter. She married on 4 June 1960.", None),
        ("El plazo vence el 3 de mayo de 2025.", None),
        ("Hitos\n\n3 de mayo de 2025: entrega\n9 de junio de 2025: pago", None),
    ],
)
def test_a_document_has_the_date_that_it_gives_itself_or_none(text, day):
    date = read_one("documento.txt", text).date

    assert (date and str(date.day)) == day


@pytest.mark.parametrize(
    ("name", "day", "precision"),
    [
        ("2023-05-04 acta.txt", "2023-05-04", "day"),
        ("scan_20230504_101500.txt", "2023-05-04", "day"),
        ("GMT20230504-101500_Recording.txt", "2023-05-04", "day"),
        ("carta 24.05.2023.txt", "2023-05-24", "day"),
        ("acta_4_mayo_2023.txt", "2023-05-04", "day"),
        ("nomina-mayo-2023.txt", "2023-05-01", "month"),
        ("nomina 2023-05.txt", "2023-05-01", "month"),
        ("nomina-2023-05.txt", "2023-05-01", "month"),
        ("NC-2023-017.txt", None, None),
        ("NC-2023-07.txt", None, None),
        ("expediente 2019.txt", None, None),
    ],
)
def test_a_name_dates_a_document_that_does_not_date_itself(name, day, precision):
    date = read_one(name, "Sin fecha.").date

    assert ((str(date.day), date.precision, date.origin) if date else None) == (
        day and (day, precision, "name")
    )


def test_an_ambiguous_date_follows_the_workspace_and_says_so():
    material = read_one("a.txt", "Date: 03/04/2024", day_first=False)

    assert str(material.date.day) == "2024-03-04"
    assert "03/04/2024" in material.notices[0]


@pytest.mark.parametrize(
    ("name", "text", "period"),
    [
        (
            "a.md",
            "# Cuentas anuales\n\nEjercicio cerrado el 30 de junio de 2023",
            ("2022-07-01", "2023-07-01"),
        ),
        ("a.md", "# Informe del segundo trimestre de 2024", ("2024-04-01", "2024-07-01")),
        ("acme_2024Q2.md", "Results for the quarter ended December 31, 2023", ("2023-10-01", "2024-01-01")),
        ("Annual report 2022.md", "We grew.", ("2022-01-01", "2023-01-01")),
        ("lease 2022.md", "Rent is reviewed for the year ended 31 May 2023.", None),
        ("a.md", "# Informe NC-2023-017", None),
    ],
)
def test_a_report_covers_its_fiscal_period(name, text, period):
    found = read_one(name, text).period

    assert (found and (str(found.start), str(found.end))) == period


def test_a_filing_is_named_for_its_company_and_dated_by_its_signature():
    cover = [
        "# SECURITIES AND EXCHANGE COMMISSION",
        "FORM 10-K",
        "",
        "For the fiscal year ended June 30, 2021",
    ]
    cover += ["", "# NORTHWIND MARINE INC.", "(Exact name of registrant)", "", "Shares as of July 30, 2021"]
    material = read_one("download.pdf", pdf(cover, ["SIGNATURES", "", "Date: August 20, 2021"]))

    assert material.title == "NORTHWIND MARINE INC. 10-K 2021"
    assert (str(material.date.day), str(material.period.start)) == ("2021-08-20", "2020-07-01")


def test_a_short_first_line_is_the_title_unless_it_is_a_greeting():
    assert read_one("a.txt", "Acta de la junta\n\nSe aprueba.").title == "Acta de la junta"
    assert read_one("carta.txt", "Estimada señora:\n\nLe escribo.").title == "carta.txt"


def test_a_heading_that_any_document_could_have_is_not_its_title():
    assert read_one("plan_de_calidad (1).md", "# Índice\n\nUno").title == "plan_de_calidad (1).md"


def test_a_contract_with_no_styles_keeps_its_title_and_its_clauses_headings():
    text = "CONTRATO DE ARRENDAMIENTO\n\nTERCERA.- Renta. Son 900 euros.\nCUARTA.- La fianza es de un mes."
    material = read_one("firmado.txt", text)

    assert material.title == "CONTRATO DE ARRENDAMIENTO"
    assert [(block.kind, block.text) for block in material.blocks[1:]] == [
        ("heading", "TERCERA.- Renta"),
        ("paragraph", "Son 900 euros.\nCUARTA.- La fianza es de un mes."),
    ]
