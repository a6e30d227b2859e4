"""Where a sheet's tables are: one under another or side by side, each with its caption and its notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tools.language.words import fold
from tools.readers.spreadsheets.cells import is_value, is_word, is_year
from tools.readers.spreadsheets.grids import Grid
from tools.readers.spreadsheets.heads import Row, fullest_row, head_rows
from tools.readers.spreadsheets.totals import qualifier_of

_MOST_SIDES = 20
_SAMPLE = 200
_CAPTION_ROWS = 4
_PREAMBLE_ROWS = 20
_PAGE = re.compile(r"\b(pag(e|ina)?|hoja)\.? ?\d+( ?(de|of|/) ?\d+)?|\(?\bcont(inu\w+|\.)\)?")


@dataclass
class Area:
    """The rows of one table, with their cells where the sheet has them."""

    caption: list[Row]
    heads: list[Row]
    body: list[Row]
    is_preamble: bool = False
    """It is a small table above the sheet's own."""

    @property
    def rows(self) -> list[Row]:
        return [*self.caption, *self.heads, *self.body]


def find_areas(grid: Grid, rows: list[Row]) -> list[Area]:
    """The sheet's tables in reading order. Every cell is in one, except heads that a new page repeats."""
    areas = []
    for side in _sides(grid, rows):
        stack = list(_stacked(grid, side))
        for area in stack:
            parts = _sides(grid, area.rows) if len(stack) > 1 else []
            areas += [one for part in parts for one in _stacked(grid, part)] if len(parts) > 1 else [area]
    return areas


def _sides(grid: Grid, rows: list[Row]) -> list[list[Row]]:
    """The rows, split into the tables that stand side by side.

    An empty column parts two tables only if both can stand alone, since statements use them as spacers.
    """
    sample = rows[:_SAMPLE]
    likely = _after_gaps(grid, sample)
    starts = sorted(likely and likely & _after_gaps(grid, rows))
    cuts = [0]
    end = max(len(row.cells) for row in rows)
    for start, until in pairwise([*starts[:_MOST_SIDES], end]):
        if _stand_apart(grid, _between(sample, cuts[-1], start), _between(sample, start, until)):
            cuts.append(start)
    return [_between(rows, *span) for span in pairwise([*cuts, end])] if len(cuts) > 1 else [rows]


def _after_gaps(grid: Grid, rows: list[Row]) -> set[int]:
    used = sorted({column for row in rows if len(cells := row.filled) > 1 for column in cells})
    return {b for a, b in pairwise(used) if not grid.hidden_columns.issuperset(range(a + 1, b))}


def _between(rows: list[Row], start: int, end: int) -> list[Row]:
    parts = (Row(row.number, [None] * start + row.cells[start:end]) for row in rows if len(row.cells) > start)
    return [row for row in parts if row.filled]


def _stand_apart(grid: Grid, left: list[Row], right: list[Row]) -> bool:
    at_left, at_right = fullest_row(left), fullest_row(right)
    heads_left, heads_right = left[at_left].filled, right[at_right].filled
    body_left, body_right = left[at_left + 1 :], right[at_right + 1 :]
    if len(heads_left) < 2 or len(heads_right) < 2 or not body_left or not body_right:
        return False
    first = min(heads_right)
    keys = [row.at(first) for row in body_right]
    if heads_right[first] == heads_left[min(heads_left)] and head_rows(grid, right, at_right):
        return True
    has_figures = all(
        any(map(is_value, row.cells[min(row.filled) + 1 :])) for row in (body_left[0], body_right[0])
    )
    if not has_figures or 2 * sum(map(is_word, keys)) <= len(keys):
        return False
    is_whole = body_right[-1].number - right[at_right].number == len(body_right)
    return (
        at_right > 0
        or left[at_left].number != right[at_right].number
        or not set(heads_left.values()).isdisjoint(heads_right.values())
        or (is_whole and (len(body_left) != len(body_right) or len(set(keys)) == len(keys)))
    )


def _stacked(grid: Grid, rows: list[Row]) -> Iterator[Area]:
    heads = head_rows(grid, rows, fullest_row(rows))
    area = Area(rows[: heads.start], rows[heads.start : heads.stop], [])
    yield from _preamble(grid, area)
    at, is_first = heads.stop, True
    while at < len(rows):
        found = _new_heads(grid, area, rows, at)
        if found is None:
            area.body.append(rows[at])
            at += 1
            continue
        del area.body[len(area.body) - (at - found.start) :]
        at, new = found.stop, rows[found.start : found.stop]
        caption = _caption(area, new[0])
        del area.body[len(area.body) - len(caption) :]
        if [row.filled for row in new] == [row.filled for row in area.heads] and _goes_on(area, caption):
            continue
        if is_first and _is_form(area) and len(new[-1].filled) > max(len(row.filled) for row in area.rows):
            caption = area.rows + caption
        else:
            yield area
            is_first = False
        area = Area(caption, new, [])
    yield area


def _preamble(grid: Grid, area: Area) -> list[Area]:
    """Takes narrower tables out of the lines above the heads."""
    above = area.caption
    if not area.heads or sum(len(row.filled) > 1 for row in above) < 3:
        return []
    start = len(above) - len(_caption(Area(above[:1], [], above), area.heads[0]))
    found = list(_stacked(grid, above[:start]))
    if all(map(_is_form, found)):
        return []
    area.caption = above[start:]
    return [replace(one, is_preamble=True) for one in found]


