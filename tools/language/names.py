"""Proper names, found by their capital letters. Callers filter the words for their own purpose."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tools.language.sentences import is_title, opens_sentence
from tools.language.words import fold

_NOT_IN_LOWER_CASE = re.compile(r"(?<![^\W_])\d*([^\W\d_a-z])[^\W_]*")
_LINK = re.compile(r"\s(?:(?:de|del|of|&)\s)?|[&-]")
_REST_OF_A_WORD = re.compile(r"[\w&-]*")


class Name(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def words(self) -> frozenset[str]:
        return frozenset(fold(self.text).split())


def capitalised_words(text: str) -> list[Name]:
    """Every word whose first letter is a capital, wherever it stands: "Pérez", "IBM", "3M" and "The"."""
    return [Name(word[0], *word.span()) for word in _NOT_IN_LOWER_CASE.finditer(text) if word[1].isupper()]


def merge_adjacent(text: str, words: Iterable[Name]) -> list[Name]:
    """Merge the `words` that stand side by side in `text` into single names."""
    names: list[Name] = []
    for word in words:
        start = names.pop().start if names and text[names[-1].end : word.start] == " " else word.start
        names.append(Name(text[start : word.end], start, word.end))
    return names


def find_names(text: str) -> list[Name]:
    """Whole names, as "Banco de Chile", "AT&T" and "Sr. Gómez". A sentence's first word is skipped."""
    names: list[Name] = []
    for word in capitalised_words(text):
        if (names and word.start < names[-1].end) or opens_sentence(text, word.start):
            continue
        end = rest.end() if (rest := _REST_OF_A_WORD.match(text, word.end)) else word.end
        gap = text[names[-1].end : word.start] if names else ""
        if end - word.start > 1:
            start = names.pop().start if gap == ". " or _LINK.fullmatch(gap) else word.start
            names.append(Name(text[start:end], start, end))
    return names


def sure_name_words(text: str, shortest: int) -> list[str]:
    """The capitalised words that are surely names: those in running prose or after "Sr.".

    In a heading, a cell or a list, any word may have a capital.
    """
    sure = []
    for word in capitalised_words(text):
        before = text[max(word.start - 2, 0) : word.start]
        in_prose = before[1:] == " " and (before[0].islower() or before[0] == ",")
        after_title = before == ". " and is_title(text, word.start - 2)
        is_plain = len(word.text) >= shortest and word.text.isalpha() and word.text.istitle()
        if is_plain and (in_prose or after_title):
            sure.append(word.text)
    return sure
