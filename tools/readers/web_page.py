"""An HTML file, which may turn out to be a Telegram chat."""

from tools.readers.characters import one_line, text_of
from tools.readers.chats.telegram import is_telegram_page, read_telegram_page
from tools.readers.html import element_blocks, parse_html
from tools.readers.material import Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions


def read_html(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    page = parse_html(text_of(data))
    if is_telegram_page(page):
        return [read_telegram_page(page)]
    blocks = element_blocks(page)
    title = page.findtext(".//title") or next((block.text for block in blocks if block.kind == "heading"), "")
    published = page.xpath("//meta[@property='article:published_time' or @name='date']/@content")
    return [describe(name, blocks, options, one_line(title), stated_date="".join(published[:1]))]
