"""A spreadsheet's cells as typed tables, in memory."""

import datetime as dt
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import PurePath

import duckdb
import pyarrow as arrow
from pyarrow import parquet

from tools.language.words import words
from tools.messages import Text
from tools.readers.spreadsheets.formats import Cell
from tools.readers.spreadsheets.sheets import Sheet, read_sheets
from tools.sql.catalog import Column, Table
from tools.sql.queries.engines import DUCKDB_LOCKED
from tools.sql.values.index import note_samples

_FIGURE = re.compile(r"[-( $€£]*\d[\d., $€£%)]*")
_PLACES = 4
_CAPTION_WORDS = 6
_NAMED = 5


def read_tables(source: str, file_name: str, data: bytes, day_first: bool) -> list[tuple[Table, bytes]]:
    """Each table's description, and its rows as Parquet."""
    sheets = read_sheets(file_name, data, day_first)
    named = _named(PurePath(file_name).stem, sheets)
    neighbours = defaultdict(list)
    for name, sheet in named.items():
        neighbours[sheet.number].append(name)
    read = []
    for name, sheet in named.items():
        others = [other for other in neighbours[sheet.number][: _NAMED + 1] if other != name]
        remarks = [(remark.shown("es"), remark.shown("en")) for remark in _remarks(name, sheet, others)]
        table = Table(bare_name=name, source=source, file=file_name, remarks=remarks)
        read.append(_table(sheet, table))
    return read


def in_duckdb(tables: Iterable[tuple[str, bytes]]) -> duckdb.DuckDBPyConnection:
    held = duckdb.connect(config=dict(DUCKDB_LOCKED))
    for name, data in tables:
        held.from_arrow(parquet.ParquetFile(io.BytesIO(data)).read()).create(f'"{name}"')
    held.execute("SET allowed_configs = ['TimeZone']; SET lock_configuration = true")
    return held


def _named(stem: str, sheets: list[Sheet]) -> dict[str, Sheet]:
    """The tables by their SQL names, which saved queries depend on.

    A sheet's main table is named after the file and the sheet; any other adds its caption.
    """
    named: dict[str, Sheet] = {}
    for place, sheet in enumerate(sorted(sheets, key=lambda sheet: not sheet.is_main), 1):
        own = [] if sheet.is_main else words(sheet.title.rpartition("\n")[2] or sheet.columns[0])
        own = own if len(own) <= _CAPTION_WORDS else own[: _CAPTION_WORDS - 2] + own[-2:]
        name = "_".join(words(f"{stem} {'' if sheet.is_alone else sheet.name}") + own)
        name = name if name[:1].isalpha() else f"sheet_{name}"
        while name in named:
            name += f"_{sheet.number if sheet.is_main else place}"
        named[name] = sheet
    return named


def _remarks(name: str, sheet: Sheet, others: list[str]) -> Iterator[Text]:
    """The caveats that an answer from this table must give."""
    if others:
        title, listed = f" ({sheet.title.splitlines()[-1][:80]})" if sheet.title else "", ", ".join(others)
        yield Text(
            "{name}{title} does not include the other tables on its sheet: {listed}.",
            name=name,
            title=title,
            listed=listed,
        )
    if sheet.captions:
        yield Text(
            "{name} joins several tables of its sheet, which the column {captions} tells apart.",
            name=name,
            captions=sheet.captions,
        )
    if rows := ", ".join(map(str, sheet.odd_totals[:_NAMED])):
        yield Text(
            "In {name}, rows were taken as totals whose figures are not the sum of the others (row {rows}).",
            name=name,
            rows=rows,
        )
    if sheet.hidden_rows:
        yield Text("The hidden rows of {name} are left out.", name=name)
    if sheet.has_blank_labels:
        column = sheet.columns[0]
        yield Text(
            "The rows of {name} whose {column} is blank are not put under the value above them.",
            name=name,
            column=column,
        )
    if mixed := ", ".join(sheet.currency_columns):
        yield Text("{name} has several currencies in {mixed}.", name=name, mixed=mixed)
    if sheet.has_struck_cells:
        yield Text("What is struck out in {name} is left out.", name=name)
    if sheet.has_uncalculated:
        yield Text(
            "The sheet of {name} has formulas that were saved with no value, which count as empty cells.",
            name=name,
        )
    if heads := ", ".join(sheet.durations):
        yield Text("{heads} is in hours: 1.5 is 1:30.", heads=heads)


def _table(sheet: Sheet, table: Table) -> tuple[Table, bytes]:
    arrays = {}
    for place, name in enumerate(sheet.columns):
        cells = [row[place] for row in sheet.rows]
        kind, arrays[name] = _typed(cells)
        column = Column(name=name, type=kind, text=kind == "text", assumed=sheet.assumed.get(name))
        column.percentage = name in sheet.percentages
        column.currency = sheet.currency_columns.get(name)
        notes = [
            sheet.groups.get(name),
            sheet.currencies.get(name),
            "hours: 1.5 is 1:30" * (name in sheet.durations),
            column.currency and f"in several currencies: select and group by {column.currency}",
        ]
        column.description = "; ".join(filter(None, notes))
        if column.text:
            note_samples(column, arrays[name].unique().drop_null()[:100].to_pylist())
            column.stray = _stray(cells)
        table.columns.append(column)
    table.description = " ".join(sheet.title.split())[:200]
    table.total_rows = sheet.total_rows
    file = io.BytesIO()
    parquet.write_table(arrow.table(arrays), file)
    return table, file.getvalue()


def _stray(cells: Sequence[Cell]) -> str | None:
    """A cell that is not a number, in a column that is mostly numbers."""
    texts = [str(cell) for cell in cells if cell is not None]
    others = [text for text in texts if not _FIGURE.fullmatch(text)]
    # The longest, since a dash or "n/a" alone would have been read as empty.
    return max(others, key=len)[:40] if 0 < 2 * len(others) < len(texts) else None


def _typed(cells: Sequence[Cell]) -> tuple[str, arrow.Array]:
    """A column's type and array. Mixed kinds stay text, so that a sum fails instead of skipping cells."""
    filled = [cell for cell in cells if cell is not None]
    numbers = [cell for cell in filled if isinstance(cell, int | float) and abs(cell) < 10**15]
    if filled and len(numbers) == len(filled):
        if all(isinstance(number, int) for number in numbers):
            return "integer", arrow.array(cells, arrow.int64())
        if all(round(number, _PLACES) == number for number in numbers):
            # Exact, so that a thousand amounts add up to the cent.
            exact = [None if cell is None else Decimal(str(cell)) for cell in cells]
            return "decimal", arrow.array(exact, arrow.decimal128(20, _PLACES))
        return "double", arrow.array(cells, arrow.float64())
    if filled and all(isinstance(cell, dt.date) for cell in filled):
        if not any(isinstance(cell, dt.datetime) for cell in filled):
            return "date", arrow.array(cells, arrow.date32())
        return "timestamp", arrow.array([cell and dt.datetime.fromisoformat(str(cell)) for cell in cells])
    return "text", arrow.array([None if cell is None else str(cell) for cell in cells], arrow.string())
