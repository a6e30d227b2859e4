"""Extracting the main text, title and date of a downloaded page or PDF."""

import codecs
import datetime as dt
import re
import threading
import warnings
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from tools.errors import LegajoError
from tools.language.dates.written import Dated
from tools.readers.characters import one_line
from tools.readers.isolation import ReaderProcess
from tools.readers.markup.html import html_blocks
from tools.readers.markup.tree import Element
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.storage.workspace import Workspace
from tools.text.decoding import decode
from tools.web.download import Downloaded
from tools.web.failures import WebFailure

# trafilatura's downloader, which is not used, warns on import that it cannot speak SOCKS.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
import trafilatura  # noqa: E402

USUAL_CHARACTERS = 250
MOST_TAGS = 100_000
"""The limit on opening and closing tags, since extraction time grows faster than their number."""

# trafilatura shares one parser and its caches between threads.
_EXTRACTING = threading.Lock()

PATIENCE_SECONDS = 20
FEWEST_WORDS = 8
NOTICE_WORDS = 120
"""A page this long with the words of a browser check is an article about one, and not a check."""

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
}
_META_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)", re.IGNORECASE)
_BROWSER_CHECK = re.compile(
    r"just a moment|checking (?:if|your|the) (?:browser|site|connection)|attention required|access denied"
    r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot)"
    r"|are you a (?:robot|human)|captcha|unusual traffic|pardon our interruption"
    r"|request (?:was )?(?:blocked|rejected)|press (?:&|and) hold"
    r"|(?:enable|turn on) (?:javascript|js\b|cookies)|javascript is (?:disabled|required)"
    r"|(?:comprobando|verificando) (?:tu|su|el|que|si)\b|(?:eres|es|ser) (?:un )?(?:ser )?(?:humano|robot)\b"
    r"|(?:activ|habilit)[ae]r? (?:javascript|las cookies)|acceso denegado|tr[aá]fico inusual",
    re.IGNORECASE,
)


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
        title, summary = _headline(tree) or about.title or url, _summary(tree, about.description or "")
        blocks = _body(tree, USUAL_CHARACTERS)
        # When it finds too little, trafilatura returns the whole page as one paragraph, menus and all.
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


class Extractor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Strangers' PDFs are parsed in another process, where a hang or a crash costs that file alone.
        self._reader = ReaderProcess(PATIENCE_SECONDS)

    def extract(self, download: Downloaded) -> Material:
        suffix = _suffix(download)
        if suffix == ".html":
            material = read_article(_markup(download), download.url, self._workspace.clock().date())
        else:
            material = self._read_file(download, suffix)
        text = " ".join(block.text for block in material.blocks)
        length = len(text.split())
        if length < NOTICE_WORDS and _BROWSER_CHECK.search(f"{material.title} {text}"):
            raise WebFailure("browser_check")
        if length < FEWEST_WORDS and not material.messages:
            raise WebFailure("empty")
        return replace(material, url=download.url, key=download.url, file=None)

    def close(self) -> None:
        self._reader.close()

    def _read_file(self, download: Downloaded, suffix: str) -> Material:
        address, region = urlsplit(download.url), self._workspace.region
        name = unquote(address.path).rstrip("/").rpartition("/")[2].removesuffix(suffix) or address.netloc
        options = ReadOptions(region.day_first, region.time_zone)
        try:
            return self._reader.read(name + suffix, download.data, options)[0]
        except LegajoError as error:
            raise WebFailure("damaged") from error


def _body(tree: Element, fewest_characters: int) -> list[Block]:
    options = trafilatura.settings.Extractor(output_format="html", comments=False)
    options.min_extracted_size = fewest_characters
    return html_blocks(trafilatura.extract(tree, options=options) or "")


def _headline(tree: Element) -> str:
    """The longest heading that the tab's title repeats: metadata often names the site instead."""
    tab = one_line(tree.findtext(".//title") or "")
    headings = (one_line(heading.text_content()) for heading in tree.iter("h1", "h2"))
    return max((text for text in headings if text in tab and 2 * len(text) > len(tab)), key=len, default="")


def _summary(tree: Element, description: str) -> str:
    """The summary under the headline, which lies outside the body. The meta description repeats it."""
    opening = one_line(description).rstrip(".… ")
    shown = (one_line(element.text_content()) for element in tree.iter("p", "h2", "h3"))
    return next((text for text in shown if text.startswith(opening)), "") if " " in opening else ""


def _markup(download: Downloaded) -> str:
    """Decode a page. Servers and pages misname their encoding, so UTF-8 is tried before what they say."""
    declared = _META_CHARSET.search(download.data, 0, 4096)
    for name in filter(None, ["utf-8-sig", download.charset, declared and declared[1].decode()]):
        with suppress(LookupError, ValueError):
            # Browsers take Latin-1 to mean Windows-1252, so pages do too.
            return download.data.decode("cp1252" if codecs.lookup(name).name == "iso8859-1" else name)
    try:
        return decode(download.data)
    except LegajoError as error:
        raise WebFailure("empty") from error


def _suffix(download: Downloaded) -> str:
    """The file type, by content as well as by label: servers often mislabel a PDF, and some label nothing."""
    start = download.data[:1024].lstrip()
    if not start:
        raise WebFailure("empty")
    if start.startswith(b"%PDF-"):
        return ".pdf"
    if download.media_type in _SUFFIXES:
        return _SUFFIXES[download.media_type]
    if b"<html" in start.lower():
        return ".html"
    raise WebFailure("format")
