"""Sample files, built by the libraries that write each format."""

import io
import zipfile
from email.message import EmailMessage

from tools.readers.reading import ReadOptions, read

_COLUMNS = (60, 300, 400, 500)


def read_one(name, data, **options):
    (material,) = read(name, data.encode() if isinstance(data, str) else data, ReadOptions(**options))
    return material


def text_of(material):
    parts = [message.text for message in material.messages]
    return "\n".join(parts + [f"{block.header}\n{block.text}".strip() for block in material.blocks])


def pdf(*pages, first_label=None, password=None, head=None, foot=None):
    """A page is a picture, or a list of lines: text, "# a heading", a tuple of cells, or "" for a gap.

    `foot` is formatted with each page's number.
    """
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, encrypt=password, invariant=True)
    if first_label:
        canvas.addPageLabel(0, "ARABIC", start=first_label)
    for number, page in enumerate(pages, 1):
        canvas.setFont("Helvetica-Bold", 9)
        canvas.drawString(60, 815, head or "")
        if isinstance(page, bytes):
            canvas.drawImage(ImageReader(io.BytesIO(page)), 0, 40, 595, 760, preserveAspectRatio=True)
        else:
            _draw_lines(canvas, [page] if isinstance(page, str) else page)
        canvas.setFont("Helvetica", 9)
        canvas.drawString(280, 25, (foot or "").format(number))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw_lines(canvas, lines):
    for index, line in enumerate(lines):
        is_heading = isinstance(line, str) and line.startswith("# ")
        canvas.setFont(*(("Helvetica-Bold", 13) if is_heading else ("Helvetica", 10)))
        cells = [line.removeprefix("# ")] if isinstance(line, str) else line
        for left, cell in zip(_COLUMNS, cells, strict=False):
            canvas.drawString(left, 780 - 13 * index, cell)


def scan(*lines, turned=0, form="PNG"):
    """A picture of the top of a page with those lines."""
    import pypdfium2

    image = pypdfium2.PdfDocument(pdf(lines))[0].render(scale=3, crop=(0, 600, 0, 0), grayscale=True).to_pil()
    return _saved(lambda file: image.rotate(turned, expand=True).save(file, form))


def docx(build):
    """`build` fills in a python-docx document."""
    from docx import Document

    document = Document()
    build(document)
    return _saved(document.save)


def xlsx(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _saved(book.save)


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in members.items():
                archive.writestr(path, content)

    return _saved(write)


def email(body, files=None, **headers):
    """Headers are named as `in_reply_to`; `sender` is From."""
    mail = EmailMessage()
    for name, value in {"sender": "Ana Muñoz <ana@example.com>", "subject": "Renta", **headers}.items():
        mail["From" if name == "sender" else name.replace("_", "-").title()] = value
    mail.set_content(body)
    for name, data in (files or {}).items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail.as_bytes()


def _saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()
