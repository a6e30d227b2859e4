"""Word's styles: whether a run is struck, hidden or raised, and whether a paragraph is a heading."""

import re

from tools.readers.blocks.paragraphs import HIDDEN, STRUCK, Look
from tools.readers.markup.tree import Element
from tools.readers.office.parts import W

_Settings = dict[str, str]

_WANTED = {
    W + name: name for name in ("strike", "dstrike", "vanish", "vertAlign", "position", "rFonts", "rStyle")
}
_OFF = ("0", "false", "off")
_DEEPEST_STYLE = 10
_HEIGHT = re.compile(r"(\d{1,6}(?:\.\d+)?)(pt)?")
# Text raised by less than this is only being lined up with its neighbours.
_LOWEST_RAISED_POINTS = 2
_HEADING_STYLE = re.compile(r"heading|title|t[ií]tulo", re.IGNORECASE)


def value_of(element: Element, path: str, missing: str | None = None) -> str | None:
    found = element.find(path.replace("w:", W))
    return missing if found is None else found.get(W + "val")


def is_on(element: Element, path: str) -> bool:
    return value_of(element, path, missing="0") not in _OFF


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self.by_id: dict[str, Element] = {style.get(W + "styleId"): style for style in styles}
        self._settings: dict[str | None, _Settings] = {}

    def look(self, run: Element, paragraph_style: str | None, around: Look) -> Look:
        own = _settings(run)
        of_paragraph, of_character = self._inherited(paragraph_style), self._inherited(own.get("rStyle"))
        settings = of_paragraph | of_character | own
        if not settings:
            return around

        def is_set(name: str) -> bool:
            # `strike` and `vanish` are toggles: set in both styles, they cancel out.
            twice = name != "dstrike" and all(
                of.get(name, "0") not in _OFF for of in (of_paragraph, of_character)
            )
            return settings.get(name, "0") not in _OFF and (name in own or not twice)

        height = _HEIGHT.fullmatch(settings.get("position", ""))
        points = float(height[1]) / (1 if height[2] else 2) if height else 0
        is_raised = settings.get("vertAlign") == "superscript" or points >= _LOWEST_RAISED_POINTS
        look = Look(around.aside, is_raised, settings.get("rFonts", ""))
        return look.marked(
            HIDDEN if is_set("vanish") else STRUCK if is_set("strike") or is_set("dstrike") else None
        )

    def is_heading(self, paragraph: Element) -> bool:
        """Whether it has a heading's style or, as most people make headings, is short and all in bold."""
        runs = [run for run in paragraph.iter(W + "r") if run.findtext(W + "t", "").strip()]
        length = sum(len(run.findtext(W + "t")) for run in runs)
        style = self.by_id.get(value_of(paragraph, "w:pPr/w:pStyle") or "")
        if style is not None and _HEADING_STYLE.match(value_of(style, "w:name") or ""):
            return length < 200
        return 0 < length < 100 and all(is_on(run, "w:rPr/w:b") for run in runs)

    def _inherited(self, style_id: str | None) -> _Settings:
        if style_id not in self._settings:
            settings: _Settings = {}
            style = self.by_id.get(style_id or "")
            for _ in range(_DEEPEST_STYLE):
                if style is not None:
                    settings = _settings(style) | settings
                    style = self.by_id.get(value_of(style, "w:basedOn") or "")
            self._settings[style_id] = settings
        return self._settings[style_id]


def _settings(holder: Element) -> _Settings:
    settings = {}
    for properties in holder.iterchildren(W + "rPr"):
        for setting in properties:
            if name := _WANTED.get(setting.tag):
                settings[name] = (
                    setting.get(W + "ascii", "") if name == "rFonts" else setting.get(W + "val", "1")
                )
    return settings
