"""What Word and PowerPoint share: pictures, charts, SmartArt, equations and embedded objects."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from tools.readers.blocks.merged_cells import CellSpan, whole_number
from tools.readers.blocks.paragraphs import HIDDEN, STRUCK, Item, Look, live_text
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.tree import Element, Markup, Role, roles, tag_of
from tools.readers.material import Block
from tools.readers.office.charts import chart_blocks
from tools.readers.office.parts import Part, R, skipping_damage

DRAWINGS = "blip imagedata chart relIds oleObj OLEObject objectEmbed control contentPart videoFile audioFile"

# The signs written around each part of an equation, so that a half does not read as 12.
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_AROUND = {
    _MATH + tag: signs
    for tag, signs in {
        "num": ("(", ")/"),
        "den": ("(", ")"),
        "d": ("(", ")"),
        "sup": ("^(", ")"),
        "sub": ("_(", ")"),
        "rad": ("√(", ")"),
    }.items()
}
_PARENT_CHARS = 80


def is_true(written: str | None) -> bool:
    return written in ("1", "true", "on")


class OfficeMarkup(Markup):
    """Walks one XML part of a Word or PowerPoint file. Only `t` elements hold text; indents are ignored."""

    TABLE = "{*}tbl"

    def __init__(self, part: Part, embedded: EmbeddedObjects) -> None:
        self.part = part
        self.embedded = embedded

    def text(self, element: Element, tag: str) -> str | None:
        if tag in ("t", "delText"):
            return str(element.text or "")
        return _AROUND[element.tag][0] if element.tag in _AROUND and len(element) else None

    def tail(self, element: Element) -> str | None:
        return _AROUND[element.tag][1] if element.tag in _AROUND and len(element) else None

    def drawing(self, element: Element) -> list[Item]:
        tag = tag_of(element)
        part = self.part.linked(element.get(R + "embed") or element.get(R + "id") or element.get(R + "dm"))
        name = element.get("ProgID") or element.get("progId") or (part.name if part else tag)
        if tag in ("blip", "imagedata") and part is None:
            return []
        if part is None or tag not in ("blip", "imagedata", "chart", "relIds"):
            self.embedded.skip(name)
        elif self.embedded.is_new(part.path):
            with skipping_damage(name, self.embedded):
                if tag == "relIds":
                    return _smart_art(part.xml(), DrawingText(part, self.embedded))
                return [*(chart_blocks(part.xml()) if tag == "chart" else self.embedded.picture(part.data()))]
        return []


class DrawingText(OfficeMarkup):
    """DrawingML, in which slides and SmartArt are written. A shape's paragraphs stay together."""

    ROLES = roles(
        {
            "paragraph": "sp",
            "table": "tbl",
            "row": "tr",
            "cell": "tc",
            "break": "p br",
            "drawing": DRAWINGS,
            # Pictures in these are fills and bullets. `Fallback` repeats a shape for older programs.
            "hidden": "bg spPr grpSpPr pPr tcPr lstStyle extLst Fallback",
        }
    )

    def role(self, element: Element, tag: str) -> Role:
        if tag == "tc" and (is_true(element.get("hMerge")) or is_true(element.get("vMerge"))):
            return "hidden"
        if tag == "graphicData" and not any(self.ROLES.get(tag_of(inner)) for inner in element.iter("{*}*")):
            return "drawing"
        return super().role(element, tag)

    def look(self, element: Element, tag: str, around: Look) -> Look:
        if tag in ("sp", "pic", "grpSp", "graphicFrame"):
            own = element.find("*/{*}cNvPr")
            return around.marked(HIDDEN) if own is not None and is_true(own.get("hidden")) else around
        settings = element.find("{*}rPr") if tag in ("r", "fld") else None
        if settings is None:
            return around
        is_symbol = "\uf000" <= element.findtext("{*}t", "").strip()[:1] <= "\uf0ff"
        font = settings.find("{*}sym" if is_symbol else "{*}latin")
        look = Look(
            around.aside,
            settings.get("baseline", "0")[:1] not in "0-",
            "" if font is None else font.get("typeface", ""),
        )
        return look if settings.get("strike", "noStrike") == "noStrike" else look.marked(STRUCK)

    def span(self, cell: Element) -> CellSpan:
        return CellSpan(whole_number(cell.get("gridSpan")), whole_number(cell.get("rowSpan")))


def _smart_art(model: Element, markup: DrawingText) -> list[Item]:
    """A SmartArt diagram as a line for each box, after the name of its parent box."""
    boxes = {
        point.get("modelId"): [item for text in point.iterfind("{*}t/{*}p") for item in markup.items(text)]
        for point in model.iterfind("{*}ptLst/{*}pt")
    }
    texts = {key: live_text(items) for key, items in boxes.items()}
    names = {key: textwrap.shorten(text, _PARENT_CHARS, placeholder="…") for key, text in texts.items()}
    lines = [
        " › ".join(filter(None, [names.get(parent), texts[key]]))
        for parent, key in _in_order(model, list(boxes))
        if texts.get(key)
    ]
    beside = [item for items in boxes.values() for item in items if not isinstance(item, Block)]
    return [*[Block("paragraph", "\n".join(lines))] * bool(lines), *beside]


def _in_order(model: Element, keys: list[str]) -> Iterator[tuple[str, str]]:
    """Each box once, with its parent, from the top down."""
    below = defaultdict(list)
    for link in sorted(model.iterfind("{*}cxnLst/{*}cxn"), key=lambda link: whole_number(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            below[link.get("srcId")].append(link.get("destId"))
    hanging = {key for children in below.values() for key in children}
    waiting = [("", key) for key in sorted(keys, key=hanging.__contains__)[::-1]]
    seen = set()
    while waiting:
        parent, key = waiting.pop()
        if key not in seen:
            seen.add(key)
            yield parent, key
            waiting += [(key, child) for child in reversed(below[key])]
