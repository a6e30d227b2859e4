"""A sheet's cells and what is known of them, the same for every kind of file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tools.messages import figure
from tools.readers import progress
from tools.readers.blocks.marks import Aside, raised
from tools.readers.options import MAX_CELLS, Unreadable
from tools.readers.spreadsheets.formats import Formatted, written

Place = tuple[int, int]
"""A row and a column, from 0."""

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")


class Font(NamedTuple):
    struck: bool = False
    raised: bool = False
    bold: bool = False


Runs = list[tuple[str, Font | None]]
"""A cell's text in pieces. A piece with no font has the cell's."""


@dataclass
class Grid:
    name: str
    hidden: bool = False
    rows: dict[int, list[Formatted]] = field(default_factory=dict)
    """The rows that are not empty, by number, each up to its last filled cell."""
    merges: dict[Place, Place] = field(default_factory=dict)
    """From the first cell of each merged range to its last."""
    summaries: dict[Place, Place] = field(default_factory=dict)
    """From each formula that sums up other rows to the first cell that it reads."""
    bold: set[Place] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    """Hidden by hand. What a filter or an outline folds away is still the sheet's data."""
    hidden_columns: set[int] = field(default_factory=set)
    asides: list[tuple[Place, Aside]] = field(default_factory=list)
    drawings: list[str | bytes] = field(default_factory=list)
    """What lies over the cells: texts, and pictures."""
    uncalculated: int = 0
    """How many of its formulas were saved with no value."""

    def live(self, place: Place, value: Formatted | Runs, font: Font) -> Formatted:
        """A cell's value less its struck text, which goes to `asides`. A bold cell is noted in `bold`."""
        if font.bold:
            self.bold.add(place)
        if not isinstance(value, list):
            if not (font.struck or font.raised):
                return value
            value = [(written(value), font)]
        kept, struck = "", ""
        for text, own in value:
            text = raised(text) if (own or font).raised else text
            kept += " " if (own or font).struck else text
            struck += text if (own or font).struck else " "
        if struck.strip():
            self.asides.append((place, Aside("struck", struck)))
        return " ".join(kept.split())


@dataclass
class Book:
    grids: list[Grid] = field(default_factory=list)
    decimal_mark: str | None = "."
    """For figures stored as text that read either way. None if only the language can tell."""
    pictures: list[bytes] = field(default_factory=list)
    """The pictures whose sheet is not known."""
    unopened: int = 0
    """How many other files, or drawings that cannot be read, are inside it."""
    _cells: int = 0

    def add_grid(self, name: str, hidden: bool = False) -> Grid:
        self.grids.append(Grid(name, hidden))
        return self.grids[-1]

    def add_row(self, number: int, cells: Iterable[Formatted]) -> None:
        """Add a row to the last grid."""
        row = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in cells]
        while row and row[-1] is None:
            row.pop()
        if row:
            self.grids[-1].rows[number] = row
            progress.advance()
        self._cells += len(row) or 1
        check_size(self._cells)


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(
            "has more than {most} cells. Load it into a database and connect that.", most=figure(MAX_CELLS)
        )


def put(row: list[Formatted], column: int, cell: Formatted) -> None:
    if column >= len(row):
        check_size(column)
        row += [None] * (column + 1 - len(row))
    row[column] = cell


def places(references: str) -> list[Place]:
    """The place of each reference such as `B7` in the text."""
    from openpyxl.utils import column_index_from_string

    return [(int(row) - 1, column_index_from_string(col) - 1) for col, row in _REFERENCE.findall(references)]
