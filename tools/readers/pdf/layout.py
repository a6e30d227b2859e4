"""Lines to headings, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, groupby, pairwise
from typing import NamedTuple

from tools.readers.material import Block
from tools.readers.pdf.lines import Line, unwrapped
from tools.readers.pdf.table_columns import table_texts
from tools.readers.pdf.tables import find_tables, is_title_with_unit

_HEADING_CHARS = 130
_CAPTION_CHARS = 300
_STACKED_HEADINGS = 6
_FOOT_LINES = 4
_GOES_ON = re.compile(r"(?i)\b(continued|continuaci[oó]n|contin[uú]a|cont\.|cont.d)")
_ITEM = re.compile(r"[•·▪●◦*–☒☐-]|\(?\w{1,3}[.)] |[A-ZÁÉÍÓÚ][\w .]{1,30}: ")
_WORD = re.compile(r"[^\W\d_]{3}")
_LONG_LOWER_WORD = re.compile(r"\b[a-záéíóúñ]{5}")


BlockWithLines = tuple[Block, list[Line]]
"""A block, and the lines that it was made from."""


class _TableTop(NamedTuple):
    """What stands above a table's rows."""

    caption: list[str]
    heads: list[Line]

    def is_continued_by(self, line: Line) -> bool:
        """Whether `line`, above the next page's first rows, repeats this top or says "continued"."""
        texts = [*self.caption, *(head.text for head in self.heads)]
        return any(line.text in text for text in texts) or bool(_GOES_ON.search(line.text))


class Layout:
    """Turns each page's lines into blocks. Pages must come in order, as a table may go on to the next."""

    def __init__(self, pages: list[list[Line]]) -> None:
        styles: Counter[tuple[float, bool]] = Counter()
        for line in (line for lines in pages for line in lines):
            styles[line.size, line.bold] += len(line.text)
        self._body_size, self._body_is_bold = max(styles, key=styles.__getitem__, default=(10.0, False))
        self._open_table: _TableTop | None = None

    def title(self, first_page: list[Line]) -> str | None:
        """The largest type near the top, if it is larger than the text."""
        opening = first_page[:12]
        largest = max((line.size for line in opening if _WORD.search(line.text)), default=0)
        for size, run in groupby(opening, key=lambda line: line.size):
            text = " ".join(line.text for line in run)
            if (
                size == largest
                and _WORD.search(text)
                and size > 1.15 * self._body_size
                and len(text) <= _HEADING_CHARS
            ):
                return text
        return None

    def blocks(self, lines: list[Line]) -> list[Block]:
        return [block for block, _ in self.parts(lines)]

    def parts(self, lines: list[Line]) -> list[BlockWithLines]:
        pitch = _pitch(lines)
        carried, self._open_table = self._open_table, None
        parts: list[BlockWithLines] = []
        done = 0
        for table in find_tables(lines, continued=carried is not None):
            parts += self._prose(lines[done : table.start], pitch)
            first = lines[table.start]
            is_headed = parts and parts[-1][0].kind == "heading"
            if table.start < table.body and not is_headed and self._is_title(first, carried):
                parts.append((Block("heading", first.text), [first]))
                table = table._replace(start=table.start + 1)
            top = _TableTop(_caption([block for block, _ in parts[-3:]]), lines[table.start : table.body])
            rows = lines[table.body : table.end]
            if carried and all(map(carried.is_continued_by, lines[: table.body])):
                top = carried
                rows = rows[1:] if rows and rows[0].text in (line.text for line in top.heads) else rows
            own = lines[table.start : table.end]
            if rows:
                heads, texts = table_texts(top.heads, rows)
                parts.append((Block("table", "\n".join(texts), header="\n".join(top.caption + heads)), own))
            elif own:
                parts.append((Block("paragraph", "\n".join(line.text for line in own)), own))
            done = table.end
            if len(lines) - done <= _FOOT_LINES and all(map(self._is_footer, lines[done:])):
                self._open_table = top
        return [*parts, *self._prose(lines[done:], pitch)]

    def _is_title(self, line: Line, carried: _TableTop | None) -> bool:
        is_new = not (carried and carried.is_continued_by(line))
        return is_new and self._stands_out(line) and is_title_with_unit(line)

    def _is_footer(self, line: Line) -> bool:
        return line.running or line.size < 0.85 * self._body_size or len(line.text) < 25

    def _prose(self, lines: list[Line], pitch: float) -> Iterator[BlockWithLines]:
        width = max((len(line.text) for line in lines if line.top == line.bottom), default=0)
        for group in chain.from_iterable(map(self._cut_to_headings, self._groups(lines, pitch, width))):
            text = unwrapped(line.text for line in group)
            if self._is_heading(group, text, last=group[-1] is lines[-1]):
                yield Block("heading", text), group
            else:
                yield Block("paragraph", _flowed(group, width)), group

    def _groups(self, lines: list[Line], pitch: float, width: int) -> Iterator[list[Line]]:
        """Runs of lines in one style with no space between them."""
        group = lines[:1]
        for above, line in pairwise(lines):
            gap = (above.bottom - line.top) / max(line.size, above.size, 1)
            goes_on = (line.text[0].islower() and above.text[-1] not in ".:;") or (
                above.text[-1] == "-" and above.text[-2:-1].isalpha() and 0 < gap <= 1.25 * pitch
            )
            restyled = self._stands_out(above) != self._stands_out(line) or abs(above.size - line.size) > 1
            ended = above.text[-1] == "." and len(above.text) < 0.7 * width
            if (
                above.running
                or line.running
                or (not goes_on and (restyled or ended or not 0 <= gap <= 1.25 * pitch))
            ):
                yield group
                group = []
            group.append(line)
        if group:
            yield group

    def _cut_to_headings(self, group: list[Line]) -> list[list[Line]]:
        """The group, cut in two if it is stacked titles (part, company, statement) too long for one."""
        if not 2 < len(group) <= _STACKED_HEADINGS or group[-1].text[-1] in ".,;":
            return [group]
        if not all(self._stands_out(line) and not line.text[0].islower() for line in group):
            return [group]
        lengths = accumulate(len(line.text) + 1 for line in reversed(group))
        kept = sum(length <= _HEADING_CHARS for length in lengths)
        return [group[:-kept], group[-kept:]] if 0 < kept < len(group) else [group]

    def _stands_out(self, line: Line) -> bool:
        capitals = line.text.isupper() and len(line.text) > 5 and ": " not in line.text
        return (line.bold and not self._body_is_bold) or line.size > 1.15 * self._body_size or capitals

    def _is_heading(self, group: list[Line], text: str, last: bool) -> bool:
        if len(text) > _HEADING_CHARS or group[0].running or text[0].islower() or not _WORD.search(text):
            return False
        if all(map(self._stands_out, group)):
            return text[-1] not in ",;" and (text[-1] != "." or len(text) < 60)
        # Italics and underlining leave no trace, but a few capitalised words alone on a line do.
        alone = len(group) == 1 and not last and len(text) < 60 and text[0].isupper()
        return alone and text[-1].isalpha() and ":" not in text and not _LONG_LOWER_WORD.search(text)


