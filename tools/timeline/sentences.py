"""The sentences of a passage, and who said each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tools.dates.calendar import SHORT_MONTHS

_TITLES = """art arts sr sra sres sras dña dna dr dra lic ing mr mrs ms no nro num núm inc exp expte pag pág
    av avda st dto aprox vs tel telf tfno"""
_ABBREVIATIONS = [*_TITLES.split(), *sorted(SHORT_MONTHS.keys() - {"may", "set"})]
_ABBREVIATED = re.compile(rf"\b(?:{'|'.join(_ABBREVIATIONS)}|[^\W\d])\.$", re.IGNORECASE)
ORDINAL = r"(?:primer|segund|tercer|cuart|quint|sext|s[eé]ptim|octav|noven|(?:un|duo)?d[eé]cim|[uú]nic)[oa]"
# "TERCERA.- Renta." and "2. Fees." belong to the sentence that follows them on their line.
_LABEL = re.compile(
    rf"\s*(?:(?:cl[aá]usula|art[ií]culo|clause|section) )?(?:{ORDINAL}|\d\d?(?:\.\d\d?)*[ªº]?)"
    r"(?:\.|[.:)–-]+ ?(?:[^\W\d]+ ){0,2}[^\W\d]+\.)",
    re.IGNORECASE,
)
# A line that goes on in lower case or with a figure was only wrapped.
_BREAK = re.compile(r"(?<=[.!?])[ \t]+(?=[^a-záéíóú ])|\n(?![a-záéíóúñ($€]|\d+(?![\d.)/-]))|(?<=[.!?:])\n")
_DATELINE = re.compile(
    r"(?:(?:en )?[^\W\d][\w .-]{1,30}, (?:a )?|(?:fecha|dated?):? )(?:\w+,? ){0,8}?"
    r"[\d/.-]*(?:\d{4}|mil \w+)\.?",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    speaker: str | None

    @property
    def spoken(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


def is_clause_heading(sentence: str) -> bool:
    return bool(_LABEL.fullmatch(f"{sentence}."))


def is_dateline(sentence: str) -> bool:
    """ "En Vitoria, a 2 de mayo de 2024." tells no more than its source's date does."""
    opens = re.match(r"(?i)(?:[^,]+, (?:a )?|\w+:? )(?:\d|[a-z]+ (?:\d|de ))", sentence)
    return bool(opens and _DATELINE.fullmatch(sentence))


def split_sentences(text: str, speakers: Sequence[str] = ()) -> Iterator[Sentence]:
    """Without the `Ana:` that opens a message."""
    start, speaker = 0, speakers[0] if len(speakers) == 1 else None
    for end in (*(match.start() for match in _BREAK.finditer(text)), len(text)):
        goes_on = _ABBREVIATED.search(text, max(end - 7, 0), end) or _LABEL.fullmatch(text, start, end)
        if goes_on and text[end : end + 1] in (" ", "\t"):
            continue
        said = text[start:end].lstrip()
        name, colon, rest = said.partition(":")
        if colon and name in speakers:
            speaker, said = name, rest.lstrip()
        if said.strip():
            yield Sentence(said.rstrip(), end - len(said), end, speaker)
        start = end
