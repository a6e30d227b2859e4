"""One page as lines in the order of reading, and the remarks that stand apart from them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium

from tools.readers.blocks.marks import Aside
from tools.readers.characters import one_line
from tools.readers.pdf.annotations import Annotations, Remark, annotations_of, flatten_stamps
from tools.readers.pdf.forms import drawn_ticks, field_pieces, with_ticks_first
from tools.readers.pdf.geometry import Box
from tools.readers.pdf.lines import Line, cells_of, in_rows
from tools.readers.pdf.pieces import Characters, Piece
from tools.readers.pdf.reading_order import in_reading_order
from tools.readers.pdf.remarks import comments_on, struck_text
from tools.readers.pdf.scans import Scans, is_unmapped
from tools.readers.pdf.shapes import Shapes, shapes_of

# In ems above the baseline: small letters are half an em tall.
_LOWEST, _HIGHEST = 0.14, 0.56
_OVERHANG = 1.5
_TALLEST_TYPE = 72
_MOST_NEARBY = 200


def read_page(document: pdfium.PdfDocument, index: int, scans: Scans) -> tuple[list[Line], list[Remark]]:
    """A page's lines and remarks. Whatever needs OCR is handed to `scans`, which adds it later."""
    page = document[index]
    try:
        characters = Characters(page.get_textpage(), Box(*page.get_bbox()))
        annotations = annotations_of(page, characters.frame)
        if annotations.has_stamps and flatten_stamps(page):
            page.close()
            page = document[index]
            characters = Characters(page.get_textpage(), Box(*page.get_bbox()))
        shapes = shapes_of(page, characters.frame)
        pieces = characters.pieces()
        if is_unmapped(pieces):
            scans.add_page(page, index)
            return [], list(comments_on([], annotations.comments))
        strikes = _Strikes(pieces, shapes, annotations)
        if strikes.marks or annotations.fields or any(square.is_outlined() for square in shapes.squares):
            pieces = characters.exact_pieces(strikes.through)
        scans.look_at(page, index, characters, pieces, shapes)
        pieces, ticks = drawn_ticks(pieces, shapes, annotations.fields)
    finally:
        page.close()
    pieces += list(field_pieces(pieces, annotations.fields + ticks))
    rows = in_rows([piece for piece in pieces if not piece.askew])
    cells = (cells_of(with_ticks_first(row)) for row in rows)
    lines = in_reading_order([row for row in cells if row]) + _askew(pieces)
    remarks = list(struck_text(pieces, strikes.marks)) if strikes.marks else []
    return lines, remarks + list(comments_on(lines, annotations.comments))


class _Strikes:
    """The strokes and annotations that cross out text on a page."""

    def __init__(self, pieces: list[Piece], shapes: Shapes, annotations: Annotations) -> None:
        self._upwards = sorted((piece for piece in pieces if not piece.askew), key=lambda piece: piece.base)
        self._bases = [piece.base for piece in self._upwards]
        self._tallest = min(max((piece.size for piece in pieces), default=0), _TALLEST_TYPE)
        boxes = [each.box for each in shapes.strokes if self._crosses_out(each.box) and shapes.shows(each)]
        boxes += filter(self._crosses_out, annotations.strokes)
        marks = [Remark(Aside("struck", ""), box) for box in boxes] + annotations.strikes
        self.marks = sorted(marks, key=lambda mark: mark.box.middle[1])
        self._heights = [mark.box.middle[1] for mark in self.marks]

    def through(self, letter: Box) -> int | None:
        """The index in `marks` of the stroke through a letter, if any."""
        x, margin = letter.middle[0], 0.18 * letter.height
        low, high = (
            bisect_left(self._heights, letter.foot + margin),
            bisect_right(self._heights, letter.top - margin),
        )
        for at in range(low, min(high, low + _MOST_NEARBY)):
            if self.marks[at].box.left <= x <= self.marks[at].box.right:
                return at
        return None

    def _crosses_out(self, stroke: Box) -> bool:
        """Whether a stroke starts and ends with text, or is mostly over it, unlike a line of a chart."""
        crossed = list(self._crossed(stroke))
        if not crossed:
            return False
        reach = _OVERHANG * crossed[0].size
        covered = sum(min(piece.right, stroke.right) - max(piece.left, stroke.left) for piece in crossed)
        starts = min(piece.left for piece in crossed) - stroke.left < reach
        ends = stroke.right - max(piece.right for piece in crossed) < reach
        return (starts and ends) or covered > 0.5 * stroke.width or (starts and len(crossed) > 1)

    def _crossed(self, stroke: Box) -> Iterator[Piece]:
        y = (stroke.foot + stroke.top) / 2
        high = bisect_right(self._bases, y)
        low = bisect_left(self._bases, y - _HIGHEST * self._tallest, max(high - _MOST_NEARBY, 0))
        for piece in self._upwards[low:high]:
            if _LOWEST * piece.size < y - piece.base < _HIGHEST * piece.size and (
                min(piece.right, stroke.right) - max(piece.left, stroke.left) > 0.15 * piece.size
            ):
                yield piece


def _askew(pieces: list[Piece]) -> list[Line]:
    """The lines of text that runs across the rest, such as a watermark, in the order of painting."""
    runs = (list(run) for is_askew, run in groupby(pieces, key=lambda piece: piece.askew) if is_askew)
    return [
        Line(text, 1.0, False, run[0].base, run[0].base, run[0].left, run[0].left, running=True)
        for run in runs
        if (text := one_line("".join(" " * (not piece.glued) + piece.text for piece in run)))
    ]
