"""Sources by their names: a whole title inside a text, and the words of titles and file names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tools.context.terms import TermIndex
from tools.library.catalogue import Source
from tools.text.identifiers import find_identifiers
from tools.text.language import detect_language
from tools.text.words import WORD, content_words, fold, stems, words

LONGEST_TITLE = 16
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_DIGITS_THEN_LETTERS = re.compile(r"(?<=\d{4})(?=[A-Za-z])|(?<=[A-Za-z]{3})(?=\d)|(?<=[a-z])(?=[A-Z])")


class Naming(NamedTuple):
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
        self._longest: dict[str, int] = {}

    def extend(self, sources: Sequence[Source]) -> None:
        self.terms.extend([self._add(source) for source in sources])

    def named_in(self, text: str) -> Iterator[Naming]:
        """The longest titles that a text spells out. A short one counts only if it is written as a name."""
        spans = list(WORD.finditer(text))
        folded = [fold(span[0]) for span in spans]
        at = 0
        while at < len(spans):
            size = next(
                (
                    size
                    for size in range(min(self._longest.get(folded[at], 0), len(spans) - at), 0, -1)
                    if tuple(folded[at : at + size]) in self._versions
                ),
                0,
            )
            written = [span[0] for span in spans[at : at + size]]
            if size and (size > 2 or not written[-1].islower() or (size == 2 and not written[0].islower())):
                title = tuple(folded[at : at + size])
                yield Naming(title, self._versions[title], spans[at].start(), spans[at + size - 1].end())
                at += size
            else:
                at += 1

    def _add(self, source: Source) -> str:
        at = len(self.of)
        short = tuple(words(_QUALIFIER.sub("", source.title)))
        self.of.append(short)
        for title in {short, tuple(words(source.title))}:
            if len(title) <= LONGEST_TITLE and content_words(" ".join(title)):
                self._versions[title].append(at)
                self._longest[title[0]] = max(self._longest.get(title[0], 0), len(title))
        for found in find_identifiers(source.title):
            for key in (found.key, *found.also):
                self.identifiers[key].append(at)
        name = source.title
        if source.kind == "document":
            file = source.file.removesuffix(PurePath(source.file).suffix)
            name += " " + _DIGITS_THEN_LETTERS.sub(" ", file)
        return " ".join(dict.fromkeys(stems(name, detect_language(source.title))))
