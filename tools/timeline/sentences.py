"""The sentences of a passage, and who said each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_ABBREVIATIONS = """
    art arts sr sra sres dr dra lic ing mr mrs ms no nro num núm inc exp expte pag pág av avda st dto aprox vs
    ene jan feb mar abr apr jun jul ago aug sep sept oct nov dic dec
"""
_ABBREVIATED = re.compile(rf"\b(?:{'|'.join(_ABBREVIATIONS.split())}|[^\W\d])\.$", re.IGNORECASE)
# A line that goes on in lower case or with a figure was only wrapped.
_BREAK = re.compile(r"(?<=[.!?])[ \t]+(?=[^a-záéíóú ])|\n(?![a-záéíóúñ($€]|\d+(?![\d.)/-]))|(?<=[.!?:])\n")


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    speaker: str | None


def split_sentences(text: str, speakers: Sequence[str] = ()) -> Iterator[Sentence]:
    """Without the `Ana:` that opens a message."""
    start, speaker = 0, speakers[0] if len(speakers) == 1 else None
    for end in (*(match.start() for match in _BREAK.finditer(text)), len(text)):
        if text[end : end + 1] in (" ", "\t") and _ABBREVIATED.search(text, max(end - 7, 0), end):
            continue
        said = text[start:end].lstrip()
        name, colon, rest = said.partition(":")
        if colon and name in speakers:
            speaker, said = name, rest.lstrip()
        if said.strip():
            yield Sentence(said.rstrip(), end - len(said), end, speaker)
        start = end
