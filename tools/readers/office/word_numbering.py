"""Word's automatic list numbers, worked out: the file holds only the rule, and people cite "clause 4.2"."""

import re

from tools.readers.blocks.tick_boxes import BOXES, from_symbol_font
from tools.readers.markup.tree import Element
from tools.readers.office.parts import W
from tools.readers.office.word_styles import value_of

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Numbering:
    """Gives each paragraph's number or bullet. It counts, so it must be asked in the document's order."""

    def __init__(self, definitions: Element | None, styles: dict[str, Element]) -> None:
        self._definitions = definitions
        self._styles = styles
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        list_id = self._inherited(paragraph, "numId") or ""
        depth = int(self._inherited(paragraph, "ilvl") or 0)
        instance = self._find("num", "numId", list_id)
        if instance is None or paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
            return ""
        rule_id = value_of(instance, "w:abstractNumId") or ""
        rule = self._find("abstractNum", "abstractNumId", rule_id)
        levels = [] if rule is None else rule.findall(W + "lvl")
        if depth >= len(levels):
            return ""
        if value_of(levels[depth], "w:numFmt") == "bullet":
            return _bullet(levels[depth])

        def start(level: int) -> int:
            return int(value_of(levels[level], "w:start") or 1)

        counts = {level: count for level, count in self._counts.get(rule_id, {}).items() if level <= depth}
        restart = value_of(instance, f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart) - 1
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        self._counts[rule_id] = counts
        self._begun.add((list_id, depth))

        def spelt(place: re.Match[str]) -> str:
            level = min(int(place[1]) - 1, depth)
            is_legal = levels[depth].find(W + "isLgl") is not None
            return spell_number(
                counts.get(level, start(level)), None if is_legal else value_of(levels[level], "w:numFmt")
            )

        return re.sub(r"%([1-9])", spelt, value_of(levels[depth], "w:lvlText") or "") + " "

    def _inherited(self, paragraph: Element, setting: str) -> str | None:
        path = f"w:pPr/w:numPr/w:{setting}"
        holder, parent = paragraph, value_of(paragraph, "w:pPr/w:pStyle")
        for _ in range(10):
            if value_of(holder, path) is not None or parent not in self._styles:
                break
            holder = self._styles[parent]
            parent = value_of(holder, "w:basedOn")
        return value_of(holder, path)

    def _find(self, tag: str, attribute: str, wanted: str) -> Element | None:
        if self._definitions is None or not wanted.isdigit():
            return None
        return self._definitions.find(f"{W}{tag}[@{W}{attribute}='{wanted}']")


def _bullet(level: Element) -> str:
    """A checklist's tick box, or else "- ". The shadowed square is only one of Word's ornaments."""
    text, font = value_of(level, "w:lvlText") or "", level.find(f"{W}rPr/{W}rFonts")
    drawn = text if font is None else from_symbol_font(text, font.get(W + "ascii", ""))
    return f"{drawn} " if drawn in BOXES and text != "\uf071" else "- "


def spell_number(number: int, form: str | None) -> str:
    """A number in one of Word's formats: letters, Roman numerals or digits."""
    if form in ("lowerLetter", "upperLetter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form in ("lowerRoman", "upperRoman") and 0 < number < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    else:
        return "" if form == "none" else str(number)
    return text.upper() if form.startswith("upper") else text
