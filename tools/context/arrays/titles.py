"""The index of sources' titles: whole titles spelt out in a text, and the words of titles and file names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Arrays, Mask, Rows, Strings, named, narrowed, within
from tools.context.arrays.terms import TermIndex, hashed
from tools.language.dates.windows import mentioned_windows
from tools.language.detection import detect_language
from tools.language.identifiers import find_identifiers
from tools.language.words import WORD, content_words, fold, stems, words
from tools.library.catalogue import Source
from tools.result import Window

LONGEST_TITLE = 16
HASHES = 2**24
_WHOLE, _IDENTIFIER, _INITIAL = "=", "#", "^"
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_DIGITS_THEN_LETTERS = re.compile(r"(?<=\d{4})(?=[A-Za-z])|(?<=[A-Za-z]{3})(?=\d)|(?<=[a-z])(?=[A-Z])")


class TitleMention(NamedTuple):
    title: tuple[str, ...]
    versions: list[int]
    start: int
    end: int


class Titles:
    """A row for each version. One that is no longer held is left for a `View` to leave out."""

    def __init__(self) -> None:
        self.terms = TermIndex()
        self._keys = TermIndex()
        """Whole titles, identifiers and documents' initials, each under its own mark."""
        self._short, self._folded = Strings(), Strings()
        self._hashes = np.zeros(HASHES, bool)
        """Marks the keys' hashes, which quickly rules out most runs of words."""
        self._longest: dict[str, int] = {}

    @staticmethod
    def block(sources: Sequence[Source]) -> dict[str, NDArray[Any]]:
        shorts = [_short(source) for source in sources]
        wholes = [_spellings(source, short) for source, short in zip(sources, shorts, strict=True)]
        every = sorted(set().union(*wholes), key=len)
        longest = {title[0]: len(title) for title in every}
        return {
            **named("terms", TermIndex.block([_terms(source) for source in sources])),
            **named("keys", TermIndex.block(list(map(_keys, sources, shorts, wholes)))),
            "short": Strings.packed(map(" ".join, shorts)),
            "folded": Strings.packed(fold(f"{source.title}\n{source.file}") for source in sources),
            "first_words": Strings.packed(longest),
            "longest": narrowed(list(longest.values())),
        }

    def extend(self, block: Arrays) -> None:
        self.terms.extend(within("terms", block))
        self._keys.extend(within("keys", block))
        self._short.extend(block["short"])
        self._folded.extend(block["folded"])
        self._hashes[block["keys.keys"] % HASHES] = True
        for word, size in zip(Strings.unpacked(block["first_words"]), block["longest"].tolist(), strict=True):
            self._longest[word] = max(self._longest.get(word, 0), size)

    def of(self, version: int) -> tuple[str, ...]:
        """A title's words, less a qualifier in brackets at its end."""
        return tuple(self._short[version].split())

    def holding(self, text: str) -> Mask:
        """The versions whose title or file name holds a text, whatever its case and accents."""
        return self._folded.holding(fold(text))

    def identified(self, key: str) -> Rows:
        return self._keys.rows((_IDENTIFIER + key.replace(" ", "_"),))

    def called(self, title: tuple[str, ...], among: Mask) -> Rows:
        """The versions that have these words as their whole title."""
        versions = self._keys.rows((_whole_key(title),))
        return versions[among[versions]]

    def named_in(self, text: str, among: Mask) -> Iterator[TitleMention]:
        """The longest titles that a text spells out. A short one counts only if it is written as a name."""
        spans = list(WORD.finditer(text))
        folded = words(text)
        if len(folded) != len(spans):
            folded = [fold(span[0]) for span in spans]
        free = 0
        for at in (at for at, word in enumerate(folded) if word in self._longest):
            for size in range(min(self._longest[folded[at]], len(spans) - at), 0, -1) if at >= free else ():
                title = tuple(folded[at : at + size])
                if not self._hashes[hashed(_whole_key(title)) % HASHES]:
                    continue
                if len(versions := self.called(title, among)):
                    if size > 2 or not all(span[0].islower() for span in spans[at : at + size]):
                        free = at + size
                        yield TitleMention(title, versions.tolist(), spans[at].start(), spans[free - 1].end())
                    break

    def abbreviated(self, letters: str) -> list[int]:
        """The documents whose title opens with words that `letters` is short for, as AMEX or JnJ is."""
        likely = self._keys.rows((_INITIAL + letters[0],)).tolist()
        return [at for at in likely if _is_short_for(letters, self.of(at)[:4])]


def labelled_period(source: Source) -> Window | None:
    """A document's period as its name gives it: a fiscal year goes by its label, whichever days it covers."""
    if source.kind != "document" or not source.period:
        return source.period
    labels = mentioned_windows(_file_words(source), None, True) or mentioned_windows(source.title, None, True)
    return labels[0] if labels else source.period


def _without_suffix(source: Source) -> str:
    return source.title.removesuffix(PurePath(source.file).suffix)


def _file_words(source: Source) -> str:
    file = source.file.removesuffix(PurePath(source.file).suffix)
    return _DIGITS_THEN_LETTERS.sub(" ", file).replace("_", " ")


def _short(source: Source) -> tuple[str, ...]:
    return tuple(words(_QUALIFIER.sub("", _without_suffix(source))))


def _spellings(source: Source, short: tuple[str, ...]) -> set[tuple[str, ...]]:
    every = {short, tuple(words(_without_suffix(source))), tuple(words(source.title))}
    return {title for title in every if len(title) <= LONGEST_TITLE and content_words(" ".join(title))}


def _whole_key(title: tuple[str, ...]) -> str:
    return _WHOLE + "_".join(title)


def _keys(source: Source, short: tuple[str, ...], wholes: set[tuple[str, ...]]) -> str:
    identifiers = {key for one in find_identifiers(source.title) for key in (one.key, *one.also)}
    keys = [*map(_whole_key, wholes), *(_IDENTIFIER + key.replace(" ", "_") for key in identifiers)]
    return " ".join([*keys, _INITIAL + short[0][0]] if source.kind == "document" and short else keys)


def _terms(source: Source) -> str:
    name = f"{_without_suffix(source)} {_file_words(source) if source.kind == 'document' else ''}"
    return " ".join(dict.fromkeys(stems(name, detect_language(source.title))))


def _is_short_for(letters: str, title: Sequence[str], used: int = 0) -> bool:
    if not letters or not title:
        return not letters and used > 1
    sizes = range(1, min(len(letters), 4) + 1)
    rests = (letters[size:] for size in sizes if title[0].startswith(letters[:size]))
    # An "n" between two initials stands for "and".
    return any(
        _is_short_for(left, title[1:], used + 1)
        for rest in rests
        for left in {rest, rest[1:] if rest[:1] == "n" and rest[1:] else rest}
    )
