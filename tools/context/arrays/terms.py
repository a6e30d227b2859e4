"""The lexical index in memory: for each term, the rows that hold it and the term that comes next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.text.words import Forms

Rows = NDArray[np.intp]

MOST_SEGMENTS = 12
ROWS_AT_ONCE = 50_000


class _Segment(NamedTuple):
    terms: NDArray[np.int32]
    rows: NDArray[np.int32]
    following: NDArray[np.int32]


class TermIndex:
    """It only grows. Statistics are counted at each question over the rows in scope, so none can leak."""

    def __init__(self) -> None:
        self.vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        self._segments: list[_Segment] = []
        self._size = 0
        self._by_letter: defaultdict[str, list[str]] = defaultdict(list)
        self._sorted_by_letter = 0

    def extend(self, texts: Sequence[str]) -> None:
        """Each text is a row's terms, separated by spaces."""
        for at in range(0, len(texts), ROWS_AT_ONCE):
            split = [text.split() for text in texts[at : at + ROWS_AT_ONCE]]
            terms = np.fromiter(map(self.vocabulary.__getitem__, chain.from_iterable(split)), np.int32)
            rows = np.repeat(np.arange(len(split), dtype=np.int32), [len(row) for row in split]) + self._size
            following = np.full_like(terms, -1)
            following[:-1] = np.where(rows[1:] == rows[:-1], terms[1:], -1)
            self._segments.append(_by_term(_Segment(terms, rows, following)))
            self._size += len(split)
        while len(self._segments) > MOST_SEGMENTS:
            sizes = [len(one.terms) + len(other.terms) for one, other in pairwise(self._segments)]
            at = sizes.index(min(sizes))
            joined = _Segment(*map(np.concatenate, zip(*self._segments[at : at + 2], strict=True)))
            self._segments[at : at + 2] = [_by_term(joined)]

    def rows(self, forms: Forms, then: Forms | None = None) -> Rows:
        """In order, once for each occurrence; with `then`, only where that term comes next."""
        found = [np.zeros(0, np.int32)]
        wanted = self._ids(then or ())
        for term in self._ids(forms):
            bounds = np.array([term, term + 1], np.int32)
            for segment in self._segments:
                start, end = segment.terms.searchsorted(bounds)
                rows = segment.rows[start:end]
                if then is not None and start < end:
                    rows = rows[(segment.following[start:end, None] == wanted).any(axis=1)]
                found.append(rows)
        return np.sort(np.concatenate(found), kind="stable").astype(np.intp)

    def phrase(self, phrase: Sequence[Forms]) -> Rows:
        """Rows that hold each of the phrase's pairs of terms."""
        if len(phrase) < 2:
            return self.rows(phrase[0] if phrase else ())
        rows = self.rows(phrase[0], phrase[1])
        for one, other in pairwise(phrase[1:]):
            rows = rows[np.isin(rows, self.rows(one, other))] if len(rows) else rows
        return rows

    def starting_with(self, letter: str) -> list[str]:
        for term in islice(self.vocabulary, self._sorted_by_letter, None):
            self._by_letter[term[0]].append(term)
        self._sorted_by_letter = len(self.vocabulary)
        return self._by_letter[letter]

    def _ids(self, forms: Iterable[str]) -> list[int]:
        return [self.vocabulary[form] for form in set(forms) if form in self.vocabulary]


def _by_term(segment: _Segment) -> _Segment:
    order = segment.terms.argsort(kind="stable")
    return _Segment(*(column[order] for column in segment))
