"""Which rows of a table are its column heads, and what they call each column."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

from tools.readers.characters import one_line
from tools.readers.spreadsheets.cells import is_value, is_word, is_year
from tools.readers.spreadsheets.formats import Formatted, FormattedNumber, written
from tools.readers.spreadsheets.grids import Grid

_ROWS_SEARCHED = 30
_MOST_LEVELS = 3


class Row(NamedTuple):
    number: int
    cells: list[Formatted]

    def at(self, column: int) -> Formatted:
        return self.cells[column] if column < len(self.cells) else None

    @property
    def filled(self) -> dict[int, Formatted]:
        return {column: cell for column, cell in enumerate(self.cells) if cell is not None}

    @property
    def line(self) -> str:
        return " ".join(map(written, self.filled.values()))


def fullest_row(rows: Sequence[Row]) -> int:
    """The index of the first row that is about as full as the fullest near the top."""
    filled = [len(row.filled) for row in rows[:_ROWS_SEARCHED]]
    return next(at for at, count in enumerate(filled) if count > 0.6 * max(filled))


def head_rows(grid: Grid, rows: Sequence[Row], at: int) -> range:
    """The rows of heads: `at`, with the groups above it and the subheads below. Empty if `at` is data."""
    cells = list(rows[at].filled.values())[1:]
    if cells and all(map(_is_figure, cells)):
        return range(at, at)
    top = bottom = at
    while top and bottom - top + 1 < _MOST_LEVELS and _groups(grid, rows[top - 1], rows[top]):
        top -= 1
    while bottom - top + 1 < _MOST_LEVELS and _divides(
        grid, rows[top : bottom + 1], rows[bottom + 1 : bottom + 4]
    ):
        bottom += 1
    return range(top, bottom + 1)


def head_names(grid: Grid, rows: Sequence[Row], columns: Sequence[int]) -> list[str]:
    """Each column's heads from the top down, as in "2024 Income". None is empty and no two are alike."""
    parts: dict[int, list[str]] = {column: [] for column in columns}
    for level, row in enumerate(rows, 1):
        text, until = "", -1
        is_merged = any((row.number, column) in grid.merges for column in row.filled)
        for column in columns:
            if row.at(column) is not None:
                text = one_line(written(row.at(column)))
                until = grid.merges.get((row.number, column), (0, column))[1]
                # Where nothing is merged, as in a CSV, a group runs on to the next.
                if not is_merged and any(lower.at(column) is not None for lower in rows[level:]):
                    until = columns[-1]
            elif column > until or all(lower.at(column) is None for lower in rows[level:]):
                continue
            parts[column] += [text] * (text not in parts[column])
    names: dict[str, str] = {}
    for position, column in enumerate(columns, 1):
        name = " ".join(parts[column]) or f"column {position}"
        while name.lower() in names:
            name = f"{name} {position}"
        names[name.lower()] = name
    return list(names.values())


def _is_figure(cell: Formatted) -> bool:
    """Whether the cell is a number other than a year, which can head a column."""
    text = written(cell.value if isinstance(cell, FormattedNumber) and cell.form.kind == "amount" else cell)
    return not is_year(text) and bool(re.fullmatch(r"-?\d+([.,]\d+)*", text))


def _repeats(row: Row) -> bool:
    return len(set(row.filled.values())) < len(row.filled)


def _groups(grid: Grid, upper: Row, lower: Row) -> bool:
    """Whether the row above the heads groups them. A title starts at the left, and stands alone."""
    cells, below = upper.filled, lower.filled
    if upper.number + 1 != lower.number or (len(cells) == 1 and min(cells) <= min(below)):
        return False
    if any(_is_figure(cell) or str(cell).endswith(":") for cell in cells.values()):
        return False
    ends = {column: grid.merges.get((upper.number, column), (upper.number, column)) for column in cells}
    if any(row > upper.number or (column < last and last in below) for column, (row, last) in ends.items()):
        return True
    is_spaced = all(column + 1 not in cells for column in cells if column > min(below))
    return len(cells) > 1 and (_repeats(lower) or min(cells) < min(below)) and is_spaced and max(cells) > 1


def _divides(grid: Grid, heads: Sequence[Row], following: Sequence[Row]) -> bool:
    """Whether the row under the heads names their parts or their units."""
    if len(following) < 2 or following[0].number != heads[-1].number + 1:
        return False
    upper, (lower, *data) = heads[-1], following
    ends = [grid.merges.get((row.number, column)) for row in heads for column in row.filled]
    merged = {column: end for column in upper.filled if (end := grid.merges.get((upper.number, column)))}
    has_groups = any(last > column and lower.at(last) is not None for column, (_, last) in merged.items())
    if has_groups and any(end and end[0] == lower.number for end in ends):
        return True
    cells = lower.filled
    if not all(is_word(cell) or is_year(cell) or isinstance(cell, dt.date) for cell in cells.values()):
        return False
    over = [column for column in cells if any(is_value(row.at(column)) for row in data)]
    worded = sum(is_word(cells[column]) for column in over)
    under_none = any(upper.at(column) is None for column in over)
    if min(cells) > min(data[0].filled) and len(over) > 1 and worded == len(cells):
        return True
    are_parts = worded > 1 or (
        len(over) > 1 and (has_groups or _repeats(lower)) and len(over) >= len(cells) - 1
    )
    return are_parts and (under_none or _repeats(upper))
