"""A page's characters as pieces: stretches of text in one type, on one baseline, with no wide gap."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from operator import attrgetter

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.readers.blocks.marks import tick
from tools.readers.pdf import engine
from tools.readers.pdf.geometry import Box, Frame

TICKS = {tick(True), tick(False), "☑"}
_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_HYPHEN = "\ufffe"  # Stands for a hyphen at the end of a line, and for the line break after it.
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*\S)?")
_BLANK_TO_FILL = re.compile(r"_{4,}|\.{5,}|(?:\. ){5,}\.|……+")
_BOXES: dict[bytes, dict[int, str]] = {
    b"wingdings2": {0xA3: tick(False), 0x52: tick(True), 0x53: tick(True), 0x54: tick(True)},
    b"wingdings": {
        0x6F: tick(False),
        0xA8: tick(False),
        0x78: tick(True),
        0xFD: tick(True),
        0xFE: tick(True),
    },
}
"""The codes at which these fonts draw tick boxes in the place of letters."""

_LEFTWARDS = re.compile("[\u0590-\u08ff](?:[\u0590-\u08ff ]*[\u0590-\u08ff])?")
"""Hebrew and Arabic, which the library has already put in the order of reading."""
# Only the two ends of a token are measured. A figure is a token alone, as it may be a footnote's mark.
_WORDS = re.compile(rf"{_LEFTWARDS.pattern}|\d(?:[\d.,]*\d)?|[^\s\d☐☑☒]+|\S")
_LETTERS = re.compile(rf"{_LEFTWARDS.pattern}|\S")
_SPACE = re.compile(" ")
_ROW_END = re.compile(r".[\d%]|\d\)")
_MAY_BE_MARKED = re.compile(r"[0-9☐☑☒](?![0-9])")
_MAY_BE_A_BOX = re.compile(r"[ \n]([ox¨ýþ£RST\uf020-\uf0ff])(?!\S)")
# To detect text printed twice: every word has a vowel and most figures a separator, so these pairs suffice.
_DOUBLED = [re.compile(re.escape(letter * 2)) for letter in "aeiouAEIOUl.,"]
_PROSE_CHARS = 50
_LINES_TO_A_SAMPLE = 3
# In heights of a character's box, which is a little over an em.
_WIDEST_LETTER = 0.5
_GAP = 0.4
_TOUCH = 0.15
_STEP = 0.12

_Edges = tuple[float, float, float, float]
Strike = Callable[[Box], int | None]
"""Given a character's box, the number of the stroke that crosses it out."""


@dataclass(slots=True)
class Piece:
    text: str
    left: float
    right: float
    base: float
    size: float = 10.0
    bold: bool = False
    order: int = 0
    """The index of its first character, which rises in the order of painting."""
    glued: bool = False
    """It goes on, with no space, from the piece painted before it."""
    askew: bool = False
    """It runs across the page's text, as a watermark or a stamp down the margin does."""
    stroke: int | None = None
    """The number of the stroke that crosses it out."""

    @property
    def box(self) -> Box:
        return Box(self.left, self.base - 0.25 * self.size, self.right, self.base + 0.85 * self.size)


