"""Pieces to rows of cells, by their position, and rows to lines."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from tools.readers.blocks.marks import raised
from tools.readers.characters import one_line
from tools.readers.pdf.pieces import TICKS, Piece

_BROKEN_WORD = re.compile(r"[a-záéíóúñ]- [a-záéíóúñ]")
_COMPOUND = re.compile(r"[^\W\d]- \w")
_CURRENCIES = {"$", "US$", "€", "£"}
_AMOUNT = re.compile(r"\d{3}|\d\d[.,]\d")
_CLOSING_SIGN = re.compile(r"[%)]+|€|EUR|USD")
_LEFT = attrgetter("left")
# In ems.
_WIDEST_LETTER = 0.8  # On average: prose takes about 0.45, and capitals 0.7.
_CELL_GAP = 0.75
_COLUMN_GAP = 1.2
_SPACE = 0.12
_MARK_CHARS = 12


class LineCell(NamedTuple):
    """Text with a wide gap on either side."""

    text: str
    left: float
    right: float
    base: float
    size: float = 10.0
    bold: bool = False
    order: int = 0
    """Its position in the order of painting."""


Row = list[LineCell]


class Line(NamedTuple):
    text: str
    size: float = 10.0
    bold: bool = False
    top: float = 0.0
    """The height of its first baseline above the foot of the page, in points."""
    bottom: float = 0.0
    """The height of its last baseline. It differs from `top` where the cells of a row wrap."""
    left: float = 0.0
    right: float = 0.0
    spread: bool = False
    """Its words stand far apart, as the cells of a row do."""
    running: bool = False
    """Repeated in the margin of many pages."""
    cells: tuple[LineCell, ...] = ()
    pictured: bool = False
    """Read from a picture, and so no part of a table in the page's own text."""


def in_rows(pieces: list[Piece]) -> list[list[Piece]]:
    """The pieces in rows, from the top of the page down, each from left to right."""
    rows: list[list[Piece]] = []
    base = size = 0.0
    for main, strip in sorted(_strips(_with_capitals_lifted(pieces)), key=lambda found: -found[0].base):
        drop, (small, large) = base - main.base, sorted((size, main.size))
        is_near = drop <= min(0.55 * large, 0.9 * small)
        if rows and (drop <= 0.2 * small or (is_near and not _collide(rows[-1], strip))):
            rows[-1] += strip
            if main.size > size:
                base, size = main.base, main.size
        else:
            rows.append(strip)
            base, size = main.base, main.size
    return [_without_echoes(sorted(row, key=_LEFT)) if len(row) > 1 else row for row in rows]


def _strips(pieces: list[Piece]) -> list[tuple[Piece, list[Piece]]]:
    """The runs of pieces painted along one line, which may slope on a scan, as (main piece, run)."""
    strips = [pieces[:1]] if pieces else []
    for before, piece in pairwise(pieces):
        step = abs(piece.base - before.base)
        touches = piece.left - before.right < 0.3 * piece.size
        if piece.left > before.left and step <= (0.6 if touches else 0.25) * max(piece.size, before.size):
            strips[-1].append(piece)
        else:
            strips.append([piece])
    return [(max(strip, key=_weight) if len(strip) > 1 else strip[0], strip) for strip in strips]


def _weight(piece: Piece) -> float:
    return min(len(piece.text), 3) * piece.size**3


def _collide(row: list[Piece], strip: list[Piece]) -> bool:
    nearest = sorted(row[-50:] + strip, key=_LEFT)
    return any(
        after.left < before.right - 0.5 * before.size and abs(after.base - before.base) > 0.45 * before.size
        for before, after in pairwise(nearest)
    )


