"""Excel 97-2003. xlrd gives no formulas, so its totals are told by their labels and their figures."""

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator

import xlrd

from tools.readers.blocks.marks import Aside
from tools.readers.spreadsheets.formats import EPOCH, EPOCH_1904, Formatted, formatted
from tools.readers.spreadsheets.grids import Book, Font, Grid, Runs

_START, _DRAWINGS, _CONTINUED, _OBJECT = 0x809, 0xEB, 0x3C, 0x5D
_WORKSHEET, _IMAGE = 0x10, 8
_SHAPES = (2, 3, 5, 6, 30)
"""The kinds of object that hold words: rectangles, ovals, charts, text boxes and other shapes."""
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff[\xe0\xe1]")


def read_xls(data: bytes) -> Book:
    source = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), ragged_rows=True, on_demand=True, formatting_info=True
    )
    fonts = [Font(bool(one.struck_out), one.escapement == 1, one.weight > 500) for one in source.font_list]
    codes = {key: one.format_str or "General" for key, one in source.format_map.items()}
    filtered = {name.scope for name in source.name_obj_list if name.name == "_FilterDatabase"}

    def value(cell: xlrd.sheet.Cell, runs: list[tuple[int, int]] | None) -> Formatted | Runs:
        match cell.ctype:
            case xlrd.XL_CELL_DATE | xlrd.XL_CELL_NUMBER:
                code = codes.get(source.xf_list[cell.xf_index].format_key, "General")
                code = "yyyy" if cell.ctype == xlrd.XL_CELL_DATE and code == "General" else code
                return formatted(float(cell.value), code, EPOCH_1904 if source.datemode else EPOCH)
            case xlrd.XL_CELL_BOOLEAN:
                return str(bool(cell.value))
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code[cell.value])
        if not runs:
            return str(cell.value)
        starts, looks = [0, *(start for start, _ in runs)], [None, *(fonts[font] for _, font in runs)]
        pieces = zip(starts, [*starts[1:], None], looks, strict=True)
        return [(cell.value[start:end], look) for start, end, look in pieces]

    book = Book()
    for sheet in source:
        grid = book.add_grid(sheet.name, bool(sheet.visibility))
        for number, row in enumerate(sheet.get_rows()):
            cells = (
                grid.live(
                    (number, column),
                    value(cell, sheet.rich_text_runlist_map.get((number, column))),
                    fonts[source.xf_list[cell.xf_index].font_index],
                )
                for column, cell in enumerate(row)
            )
            book.add_row(number, cells)
        grid.merges = {(top, left): (below - 1, right - 1) for top, below, left, right in sheet.merged_cells}
        grid.hidden_columns = {at for at, one in sheet.colinfo_map.items() if one.hidden > one.outline_level}
        if sheet.number not in filtered:
            grid.hidden_rows = {at for at, one in sheet.rowinfo_map.items() if one.hidden > one.outline_level}
        for place, note in sheet.cell_note_map.items():
            grid.asides.append(
                (place, Aside("comment", note.text.removeprefix(f"{note.author}:"), note.author))
            )
    _add_drawings(book, bytes(source.mem[source.base : source.base + source.stream_len]))
    return book


def _add_drawings(book: Book, stream: bytes) -> None:
    """Add the pictures and count the shapes, which xlrd skips. All sheets' pictures are stored together."""
    store, last = bytearray(), None
    grids, is_hidden = iter(book.grids), False
    images: Counter[bool] = Counter()
    for kind, body in _records(stream):
        last = last if kind == _CONTINUED else kind
        store += body if last == _DRAWINGS else b""
        if kind == _START and int.from_bytes(body[2:4], "little") == _WORKSHEET:
            is_hidden = next(grids, Grid("")).hidden
        elif kind == _OBJECT:
            shape = int.from_bytes(body[4:6], "little")
            images[is_hidden] += shape == _IMAGE
            book.unopened += shape in _SHAPES and not is_hidden
    end = 0
    # Take no pictures if a hidden sheet has any, since its own cannot be told from the rest.
    while not images[True] and (found := _PICTURE.search(store, end)):
        # A picture's record gives its size, before one identifier of 16 bytes and a tag.
        size = int.from_bytes(store[found.start() - 21 : found.start() - 17], "little")
        end = max(found.start() + size - 17, found.end())
        book.pictures.append(bytes(store[found.start() : end]))
    book.unopened += 0 if book.pictures else images[False]


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size
