"""The order in which rows are read, where text stands side by side.

Text on the two sides of a gutter is columns of prose, read one after the other, or the cells of a table,
read across. Its position and wording tell which, and the order of painting is only further evidence.
"""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, groupby, pairwise
from operator import or_
from statistics import median

from tools.readers.pdf.lines import Line, LineCell, Row, line_of, unwrapped
from tools.readers.pdf.tables import is_amount_or_date

_WIDEST_PAGE = 15_000
_NARROWEST_GUTTER = 5
_DEEPEST = 12
_MOST_TRIES = 300
_CELL_LINES = 8
_PROSE_LINES = 4
_COLUMN_CHARS = 18
# In ems, between baselines.
_LOOSE = 1.5
_WIDEST_LEADING = 2.1
_SECTION_GAP = 4.0
_LABELLED = re.compile(r": \S")


def in_reading_order(rows: list[Row], depth: int = 0) -> list[Line]:
    masks = [_mask(row) for row in rows]
    tried = [0] * len(rows)
    lines: list[Line] = []
    done = tries = 0
    for at, gap in _gaps(rows) if depth < _DEEPEST else ():
        gap &= ~masks[at]
        if at < done or not gap or tried[at] & gap or (tries := tries + 1) > _MOST_TRIES:
            continue
        start, end, gutter = _extent(rows, masks, at, gap, done)
        for index in range(start, end):
            tried[index] |= gutter
        if found := _beside(rows[start:end], gutter.bit_length() - 1, depth + 1):
            lines += [*map(line_of, rows[done:start]), *found]
            done = end
    return lines + [line_of(row) for row in rows[done:]]


def _span(left: float, right: float) -> int:
    """A mask with a bit set for each point between the two edges."""
    low, high = min(max(int(left), 0), _WIDEST_PAGE), min(max(int(right), 0), _WIDEST_PAGE)
    return (1 << high) - (1 << low) if high > low else 0


def _mask(row: Row) -> int:
    return reduce(or_, (_span(cell.left, cell.right + 1) for cell in row))


def _gaps(rows: list[Row]) -> list[tuple[int, int]]:
    """Where a gutter may pass, as a row's index and a mask.

    It may pass between two stretches of words, and where painting goes back up the page.
    """
    gaps = []
    for at, row in enumerate(rows):
        pairs = list(pairwise(row))
        if at and rows[at - 1][0].base - row[0].base < 0.9 * row[0].size:
            pairs += [(rows[at - 1][-1], row[0]), (row[-1], rows[at - 1][0])]
        gaps += [
            (at, _span(one.right, other.left))
            for one, other in pairs
            if len(one.text) >= _COLUMN_CHARS <= len(other.text)
        ]
    painted = sorted((cell.order, at, cell.left, cell.right) for at, row in enumerate(rows) for cell in row)
    for (_, low, left, right), (_, high, next_left, next_right) in pairwise(painted):
        if high < low:
            gap = _span(right, next_left) or _span(next_right, left)
            # The last line of a column may be short, so what counts is the gap beside the higher one.
            lefts = [cell for cell in rows[high] if cell.right < next_left]
            gaps.append(
                (high, gap & _span(lefts[-1].right, next_left) if lefts and right < next_left else gap)
            )
    return sorted(gaps, key=lambda gap: gap[0])


def _extent(rows: list[Row], masks: list[int], at: int, gutter: int, first: int) -> tuple[int, int, int]:
    """The rows that a gutter passes through, and the stretch of it that they all leave free."""
    start, end = at, at + 1
    while end < len(rows) and _is_wide(gutter & ~masks[end]):
        gutter &= ~masks[end]
        end += 1
    while start > first and _is_wide(gutter & ~masks[start - 1]):
        start -= 1
        gutter &= ~masks[start]
    return start, end, gutter


def _is_wide(gutter: int) -> bool:
    return bool(gutter & gutter >> _NARROWEST_GUTTER)


def _beside(rows: list[Row], x: float, depth: int) -> list[Line]:
    """The lines of rows that a gutter at `x` divides, side after side. Empty if they are read across."""
    bands = list(_bands(rows))
    is_table = sum(all(_sides(band, x)) for band in bands) > 1
    parts: list[tuple[list[Row], list[Line]]] = []
    painted = ((band, _painted_apart(band, x, is_table, depth)) for band in bands)
    for is_apart, group in groupby(painted, key=lambda part: bool(part[1])):
        if is_apart:
            parts += group
        else:
            across = [row for band, _ in group for row in band]
            parts += [(section, _prose_columns(section, x, depth)) for section in _sections(across)]
    if not any(lines for _, lines in parts):
        return []
    return [line for part, lines in parts for line in lines or in_reading_order(part, depth)]


