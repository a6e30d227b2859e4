"""Web addresses in Markdown: removing links that were not fetched, and writing a source's line."""

import re
from collections.abc import Collection
from urllib.parse import quote

from tools.citations.passages import describe
from tools.result import Evidence, Language
from tools.text.markdown import plain

_URL = (
    r"(?:(?:https?|ftp)://|www\.)(?:[^\s<>\[\]()\"`]|\([^\s()]*\))*(?:[^\s<>\[\]()\"`.,;:!?'*]|\([^\s()]*\))"
)
ADDRESS = re.compile(_URL, re.IGNORECASE)
_LINK = re.compile(
    r"(?P<image>!?)\[(?P<label>[^\[\]]*)\]\((?P<target>(?:[^\s()]|\([^\s()]*\))*)\)"
    rf"| ?(?:<(?P<angled>{_URL})>|(?P<bare>{_URL}))"
    # Markdown's rarer ways of making a link, which a backslash turns into text.
    r"|(?P<odd>(?<=\])\(|(?<=\D\]):|(?<!\\)<(?=[^\s<>]*[:@][^\s<>]*>))",
    re.IGNORECASE,
)


def keep_fetched_links(text: str, fetched: Collection[str]) -> tuple[str, int]:
    """`text` without images or links to anything that was not fetched, and how many links it lost."""
    known = {url.rstrip("/") for url in fetched}
    removed = 0

    def vetted(link: re.Match[str]) -> str:
        nonlocal removed
        if link["odd"]:
            return f"\\{link[0]}"
        target = link["target"] or link["angled"] or link["bare"] or ""
        label = link["label"] or ""
        real = target.rstrip("/") in known
        if real and not (link["image"] or label.isdecimal()):
            return link[0]
        removed += not real
        return f"[{label}]" if label.isdecimal() else _LINK.sub(vetted, label)

    # Removing one link can join the pieces of another.
    while (cleaned := _LINK.sub(vetted, text)) != text:
        text = cleaned
    return text, removed


def source_line(number: int, piece: Evidence, language: Language) -> str:
    """One entry of a list of sources, in Markdown."""
    return with_address(f"- [{number}] {plain(describe(piece, language))}", piece.url)


def with_address(line: str, url: str | None) -> str:
    return f"{line} · <{quote(url, safe='%/:?=&#+,;@!$~*()')}>" if url else line


def whole_address(typed: str) -> str:
    return typed if "://" in typed else f"https://{typed}"
