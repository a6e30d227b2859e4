"""A spreadsheet's tables as typed rows without their totals, for querying with SQL."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tools.language.quantities import currency_in
from tools.language.words import words
from tools.readers.options import Unreadable
from tools.readers.reading import errors_named_after
from tools.readers.spreadsheets.cells import (
    Assumed,
    decimal_mark,
    figures_among,
    holds_percentages,
    hours,
    is_value,
    is_word,
    typed_column,
)
from tools.readers.spreadsheets.currencies import currency_named
from tools.readers.spreadsheets.files import read_book
from tools.readers.spreadsheets.formats import Cell, Formatted, FormattedNumber, written
from tools.readers.spreadsheets.heads import Row
from tools.readers.spreadsheets.tables import Table, language_of_book, tables_of
from tools.readers.spreadsheets.totals import RowFacts, find_totals, qualifier_of

# More tables than this under the same heads are the sections of one, as a ledger's accounts are.
_MOST_APART = 4
_LARGEST_COUNT = 1000
_SAMPLE = 200
_DECIMAL_MARKS = {"es": ",", "en": "."}


@dataclass
class Sheet:
    """One table of a spreadsheet. The fields that describe columns go by the columns' names."""

    name: str
    title: str
    """What is written above the heads, or nothing."""
    columns: list[str]
    """The columns' names. No name is empty and no two are alike."""
    rows: list[list[Cell]] = field(default_factory=list)
    """The data, with no totals. Each is as long as `columns`, and an empty cell is None."""
    number: int = 1
    """The position of its worksheet, from 1, among those with cells."""
    is_alone: bool = True
    """No other sheet has cells."""
    is_main: bool = True
    """It is its worksheet's main table, which the worksheet's name stands for."""
    assumed: dict[str, Assumed] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)
    """A column's whole head, where its name leaves out the group above it."""
    percentages: list[str] = field(default_factory=list)
    """The columns in which 0.12 is 12 %."""
    durations: list[str] = field(default_factory=list)
    """The columns in which 1.5 is 1:30."""
    currencies: dict[str, str] = field(default_factory=dict)
    """The currency of each column that has only one."""
    currency_columns: dict[str, str] = field(default_factory=dict)
    """For a column in several currencies, the column that gives each row's."""
    captions: str | None = None
    """The column that says which of the sheet's tables a row is from, if it joins several."""
    total_rows: int = 0
    odd_totals: list[int] = field(default_factory=list)
    """The numbers, from 1, of the rows of totals that do not add up."""
    hidden_rows: int = 0
    has_blank_labels: bool = False
    """Its first column may name a group once, and leave the group's other rows empty."""
    has_struck_cells: bool = False
    has_uncalculated: bool = False

    def add_column(self, name: str, cells: Sequence[Cell]) -> str:
        while name.lower() in map(str.lower, self.columns):
            name += "_"
        self.columns.append(name)
        for row, cell in zip(self.rows, cells, strict=True):
            row.append(cell)
        return name


def read_sheets(name: str, data: bytes, day_first: bool = True) -> list[Sheet]:
    """The tables of the visible sheets. Text becomes numbers or dates only where its whole column does."""
    with errors_named_after(name):
        book = read_book(name, data)
        usual = book.decimal_mark or _DECIMAL_MARKS[language_of_book(book)]
        grids = [grid for grid in book.grids if grid.rows]
        sheets = []
        for number, grid in enumerate(grids, 1):
            tables = [table for table in tables_of(grid) if table.heads] if not grid.hidden else []
            main = next((table for table in tables if not table.is_preamble), None)
            struck = any(aside.kind == "struck" for _, aside in grid.asides)
            for alike in _sections(tables):
                sheet = _typed(alike, usual, day_first)
                sheet.number, sheet.is_alone, sheet.is_main = (
                    number,
                    len(grids) == 1,
                    any(table is main for table in alike),
                )
                sheet.has_struck_cells = struck
                sheets.append(sheet)
        if not sheets:
            raise Unreadable("has no cells with anything in them.")
    return sheets


def _sections(tables: list[Table]) -> Iterator[list[Table]]:
    by_heads = defaultdict(list)
    for table in tables:
        by_heads[tuple(table.heads)].append(table)
    for table in tables:
        alike = by_heads[tuple(table.heads)]
        if len(alike) <= _MOST_APART:
            yield [table]
        elif table is alike[0]:
            yield alike


