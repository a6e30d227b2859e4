"""HTML to blocks: all that a reader of the page would see, less its menus."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from tools.readers.blocks.marks import Aside, tick
from tools.readers.blocks.merged_cells import CellSpan, whole_number
from tools.readers.blocks.paragraphs import STRUCK, Item, Look, blocks_of, day_of
from tools.readers.blocks.tick_boxes import BLANK
from tools.readers.characters import one_line
from tools.readers.markup.tree import Element, Markup, Role, roles
from tools.readers.material import Block

_FIELDS = ("input", "select", "textarea")
_BOXES = ("checkbox", "radio", "switch")
_NO_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_DECLARATION = re.compile(
    r"(?<![\w-])(text-decoration|vertical-align|position|top|font-family)(?:-line)?\s*:([^;!]*)"
)

_INVISIBLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_UPWARDS = re.compile(r"-[\d.]+(?:px|pt|em)")

_Drawing = Callable[[Element], Iterable[Block]]


def html_blocks(markup: str) -> list[Block]:
    return element_blocks(parse_html(markup))


def element_blocks(root: Element, drawing: _Drawing = lambda _: []) -> list[Block]:
    """The blocks of a parsed element, which this changes. `drawing` reads a picture or a frame."""
    # In HTML, only a tag breaks a line.
    kept = {inner for block in root.iter("pre") for inner in block.iter()}
    for element in root.iter():
        if element not in kept and isinstance(element.tag, str):
            element.text = element.text and element.text.replace("\n", " ")
        if element.getparent() not in kept:
            element.tail = element.tail and element.tail.replace("\n", " ")
    _spell_out_fields(root)
    return blocks_of(_Html(_StyleSheet(root), drawing).items(root))


def parse_html(markup: str) -> Element:
    import lxml.html  # Telegram's JSON reader imports this module, and needs no lxml.

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return lxml.html.document_fromstring(markup.encode() + b"<p>", parser)


class _StyleSheet:
    """A page's CSS, for the selectors `tag`, `.class`, `tag.class` and `#id`. `@media` is ignored."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        for sheet in root.iter("style"):
            if sheet.get("media") != "print":
                self._add(_COMMENT.sub("", sheet.text or "").lower())

    def _add(self, css: str) -> None:
        depth, selectors = 0, ""
        parts = re.split("([{}])", css)
        for text, brace in zip(parts[::2], parts[1::2], strict=False):
            if brace == "{":
                selectors = "" if depth else text.rpartition(";")[2]
                depth += 1
                continue
            if selectors and (declared := _declared(text)):
                for selector in selectors.split(","):
                    self._rules.setdefault(selector.strip(), {}).update(declared)
            depth, selectors = max(depth - 1, 0), ""

    def of(self, element: Element) -> dict[str, str]:
        style: dict[str, str] = {}
        if self._rules:
            classes = [f".{name}" for name in element.get("class", "").lower().split()]
            own = f"#{element.get('id', '').lower()}"
            for selector in (element.tag, *classes, *(element.tag + name for name in classes), own):
                style |= self._rules.get(selector, {})
        return style | _declared(element.get("style", "").lower())


def _declared(declarations: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _DECLARATION.findall(declarations)}


class _Html(Markup):
    ROLES = roles(
        {
            "heading": "h1 h2 h3 h4 h5 h6",
            "paragraph": "p div li dt dd blockquote pre section article header footer aside address"
            " figcaption hr form fieldset legend",
            "table": "table",
            "row": "tr",
            "cell": "td th",
            "break": "br",
            "drawing": "img iframe frame",
            "hidden": "head script style template noscript nav svg option button",
        }
    )
    TABLE = "table"

    def __init__(self, styles: _StyleSheet, drawing: _Drawing) -> None:
        self._styles = styles
        self._drawing = drawing
        self._rows_left: dict[Element, int] = {}

    def role(self, element: Element, tag: str) -> Role:
        if tag and (element.get("hidden") is not None or _INVISIBLE.search(element.get("style", ""))):
            return "hidden"
        return super().role(element, tag)

    def look(self, element: Element, tag: str, around: Look) -> Look:
        style = self._styles.of(element)
        is_raised = style.get("vertical-align", "super" * (tag == "sup")) == "super" or (
            tag == "span" and style.get("position") == "relative" and _UPWARDS.fullmatch(style.get("top", ""))
        )
        font = style.get("font-family") or element.get("face", "")
        look = Look(around.aside, around.is_raised or bool(is_raised), font.partition(",")[0].strip("'\" "))
        if tag in ("del", "ins") and (day := day_of(element.get("datetime"))):
            # Word names the author of a tracked change in `cite`.
            _, _, author = unquote(element.get("cite", "")).partition("mailto:")
            return look.marked(Aside("deleted" if tag == "del" else "inserted", "", author or None, day))
        line = style.get("text-decoration", "line-through" * (tag in ("s", "strike", "del")))
        return look.marked(STRUCK) if "line-through" in line else look

    def label(self, paragraph: Element) -> str:
        return "- " if paragraph.tag == "li" else ""

    def span(self, cell: Element) -> CellSpan:
        rows = whole_number(cell.get("rowspan"))
        if rows != 1:
            # A row span ends with its <thead> or <tbody>, and a span of 0 runs to that end.
            row = cell.getparent()
            if row not in self._rows_left:
                section = reversed(row.getparent().findall("tr"))
                self._rows_left |= {each: left for left, each in enumerate(section, 1)}
            left = self._rows_left.get(row, rows)
            rows = min(rows or left, left)
        return CellSpan(whole_number(cell.get("colspan")), rows)

    def drawing(self, element: Element) -> list[Item]:
        return [*self._drawing(element)]


def _spell_out_fields(root: Element) -> None:
    """Write each form field's value or tick into the tree's text, beside its label."""
    fields = [each for each in root.iter("*") if each.tag in _FIELDS or each.get("aria-checked")]
    labels = {label.get("for"): label for label in root.iter("label") if label.get("for")}
    taken: set[Element] = set()
    for field in fields:
        kind = (field.get("type") or field.get("role") or "").lower()
        label = labels.pop(field.get("id"), None)
        around = next(field.iterancestors("label"), None)
        if label is not None and _cell(label) is not _cell(field):
            # In a table, the column says what the value is.
            label = None
        if kind in _BOXES:
            is_ticked = field.get("checked") is not None or field.get("aria-checked") == "true"
            holder = next((one for one in (label, around) if one is not None and one not in taken), field)
            taken.add(holder)
            holder.text = f" {tick(is_ticked)} {_storable(holder.text)} "
        elif kind not in _NO_VALUE and field.tag in _FIELDS:
            value = _storable(_value(field)) or BLANK
            field.text = f" {value} "
            if label is not None and label is not around:
                colon = "" if one_line(label.text_content()).endswith((":", "?")) else ":"
                label.append(written := label.makeelement("span"))
                written.text, field.text = f"{colon} {value} ", " "


def _value(field: Element) -> str:
    if field.tag != "select":
        return str(field.get("value") or field.text or "")
    # An option with an empty value only asks for a choice.
    chosen = field.xpath(".//option[@selected and not(@value = '')]")
    return ", ".join(one_line(option.text_content()) for option in chosen)


def _cell(element: Element) -> Element | None:
    return next(element.iterancestors("td", "th"), None)


def _storable(text: str | None) -> str:
    """The text on one line, without the characters that lxml parses but refuses to be given."""
    return one_line(text or "").replace("\uffff", "")