def _bands(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows in bands, cut wherever all that is above was painted before all that is below."""
    latest = accumulate((max(cell.order for cell in row) for row in rows), max)
    earliest = list(accumulate((min(cell.order for cell in row) for row in reversed(rows)), min))[::-1]
    start = 0
    for end, order in enumerate(latest, 1):
        if end == len(rows) or (order < earliest[end] and not (end - start > 1 and _runs_on(rows, end))):
            yield rows[start:end]
            start = end


def _runs_on(rows: list[Row], at: int) -> bool:
    """Whether the row is the next line of a cell or column that is longer than those beside it."""
    return len(rows[at]) == 1 and rows[at][0].text[0].islower() and _pitch(rows[at - 1], rows[at]) < _LOOSE


def _sections(rows: list[Row]) -> Iterator[list[Row]]:
    start = 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or _pitch(rows[end - 1], rows[end]) > _SECTION_GAP:
            yield rows[start:end]
            start = end


def _pitch(above: Row, below: Row) -> float:
    return (above[0].base - below[0].base) / max(min(above[0].size, below[0].size), 1)


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = ([cell for cell in row if cell.left < x] for row in rows)
    right = ([cell for cell in row if cell.left >= x] for row in rows)
    return list(filter(None, left)), list(filter(None, right))


def _prose_columns(rows: list[Row], x: float, depth: int) -> list[Line]:
    # What follows both columns, such as the next heading, may be too short to cross the gutter.
    end = max((at for at, row in enumerate(rows, 1) if row[-1].left >= x), default=0)
    while 0 < end < len(rows) and (_pitch(rows[end - 1], rows[end]) < 2.5 and not rows[end][0].bold):
        end += 1
    left, right = _sides(rows[:end], x)
    if not (_flows([row[-1] for row in left]) and _flows([row[0] for row in right])):
        return []
    if any(
        sum(any(is_amount_or_date(cell.text) for cell in row) for row in side) > 1 for side in (left, right)
    ):
        return []
    return [line for part in (left, right, rows[end:]) for line in in_reading_order(part, depth)]


def _flows(cells: list[LineCell]) -> bool:
    """Whether these are lines of prose: they fill their column, and their sentences run on."""
    if len(cells) < 2:
        return False
    left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
    full = [
        below
        for above, below in pairwise(cells)
        if len(above.text) >= _COLUMN_CHARS
        and above.right - left > 0.7 * (right - left)
        and above.base - below.base < _WIDEST_LEADING * above.size
    ]
    run_on = sum(cell.text[0].islower() for cell in full)
    is_capitals = all(cell.text.isupper() and len(cell.text) > 30 for cell in full) and len(full) > 2
    return 2 * len(full) >= len(cells) - 1 and (2 * run_on >= len(full) or is_capitals)


def _painted_apart(rows: list[Row], x: float, is_table: bool, depth: int) -> list[Line]:
    """The lines of two sides painted one after the other: two blocks, or one row whose cells wrap.

    Empty if they were not painted so, or are a grid.
    """
    left, right = _sides(rows, x)
    if len(rows) < 2 or not left or not right or not _is_in_turn(left, right):
        return []
    *above, last = _sections(rows)
    if above and not all(_sides(last, x)):  # The last section is under both sides, whenever painted.
        lines = _painted_apart(rows[: -len(last)], x, is_table, depth + 1) if depth < _DEEPEST else []
        return lines and lines + in_reading_order(last, depth)
    apart = _stands_alone(left) and _stands_alone(right)
    if not apart and _is_grid(rows, x):
        return []
    if is_table and len(rows) <= _CELL_LINES and (row := _folded(rows)):
        return [line_of(row, bottom=min(cell.base for cell in rows[-1]))]
    return in_reading_order(left, depth) + in_reading_order(right, depth)


def _is_in_turn(left: list[Row], right: list[Row]) -> bool:
    """Whether nearly all of one side was painted first. A mark or a word in italics may come last."""
    first, second = (sorted(cell.order for row in side for cell in row) for side in (left, right))
    if first[0] > second[0]:
        first, second = second, first
    return first[-1 - len(first) // 8] < second[len(second) // 8]


def _stands_alone(side: list[Row]) -> bool:
    """Whether a side reads alone: as prose, as labels with values, or as a table with its own labels."""
    labelled = sum(bool(_LABELLED.search(" ".join(cell.text for cell in row))) for row in side)
    tabled = sum(
        any(
            is_amount_or_date(b.text)
            and not is_amount_or_date(a.text)
            and 0 < b.order - a.order - len(a.text) < 4
            for a, b in pairwise(row)
        )
        for row in side
    )
    lines = [row[0] for row in side if len(row) == 1]
    windows = (lines[at : at + _PROSE_LINES] for at in range(max(len(lines) - _PROSE_LINES, 0) + 1))
    return 2 * labelled >= len(side) or tabled > 1 or any(map(_flows, windows))


def _is_grid(rows: list[Row], x: float) -> bool:
    """Whether these are the rows of a table or a form that was painted column by column."""
    left, right = _sides(rows, x)
    steps = [row[-1].base - row[0].base for row in rows if row[0].left < x <= row[-1].left]
    usual = median(steps or [0])
    shared = sum(abs(step - usual) < 2 for step in steps)
    if shared < 0.7 * min(len(left), len(right)):
        return False
    columns = _columns(rows)
    if any(sum(is_amount_or_date(cell.text) for cell in column) > 1 for column in columns):
        return True
    if sum(row[-1].text.endswith((":", "?")) for row in left) > 1:
        return True
    if any(map(_flows, columns)):
        return False
    is_loose = median(_pitch(above, below) for above, below in pairwise(rows)) >= _LOOSE
    return is_loose or (shared > 2 and len(columns) > 2 and all(len(each) > 3 for each in columns[:2]))


def _columns(rows: list[Row]) -> list[list[LineCell]]:
    """The cells that stand above one another, each column from the top."""
    columns: list[list[LineCell]] = []
    edge = float("-inf")
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        if cell.left > edge:
            columns.append([])
        columns[-1].append(cell)
        edge = max(edge, cell.right)
    return [sorted(column, key=lambda cell: (-round(cell.base), cell.left)) for column in columns]


def _folded(rows: list[Row]) -> Row:
    """One row, with the lines of each cell joined. Empty if a cell was not painted from the top down."""
    columns = _columns(rows)
    cells = [cell for column in columns for cell in column]
    if any(after.order < before.order for before, after in pairwise(cells)):
        return []
    return [
        column[0]._replace(
            text=unwrapped(cell.text for cell in column),
            left=min(cell.left for cell in column),
            right=max(cell.right for cell in column),
        )
        for column in columns
    ]