def _pitch(lines: list[Line]) -> float:
    """The usual distance between the lines of a paragraph, in ems."""
    gaps = sorted(
        (above.bottom - line.top) / max(line.size, 1)
        for above, line in pairwise(lines)
        if len(above.text) > 50 and above.bottom - line.top > 0.8 * line.size
    )
    return min(gaps[len(gaps) // 4], 2.4) if len(gaps) > 2 else 1.3


def _flowed(group: list[Line], width: int) -> str:
    """A paragraph's text: lines that merely wrapped are joined, and those of a list or address are not."""
    if sum(line.text[0].islower() for line in group) > 1:  # Prose, whose column may be a narrow one.
        width = min(width, max(len(line.text) for line in group))
    runs = [[group[0].text]]
    for above, line in pairwise(group):
        short = len(above.text) < max(0.6 * width, 30) and not line.text[0].islower()
        if short or above.top != above.bottom or _ITEM.match(line.text):
            runs.append([])
        runs[-1].append(line.text)
    return "\n".join(map(unwrapped, runs))


def _caption(above: list[Block]) -> list[str]:
    """The heading or the sentence just above a table."""
    caption: list[str] = []
    for block in reversed(above):
        sentence = block.text.rpartition(". ")[2] if block.kind == "paragraph" else block.text
        is_prose = block.kind == "paragraph" and len(block.text) > 80
        if block.kind == "table" or len(sentence) > _CAPTION_CHARS or (is_prose and caption):
            break
        if not is_prose or sentence.endswith(":") or re.search(r"(?i)\b(table|tabla|cuadro)\b", sentence):
            caption.insert(0, sentence)
        if block.kind == "heading" or is_prose:
            break
    return caption
