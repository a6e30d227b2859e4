"""A spreadsheet for searching and quoting: its cells as they are shown, totals included."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tools.messages import Text, say
from tools.readers.blocks.marks import Aside
from tools.readers.blocks.tables import row_text
from tools.readers.characters import tidy
from tools.readers.documents.metadata import describe, title_from_name
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.readers.spreadsheets.cells import is_word
from tools.readers.spreadsheets.files import read_book
from tools.readers.spreadsheets.formats import written
from tools.readers.spreadsheets.grids import Book, Grid
from tools.readers.spreadsheets.heads import Row
from tools.readers.spreadsheets.tables import Table, language_of_book, tables_of
from tools.result import Language

_LABEL_COLUMNS = 10


def read_spreadsheet(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    book = read_book(name, data)
    language = language_of_book(book)
    sheets = [(grid, tables_of(grid)) for grid in book.grids if not grid.hidden]
    material = describe(name, _opening(sheets), options, title_from_name(name))
    material.blocks = []
    pictures = None
    if book.pictures or any(isinstance(one, bytes) for grid, _ in sheets for one in grid.drawings):
        from tools.readers.images.pictures import PastedPictures  # Slow to import, and seldom needed.

        pictures = PastedPictures()

    def drawn(drawings: Sequence[str | bytes]) -> Iterator[Block]:
        for one in drawings:
            if isinstance(one, str) and tidy(one).strip():
                yield Block("paragraph", tidy(one).strip())
            elif isinstance(one, bytes) and pictures:
                yield from pictures.blocks(one)

    for grid, tables in sheets:
        blocks = [*_blocks(grid, tables, language), *drawn(grid.drawings)]
        material.blocks += [Block("heading", grid.name), *blocks] if blocks else []
        material.notices += (_serials(head, *read) for one in tables for head, read in one.serials.items())
    if loose := list(drawn(book.pictures)):
        material.blocks += [Block("heading", say(language, "Pictures")), *loose]
    material.unread += _unread(book)
    return [pictures.report(material) if pictures else material]


def _opening(sheets: list[tuple[Grid, list[Table]]]) -> list[Block]:
    """The captions that may date the file. Of tables with the same heads, only the lines that all share."""
    tables = next((tables for _, tables in sheets if tables), [])
    main = next((at for at, table in enumerate(tables) if not table.is_preamble), -1)
    lines = [line for table in tables[: main + 1] for line in table.title.split("\n")]
    alike = [table.title for table in tables[main + 1 :] if table.heads == tables[main].heads]
    return [Block("paragraph", "\n".join(line for line in lines if all(line in title for title in alike)))]


def _blocks(grid: Grid, tables: list[Table], language: Language) -> Iterator[Block]:
    asides = _asides_by_table(grid, tables, language)
    for at, table in enumerate(tables):
        header = "\n".join(filter(None, [table.title, row_text(table.heads)]))
        rows = "\n".join(row_text([written(cell, language) for cell in row.cells]) for row in table.shown)
        yield Block("table", rows, header=header) if rows else Block("paragraph", header)
        yield from (Block("paragraph", note) for note in table.notes)
        yield from (block for aside in asides.pop(at, []) for block in aside.blocks(language))
    yield from (block for rest in asides.values() for aside in rest for block in aside.blocks(language))


def _asides_by_table(grid: Grid, tables: list[Table], language: Language) -> dict[int, list[Aside]]:
    """Each table's asides, with what each is about. A row's struck cells are one aside, read together."""
    in_column = defaultdict(list)
    for at, table in sorted(enumerate(tables), key=lambda pair: pair[1].first_row) if grid.asides else ():
        for column in table.columns:
            in_column[column].append(at)
    together = defaultdict(list)
    for count, ((row, column), aside) in enumerate(sorted(grid.asides, key=lambda pair: pair[0])):
        if row not in grid.hidden_rows and column not in grid.hidden_columns:
            above = in_column[column]
            before = bisect_right(above, row, key=lambda at: tables[at].first_row)
            at = above[max(before - 1, 0)] if above else -1
            together[at, row, None if aside.kind == "struck" else count].append((column, aside))
    found = defaultdict(list)
    for (at, row, _), asides in together.items():
        column, first = asides[0]
        about = _beside(tables[at], row, None if asides[1:] else column, language) if at >= 0 else ""
        found[at].append(replace(first, text=" | ".join(one.text.strip() for _, one in asides), about=about))
    return found


def _beside(table: Table, number: int, column: int | None, language: Language) -> str:
    """What an aside is about: its row's label, and its cell's head and value."""
    place = bisect_left(table.rows, number, key=lambda row: row.number)
    row = table.rows[place] if place < len(table.rows) and table.rows[place].number == number else Row(0, [])
    at = None if column is None else bisect_left(table.columns, column)
    labels = (cell for other, cell in enumerate(row.cells[:_LABEL_COLUMNS]) if other != at and is_word(cell))
    cell = "" if at is None else f"{table.heads[at]} {written(row.at(at), language)}".strip()
    return ", ".join(filter(None, [written(next(labels, None)), cell]))


def _serials(head: str, serial: str, day: str) -> Text:
    return Text(
        "The column {head} holds its dates as Excel's numbers: {serial} was read as {day}.",
        head=head,
        serial=serial,
        day=day,
    )


def _unread(book: Book) -> Iterator[Text]:
    shown = [grid for grid in book.grids if not grid.hidden]
    unhide = Text("To read them, unhide them and add it again.")
    if names := ", ".join(grid.name for grid in book.grids if grid.hidden and (grid.rows or grid.drawings)):
        yield Text("Hidden sheets, not read: {names}.", remedy=unhide, names=names)
    if names := ", ".join(grid.name for grid in shown if _hides_cells(grid)):
        yield Text("The hidden rows or columns of {names} are not quoted.", remedy=unhide, names=names)
    if count := sum(grid.uncalculated for grid in shown):
        yield Text(
            "Formulas saved with no value: {count}. Open it in Excel, save it and add it again.", count=count
        )
    if book.unopened:
        yield Text(
            "Drawings or embedded files, not read: {unopened}. If they hold text, save them as PDF and add"
            " those.",
            unopened=book.unopened,
        )


def _hides_cells(grid: Grid) -> bool:
    return not grid.hidden_rows.isdisjoint(grid.rows) or (
        bool(grid.hidden_columns)
        and any(
            cell is not None and at in grid.hidden_columns
            for row in grid.rows.values()
            for at, cell in enumerate(row)
        )
    )
