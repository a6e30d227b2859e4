"""ODT as it reads with its tracked changes accepted. The changes and the comments stand beside the text."""

import datetime as dt
from zipfile import ZipFile

from tools.readers.blocks.marks import Aside, tick
from tools.readers.blocks.merged_cells import CellSpan, whole_number
from tools.readers.blocks.paragraphs import (
    HIDDEN,
    STRUCK,
    Item,
    Look,
    Paragraph,
    blocks_of,
    day_of,
    live_text,
)
from tools.readers.blocks.tick_boxes import BLANK
from tools.readers.containers.zip_limits import open_package, parse_xml
from tools.readers.documents.marked_document import marked_document
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.tree import Element, Markup, Role, roles, tag_of
from tools.readers.material import Material
from tools.readers.options import ReadOptions, Unreadable

_DEEPEST_STYLE = 10


def read_odt(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    package = open_package(data)
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable("is protected by a password. Save an unlocked copy and add that.")
    content = parse_xml(package.read("content.xml"))
    styles = parse_xml(package.read("styles.xml") if "styles.xml" in package.namelist() else b"<none/>")
    markup = _OpenDocument(package, content, styles)
    blocks = blocks_of(markup.items(content.find("{*}body")))
    markup.has_pictures = False
    margins = [item for page in styles.iterfind("{*}master-styles/*") for item in markup.items(page)]
    return [markup.embedded.report(marked_document(name, blocks, options, margins))]


def _attributes(element: Element | None) -> dict[str, str]:
    """An element's attributes, named without their namespaces."""
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


class _OpenDocument(Markup):
    ROLES = roles(
        {
            "heading": "h",
            "paragraph": "p",
            "table": "table",
            "row": "table-row",
            "cell": "table-cell",
            "break": "line-break",
            "space": "s tab",
            "drawing": "image object object-ole plugin",
            "reference": "note annotation change change-start change-end control fieldmark placeholder",
            "hidden": "tracked-changes covered-table-cell binary-data forms",
        }
    )
    TABLE = "{*}table"

    def __init__(self, package: ZipFile, content: Element, styles: Element) -> None:
        self.embedded = EmbeddedObjects()
        self.has_pictures = True
        """Whether to read pictures. It is turned off for headers, whose pictures are only a letterhead."""
        self._package, self._paths = package, set(package.namelist())
        self._styles = {
            (_attributes(style).get("family"), _attributes(style).get("name")): style
            for root in (styles, content)
            for style in root.iterfind("*/{*}style")
        }
        self._settings: dict[tuple[str, str], dict[str, str]] = {}
        entries = (*content.iterfind(".//{*}changed-region"), *content.iterfind(".//{*}form/*"))
        self._by_id = {_attributes(entry).get("id"): entry for entry in entries}
        self._open_change: Aside | None = None

    def role(self, element: Element, tag: str) -> Role:
        if tag == "p" and _attributes(element).get("style-name") == "Title":
            return "heading"
        if tag == "content-control" and _attributes(element).get("showing-place-holder") == "true":
            return "reference"
        return super().role(element, tag)

    def look(self, element: Element, tag: str, around: Look) -> Look:
        if tag not in ("p", "h", "span"):
            return around
        style = self._style(
            "text" if tag == "span" else "paragraph", _attributes(element).get("style-name", "")
        )
        # A span can undo its paragraph's strike, and a text box does not take it.
        line = style.get("text-line-through-style", None if tag == "span" else "none")
        height = style.get("text-position")
        look = Look(
            None if line == "none" and around.aside == STRUCK else around.aside,
            around.is_raised if height is None else not height.startswith(("sub", "-", "0")),
            style.get("font-name", around.font if tag == "span" else ""),
        )
        return look.marked(
            HIDDEN if style.get("display") == "none" else None if line in (None, "none") else STRUCK
        )

    def _style(self, family: str, name: str) -> dict[str, str]:
        if (family, name) not in self._settings:
            settings: dict[str, str] = {}
            style = self._styles.get((family, name))
            for _ in range(_DEEPEST_STYLE):
                if style is not None:
                    settings = _attributes(style.find("{*}text-properties")) | settings
                    style = self._styles.get((family, _attributes(style).get("parent-style-name")))
            self._settings[family, name] = settings
        return self._settings[family, name]

    def span(self, cell: Element) -> CellSpan:
        own = _attributes(cell)
        columns = whole_number(own.get("number-columns-spanned") or own.get("number-columns-repeated"))
        return CellSpan(columns, whole_number(own.get("number-rows-spanned")))

    def write(self, text: str, look: Look, paragraph: Paragraph) -> None:
        paragraph.add(text, look.marked(self._open_change))

    def reference(self, element: Element, look: Look, paragraph: Paragraph) -> None:
        tag, own = tag_of(element), _attributes(element)
        if tag == "note":
            items = [
                item
                for body in element.iterfind("{*}note-body")
                for item in self.items(body, Look(look.aside))
            ]
            paragraph.note(element.findtext("{*}note-citation", "").strip(), items, look)
        elif tag == "annotation":
            text = " ".join("".join(each.itertext()) for each in element.iter("{*}p"))
            paragraph.comment("", Aside("comment", text, *_author_and_day(element)))
        elif tag.startswith("change"):
            self._change(tag, self._by_id.pop(own.get("change-id"), None), paragraph)
        elif tag == "control":
            self.write(_control_value(self._by_id.pop(own.get("control"), None)), look, paragraph)
        else:
            self.write(_field_value(element) if tag == "fieldmark" else BLANK, look, paragraph)

    def _change(self, tag: str, region: Element | None, paragraph: Paragraph) -> None:
        """Apply a tracked change. An insertion lies between two marks; deleted text is in `region`."""
        self._open_change = None
        for change in [] if region is None else region.iterchildren("{*}insertion", "{*}deletion"):
            is_deleted = tag_of(change) == "deletion"
            mark = Aside("deleted" if is_deleted else "inserted", "", *_author_and_day(change))
            if tag == "change-start":
                self._open_change = mark
            elif is_deleted:
                parts = [part for part in change.iterchildren("{*}*") if tag_of(part) != "change-info"]
                text = live_text(item for part in parts for item in self.items(part))
                paragraph.add(text, Look(mark))

    def drawing(self, element: Element) -> list[Item]:
        path = _attributes(element).get("href", "").removeprefix("./")
        if tag_of(element) != "image":
            self.embedded.skip(path or tag_of(element))
        elif self.has_pictures and path in self._paths and self.embedded.is_new(path):
            return [*self.embedded.picture(self._package.read(path))]
        return []


def _author_and_day(element: Element) -> tuple[str | None, dt.date | None]:
    return element.findtext(".//{*}creator"), day_of(element.findtext(".//{*}date"))


def _control_value(control: Element | None) -> str:
    own = _attributes(control)
    if control is None or tag_of(control) == "button":
        return ""
    if tag_of(control) in ("checkbox", "radio"):
        is_ticked = own.get("current-state") == "checked" or own.get("current-selected") == "true"
        return f" {tick(is_ticked)} {own.get('label', '')} "
    options = map(_attributes, control.iterfind("{*}option"))
    chosen = ", ".join(
        option.get("label", "") for option in options if option.get("current-selected") == "true"
    )
    return f" {own.get('current-value') or chosen or own.get('label') or BLANK} "


def _field_value(field: Element) -> str:
    """The value of one of Word's older form fields, as LibreOffice keeps it."""
    settings = [
        (own.get("name"), own.get("value", "")) for own in map(_attributes, field.iterchildren("{*}*"))
    ]
    if _attributes(field).get("type", "").endswith("FORMCHECKBOX"):
        return f" {tick(('Checkbox_Checked', 'true') in settings)} "
    chosen = whole_number(dict(settings).get("Dropdown_Selected"), missing=0)
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    return "".join(entries[chosen : chosen + 1]) or BLANK
