"""A draft as a Word document, on the firm's template if there is one."""

import io
from copy import deepcopy
from zipfile import BadZipFile

from docx import Document
from docx.document import Document as WordFile
from docx.oxml.ns import qn
from docx.table import Table
from docx.text.paragraph import Paragraph

from tools.drafts.layout import Block, Run, blocks
from tools.errors import LegajoError
from tools.readers.containers.zip_limits import open_package
from tools.readers.options import MB, Unreadable

PLACEHOLDERS = ("{{text}}", "{{texto}}")
LARGEST_TEMPLATE = 10 * MB


def check_template(name: str, data: bytes) -> bool:
    """Refuse a file that cannot be a template. Returns whether it has a placeholder."""
    if len(data) > LARGEST_TEMPLATE:
        raise LegajoError(
            "{name} is over {most} MB. Use smaller pictures in it.", name=name, most=LARGEST_TEMPLATE // MB
        )
    try:
        open_package(data)
        to_docx("text", "", data)
    except (Unreadable, BadZipFile, KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise LegajoError(
            "{name} cannot be read as a Word document. Save it as .docx, with no password.", name=name
        ) from error
    return _placeholder(Document(io.BytesIO(data))) is not None


def to_docx(text: str, subject: str, template: bytes | None) -> bytes:
    document = Document(io.BytesIO(template) if template else None)
    document.core_properties.title = subject[:255]
    if not template:
        document.core_properties.author = document.core_properties.comments = ""
    place = _placeholder(document)
    for block in blocks(text):
        added = _table(document, block) if block.is_table else _paragraph(document, block, place)
        if place:
            place._element.addprevious(added._element)
    if place:
        before = place._element.getprevious()
        # A cell must end in a paragraph, and a paragraph may hold its section's headers and footers.
        if before is None or before.tag != qn("w:p") or place._element.xpath("w:pPr/w:sectPr"):
            place.text = ""
        else:
            place._element.getparent().remove(place._element)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _placeholder(document: WordFile) -> Paragraph | None:
    paragraphs = (Paragraph(element, document) for element in document.element.body.iter(qn("w:p")))
    return next((one for one in paragraphs if "".join(one.text.lower().split()) in PLACEHOLDERS), None)


def _paragraph(document: WordFile, block: Block, like: Paragraph | None) -> Paragraph:
    """A paragraph in the format of the placeholder, or a heading in the template's style for it."""
    paragraph, style = document.add_paragraph(), f"Heading {block.heading}"
    is_styled = style in document.styles
    if is_styled:
        paragraph.style = style
    elif like and like._element.pPr is not None:
        paragraph._element.insert(0, properties := deepcopy(like._element.pPr))
        properties.remove_all("w:sectPr")
    runs = [run._replace(bold=run.bold or bool(block.heading and not is_styled)) for run in block.rows[0][0]]
    _write(paragraph, runs, None if is_styled else like)
    return paragraph


def _table(document: WordFile, block: Block) -> Table:
    table: Table = document.add_table(
        len(block.rows), len(block.rows[0]), "Table Grid" if "Table Grid" in document.styles else None
    )
    for cells, row in zip(table.rows, block.rows, strict=True):
        for cell, runs in zip(cells.cells, row, strict=True):
            _write(cell.paragraphs[0], runs, None)
    return table


def _write(paragraph: Paragraph, runs: list[Run], like: Paragraph | None) -> None:
    font = like.runs[0].element.rPr if like and like.runs else None
    for text, bold, italic in runs:
        run = paragraph.add_run(text)
        if font is not None:
            run.element.insert(0, deepcopy(font))
        run.bold, run.italic = bold or run.bold, italic or run.italic