def _typed(tables: list[Table], usual: str, day_first: bool) -> Sheet:
    first = tables[0]
    sheet = Sheet(first.grid.name, first.title if len(tables) == 1 else "", list(first.names))
    sample = [row.cells for table in tables for row in table.rows[:_SAMPLE]]
    mark = decimal_mark([list(map(_plain, cells)) for cells in zip(*sample, strict=True)], usual)
    parts = [_data(table, mark, sheet) for table in tables]
    everything = [row.cells for table in tables for row in table.rows]
    source = list(zip(*(row.cells for part in parts for row in part), strict=True))
    columns = []
    for at, (name, formatted) in enumerate(zip(sheet.columns, source, strict=False)):
        cells = list(map(_plain, formatted))
        if _are_durations(cells, [row[at] for row in everything]):
            typed: list[Cell] = list(map(hours, cells))
            sheet.durations.append(name)
        else:
            typed, doubt = typed_column(cells, mark, day_first)
            if assumed := doubt or first.serials.get(first.heads[at]):
                sheet.assumed[name] = assumed
        if holds_percentages(cells) and any(isinstance(cell, float) for cell in typed):
            sheet.percentages.append(name)
        columns.append(typed)
    sheet.groups = {name: head for name, head in zip(first.names, first.heads, strict=True) if name != head}
    sheet.rows = list(map(list, zip(*columns, strict=True)))
    _note_currencies(sheet, source, columns)
    if len(tables) > 1:
        captions = [table.title for table, part in zip(tables, parts, strict=True) for _ in part]
        sheet.captions = sheet.add_column("section", captions)
    width = len(first.names)
    sheet.rows = [row for row in sheet.rows if row[:width].count(None) < width]
    labels = [row[0] for row in sheet.rows if row[0] is not None]
    is_partly_blank = sheet.rows and is_word(sheet.rows[0][0]) and 4 * len(labels) <= 3 * len(sheet.rows)
    sheet.has_blank_labels = bool(is_partly_blank) and len(set(labels)) == len(labels)
    return sheet


def _plain(cell: Formatted) -> Cell:
    """A cell's value as a CSV would give it, but with all its digits."""
    if not isinstance(cell, FormattedNumber):
        return cell
    if cell.form.kind == "percentage":
        return f"{(Decimal(f'{cell.value:.15g}') * 100).normalize():f}%"
    return written(cell) if cell.form.kind == "duration" else cell.value


def _data(table: Table, mark: str, sheet: Sheet) -> list[Row]:
    """The rows less totals, and less hidden rows unless the totals count them. Notes both in `sheet`."""
    rows = table.shown
    totals = find_totals(_entries(table, rows, mark), table.heads, table.title)
    if len(rows) < len(table.rows):
        whole = find_totals(_entries(table, table.rows, mark), table.heads, table.title)
        if list(whole.values()).count("sum") > list(totals.values()).count("sum"):
            rows, totals = table.rows, whole
    sheet.hidden_rows += len(table.rows) - len(rows)
    sheet.total_rows += len(totals)
    sheet.odd_totals += (rows[at].number + 1 for at, verdict in totals.items() if verdict == "odd")
    sheet.has_uncalculated |= table.grid.uncalculated > len(table.grid.summaries)
    _label_groups(rows, sorted(totals))
    return [row for at, row in enumerate(rows) if at not in totals]


def _label_groups(rows: list[Row], totals: list[int]) -> None:
    """Fill in a group's name, which a pivot table has on its first row alone, down to its "North Total"."""
    is_total = set(totals)
    for at in totals:
        for column, label in enumerate(rows[at].cells):
            if not (isinstance(label, str) and (name := qualifier_of(label))):
                continue
            first = next((one for one in range(at - 1, -1, -1) if rows[one].cells[column] is not None), at)
            group = rows[first].cells[column]
            if first not in is_total and words(written(group)) == name:
                for row in rows[first:at]:
                    row.cells[column] = group


