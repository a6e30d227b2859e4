"""Writing other people's text into Markdown so that it stays text."""

import re
from collections.abc import Collection, Iterable, Sequence

# Brackets are escaped too, so that a "[2]" in a document is never taken for a citation.
_INLINE = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_LINE_START = re.compile(r"^([^\S\n]*)([#>=+-])", re.MULTILINE)


def plain(text: str) -> str:
    """Escape the text, so that Markdown shows it as it is."""
    return _LINE_START.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", text))


def bold(markdown: str, words: Collection[str]) -> str:
    """Make the `words` bold where they stand alone. Inside an address or a code, the marks would show."""
    if not words:
        return markdown
    word = f"(?:{'|'.join(map(re.escape, sorted(words)))})"
    return re.sub(rf"(?<![^\s(«“\"¿¡]){word}(?: {word})*(?=[.,:;!?)»”\"]*(?:\s|$))", r"**\g<0>**", markdown)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = ("" if cell is None else " ".join(str(cell).split()) for cell in cells)
        return "| " + " | ".join(_INLINE.sub(r"\\\g<0>", text) for text in texts) + " |"

    return "\n".join([line(columns), "|" + " --- |" * len(columns), *map(line, rows)])
