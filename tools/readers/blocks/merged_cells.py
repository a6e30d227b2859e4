"""A document's table, with its merged cells laid out so that each value has its column and its label."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tools.readers.blocks.marks import Aside
from tools.readers.blocks.paragraphs import Item, live_text
from tools.readers.blocks.tables import add_table
from tools.readers.blocks.tick_boxes import BOXES, form_line
from tools.readers.material import Block

_WIDEST_SPAN = 50
_MERGED_COLUMNS = 100
_REPEATED_CHARS = 200
_LABEL_WORDS = 5
_ASIDES_UNDER_A_CAPTION = 50


class CellSpan(NamedTuple):
    columns: int = 1
    rows: int = 1
    continues: bool = False
    """The cell continues the one above, which is how Word marks a merge. HTML gives `rows` instead."""


class TableCell(NamedTuple):
    items: list[Item]
    span: CellSpan = CellSpan()


class _GridCell(NamedTuple):
    """One column of one row, once merged cells are laid out."""

    text: str = ""
    rows_left: int = 0
    is_from_above: bool = False
    is_from_left: bool = False


def add_merged_table(items: list[Item], rows: Iterable[list[TableCell]]) -> None:
    """Append the table, then its asides and footnotes. A cell merged downwards is repeated in each row."""
    grid: list[list[_GridCell]] = []
    beside: list[Item] = []
    places: list[_GridCell] = []
    for row in rows:
        places, columns = _laid_out(row, places)
        if any(place.text and not place.is_from_above for place in places):
            grid.append(places)
        if len(grid) == 2 and grid[1] is places and _are_heads(*grid):
            grid = [_joined_heads(*grid)]
        beside += _asides_and_notes(row, columns, places, grid[0] if grid and grid[0] is not places else [])
    texts = [[place.text for place in row] for row in grid]
    if _is_form(next((row for row in texts if any(row[1:])), [])):
        items += [Block("paragraph", form_line(row)) for row in texts]
    else:
        above = [item for item in items[-_ASIDES_UNDER_A_CAPTION:] if isinstance(item, Block)]
        known = len(above)
        add_table(above, texts)
        items += above[known:]
    items += beside


def whole_number(written: str | None, missing: int = 1) -> int:
    """An attribute's value as a whole number, or `missing` if it is none."""
    written = (written or "").strip()
    return int(written[:9]) if written.isdecimal() else missing


def _is_form(first_row: list[str]) -> bool:
    """Whether a first row is tick boxes with their labels, and perhaps a question, instead of heads."""
    boxes = sum(text in BOXES for text in first_row)
    return boxes > 0 and sum(map(bool, first_row)) <= 2 * boxes + 1


def _laid_out(row: list[TableCell], above: list[_GridCell]) -> tuple[list[_GridCell], list[int]]:
    """The row's places, and the column at which each of its cells starts."""
    above = above[:_MERGED_COLUMNS]
    places: list[_GridCell] = []
    columns = []

    def repeat() -> None:
        text, rows_left, _, is_from_left = above[len(places)]
        if len(text) > _REPEATED_CHARS:
            text = textwrap.shorten(text, _REPEATED_CHARS, placeholder="…")
        places.append(_GridCell(text, max(rows_left - 1, 0), True, is_from_left))

    for cell in row:
        while len(places) < len(above) and above[len(places)].rows_left:
            repeat()
        columns.append(len(places))
        text, rows_left = live_text(cell.items), max(cell.span.rows - 1, 0)
        if cell.span.continues and not text and len(places) < len(above):
            repeat()
        else:
            places.append(_GridCell(text, rows_left))
        places += [_GridCell("", rows_left, is_from_left=True)] * (min(cell.span.columns, _WIDEST_SPAN) - 1)
    while len(places) < len(above):
        if above[len(places)].rows_left:
            repeat()
        else:
            places.append(_GridCell())
    return places, columns


def _are_heads(first: list[_GridCell], second: list[_GridCell]) -> bool:
    """Whether both rows are column heads: the corner is merged down, and a wide head is divided below."""
    return second[0].is_from_above and any(
        upper.is_from_left and lower.text for upper, lower in zip(first, second, strict=False)
    )


def _joined_heads(first: list[_GridCell], second: list[_GridCell]) -> list[_GridCell]:
    heads, wide = [], ""
    for upper, lower in zip(first + [_GridCell()] * len(second), second, strict=False):
        wide = wide[:_REPEATED_CHARS] if upper.is_from_left else upper.text
        text = upper.text if lower.is_from_above else f"{wide} {lower.text}"
        heads.append(_GridCell(text.strip(), is_from_left=lower.is_from_left))
    return heads


def _asides_and_notes(
    row: list[TableCell], columns: list[int], places: list[_GridCell], heads: list[_GridCell]
) -> Iterator[Item]:
    """A row's asides and footnotes. An aside is about its row's label and its column's head.

    Neighbouring cells that were changed whole, by one change, give one aside.
    """
    found = [
        (column, item)
        for column, cell in zip(columns, row, strict=True)
        for item in cell.items
        if not isinstance(item, Block)
    ]
    label = next((place.text for place in places if place.text), "")[:_REPEATED_CHARS]

    def change(pair: tuple[int, Item]) -> object:
        item = pair[1]
        is_whole = isinstance(item, Aside) and item.kind != "comment" and (not item.about or not label)
        return replace(item, text="") if isinstance(item, Aside) and is_whole else id(pair)

    for _, group in groupby(found, change):
        (column, item), *others = group
        if not isinstance(item, Aside):
            yield item
            continue
        head = heads[column].text if column < len(heads) and not others else ""
        names = (" ".join(name.split(maxsplit=_LABEL_WORDS)[:_LABEL_WORDS]) for name in (label, head))
        about = [*(name for name in names if name not in item.about), item.about]
        texts = (each.text for _, each in [(column, item), *others] if isinstance(each, Aside))
        yield replace(item, text=" | ".join(texts), about=" | ".join(filter(None, about)))
