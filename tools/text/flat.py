"""Folding that keeps every character in its place, so that offsets still point into the original."""

import re
from collections.abc import Iterable

from tools.text.words import fold

EURO = "¤"
_MARK = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[\w\u0300-\u036f]+")
_LOOKALIKES = {"€": EURO, "–": "-", "—": "-", "‑": "-", "−": "-", "’": "'", "\u202f": " ", "\u2009": " "}


def _folded(character: str) -> str:
    if character in "º°":
        return "º"
    return fold(character) if len(fold(character)) == 1 else character


_LATIN = "".join(_folded(chr(code)) for code in range(256)).encode("latin-1", "replace")


def flatten(text: str) -> str:
    """Lower case without accents, at the same length. What Latin-1 lacks becomes `?`."""
    if text.isascii():
        return text.lower()
    if _MARK.search(text):
        text = _WORD.sub(lambda word: _MARK.sub("", word[0]).ljust(len(word[0])), text)
    for character, plain in _LOOKALIKES.items():
        text = text.replace(character, plain)
    return text.encode("latin-1", "replace").translate(_LATIN).decode("latin-1")


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """With those stretches overwritten, and everything else in its place."""
    for start, end in spans:
        text = text[:start] + filler * len(text[start:end]) + text[end:]
    return text
