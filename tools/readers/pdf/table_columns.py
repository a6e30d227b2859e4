"""A table's cells under their columns, so that an empty one keeps its place."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tools.readers.blocks.tables import row_text
from tools.readers.pdf.lines import Line, LineCell
from tools.readers.pdf.tables import is_amount_or_date

_MOST_COLUMNS = 40


class _Span(NamedTuple):
    left: float
    right: float


def table_texts(heads: list[Line], rows: list[Line]) -> tuple[list[str], list[str]]:
    """The text of the heads and of the rows. Only a table with an empty cell gets bars between cells."""
    plain = [line.text for line in heads], [line.text for line in rows]
    filled = [line.cells for line in rows if _is_row(line.cells)]
    named = max((line.cells for line in reversed(heads)), key=len, default=())
    columns = _with_heads(_columns([cells for cells in filled if len(cells) > 1]), named)
    if not 2 < len(columns) <= _MOST_COLUMNS:
        return plain
    places = [_places(cells, columns) for cells in filled]
    # A row of totals often has no label, and is no harder to read for that.
    if all(set(found) >= set(range(1, len(columns))) for found in places):
        return plain
    for cells, found in zip(filled, places, strict=True):
        taken = [place for cell, place in zip(cells, found, strict=True) if is_amount_or_date(cell.text)]
        if len(set(taken)) < len(taken):
            return plain  # The columns are not what they seemed.
    return [_head(line, columns) for line in heads], [_row(line, columns) for line in rows]


def _row(line: Line, columns: list[_Span]) -> str:
    """A row's text. Words alone on a line are a cell only if they start with a column, as wrapped ones do."""
    is_cell = _is_row(line.cells) or (line.cells and any(abs(line.left - left) < 3 for left, _ in columns))
    return _text(line.cells, _places(line.cells, columns)) if is_cell else line.text


def _is_row(cells: Sequence[LineCell]) -> bool:
    return len(cells) > 1 or (len(cells) == 1 and is_amount_or_date(cells[0].text))


def _merged(spans: Iterable[tuple[float, float]]) -> list[_Span]:
    merged: list[_Span] = []
    for left, right in sorted(spans):
        if merged and left < merged[-1].right:
            merged[-1] = _Span(merged[-1].left, max(merged[-1].right, right))
        else:
            merged.append(_Span(left, right))
    return merged


def _columns(rows: list[tuple[LineCell, ...]]) -> list[_Span]:
    """The columns' extents. Figures settle them first, as a long label may run on into an empty cell."""
    cells = [(place, cell) for row in rows for place, cell in enumerate(row)]
    spans = _merged((cell.left, cell.right) for _, cell in cells if is_amount_or_date(cell.text))
    starts = [span.left for span in spans]
    words: list[tuple[float, float]] = []
    labels: list[tuple[float, float]] = []
    for place, cell in cells:
        if not is_amount_or_date(cell.text):
            after = bisect_right(starts, cell.left)
            is_clipped = after < len(starts) and starts[after] - cell.left > 4 * cell.size
            right = min(cell.right, starts[after]) if is_clipped else cell.right
            (words if place else labels).append((cell.left, right))
    spans = _merged([*spans, *words])
    first = spans[0].left if spans else 0
    labels = [(left, min(right, first)) for left, right in labels if left < first - 10]
    return [_Span(min(labels)[0], max(right for _, right in labels)), *spans] if labels else spans


def _with_heads(columns: list[_Span], heads: Sequence[LineCell]) -> list[_Span]:
    """The columns, and one more for each head over nothing, unless a headless column lies beside it."""
    if not columns or not 2 < len(heads) <= _MOST_COLUMNS >= len(columns):
        return columns
    bare = [column for column in columns if not any(_overlap(head, column) > 0 for head in heads)]
    found = list(columns)
    for head in heads:
        if all(_overlap(head, column) <= 0 for column in columns):
            after = bisect_right(found, (head.left, head.right))
            beside = [at for at in (after, after - 1) if 0 <= at < len(found) and found[at] in bare]
            if beside:
                left, right = found[beside[0]]
                found[beside[0]] = _Span(min(left, head.left), max(right, head.right))
            else:
                found.insert(after, _Span(head.left, head.right))
    return found


def _overlap(cell: LineCell, column: _Span) -> float:
    """The width that they share or, if negative, the distance between them."""
    return min(cell.right, column.right) - max(cell.left, column.left)


def _places(cells: Sequence[LineCell], columns: list[_Span]) -> list[int]:
    """The first column that each cell reaches, or else the nearest."""
    ends = [column.right - 1 for column in columns]
    places = []
    for cell in cells:
        at = min(bisect_right(ends, cell.left), len(columns) - 1)
        is_nearer = (
            at
            and cell.right < columns[at].left
            and _overlap(cell, columns[at - 1]) > _overlap(cell, columns[at])
        )
        places.append(at - bool(is_nearer))
    return places


def _head(line: Line, columns: list[_Span]) -> str:
    """The text of a line of heads. If one spans several columns, the line is left without bars."""
    if len(line.cells) == len(columns):
        return _text(line.cells, range(len(columns)))
    places = _places(line.cells, columns)
    spans = any(sum(_overlap(cell, column) > 2 for column in columns) > 1 for cell in line.cells[1:])
    return line.text if spans or len(set(places)) < max(len(places), 2) else _text(line.cells, places)


def _text(cells: Sequence[LineCell], places: Sequence[int]) -> str:
    texts = [""] * (max(places) + 1)
    for cell, place in zip(cells, places, strict=True):
        texts[place] += f" {cell.text}"
    return row_text(texts)
