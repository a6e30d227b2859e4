"""A form's values and ticks, put among the page's text beside their labels."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from tools.readers.blocks.marks import tick
from tools.readers.pdf.annotations import Field
from tools.readers.pdf.geometry import Box
from tools.readers.pdf.pieces import TICKS, Piece
from tools.readers.pdf.shapes import DrawnPath, Shapes

_MARK = re.compile(r"[xX\W]")
_QUESTION = re.compile(r"(.*[:?.]) (.+)")
_OPTION_CHARS = 40
_MOST_NEARBY = 200
_LABEL_REACH = 2.5  # In ems, from a drawn box.


class _PieceIndex:
    """A page's pieces, indexed by the height of their baselines."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._upwards = sorted((piece for piece in pieces if not piece.askew), key=lambda piece: piece.base)
        self._bases = [piece.base for piece in self._upwards]

    def between(self, low: float, high: float) -> list[Piece]:
        start = bisect_left(self._bases, low)
        return self._upwards[start : min(bisect_right(self._bases, high), start + _MOST_NEARBY)]

    def level_with(self, box: Box) -> list[Piece]:
        """The pieces at the box's height, the nearest first."""
        found = self.between(box.foot - 4, box.top - 3)
        return sorted(found, key=lambda piece: (max(_distance(piece, box), 0) // 5, -piece.base))


def _distance(piece: Piece, box: Box) -> float:
    return max(box.left - piece.right, piece.left - box.right)


def drawn_ticks(pieces: list[Piece], shapes: Shapes, fields: list[Field]) -> tuple[list[Piece], list[Field]]:
    """The pieces less the marks in tick boxes, and those boxes, in a printed or flattened form."""
    if not (squares := shapes.squares):
        return pieces, []
    page = _PieceIndex(pieces)
    small = sorted(shapes.small, key=lambda each: each.box.foot)
    taken = {spot for field in fields if field.is_tick for spot in _spots_around(field.box)}
    ticks: list[Field] = []
    marks: set[int] = set()
    for square in squares:
        box = square.box
        if _spot(box) in taken or not square.is_loop():
            continue
        level = page.level_with(box)
        inside = [piece for piece in level if _distance(piece, box) < -1]
        is_labelled = any(-1 <= _distance(piece, box) < _LABEL_REACH * piece.size for piece in level)
        # A digit or a letter in a square is a numbered step, or a code written a character to a box.
        if not is_labelled or not all(_MARK.fullmatch(piece.text) for piece in inside):
            continue
        start = bisect_left(small, box.foot - 2, key=lambda each: each.box.foot)
        within = [each for each in small[start : start + _MOST_NEARBY] if box.holds(*each.box.middle)]
        if (is_ticked := _state(square, within)) is not None:
            ticks.append(Field(tick(is_ticked or bool(inside)), box, is_tick=True))
            taken.update(_spots_around(box))
            marks.update(map(id, inside))
    return [piece for piece in pieces if id(piece) not in marks], ticks


def _state(square: DrawnPath, within: list[DrawnPath]) -> bool | None:
    """Whether it is ticked, or None if it is no box to tick."""
    width = square.box.width
    if any(each.box.width > 0.85 * width and each.is_filled() and each.is_loop() for each in within):
        # Browsers draw a pale tick on a full box. Without one, it is a bullet or a chart's key.
        return any(not each.is_loop() and not each.is_inked() for each in within) or None
    if not square.is_outlined():
        return None
    # The box's own border may be drawn more than once.
    marks = (
        each for each in within if min(each.box.width, each.box.height) < 0.8 * width or not each.is_loop()
    )
    return any(each.is_inked() for each in marks)


def _spot(box: Box) -> tuple[int, int]:
    """Its middle, on a coarse grid."""
    x, y = box.middle
    return round(x / 3), round(y / 3)


def _spots_around(box: Box) -> Iterable[tuple[int, int]]:
    x, y = _spot(box)
    return product((x - 1, x, x + 1), (y - 1, y, y + 1))


def field_pieces(pieces: list[Piece], fields: list[Field]) -> Iterator[Piece]:
    """A piece for each field's value, on the baseline of its label."""
    page = _PieceIndex(pieces)
    tops = {(round(field.box.left / 3), round(field.box.top / 3)) for field in fields}
    for text, box, is_tick in fields:
        if not text:
            continue
        level = page.level_with(box)
        has_field_below = any(
            (round(box.left / 3), round(box.foot / 3) - step) in tops for step in range(-1, 2)
        )
        label = None if is_tick else _label_above(page, box, level, has_field_below)
        if label:
            text = text if label.text.endswith((":", "?")) else f": {text}"
            left = label.right + (0 if text[0] == ":" else 0.3 * label.size)
            yield replace(label, text=text, left=left, right=left + 1, glued=False)
            continue
        near = level[0] if level else Piece("", 0, 0, box.top - min(box.height * 0.7, 12), order=1 << 30)
        right = box.right if is_tick else min(box.right, box.left + 2 + 0.5 * near.size * len(text))
        yield Piece(text, box.left + 2, right - 1, near.base, near.size, order=near.order)


def _label_above(page: _PieceIndex, box: Box, level: list[Piece], has_field_below: bool) -> Piece | None:
    """The last piece of a caption in a field's corner or just over it. A column's head is no caption."""
    above = [piece for piece in page.between(box.middle[1], box.top + 12) if _distance(piece, box) < -2]
    row = sorted((piece for piece in above if piece.base - above[0].base < 2), key=lambda piece: piece.left)
    if not row or abs(row[0].left - box.left) > 1.5 * row[0].size or row[-1].right > box.right + 20:
        return None
    is_inside = row[0].base < box.top - 2
    has_label_beside = any(piece.right <= box.left + 2 and piece not in row for piece in level)
    return row[-1] if is_inside or not (has_label_beside or has_field_below) else None


def with_ticks_first(row: list[Piece]) -> list[Piece]:
    """Where a row's boxes follow their labels, as in "Yes ☐ No ☒", each moves before its own."""
    places = [at for at, piece in enumerate(row) if piece.text in TICKS]
    if not places or not places[0] or any(after - at == 1 for at, after in pairwise(places)):
        return row  # Boxes with nothing between them stand under column heads.
    before = sum(row[at].left - row[at - 1].right for at in places)
    if places[-1] < len(row) - 1 and sum(row[at + 1].left - row[at].right for at in places) < before + 2:
        return row
    if len(places) == 1 and row[0].text[0].islower():
        return row  # Its label began on an earlier line.
    moved: list[Piece] = []
    for start, at in pairwise([-1, *places]):
        label = row[start + 1 : at]
        breaks = (n for n in range(len(label) - 1, 0, -1) if _ends_question(label[n - 1], label[n]))
        cut = next(breaks, 0) if len(places) > 1 else 0
        first, mark = label[cut], row[at].text
        question = _QUESTION.fullmatch(first.text) if len(places) > 1 else None
        if start < 0 and len(places) > 1 and not (cut or question) and len(first.text) > _OPTION_CHARS:
            return row  # There is no telling where the question ends and the first option begins.
        text = f"{question[1]} {mark} {question[2]}" if question else f"{mark} {first.text}"
        moved += [*label[:cut], replace(first, text=text, glued=False), *label[cut + 1 :]]
    return moved + row[places[-1] + 1 :]


def _ends_question(piece: Piece, after: Piece) -> bool:
    return piece.text.endswith((":", "?", ".")) or after.left - piece.right > 0.75 * piece.size
