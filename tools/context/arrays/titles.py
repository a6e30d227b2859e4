"""The index of sources' titles: whole titles spelt out in a text, and the words of titles and file names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from tools.context.arrays.terms import Mask, TermIndex, renumbering
from tools.language.dates.windows import mentioned_windows
from tools.language.detection import detect_language
from tools.language.identifiers import find_identifiers
from tools.language.words import WORD, content_words, fold, stems, words
from tools.library.catalogue import Source
from tools.result import Window

K = TypeVar("K")

LONGEST_TITLE = 16
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_DIGITS_THEN_LETTERS = re.compile(r"(?<=\d{4})(?=[A-Za-z])|(?<=[A-Za-z]{3})(?=\d)|(?<=[a-z])(?=[A-Z])")


class TitleMention(NamedTuple):
    title: tuple[str, ...]
    versions: list[int]
    start: int
    end: int


class Titles:
    def __init__(self) -> None:
        self.terms = TermIndex()
        """A row for each version."""
        self.of: list[tuple[str, ...]] = []
        self.identifiers: defaultdict[str, list[int]] = defaultdict(list)
        self._versions: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        self.labelled_periods: dict[int, Window] = {}
        self._documents: defaultdict[str, list[int]] = defaultdict(list)
        self._longest: dict[str, int] = {}

    def extend(self, sources: Sequence[Source]) -> None:
        self.terms.extend([self._add(source) for source in sources])

    def keep(self, kept: Mask) -> None:
        stays, now = kept.tolist(), renumbering(kept).tolist()

        def left(versions: defaultdict[K, list[int]]) -> defaultdict[K, list[int]]:
            found = ((key, [now[at] for at in ats if stays[at]]) for key, ats in versions.items())
            return defaultdict(list, {key: ats for key, ats in found if ats})

        self.terms.keep(kept)
        self.of = list(compress(self.of, stays))
        self.identifiers, self._versions = left(self.identifiers), left(self._versions)
        self._documents = left(self._documents)
        self.labelled_periods = {now[at]: one for at, one in self.labelled_periods.items() if stays[at]}
        self._longest = {title[0]: len(title) for title in sorted(self._versions, key=len)}

    def named_in(self, text: str) -> Iterator[TitleMention]:
        """The longest titles that a text spells out. A short one counts only if it is written as a name."""
        spans = list(WORD.finditer(text))
        folded = words(text)
        if len(folded) != len(spans):
            folded = [fold(span[0]) for span in spans]
        free = 0
        for at in (at for at, word in enumerate(folded) if word in self._longest):
            sizes = range(min(self._longest[folded[at]], len(spans) - at), 0, -1)
            size = next((size for size in sizes if tuple(folded[at : at + size]) in self._versions), 0)
            if at >= free and (size > 2 or not all(span[0].islower() for span in spans[at : at + size])):
                free, title = at + size, tuple(folded[at : at + size])
                yield TitleMention(title, self._versions[title], spans[at].start(), spans[free - 1].end())

    def abbreviated(self, letters: str) -> list[int]:
        """The documents whose title opens with words that `letters` is short for, as AMEX or JnJ is."""
        return [at for at in self._documents[letters[0]] if _is_short_for(letters, self.of[at][:4])]

    def _add(self, source: Source) -> str:
        """Index a source's title, and return its row of terms."""
        at = len(self.of)
        suffix = PurePath(source.file).suffix
        whole = source.title.removesuffix(suffix)
        short = tuple(words(_QUALIFIER.sub("", whole)))
        self.of.append(short)
        for title in {short, tuple(words(whole)), tuple(words(source.title))}:
            if len(title) <= LONGEST_TITLE and content_words(" ".join(title)):
                self._versions[title].append(at)
                self._longest[title[0]] = max(self._longest.get(title[0], 0), len(title))
        for found in find_identifiers(source.title):
            for key in (found.key, *found.also):
                self.identifiers[key].append(at)
        name = whole
        if source.kind == "document":
            file = source.file.removesuffix(suffix)
            file = _DIGITS_THEN_LETTERS.sub(" ", file).replace("_", " ")
            name += " " + file
            self._documents[short[0][0] if short else ""].append(at)
            if source.period:
                # A fiscal year goes by its label, whichever days it covers.
                labels = mentioned_windows(file, None, True) or mentioned_windows(source.title, None, True)
                self.labelled_periods.update((at, window) for window in labels[:1])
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
