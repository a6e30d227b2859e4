"""An HTML file, which may turn out to be a Telegram chat."""

import base64
import binascii

from tools.readers.characters import one_line, text_of
from tools.readers.chats.telegram import is_telegram_page, read_telegram_page
from tools.readers.documents.marked_document import marked_document
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.html import element_blocks, parse_html
from tools.readers.markup.tree import Element
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions


def read_html(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    page = parse_html(text_of(data))
    if is_telegram_page(page):
        return [read_telegram_page(page)]
    embedded = EmbeddedObjects()
    blocks = element_blocks(page, lambda element: _drawing(element, embedded))
    for element in page.iter("object", "embed"):
        embedded.skip(element.get("data") or element.get("src") or element.tag)
    title = page.findtext(".//title") or next((block.text for block in blocks if block.kind == "heading"), "")
    published = page.xpath("//meta[@property='article:published_time' or @name='date']/@content")
    material = marked_document(
        name, blocks, options, title=one_line(title), stated_date="".join(published[:1])
    )
    return [embedded.report(material)]


def _drawing(element: Element, embedded: EmbeddedObjects) -> list[Block]:
    """The text of an inline picture. What a browser would fetch from the web is no part of the file."""
    source = element.get("src", "")
    if element.tag != "img" and source and not source.startswith(("http", "//", "about:", "javascript:")):
        embedded.skip(source)
    elif source.startswith("data:image/") and not source.startswith("data:image/svg"):
        try:
            return embedded.picture(base64.b64decode(source.partition(",")[2].encode()))
        except binascii.Error:
            embedded.skip(element.get("alt") or "img")
    return []
