"""Rows as CSV or Excel files, in which text stays text and never runs as a formula."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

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


class Sheet(NamedTuple):
    columns: Sequence[str]
    rows: Rows
    title: str | None = None
    widths: Sequence[int] = ()
    """In characters. With them, text wraps, and the heads and the first column stay in view."""


def to_xlsx(columns: Sequence[str], rows: Rows) -> bytes:
    return to_workbook([Sheet(columns, rows)])


def to_workbook(sheets: Sequence[Sheet]) -> bytes:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for sheet in sheets:
        _write(sheet, book.create_sheet(sheet.title))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _write(sheet: Sheet, page: Any) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    for at, width in enumerate(sheet.widths, 1):
        page.column_dimensions[get_column_letter(at)].width = width
        page.freeze_panes = "B2"
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def stored(value: object, is_head: bool) -> object:
        zoned = getattr(value, "tzinfo", None) is not None
        # Excel would turn the last digits of an account number into zeros.
        too_long = isinstance(value, int) and abs(value) >= 10**EXCEL_DIGITS
        if not (zoned or too_long) and isinstance(value, int | float | Decimal | dt.date | None):
            return as_meant(value)
        cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        cell.data_type = "s"
        if sheet.widths:
            cell.alignment = wrapped
            if is_head:
                cell.font = bold
        return cell

    for at, row in enumerate((sheet.columns, *sheet.rows)):
        page.append([stored(value, not at) for value in row])
