"""From a download to its main text, title and date."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from tools.errors import LegajoError
from tools.readers.isolation import ReaderProcess
from tools.readers.material import Material
from tools.readers.options import ReadOptions
from tools.storage.workspace import Workspace
from tools.text.decoding import decode
from tools.web.download import Downloaded
from tools.web.failures import WebFailure
from tools.web.main_text import read_article

PATIENCE_SECONDS = 20
FEWEST_WORDS = 8
NOTICE_WORDS = 120
"""A longer page that has the words of a browser check is about one."""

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


def _markup(download: Downloaded) -> str:
    """Servers and pages misname their encoding, so a name counts only for bytes that are not UTF-8."""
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
    """Servers often mislabel a PDF, and some label nothing."""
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
