import io
import random

import pypdfium2
import pytest
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader

from tests.support.drawing import Sheet
from tests.support.files import pdf, scan, text_of
from tools.readers.images import ocr
from tools.readers.pdf.document import OCR_NOTICE

ORDER = ["The board fines the keeper 2,150 crowns.", "He may appeal within a month.", "The lamp was dark."]
FOOTER = "Signed electronically by the clerk. This copy of a paper may be checked with code {} at the office."


def place(sheet, picture, *box):
    sheet.drawImage(ImageReader(io.BytesIO(picture) if isinstance(picture, bytes) else picture), *box)
    return sheet


def whole_page(*lines):
    return pypdfium2.PdfDocument(pdf(lines))[0].render(scale=2.5, grayscale=True).to_pil()


def write(sheet, top, count, size=10):
    for at in range(count):
        sheet.put(60, top - 1.3 * size * at, FOOTER.format(at), size)
    return sheet


def photograph():
    noise = Image.frombytes("L", (300, 200), random.Random(1).randbytes(60_000))
    return noise.resize((900, 600)).filter(ImageFilter.GaussianBlur(1))


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "_scan", lambda image: pytest.fail("OCR was set off"))


@pytest.mark.parametrize("strips", [1, 12])
def test_a_scan_under_a_long_signature_footer_is_read_and_the_footer_kept_once(strips):
    sheet, page = Sheet(), whole_page(*ORDER)
    for at in range(strips):
        strip = page.crop((0, at * page.height // strips, page.width, (at + 1) * page.height // strips))
        place(sheet, strip, 0, 842 - 842 * (at + 1) / strips, 595, 842 / strips)
    material = write(sheet, 90, 8, size=7).read()
    text = text_of(material)

    assert text.index("2,150 crowns") < text.index("code 0")
    assert text.count("Signed electronically") == 8
    assert (material.unread, material.notices) == ([], [OCR_NOTICE])


def test_a_large_picture_is_read_in_its_place_among_the_text():
    sheet = place(write(Sheet(), 780, 8), scan(*ORDER), 40, 380, 500, 200)
    sheet.put(60, 300, "That is all the board decided.")
    material = sheet.read()
    text = text_of(material)

    assert text.index("code 7") < text.index("2,150 crowns") < text.index("That is all")
    assert (material.unread, material.notices) == ([], [OCR_NOTICE])


def test_a_scanned_statement_keeps_its_empty_cells():
    rows = [
        ("Details", "Out", "In", "Left"),
        ("Rope", "310.50", "", "689.50"),
        ("Dues", "", "120.00", "809.50"),
    ]

    assert "Dues |  | 120.00 | 809.50" in place(Sheet(), whole_page(*rows), 0, 0, 595, 842).text()


def test_without_ocr_a_large_picture_is_named_as_unread(monkeypatch):
    monkeypatch.setenv("PATH", "")
    (unread,) = place(write(Sheet(), 780, 8), scan(*ORDER), 40, 380, 500, 200).read().unread

    assert "on page 1." in unread
    assert "Install Tesseract" in unread


@pytest.mark.usefixtures("no_ocr")
def test_a_photograph_is_named_without_the_wait_for_ocr():
    (unread,) = place(write(Sheet(), 780, 8), photograph(), 40, 200, 500, 330).read().unread

    assert "large picture, on page 1." in unread


@pytest.mark.usefixtures("no_ocr")
@pytest.mark.parametrize(
    ("picture", "box", "lines"),
    [
        (lambda: scan("NESS LIGHTS"), (40, 790, 150, 40), 2),
        (lambda: whole_page("# NESS LIGHTS"), (0, 0, 595, 842), 3),
        (lambda: Image.linear_gradient("L"), (0, 0, 595, 842), 3),
        (photograph, (0, 0, 595, 842), 3),
        (lambda: whole_page(*ORDER), (0, 0, 595, 842), 50),
    ],
    ids=["logo", "letterhead", "tint", "photograph behind", "text all over"],
)
def test_a_logo_or_a_background_sets_off_no_ocr(picture, box, lines):
    material = write(place(Sheet(), picture(), *box), 700, lines).read()

    assert (material.unread, material.notices) == ([], [])


@pytest.mark.usefixtures("no_ocr")
@pytest.mark.parametrize("is_invisible", [True, False])
def test_a_scan_with_a_text_layer_is_read_from_it(is_invisible):
    sheet = Sheet()
    layer = sheet.beginText(60, 780)
    layer.setFont("Helvetica", 10, 13)
    layer.setTextRenderMode(3 * is_invisible)
    layer.textLines(ORDER)
    sheet.drawText(layer)
    material = place(sheet, whole_page(*ORDER), 0, 0, 595, 842).read()

    assert (text_of(material).split(), material.notices) == (" ".join(ORDER).split(), [])


def test_a_single_scanned_line_is_read_under_a_footer_and_a_stamp_down_the_margin():
    sheet = write(place(Sheet(), whole_page(ORDER[0]), 0, 0, 595, 842), 60, 2, size=7)
    sheet.rotate(90)

    assert "2,150 crowns" in text_of(write(sheet, -15, 4, size=6).read())


def test_a_picture_on_a_background_is_read():
    sheet = place(Sheet(), Image.linear_gradient("L").point(lambda grey: 230 + grey // 12), 0, 0, 595, 842)
    write(write(place(sheet, scan(*ORDER), 40, 350, 500, 170), 820, 22), 330, 22)

    assert "2,150 crowns" in text_of(sheet.read())
