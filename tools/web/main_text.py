"""A page's article, with its title and date, and without the menus, teasers and comments around it."""

import datetime as dt
import threading

import trafilatura

from tools.readers.characters import one_line
from tools.readers.html import html_blocks
from tools.readers.material import Dated, Material
from tools.web.failures import WebFailure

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
        body = trafilatura.extract(tree, url, output_format="html", include_comments=False)
    return Material(
        "document",
        one_line(about.title or url),
        date=Dated(dt.date.fromisoformat(about.date), origin="metadata") if about.date else None,
        blocks=html_blocks(body or ""),
    )