def _entries(table: Table, rows: list[Row], mark: str) -> list[RowFacts]:
    entries = [RowFacts({}, {}, []) for _ in rows]
    for at, formatted in enumerate(zip(*(row.cells for row in rows), strict=True)):
        cells = list(map(_plain, formatted))
        qualifiers = {cell: qualifier_of(cell) for cell in set(cells) if isinstance(cell, str)}
        for entry, cell, figure in zip(entries, cells, figures_among(cells, mark), strict=True):
            if cell is None:
                entry.empty.append(at)
            elif figure is None:
                entry.labels[at] = label = str(cell)
                entry.qualifier = qualifiers.get(label) if entry.qualifier is None else entry.qualifier
            elif figure and not (isinstance(cell, str) and "%" in cell):
                entry.figures[at] = figure
    grid, columns = table.grid, set(table.columns)
    bold = [(row.number, table.columns[-1]) in grid.bold for row in rows]
    is_bold_rare = 2 * sum(bold) < len(rows)
    starts = [row.cells[0] for row in rows[:_SAMPLE]]
    are_words_rare = sum(map(is_word, starts)) < sum(map(is_value, starts))
    for at, (entry, row) in enumerate(zip(entries, rows, strict=True)):
        entry.stands_out = is_bold_rare and bold[at]
        entry.is_misplaced = are_words_rare and 0 in entry.labels and is_word(row.cells[0])
        entry.after_gap = row.number - rows[at - 1].number > 1
        for column in columns if grid.summaries else ():
            # A formula that reads another table is a figure like any other.
            if read := grid.summaries.get((row.number, column)):
                entry.formulas += rows[0].number - 1 <= read[0] <= rows[-1].number and read[1] in columns
    return entries


def _are_durations(data: Sequence[Cell], everything: Sequence[Formatted]) -> bool:
    """Whether 7:30 is a duration: its column passes 24 hours, has a total or is formatted as hours."""
    if any(hours(cell) is None and (is_word(cell) or is_value(cell)) for cell in data):
        return False
    times = [time for cell in everything if (time := hours(_plain(cell))) is not None]
    has_total = len(times) > sum(hours(cell) is not None for cell in data)
    return bool(times) and (
        has_total or max(times) > 24 or any(isinstance(cell, FormattedNumber) for cell in everything)
    )


def _note_currencies(
    sheet: Sheet, source: Sequence[Sequence[Formatted]], typed: Sequence[Sequence[Cell]]
) -> None:
    """Record each column's currency. If it mixes several, add a column of them, unless the table has one."""
    naming_them = [at for at, cells in enumerate(typed) if _names_currencies(cells)]
    for at, (name, cells) in enumerate(zip(list(sheet.columns), typed, strict=False)):
        figures = [cell for cell in cells if cell is not None]
        is_figures = figures and all(isinstance(cell, int | float) for cell in figures)
        if not is_figures or name in sheet.percentages + sheet.durations:
            continue
        usual = currency_in(name)
        each = [
            None if cell is None else _currency(shown) or usual
            for shown, cell in zip(source[at], cells, strict=True)
        ]
        found = set(each) - {None}
        beside = min(naming_them, key=lambda other: abs(other - at), default=None)
        # A few amounts marked as foreign say that the rest are not.
        is_foreign = "$" not in found and 0 < 2 * (len(each) - each.count(None)) < len(figures)
        if len(found) > 1 or (is_foreign and beside is None):
            each = [one or (None if cell is None else "?") for one, cell in zip(each, cells, strict=True)]
            sheet.currency_columns[name] = sheet.add_column(f"{name}_currency", each)
        elif (
            beside is not None and not usual and (abs(beside - at) == 1 or found or not _are_counts(figures))
        ):
            sheet.currency_columns[name] = sheet.columns[beside]
        elif found:
            sheet.currencies[name] = str(found.pop())


def _currency(cell: Formatted) -> str | None:
    return (
        cell.form.currency
        if isinstance(cell, FormattedNumber)
        else currency_in(cell)
        if isinstance(cell, str)
        else None
    )


def _names_currencies(cells: Sequence[Cell]) -> bool:
    texts = set(cells) - {None}
    named = (currency_named(text) if isinstance(text, str) else None for text in texts)
    return all(named) and len({currency_named(text) for text in texts}) > 1


def _are_counts(figures: Sequence[Cell]) -> bool:
    return all(isinstance(cell, int) and 0 <= cell < _LARGEST_COUNT for cell in figures)
