"""Struck text and comments: what they say, what they are about, and the block that they follow."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tools.readers.blocks.marks import Aside
from tools.readers.material import Block
from tools.readers.pdf.annotations import Remark
from tools.readers.pdf.geometry import Box
from tools.readers.pdf.layout import BlockWithLines
from tools.readers.pdf.lines import Line, text_of_pieces, unwrapped
from tools.readers.pdf.pieces import Piece
from tools.result import Language

_WORDS_BEFORE = 8
_NEARBY = 12


def struck_text(pieces: list[Piece], marks: list[Remark]) -> Iterator[Remark]:
    """A remark for each struck stretch that no live text interrupts. `pieces` are in painting order."""
    before: list[Piece] = []
    for mark, group in groupby(
        pieces, key=lambda piece: piece.stroke is not None and marks[piece.stroke].aside
    ):
        run = list(group)
        if isinstance(mark, Aside):
            beside = [piece for piece in before if abs(piece.base - run[0].base) < 0.6 * run[0].size]
            about = " ".join(_said(beside).split()[-_WORDS_BEFORE:]) if beside else ""
            yield Remark(replace(mark, text=_said(run), about=about), run[-1].box)
        else:
            before = run


def comments_on(lines: list[Line], comments: list[tuple[Aside, list[Box]]]) -> Iterator[Remark]:
    """A remark for each comment, about the line that it stands beside, or marks from that point on."""
    nearest = _LineFinder(lines)
    for aside, boxes in comments:
        line = nearest.line(boxes[0])
        words = line.text.split() if line else []
        if line and line.left < boxes[0].left < line.right:
            start = int(len(words) * (boxes[0].left - line.left) / (line.right - line.left))
            words = words[max(min(start - 2, len(words) - _WORDS_BEFORE), 0) :]
        yield Remark(replace(aside, about=" ".join(words)), boxes[0])


def with_asides(parts: list[BlockWithLines], remarks: list[Remark], language: Language) -> Iterator[Block]:
    places = {id(line): at for at, (_, lines) in enumerate(parts if remarks else []) for line in lines}
    nearest = _LineFinder([line for _, lines in parts for line in lines] if remarks else [])
    after: defaultdict[int | None, list[Block]] = defaultdict(list)
    for aside, box in remarks:
        after[places.get(id(nearest.line(box)))] += aside.blocks(language)
    for at, (block, _) in enumerate(parts):
        yield block
        yield from after[at]
    yield from after[None]


def _said(pieces: list[Piece]) -> str:
    lines = [pieces[:1]]
    for piece in pieces[1:]:
        if lines[-1][-1].base - piece.base > 0.7 * piece.size or piece.left < lines[-1][-1].left:
            lines.append([])
        lines[-1].append(piece)
    return unwrapped(text_of_pieces([replace(piece, stroke=None) for piece in line]) for line in lines)


class _LineFinder:
    """Finds the line of a page that a place belongs to."""

    def __init__(self, lines: list[Line]) -> None:
        self._upwards = sorted(lines, key=lambda line: line.bottom)

    def line(self, box: Box) -> Line | None:
        """The line that the box is on, or else the one above it."""
        x, y = box.middle

        def distance(line: Line) -> float:
            above, below = y - line.top - line.size, line.bottom - 0.3 * line.size - y
            return max(4 * above, below, 0) + max(line.left - x, x - line.right, 0) / 20

        at = bisect_left(self._upwards, y, key=lambda line: line.bottom)
        return min(self._upwards[max(at - _NEARBY, 0) : at + _NEARBY], key=distance, default=None)
