"""A sheet as the tables that its reader sees: each value under its head, and beside its label."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile
from operator import attrgetter

from tools.language.detection import detect_language
from tools.language.words import words
from tools.readers.characters import one_line
from tools.readers.spreadsheets.cells import is_amount, is_value, is_word, is_year, serial_dates
from tools.readers.spreadsheets.formats import Formatted, written
from tools.readers.spreadsheets.grids import Book, Grid, check_size
from tools.readers.spreadsheets.heads import Row, head_names
from tools.readers.spreadsheets.layout import Area, find_areas
from tools.result import Language

_number = attrgetter("number")
_SPARSEST = 4
"""This many cells count as one against the limit, since an empty cell takes less room than a full one."""


@dataclass
class Table:
    grid: Grid
    title: str
    """What is written above its heads, or nothing."""
    heads: list[str]
    """Each column's whole head. No head is empty and no two are alike."""
    names: list[str]
    """The heads without the groups above them, if they can be told apart so."""
    columns: list[int]
    """The index of each column in the sheet."""
    rows: list[Row]
    """Each as long as `heads`. The hidden ones are among them."""
    notes: list[str]
    """What is written under it."""
    first_row: int
    is_preamble: bool
    serials: dict[str, tuple[str, str]]
    """For a column of days that were stored as numbers: one of them, and its date."""

    @cached_property
    def shown(self) -> list[Row]:
        return [row for row in self.rows if row.number not in self.grid.hidden_rows]


def language_of_book(book: Book) -> Language:
    rows = (row for grid in book.grids for row in islice(grid.rows.values(), 50))
    cells = (cell for row in rows for cell in row if is_word(cell))
    return detect_language(" ".join(map(str, islice(cells, 500))).lower())


def tables_of(grid: Grid) -> list[Table]:
    rows = list(_rows(grid))
    fullest = max((len(row.cells) - row.cells.count(None) for row in rows), default=0)
    check_size(len(rows) * fullest // _SPARSEST)
    hidden = [row for row in rows if row.number in grid.hidden_rows]
    shown = [row for row in rows if row.number not in grid.hidden_rows]
    areas = find_areas(grid, shown) if shown else []
    tables = [_table(grid, area, hidden) for area in areas]
    for table in tables[1:]:
        table.title = "\n".join(filter(None, [*_shared_caption(areas[0].caption, table), table.title]))
    return tables


def _shared_caption(above: list[Row], table: Table) -> Iterator[str]:
    """The lines over the first table that apply to `table` too: they span it, or a gap sets them apart."""
    apart = max(
        (upper.number for upper, lower in pairwise(above) if lower.number > upper.number + 1), default=-1
    )
    has_year = any(map(is_year, words(table.title)))
    for row in above:
        start = min(row.filled)
        end = table.grid.merges.get((row.number, start), (0, start))[1]
        reaches = bool(table.columns) and start < table.columns[0] <= end
        is_rival = row.line in table.title or (has_year and any(map(is_year, words(row.line))))
        if (row.number <= apart or reaches) and row.number < table.first_row and not is_rival:
            yield row.line


def _rows(grid: Grid) -> Iterator[Row]:
    for number, cells in sorted(grid.rows.items()):
        if grid.hidden_columns:
            cells = [None if at in grid.hidden_columns else cell for at, cell in enumerate(cells)]
        if cells.count(None) < len(cells):
            yield Row(number, cells)


def _table(grid: Grid, area: Area, hidden: list[Row]) -> Table:
    end = _start_of_notes(area.body)
    body, notes = area.body[:end], [row.line for row in area.body[end:]]
    whole = area.heads + body
    columns = sorted({at for row in whole for at, cell in enumerate(row.cells) if cell is not None})
    if hidden and whole:
        body = sorted(body + _among(hidden, whole[0].number, whole[-1].number), key=_number)
    check_size(len(body) * len(columns) // _SPARSEST)
    rows = [Row(number, [cells[at] if at < len(cells) else None for at in columns]) for number, cells in body]
    if grid.merges:
        _fill_merged(grid, rows, columns)
    heads = head_names(grid, area.heads, columns)
    lowest = [one_line(written(row.at(at))) for row in area.heads[-1:] for at in columns]
    return Table(
        grid=grid,
        title="\n".join(row.line for row in area.caption),
        heads=heads,
        names=lowest if lowest == head_names(grid, area.heads[-1:], columns) else heads,
        columns=columns,
        rows=rows,
        notes=notes,
        first_row=area.rows[0].number,
        is_preamble=area.is_preamble,
        serials=dict(_date_serials(heads, rows)),
    )


def _among(hidden: list[Row], first: int, last: int) -> list[Row]:
    """The hidden rows between two row numbers, and any that follow the last with no gap."""
    start, end = (bisect_left(hidden, number, key=_number) for number in (first, last))
    while end < len(hidden) and hidden[end].number == last + 1:
        end, last = end + 1, last + 1
    return hidden[start:end]


def _start_of_notes(body: list[Row]) -> int:
    """The index at which the lines of text that stand apart at a table's foot start."""
    left = min((min(row.filled) for row in body[:5]), default=0)
    lines = takewhile(
        lambda row: len(row.filled) == 1 and any(map(is_word, row.cells[: left + 1])), body[::-1]
    )
    start = len(body) - len(list(lines))
    apart = (at for at in range(start, len(body)) if start and body[at].number > body[at - 1].number + 1)
    return next(apart, len(body))


def _fill_merged(grid: Grid, rows: list[Row], columns: list[int]) -> None:
    """Repeat a merged label in every row that it spans, but not an amount, which would be summed twice."""
    values = [set(filter(is_value, set(cells))) for cells in zip(*(row.cells for row in rows), strict=True)]
    # The figures that label a row are a number in its first column, or a year.
    are_keys = [at == 0 or (at + 1 < len(values) and all(map(is_year, one))) for at, one in enumerate(values)]
    spans: dict[int, tuple[int, Formatted]] = {}
    for number, cells in rows:
        is_banner = cells.count(None) == len(cells) - 1
        for at, cell in enumerate(cells):
            if cell is None:
                last, label = spans.get(at, (-1, None))
                cells[at] = label if number <= last else None
            elif end := grid.merges.get((number, columns[at])):
                if not is_amount(cell) or (are_keys[at] and str(cell).isdecimal()):
                    spans[at] = end[0], cell
                for beside in range(at + 1, bisect_left(columns, end[1] + 1)):
                    if values[at] or values[beside] or is_banner or cells[beside] is not None:
                        break
                    spans[beside] = end[0], cell


def _date_serials(heads: list[str], rows: list[Row]) -> Iterator[tuple[str, tuple[str, str]]]:
    for at, head in enumerate(heads):
        if days := serial_dates(head, (row.cells[at] for row in rows)):
            for row in rows:
                row.cells[at] = days.get(row.cells[at], row.cells[at])
            serial, day = next(iter(days.items()))
            yield head, (written(serial), str(day))
