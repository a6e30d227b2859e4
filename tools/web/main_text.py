"""A page's article, with its title and date, and without the menus, teasers and comments around it."""

import datetime as dt
import threading
import warnings

from tools.dates.written import Dated
from tools.readers.characters import one_line
from tools.readers.html import html_blocks
from tools.readers.material import Block, Material
from tools.readers.tree import Element
from tools.web.failures import WebFailure

# Its downloader, which is not used, warns on import that it cannot speak SOCKS.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
import trafilatura  # noqa: E402

USUAL_CHARACTERS = 250
MOST_TAGS = 100_000
"""Opening and closing ones. The time that extraction takes grows faster than their number."""

# The library shares one parser and its caches between threads.
_EXTRACTING = threading.Lock()


def read_article(markup: str, url: str, today: dt.date) -> Material:
    if markup.count("<") > MOST_TAGS:
        raise WebFailure("intricate")
    # A date must be one that the page declares: guessing would take it from a copyright line.
    dates = {"original_date": True, "extensive_search": False, "max_date": str(today + dt.timedelta(days=1))}
    with _EXTRACTING:
        tree = trafilatura.load_html(markup)
        if tree is None:
            raise WebFailure("empty")
        about = trafilatura.extract_metadata(tree, url, dates)
        title, summary = _headline(tree) or about.title or url, _standfirst(tree, about.description or "")
        blocks = _body(tree, USUAL_CHARACTERS)
        # Finding too little, the library falls back on the whole page as one paragraph, menus and all.
        if len(blocks) == 1 and len(blocks[0].text) < 2 * USUAL_CHARACTERS:
            blocks = _body(tree, 1)
    if summary and not any(summary in one_line(block.text) for block in blocks):
        blocks.insert(int(bool(blocks) and blocks[0].kind == "heading"), Block("paragraph", summary))
    return Material(
        "document",
        one_line(title),
        date=Dated(dt.date.fromisoformat(about.date), origin="metadata") if about.date else None,
        blocks=blocks,
    )


def _body(tree: Element, fewest_characters: int) -> list[Block]:
    options = trafilatura.settings.Extractor(output_format="html", comments=False)
    options.min_extracted_size = fewest_characters
    return html_blocks(trafilatura.extract(tree, options=options) or "")


def _headline(tree: Element) -> str:
    """The longest heading that the tab's title repeats: metadata often names the site instead."""
    tab = one_line(tree.findtext(".//title") or "")
    headings = (one_line(heading.text_content()) for heading in tree.iter("h1", "h2"))
    return max((text for text in headings if text in tab and 2 * len(text) > len(tab)), key=len, default="")


def _standfirst(tree: Element, description: str) -> str:
    """The summary under the headline, which lies outside the article's body. The description repeats it."""
    opening = one_line(description).rstrip(".… ")
    shown = (one_line(element.text_content()) for element in tree.iter("p", "h2", "h3"))
    return next((text for text in shown if text.startswith(opening)), "") if " " in opening else ""
