import io

import pytest
from PIL import Image, ImageChops
from reportlab.pdfgen.canvas import Canvas

from tests.support.files import pdf, read_one, scan, text_of
from tools.errors import LegajoError, NotFound
from tools.readers.pdf import document, engine
from tools.readers.pdf.page_image import render_page

PROSE = [
    "The tenant shall keep the premises in good repair and shall return them at the end of the",
    "term as they were.",
]
SCANNED = ["La renta mensual del local es de 950 euros.", "El contrato se renueva cada año en junio."]


def tables(material):
    return [block for block in material.blocks if block.kind == "table"]


@pytest.fixture
def without_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_headings_and_paragraphs_keep_their_pages():
    material = read_one(
        "a.pdf", pdf(["# Lease of Pier 4", *PROSE], ["# 2. Rent", *PROSE, "", "It is paid monthly."])
    )

    assert (material.title, material.pages) == ("Lease of Pier 4", 2)
    assert [(block.page, block.kind, block.text) for block in material.blocks[2:]] == [
        (2, "heading", "2. Rent"),
        (2, "paragraph", " ".join(PROSE)),
        (2, "paragraph", "It is paid monthly."),
    ]


@pytest.mark.parametrize("rows_before_the_break", [0, 2])
@pytest.mark.parametrize("heads_repeat", [False, True])
def test_a_row_on_the_next_page_keeps_its_caption_unit_and_heads(rows_before_the_break, heads_repeat):
    heads = ("Region", "2023", "2022")
    rows = [("North", "1,200", "1,100"), ("South", "900", "870")][:rows_before_the_break]
    first = [*PROSE, "", "# Revenue by region", "(in thousands of euros)", heads, *rows]
    second = [*[heads] * heads_repeat, ("Islands", "45", "41"), "", *PROSE]
    last = tables(read_one("a.pdf", pdf(first, second, head="Acme annual report", foot="Page {}")))[-1]

    assert (last.page, last.text) == (2, "Islands 45 41")
    assert last.header == "Revenue by region\n(in thousands of euros)\nRegion 2023 2022"


def test_a_title_that_wraps_is_whole():
    material = read_one("a.pdf", pdf(["# Report on the first quarter of", "# 2024", *PROSE]))

    assert (material.title, str(material.period.end)) == ("Report on the first quarter of 2024", "2024-04-01")


def test_a_table_of_words_goes_on_too_but_a_new_table_has_its_own_header():
    first = [("Matter", "Lawyer", "State"), ("Ruiz", "Ana", "open"), ("Soto", "Luis", "closed")]
    third = ["# Fees", ("Profile", "2024", "2023"), ("Partner", "240", "230")]
    found = tables(read_one("a.pdf", pdf(first, [("Vega", "Eva", "open")], third)))

    assert [(table.page, table.header) for table in found] == [
        (1, "Matter Lawyer State"),
        (2, "Matter Lawyer State"),
        (3, "Fees\nProfile 2024 2023"),
    ]


@pytest.mark.parametrize(
    "labelled", [{"first_label": 296}, {"foot": "- 29{} -"}, {"foot": "Página 29{} de 400"}]
)
def test_the_printed_number_is_kept_beside_the_page(labelled):
    material = read_one("a.pdf", pdf(PROSE, ["Second page."], **labelled))
    first = labelled.get("first_label", 291)

    assert [(block.page, block.page_label) for block in material.blocks] == [
        (1, str(first)),
        (2, str(first + 1)),
    ]


def test_a_running_head_is_no_heading_and_numbered_titles_are_no_page_numbers():
    pages = [
        [f"# Invoice {number}", f"It covers month number {number} of the lease."] for number in range(1, 5)
    ]
    material = read_one("a.pdf", pdf(*pages, head="ALBARRACÍN & REED", foot="{}"))

    assert [block.text for block in material.blocks if block.kind == "heading"] == [
        f"Invoice {n}" for n in "1234"
    ]
    assert text_of(material).count("ALBARRACÍN") == 1
    assert material.title == "Invoice 1"


def test_no_page_is_lost_when_a_long_file_is_read_in_parts(monkeypatch):
    monkeypatch.setattr(document, "_PAGES_AN_OPENING", 2)
    material = read_one("a.pdf", pdf(*(f"Clause {letter} applies." for letter in "ABCDE")))

    assert [(block.page, block.text[7]) for block in material.blocks] == list(enumerate("ABCDE", 1))


def test_what_was_typed_into_a_form_is_read():
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.drawString(60, 700, "Applicant:")
    canvas.acroForm.textfield(name="applicant", value="Marta Ibarra", x=150, y=690)
    canvas.save()

    assert "Marta Ibarra" in text_of(read_one("a.pdf", file.getvalue()))


def test_a_scanned_page_is_read_even_under_a_stamp():
    material = read_one("a.pdf", pdf(PROSE, scan(*SCANNED), PROSE, head="Filed with the court"))

    assert " ".join(SCANNED) in " ".join(block.text for block in material.blocks if block.page == 2).replace(
        "\n", " "
    )
    assert (material.unread, material.notices) == ([], [document.OCR_NOTICE])


@pytest.mark.parametrize(("name", "form", "turned"), [("a.jpg", "JPEG", 0), ("a.tiff", "TIFF", 180)])
def test_a_picture_of_text_is_read_whichever_way_up(name, form, turned):
    assert "950 euros" in text_of(read_one(name, scan(*SCANNED, *PROSE, turned=turned, form=form)))


def test_without_ocr_a_scan_is_named_as_unread_and_a_blank_page_is_not(without_tesseract):
    material = read_one("a.pdf", pdf(PROSE, scan(*SCANNED), [], scan()))

    (unread,) = material.unread
    assert unread.startswith("Page 2 ")
    assert "Install Tesseract" in unread
    with pytest.raises(LegajoError, match=r"b\.pdf is a scan.*Install Tesseract"):
        read_one("b.pdf", pdf(scan(*SCANNED)))


def test_a_locked_truncated_or_endless_file_is_refused(monkeypatch):
    monkeypatch.setattr(engine, "MAX_PAGES", 2)
    refused = {
        "password": pdf(PROSE, password="x"),
        "damaged": pdf(PROSE)[:600],
        "more than 2 pages": pdf("a", "b", "c"),
    }
    for cause, data in refused.items():
        with pytest.raises(LegajoError, match=cause):
            read_one("a.pdf", data)


def test_a_cited_page_is_drawn_with_only_the_passage_marked():
    data = pdf("Cover", [*PROSE, *[""] * 30, "The deposit is two months of rent."])
    plain, marked = (
        Image.open(io.BytesIO(render_page(data, 2, text))) for text in ("", "deposit is two\nmonths")
    )
    _, top, _, bottom = ImageChops.difference(plain, marked).getbbox()

    assert 0.5 * plain.height < top < bottom < top + 30
    with pytest.raises(NotFound, match="no page 3"):
        render_page(data, 3, "")
