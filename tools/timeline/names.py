"""The people, firms and places that a text names."""

import re
from typing import NamedTuple

from tools.dates.lexicon import NAMESAKES, lexicon
from tools.result import Evidence
from tools.text.flat import flatten
from tools.text.numbers import CARDINALS
from tools.text.words import content_words, fold
from tools.timeline.vocabulary import ATTRIBUTES, CHANGE, NOBODY, PROPOSAL

_CAPITALISED = re.compile(r"\b[A-ZÁÉÍÓÚÑ][^\W\d_]+\b(?!-?\d)")
_VERB_OR_ADVERB = re.compile(r"(?:ó|[aei]mos|ron|[ai]d[oa]|mente|[^r]ed|ing|ly)$")
_NOT_AFTER_A_NAME = re.compile(r"[,:.!]| (?:el|la|los|las|una?|que|con|de|del|the|that|an?|with|of)\b")


class Name(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def words(self) -> frozenset[str]:
        return frozenset(fold(self.text).split())


def find_names(sentence: str) -> list[Name]:
    names: list[Name] = []
    for match in _CAPITALISED.finditer(sentence):
        word = fold(match[0])
        common = any(pattern.fullmatch(word) for pattern in (NOBODY, CHANGE, PROPOSAL, *ATTRIBUTES.values()))
        surnamed = word in NAMESAKES and sentence[match.end() + 1 : match.end() + 2].isupper()
        if (
            common
            or word in CARDINALS["es"]
            or not content_words(word)
            or (word in lexicon() and not surnamed)
        ):
            continue
        opens = not any(map(str.isalnum, sentence[max(match.start() - 4, 0) : match.start()]))
        if opens and (_VERB_OR_ADVERB.search(match[0]) or _NOT_AFTER_A_NAME.match(sentence, match.end())):
            continue
        joins = names and sentence[names[-1].end : match.start()] == " "
        start = names.pop().start if joins else match.start()
        names.append(Name(sentence[start : match.end()], start, match.end()))
    return names


def file_words(piece: Evidence) -> str:
    """Folded. Often only its file's name says that a document is a draft or an amendment."""
    name = "" if piece.speakers else re.split(r"[/\\]", piece.file or "")[-1]
    return flatten(name.replace("_", " "))


def may_be_one(first: frozenset[str], second: frozenset[str]) -> bool:
    """`Pérez` may be `Juan Pérez`, but `Luis Pérez` is not."""
    return first <= second or second <= first
