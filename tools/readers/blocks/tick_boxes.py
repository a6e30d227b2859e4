"""Tick boxes in text: decoded from the symbol fonts that draw them, and moved before their labels."""

import re
from functools import cache

from tools.readers.blocks.marks import tick
from tools.readers.blocks.tables import row_text

BLANK = "___"
"""A field that nobody filled in."""
UNKNOWN = "[?]"
"""A field whose value cannot be read."""
BOXES = frozenset("☐☑☒")

_ON, _OFF = tick(True), tick(False)
# By the code that each font draws as an empty box, a marked box, a tick or a cross.
_DINGBATS = {
    "wingdings": dict.fromkeys(b"opqr\xa8", _OFF) | dict.fromkeys(b"x\xfd\xfe", _ON) | {0xFB: "✗", 0xFC: "✓"},
    "wingdings 2": dict.fromkeys(b"\xa3\xa4\xa5\xa6", _OFF)
    | dict.fromkeys(b"QRST", _ON)
    | {0x4F: "✗", 0x50: "✓"},
    "webdings": {0x61: "✓", 0x63: _OFF, 0x72: "✗"},
}
# Word may also write a symbol font's codes with this offset, in Unicode's private area.
_PRIVATE = 0xF000
_BOX = re.compile("([☐☑☒])")
_BAR_BESIDE_A_BOX = re.compile(r"(?<=[☐☑☒]) \| | \| (?=[☐☑☒])")
_QUESTION = re.compile(r".*(?:[:?|]|\. )\s*")


def from_symbol_font(text: str, font: str) -> str:
    """What the font draws: "þ" in Wingdings is a ticked box, and "³" in Symbol is "≥"."""
    font = font.lower()
    return text.translate(_drawn(font)) if font in _DINGBATS or font == "symbol" else text


@cache
def _drawn(font: str) -> dict[int, str]:
    drawn = _DINGBATS.get(font)
    if drawn is None:
        from reportlab.pdfbase.rl_codecs import RL_Codecs

        RL_Codecs.register()
        drawn = {code: bytes([code]).decode("symbol", "ignore") for code in range(33, 255) if code != 0xA0}
    return drawn | {_PRIVATE + code: drawn.get(code, " ") for code in range(256)}


def with_boxes_first(line: str) -> str:
    """The line with each box before its label. Otherwise "Sí ☐ No ☒" would be taken for "☐ No"."""
    if BOXES.isdisjoint(line):
        return line
    lead, *rest = _BOX.split(line)
    boxes, labels = rest[::2], rest[1::2]
    if not labels[-1].strip(" .") and all(label.strip() for label in (lead, *labels[:-1])):
        question, first = _first_label(lead, labels[0]) if len(boxes) > 1 else ("", lead.rstrip(" :"))
        if first:
            lead, labels = question, [first, *labels[:-1]]
    return " ".join(" ".join([lead, *map("{} {}".format, boxes, labels)]).split())


def form_line(cells: list[str]) -> str:
    """A row of a form that is laid out with a table, where a box may have a cell to itself."""
    if BOXES.isdisjoint(cells):
        return row_text(cells)
    return with_boxes_first(_BAR_BESIDE_A_BOX.sub(" ", row_text(cells))).strip("| ")


def _first_label(lead: str, second: str) -> tuple[str, str]:
    """The question and the first choice in `lead`.

    The cut is at a colon or question mark or, if the second choice is one word, before the last word.
    """
    if question := _QUESTION.match(lead):
        return question[0], lead[question.end() :]
    if len(second.split()) == 1:
        return lead.rstrip().rpartition(" ")[::2]
    return "", lead
