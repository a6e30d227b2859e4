"""Rows as CSV or Excel files, in which text stays text and never runs as a formula."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
EXCEL_DIGITS = 15
_AMOUNT = re.compile(r"-[0-9]{14,}\.[0-9]+")
"""A negative amount too long for a float, which a query gives as text. It is not a formula."""
Rows = Iterable[Sequence[object]]


def as_meant(cell: object) -> object:
    """The cell without floating-point residue: 1215.06 - 1200 is 15.06, not 15.059999999999945."""
    # A number of up to 13 significant digits may have been typed, so it is left as it is.
    if not isinstance(cell, float) or cell.is_integer() or float(f"{cell:.13g}") == cell:
        return cell
    cell = float(f"{cell:.{EXCEL_DIGITS}g}")
    for places in range(9):
        if (near := round(cell, places)) and abs(cell - near) < 10 ** -(places + 6):
            return near
    return cell


def to_csv(columns: Sequence[str], rows: Rows) -> str:
    """CSV with a byte order mark, without which Excel misreads accents."""

    def written(cell: object) -> object:
        is_formula = isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not _AMOUNT.fullmatch(cell)
        return f"'{cell}" if is_formula else as_meant(cell)

    file = io.StringIO()
    csv.writer(file).writerows(map(written, row) for row in (columns, *rows))
    return "\ufeff" + file.getvalue()


def to_xlsx(columns: Sequence[str], rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def stored(value: object) -> object:
        zoned = getattr(value, "tzinfo", None) is not None
        # Excel would turn the last digits of an account number into zeros.
        too_long = isinstance(value, int) and abs(value) >= 10**EXCEL_DIGITS
        if not (zoned or too_long) and isinstance(value, int | float | Decimal | dt.date | None):
            return as_meant(value)
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        cell.data_type = "s"
        return cell

    for row in (columns, *rows):
        sheet.append([stored(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
