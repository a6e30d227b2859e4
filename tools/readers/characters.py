"""Cleaning text: no invisible characters, ordinary spaces and line breaks, and composed accents."""

import re
import unicodedata

from tools.text.decoding import decode

_HIDDEN = re.compile(
    "\x1b\\[[0-9;]*m|"
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe]"
)
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f]")
_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def tidy(text: str) -> str:
    text = _BREAKS.sub("\n", _SPACES.sub(" ", _HIDDEN.sub("", text)))
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def text_of(data: bytes) -> str:
    return tidy(decode(data))