def _with_capitals_lifted(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with each drop capital joined to the first line beside it. It stands on the last."""
    capitals = [piece for piece in pieces if piece.size > 18 and len(piece.text.lstrip('“«¿¡"')) == 1]
    downwards = sorted(pieces, key=lambda piece: -piece.base) if capitals else []
    for capital in (piece for piece in capitals if piece.text.isupper()):
        start = bisect_left(downwards, -capital.base - 0.8 * capital.size, key=lambda piece: -piece.base)
        for piece in downwards[start : start + 30]:
            is_beside = abs(piece.left - capital.right) < 1.2 * piece.size and piece.text[:1].isalpha()
            if is_beside and piece.base > capital.base + 0.5 * piece.size and capital.size > 1.8 * piece.size:
                piece.order -= len(capital.text)
                piece.text, piece.left, capital.text = capital.text + piece.text, capital.left, ""
                break
    return [piece for piece in pieces if piece.text]


def _without_echoes(row: list[Piece]) -> list[Piece]:
    """The row less words printed twice, which is how some programs make bold type or a shadow."""
    kept = row[:1]
    for piece in row[1:]:
        last = kept[-1]
        overlap = min(last.right, piece.right) - piece.left
        if overlap > 0.6 * (piece.right - piece.left) and piece.text in last.text:
            continue
        if overlap > 0.6 * (last.right - last.left) and last.text in piece.text:
            kept.pop()
        kept.append(piece)
    return kept


def cells_of(row: list[Piece]) -> Row:
    """A row's pieces grouped into cells. Struck pieces give no text, and leave no gap."""
    groups = [row[:1]]
    for before, piece in pairwise(row):
        if not _is_one_cell(before, piece, is_first=len(groups[-1]) == 1):
            groups.append([])
        groups[-1].append(piece)
    return [cell for cell in map(_cell, groups) if cell.text]


def _is_one_cell(before: Piece, piece: Piece, is_first: bool) -> bool:
    gap = (piece.left - before.right) / max(piece.size, before.size, 1)
    after_a_figure = before.text[-1].isdigit()
    # Neighbours that were not painted together may be on either side of a narrow gutter.
    may_be_two = (after_a_figure and piece.text[0].isdigit()) or not -40 < _painted_between(before, piece) < 4
    if gap <= (0.55 if may_be_two else _CELL_GAP):
        return True
    if gap < 3 and _is_raised(piece, before):
        return True
    if is_first and before.text in _CURRENCIES:  # Accounts put the currency at the column's far side.
        return gap < 12 and not piece.text[0].isalpha()
    is_tick = is_first and before.text in TICKS and piece.text[0] not in TICKS
    return gap < 1.5 and (is_tick or (after_a_figure and bool(_CLOSING_SIGN.fullmatch(piece.text))))


def _cell(pieces: list[Piece]) -> LineCell:
    if len(pieces) == 1:
        (only,) = pieces
        text = _tidy(only.text) if only.stroke is None else ""
        return LineCell(text, only.left, only.right, only.base, only.size, only.bold, only.order)
    main = max(pieces, key=_weight)
    text = text_of_pieces(pieces)
    ends = [piece for piece in pieces if not _is_raised(piece, main)]
    bold = ends[0].bold and ends[-1].bold
    size = ends[0].size if len(text) >= 100 else max(ends[0].size, ends[-1].size)
    return LineCell(text, pieces[0].left, pieces[-1].right, main.base, size, bold, main.order)


def text_of_pieces(pieces: list[Piece]) -> str:
    """The text of neighbouring pieces on a line, less those that are struck."""
    main = max(pieces, key=_weight)
    parts = []
    is_spaced = False
    for before, piece in pairwise([pieces[0], *pieces]):
        gap = (piece.left - before.right) / max(piece.size, before.size, 1)
        is_spaced |= piece is not before and not -0.5 < gap <= _widest_kerning(before, piece)
        if piece.stroke is None:
            is_mark = _is_mark(piece, before, main, is_attached=piece is not before and gap < _SPACE)
            is_spaced |= is_mark and piece.text.isupper()  # TM is no part of the name before it.
            parts += [" " * is_spaced, raised(piece.text) if is_mark else piece.text]
            is_spaced = False
    return _tidy("".join(parts))


def _tidy(text: str) -> str:
    return " ".join(text.split()) if text.isascii() and text.isprintable() else one_line(text)


def _widest_kerning(before: Piece, piece: Piece) -> float:
    """The widest gap, in ems, that is no space. PDFium's spacing is trusted between consecutive pieces."""
    return {0: _CELL_GAP, 1: 0.02}.get(_painted_between(before, piece), _SPACE)


def _painted_between(before: Piece, piece: Piece) -> int:
    """How many characters were painted between the two pieces."""
    return piece.order - before.order - len(before.text)


def _is_raised(piece: Piece, beside: Piece) -> bool:
    is_small = piece.size < 0.9 * beside.size and len(piece.text) <= _MARK_CHARS
    return is_small and piece.base - beside.base > 0.12 * beside.size


def _is_mark(piece: Piece, before: Piece, main: Piece, is_attached: bool) -> bool:
    """Whether a piece is a superscript. A form's value may be small and high too, but stands clear."""
    is_high = piece.base - main.base > 0.25 * main.size
    if is_attached:
        is_raised = _is_raised(piece, before if before.size > piece.size else main)
        return is_raised or (is_high and piece.text.isdigit() and len(piece.text) < 3)
    return _is_raised(piece, main) and (piece.text[0] == "(" or (is_high and not _AMOUNT.search(piece.text)))


def line_of(row: Row, bottom: float | None = None) -> Line:
    """The row as a line. `bottom` is given for a row whose cells wrap."""
    first, last = row[0], row[-1]
    text, top, size = first.text, first.base, max(first.size, last.size)
    spread = False
    if len(row) > 1:
        text, top = " ".join([cell.text for cell in row]), max([cell.base for cell in row])
        gaps = sum([after.left - cell.right > _COLUMN_GAP * size for cell, after in pairwise(row)])
        is_wide = last.right - first.left > _WIDEST_LETTER * size * len(text)
        spread = is_wide or gaps > 1 or (bottom is not None and len(first.text) > 4 and len(text) < 200)
    bold = first.bold and last.bold
    low = top if bottom is None else bottom
    return Line(text, size, bold, top, low, first.left, last.right, spread, False, tuple(row))


def unwrapped(texts: Iterable[str]) -> str:
    """The lines of a paragraph as one, without the hyphens that only broke a word."""
    parts: list[str] = []
    for text in texts:
        seam = f"{parts[-1][-2:]} {text[:1]}" if parts else ""
        if _BROKEN_WORD.fullmatch(seam):
            parts[-1] = parts[-1][:-1]
        parts.append(f" {text}" if parts and not _COMPOUND.fullmatch(seam) else text)
    return "".join(parts)