class Characters:
    """A page's characters. Few are measured, as measuring all would take longer than loading the page."""

    def __init__(self, characters: pdfium.PdfTextPage, page: Box) -> None:
        self._owner, self._page = characters, characters.raw  # Held, or PDFium would close the page.
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self._matrix, self._rectangle = raw.FS_MATRIX(), raw.FS_RECTF()
        self._to_rectangle = ctypes.byref(self._rectangle)
        text, count = characters.get_text_range(), characters.count_chars()
        if len(text) != count:  # PDFium's text omits control characters, which shifts the indices.
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            text = "".join(_HYPHEN if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)
        if any(sign in text for sign in ("__", "...", ". . .", "……")):
            text = _BLANK_TO_FILL.sub(lambda blank: " " * len(blank[0]), text)
        self._text = _MAY_BE_A_BOX.sub(self._as_box, f"\n{text}")[1:]
        self._lines = [line.span() for line in _LINE.finditer(self._text)]
        turns: Counter[int] = Counter()
        for start, end in self._lines[:: len(self._lines) // 12 + 1]:
            turns[round(self._quarter_turns(start)) % 4] += end - start
        self.frame = Frame(page, max(turns, key=turns.__getitem__, default=0))

    def _as_box(self, letter: re.Match[str]) -> str:
        _, boxes = _style(self._font_at(letter.start()))
        return letter[0][0] + boxes.get(ord(letter[1]) & 0xFF, letter[1])

    def pieces(self) -> list[Piece]:
        """The page's pieces. Lines of prose are taken whole, unless a sample shows a gap between columns."""
        doubled = (pair.start() for pairs in _DOUBLED for pair in pairs.finditer(self._text))
        if any(_is_echo(self._edges(at), self._edges(at + 1)) for at in doubled):
            return self._measured(_LETTERS, None, _TOUCH)
        ends = {line: found for line in self._lines if (found := self._ends_of_prose(*line))}
        if any(self._has_gutter(*line) for line in list(ends)[1::_LINES_TO_A_SAMPLE] or ends):
            ends = {}
        pieces = self._pieces(self._with_whole_lines(ends))
        return self._measured(_WORDS, None, _TOUCH) if _any_overlap(pieces) else pieces

    def exact_pieces(self, strike: Strike) -> list[Piece]:
        """Measures every character, and cuts a piece where a stroke through it begins or ends."""
        pieces = self._measured(_LETTERS, strike, _GAP)
        return self._measured(_LETTERS, strike, _TOUCH) if _any_overlap(pieces) else pieces

    def _measured(self, tokens: re.Pattern[str], strike: Strike | None, gap: float) -> list[Piece]:
        lines = (self._stretches(*line, tokens, strike, gap) for line in self._lines)
        return self._pieces(chain.from_iterable(lines))

    def _with_whole_lines(self, ends: dict[tuple[int, int], tuple[_Edges, _Edges]]) -> Iterator["_Stretch"]:
        for start, end in self._lines:
            first, last = ends.get((start, end), (None, None))
            if first and last and _is_level(first, last) and not self._has_mark(start, end, first):
                yield _Stretch(start, end, first[0], last)
            else:
                yield from self._stretches(start, end, _WORDS)

    def is_invisible(self, piece: Piece) -> bool:
        text = raw.FPDFText_GetTextObject(self._page, piece.order)
        return bool(raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _ends_of_prose(self, start: int, end: int) -> tuple[_Edges, _Edges] | None:
        """The boxes of a line's first and last characters, if it is long and no wider than its words need."""
        text = self._text
        if (
            end - start < _PROSE_CHARS
            or text.find("  ", start, end) > 0
            or _ROW_END.match(text, end - 2, end)
        ):
            return None
        first, last = self._edges(start), self._edges(end - 1)
        is_tight = 0 < last[2] - first[0] < _WIDEST_LETTER * (first[3] - first[1]) * (end - start)
        return (first, last) if is_tight else None

    def _has_gutter(self, start: int, end: int) -> bool:
        margin, measure = (end - start) // 5, self._edges
        for space in _SPACE.finditer(self._text, start + margin, end - margin):
            _, foot, right, top = measure(space.start() - 1)
            if measure(space.end())[0] - right > 1.6 * _GAP * (top - foot):
                return True
        return False

    def _has_mark(self, start: int, end: int, first: _Edges) -> bool:
        """Whether a figure is raised, or a box is there to tick."""
        return any(
            not (match[0].isdigit() and _is_level(first, self._edges(match.start())))
            for match in _MAY_BE_MARKED.finditer(self._text, start, end)
        )

    def _edges(self, index: int) -> _Edges:
        box = self._rectangle
        engine.character_box(self._page, index, self._to_rectangle)
        edges = box.left, box.bottom, box.right, box.top
        return self.frame.box(*edges) if self.frame.turns else edges

    def _tokens(self, start: int, end: int, tokens: re.Pattern[str]) -> Iterator[tuple[int, int, _Edges]]:
        """Each token's start, end and edges. One whose ends differ in type or baseline comes as letters."""
        text, measure = self._text, self._edges
        for token in tokens.finditer(text, start, end):
            first, after = token.span()
            left, foot, right, top = measure(first)
            if after - first > 1:
                first_right = right
                last_left, last_foot, right, last_top = measure(after - 1)
                step = abs(last_foot - foot) + abs(last_top - top)
                if step > _STEP * (top - foot) or right < left:
                    if not _LEFTWARDS.match(text, first):
                        yield from self._tokens(first, after, _LETTERS)
                        continue
                    left, right = min(left, last_left), max(right, first_right)
            yield first, after, (left, foot, right, top)

    def _stretches(
        self, start: int, end: int, tokens: re.Pattern[str], strike: Strike | None = None, gap: float = _GAP
    ) -> Iterator["_Stretch"]:
        text = self._text
        held: _Stretch | None = None
        for first, after, edges in self._tokens(start, end, tokens):
            left = edges[0]
            stroke = strike(Box(*edges)) if strike else None
            if held:
                last_left, last_foot, last_right, last_top = held.last
                height = last_top - last_foot
                if after - first == 1 and text[first] == text[held.end - 1] and _is_echo(held.last, edges):
                    held.echoes = held.echoes or []
                    held.echoes.append(first)
                    held.end = after
                    continue
                # The letters of a ligature share one box.
                is_next = edges == held.last or (
                    last_left <= left and -_GAP * height < left - last_right <= gap * height
                )
                is_next = is_next and text[first] not in TICKS and text[held.start] not in TICKS
                if is_next and stroke == held.stroke and _is_level(held.last, edges):
                    held.end, held.last = after, edges
                    continue
                yield held
            held = _Stretch(first, after, left, edges, stroke)
        if held:
            yield held

    def _pieces(self, stretches: Iterable["_Stretch"]) -> list[Piece]:
        page, matrix, frame = self._page, self._matrix, self.frame
        pieces = []
        end = -1
        for stretch in stretches:
            start = stretch.start
            text = self._text[start : stretch.end].replace(_HYPHEN, "-")
            if stretch.echoes:
                echoes = set(stretch.echoes)
                text = "".join(letter for at, letter in enumerate(text, start) if at not in echoes)
            raw.FPDFText_GetCharOrigin(page, start, self._x, self._y)
            raw.FPDFText_GetMatrix(page, start, matrix)
            size = abs(raw.FPDFText_GetFontSize(page, start) * (matrix.d or matrix.c))
            _, foot, right, top = stretch.last
            base, is_askew = self._y.value, False
            if frame.turns or matrix.b or matrix.a < 0:
                base = frame.point(self._x.value, base)[1]
                size = abs(raw.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
                is_askew = abs((self._quarter_turns(start) - frame.turns + 2) % 4 - 2) > 0.1
            # A font that draws its own letters may declare any size.
            size = round(size if size > (top - foot) / 4 else top - foot, 1)
            is_bold = _style(self._font_at(start))[0] and _style(self._font_at(stretch.end - 1))[0]
            if math.isfinite(stretch.left + right + base + size):
                pieces.append(
                    Piece(
                        text,
                        stretch.left,
                        right,
                        base,
                        size,
                        is_bold,
                        start,
                        start == end,
                        is_askew,
                        stretch.stroke,
                    )
                )
            end = stretch.end
        return pieces

    def _font_at(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return self._font.value

    def _quarter_turns(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        size = raw.FPDFText_GetFontSize(self._page, index)  # A negative one turns the letters over.
        turns = math.atan2(self._matrix.b * size, self._matrix.a * size) / (math.pi / 2)
        return turns if math.isfinite(turns) else 0.0


@dataclass(slots=True)
class _Stretch:
    start: int
    end: int
    left: float
    last: _Edges
    stroke: int | None = None
    echoes: list[int] | None = None
    """The characters that only thicken the one before them."""


def _is_echo(letter: _Edges, again: _Edges) -> bool:
    """Whether a letter is printed again, to look bold. The letters of a ligature share one box exactly."""
    across, up = abs(again[0] - letter[0]), abs(again[1] - letter[1])
    width, height = letter[2] - letter[0], letter[3] - letter[1]
    return letter != again and across < max(0.5 * width, 0.1 * height) and up < _STEP * height


def _any_overlap(pieces: list[Piece]) -> bool:
    """Whether pieces overlap, as when a value is painted last into a gap in a line taken whole."""
    upwards = sorted(pieces, key=attrgetter("base"))
    return any(
        high.base - low.base < 0.6 * low.size
        and min(low.right, high.right) - max(low.left, high.left) > 0.3 * high.size
        for low, high in pairwise(upwards)
    )


def _is_level(one: _Edges, other: _Edges) -> bool:
    """Whether two characters are in one size of type, on one baseline."""
    return abs(one[1] - other[1]) + abs(one[3] - other[3]) <= _STEP * (one[3] - one[1])


@lru_cache(maxsize=256)
def _style(font: bytes) -> tuple[bool, dict[int, str]]:
    """Whether a font is bold, and the boxes that it draws."""
    name = re.sub(rb"\W", b"", font.lower())
    return bool(_BOLD.search(name)), next((boxes for known, boxes in _BOXES.items() if known in name), {})
