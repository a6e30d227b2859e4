"""HTML to blocks: all that a reader of the page would see, less its menus."""

import re

from tools.readers.material import Block
from tools.readers.tree import Element, Markup, Role

_TAGS: dict[Role, str] = {
    "heading": "h1 h2 h3 h4 h5 h6",
    "paragraph": "p div li dt dd blockquote pre section article header footer aside address figcaption hr",
    "table": "table",
    "row": "tr",
    "cell": "td th",
    "break": "br",
    "hidden": "head script style template noscript nav svg select button del",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_INVISIBLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def html_blocks(markup: str) -> list[Block]:
    return element_blocks(parse_html(markup))


def element_blocks(root: Element) -> list[Block]:
    # In HTML, only a tag breaks a line.
    kept = {inner for block in root.iter("pre") for inner in block.iter()}
    for element in root.iter():
        if element not in kept and isinstance(element.tag, str):
            element.text = element.text and element.text.replace("\n", " ")
        if element.getparent() not in kept:
            element.tail = element.tail and element.tail.replace("\n", " ")
    markup = Markup(_role, lambda cell: cell.get("colspan"), lambda item: "- " * (item.tag == "li"))
    return markup.blocks(root)


def parse_html(markup: str) -> Element:
    import lxml.html  # Telegram's reader comes here, and its JSON has no need of this.

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return lxml.html.document_fromstring(markup.encode() + b"<p>", parser)


def _role(element: Element) -> Role:
    if element.get("hidden") is not None or _INVISIBLE.search(element.get("style", "")):
        return "hidden"
    return _ROLES.get(element.tag, "inline")
