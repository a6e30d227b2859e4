"""Whether a formula sums up other rows, which is the surest sign of a row of totals."""

import re

from tools.readers.spreadsheets.grids import Place, places

_LONGEST = 8192
_ROUNDED = re.compile(r"ROUND\((.*),\d\)")
_CELL = r"[A-Z]{1,3}\d+"
_CELLS = rf"{_CELL}(?::{_CELL})?"
_TERM = rf"(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|COUNTA?|M(?:AX|IN))\((?:\d+,)*{_CELLS}(?:[,+]{_CELLS})*\)"
_SUMMARY = re.compile(rf"(?:{_TERM}|{_CELL})(?:\+(?:{_TERM}|{_CELL}))*")
_BY_CONDITION = re.compile(r"(?:SUM|COUNT|AVERAGE)IFS?\([^()!]*\)")
# What Excel writes in the last row of a formatted table.
_OF_A_TABLE = re.compile(r"SUBTOTAL\(\d+,[\w.]*\[[^@#]*\]\)")


def summed_from(formula: str, place: Place) -> Place | None:
    """For a formula that sums up other rows, the offset from `place` to the first cell that it reads."""
    formula = re.sub(r"^[=+]+|[$\s]|_XLFN\.", "", formula[:_LONGEST].upper())
    if rounded := _ROUNDED.fullmatch(formula):
        formula = rounded[1]
    if _OF_A_TABLE.fullmatch(formula):
        return -1, 0
    if _BY_CONDITION.fullmatch(formula):
        read = places(" ".join(re.findall(rf"{_CELL}:{_CELL}", formula)))
    else:
        read = places(formula) if _SUMMARY.fullmatch(formula) else []
    row, column = place
    # A running balance reads its own row, and a copy reads one cell.
    is_apart = all(one < row for one, _ in read) or all(one > row for one, _ in read)
    is_sum = ":" in formula or all(one == column for _, one in read)
    if read and is_apart and is_sum and (len(read) > 1 or "(" in formula):
        return read[0][0] - row, read[0][1] - column
    return None
