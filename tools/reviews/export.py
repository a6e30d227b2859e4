"""A review table as an Excel file: the table, and a sheet with every citation and its quotation."""

import re

from tools.messages import say
from tools.reviews.table import Cell, Review
from tools.text.spreadsheet import Sheet, to_workbook

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def as_text(cell: Cell, table: Review) -> str:
    """A cell without Markdown's escapes, for a spreadsheet or a terminal."""
    text = _ESCAPE.sub(r"\1", cell.answer)
    return f"{text} ({say(table.language, 'out of date')})" if cell.outdated else text


def to_excel(table: Review) -> bytes:
    language = table.language
    document = say(language, "Document")
    cells = Sheet(
        [document, *table.columns, say(language, "Read with")],
        [
            [table.name_of(row), *(as_text(cell, table) for cell in row.cells), "; ".join(row.read_with)]
            for row in table.rows
        ],
        say(language, "Review table"),
        [36] * (len(table.columns) + 2),
    )
    heads = [document, say(language, "Question"), "[n]", say(language, "Source"), say(language, "Date")]
    citations = Sheet(
        [*heads, say(language, "Page"), say(language, "Quotation")],
        [
            [name, cell.column, number, piece.title, piece.date, piece.page, piece.text]
            for row, name in zip(table.rows, map(table.name_of, table.rows), strict=True)
            for cell in row.cells
            for number, piece in enumerate(cell.evidence, 1)
        ],
        say(language, "Citations"),
        [36, 30, 5, 36, 12, 8, 90],
    )
    return to_workbook([cells, citations])
