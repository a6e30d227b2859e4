"""Rows as CSV or Excel files, in which text stays text and never runs as a formula."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Rows = Iterable[Sequence[object]]


def to_csv(columns: Sequence[str], rows: Rows) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row]
        for row in (columns, *rows)
    )
    return "\ufeff" + file.getvalue()


def to_xlsx(columns: Sequence[str], rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def stored(value: object) -> object:
        zoned = getattr(value, "tzinfo", None) is not None
        if not zoned and isinstance(value, int | float | Decimal | dt.date | None):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        cell.data_type = "s"
        return cell

    for row in (columns, *rows):
        sheet.append([stored(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