def _is_form(area: Area) -> bool:
    """Whether the area is only a few labels, each with its value, as above a bank statement."""
    if len(area.caption) + len(area.body) > _PREAMBLE_ROWS:
        return False
    heads = area.heads[-1].filled if area.heads else {}
    is_labelled = any(str(cell).endswith(":") for cell in heads.values())
    figures = [sum(is_value(row.at(at)) for row in area.body) for at, head in heads.items() if is_word(head)]
    is_table = len(heads) > 2 or max(figures, default=0) > max(1, len(area.body) / 2)
    return is_labelled or not is_table or len(figures) < len(heads) - sum(map(is_year, heads.values()))


def _new_heads(grid: Grid, area: Area, rows: list[Row], at: int) -> range | None:
    """The rows of a new table's heads, if they start at `at`.

    In doubt there are none: heads taken for data put a word among figures, and a sum then fails visibly.
    """
    row, above = rows[at], rows[at - 1]
    old = [head.cells for head in area.heads]
    if old and row.cells == old[0] and [one.cells for one in rows[at : at + len(old)]] == old:
        return range(at, at + len(old))
    gap = row.number - above.number > 1 and row.number - 1 not in grid.hidden_rows
    has_caption = len(above.cells) - above.cells.count(None) == 1
    first = next(column for column, cell in enumerate(row.cells) if cell is not None)
    same_start = any(head.at(first) == row.cells[first] for head in area.heads)
    if (
        not (gap or has_caption or same_start)
        or at + 1 == len(rows)
        or not _could_head(row, area.heads if same_start else [])
    ):
        return None
    found = head_rows(grid, rows[at - 1 : at + 6], 1)
    start = max(at - 1 + found.start, at - len(area.body))
    stop = at - 1 + found.stop
    if not found or stop == len(rows):
        return None
    heads = {column: cell for one in rows[start:stop] for column, cell in one.filled.items()}
    below = rows[stop]
    if not heads.keys() >= set(list(below.filled)[1:]):
        return None
    caption = _caption(area, rows[start])
    last = area.body[-len(caption) - 1] if len(area.body) > len(caption) else below
    over = sum(is_value(below.at(column)) or is_value(last.at(column)) for column in heads)
    is_bold = (row.number, first) in grid.bold and (below.number, min(below.filled)) not in grid.bold
    known = {cell for head in area.heads for cell in head.filled.values()}
    columns = {column for head in area.heads for column in head.filled}
    is_shared, is_wider = not known.isdisjoint(heads.values()), not heads.keys() <= columns
    is_apart = gap or bool(caption)
    if not over:
        return range(start, stop) if is_apart and (is_bold or same_start or (is_wider and caption)) else None
    signs = [gap, bool(caption), is_bold, is_shared, same_start, over > 1, heads.keys() != columns]
    # Heads are capitalised alike, where "Gil | pending" is data.
    signs.append(all(str(cell)[:1].isupper() for cell in heads.values()) and len(area.body) > 1 and is_apart)
    return range(start, stop) if sum(signs) > 1 else None


def _could_head(row: Row, alike: list[Row]) -> bool:
    """Whether a row is all words, but for a run of years, or values where the heads `alike` have them."""
    others = {column: cell for column, cell in row.filled.items() if not is_word(cell)}
    years = [int(str(cell)) for cell in others.values() if is_year(cell)]
    is_run = len(set(years)) > 1 and all(abs(a - b) <= 1 for a, b in pairwise(years))
    as_before = all(any(is_value(head.at(column)) for head in alike) for column in others)
    return len(row.filled) > 1 and (as_before or (is_run and len(years) == len(others)))


def _caption(area: Area, heads: Row) -> list[Row]:
    """The last rows of a table that belong to the heads after it."""
    caption: list[Row] = []
    for row in reversed(area.body[-_CAPTION_ROWS:]):
        cells = list(row.filled.values())
        is_alone = len(cells) == 1 and (
            is_word(cells[0]) or is_year(cells[0]) or min(row.filled) <= min(heads.filled)
        )
        # As in "Year: | 2023".
        is_pair = (
            len(cells) == 2 < len(heads.filled)
            and str(cells[0]).endswith(":")
            and qualifier_of(str(cells[0])) is None
        )
        if not (is_alone or is_pair):
            break
        if caption and caption[0].number - row.number > 1:
            return caption
        caption.insert(0, row)
    before = area.body[-len(caption) - 1 :][:1]
    is_apart = bool(caption and before) and caption[0].number - before[0].number > 1
    # Otherwise it is a row with only its name filled in.
    return caption if is_apart or area.caption else []


def _goes_on(area: Area, caption: Sequence[Row]) -> bool:
    """Whether the caption is that of a new page of the same table: it repeats the title, or is empty."""

    def lines(rows: Sequence[Row]) -> set[str]:
        return {_PAGE.sub("", fold(row.line)).strip(" -,") for row in rows} - {""}

    return lines(caption) <= lines(area.caption)
