"""The lexical index in memory: for each term, the rows that hold it and the term that comes next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.language.words import Forms, Phrase

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int32]

ROWS_AT_ONCE = 50_000


class Segment(NamedTuple):
    """Term occurrences in a batch of rows, sorted by term and then row. A term's begin at `starts[term]`."""

    starts: Rows
    rows: Numbers
    following: Numbers

    @classmethod
    def of(cls, terms: Numbers, rows: Numbers, following: Numbers) -> "Segment":
        order = terms.argsort(kind="stable")
        return cls(np.append(0, np.bincount(terms).cumsum()), rows[order], following[order])

    def occurrences(self) -> tuple[Numbers, Numbers, Numbers]:
        terms = np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))
        return terms, self.rows, self.following


class TermIndex:
    """An inverted index. A `View` counts its statistics over the rows in scope, so none can leak."""

    def __init__(self) -> None:
        self._vocabulary: dict[str, int] = {}
        self._segments: list[Segment] = []
        self._size = 0
        self._by_letter: defaultdict[str, list[str]] = defaultdict(list)
        self._sorted_by_letter = 0

    def extend(self, texts: Sequence[str]) -> None:
        """Each text is a row's terms, separated by spaces."""
        vocabulary, segments = self._vocabulary, self._segments
        for at in range(0, len(texts), ROWS_AT_ONCE):
            split = [text.split() for text in texts[at : at + ROWS_AT_ONCE]]
            said = list(chain.from_iterable(split))
            vocabulary.update(zip(sorted(set(said).difference(vocabulary)), count(len(vocabulary))))
            terms = np.fromiter(map(vocabulary.__getitem__, said), np.int32, len(said))
            rows = np.repeat(np.arange(len(split), dtype=np.int32), [len(row) for row in split]) + self._size
            following = np.full_like(terms, -1)
            following[:-1] = np.where(rows[1:] == rows[:-1], terms[1:], -1)
            segments.append(Segment.of(terms, rows, following))
            self._size += len(split)
            # Keep each segment over twice the size of the next: there are few, and adding copies little.
            while len(segments) > 1 and len(segments[-2].rows) <= 2 * len(segments[-1].rows):
                segments[-2:] = [Segment.of(*_joined(segments[-2:]))]

    def keep(self, kept: Mask) -> None:
        """Keep only these rows, numbered anew, and only the terms that they hold."""
        used = np.zeros(len(self._vocabulary), bool)
        for terms, rows, _ in map(Segment.occurrences, self._segments):
            used[terms[kept[rows]]] = True
        # The last place is for -1, which follows a row's last term.
        term_now, row_now = np.append(renumbering(used), np.int32(-1)), renumbering(kept)
        for at, segment in enumerate(self._segments):
            terms, rows, following = (column[kept[segment.rows]] for column in segment.occurrences())
            self._segments[at] = Segment.of(term_now[terms], row_now[rows], term_now[following])
        left = (term for term, is_used in zip(self._vocabulary, used.tolist(), strict=True) if is_used)
        self._vocabulary = dict(zip(left, count()))
        self._size = int(kept.sum())
        self._by_letter, self._sorted_by_letter = defaultdict(list), 0

    def rows(self, forms: Forms, then: Forms | None = None) -> Rows:
        """The sorted rows that hold a term, once per occurrence; with `then`, only where that follows."""
        terms, wanted = self._ids(forms), self._ids(then or ())
        found = []
        for term in terms if wanted or then is None else ():
            for starts, rows, following in self._segments:
                if term + 1 < len(starts):
                    own = slice(starts[term], starts[term + 1])
                    found += [rows[own][following[own] == other] for other in wanted] or [rows[own]]
        every = np.concatenate(found, dtype=np.intp) if found else np.zeros(0, np.intp)
        if len(terms) > 1 or len(wanted) > 1:
            every.sort(kind="stable")
        return every

    def phrase(self, phrase: Phrase) -> Rows:
        """Rows that hold each of the phrase's pairs of terms."""
        if len(phrase) < 2:
            return self.rows(phrase[0] if phrase else ())
        rows = self.rows(phrase[0], phrase[1])
        for one, other in pairwise(phrase[1:]):
            if not len(rows):
                break
            others = self.rows(one, other)
            rows = rows[others.searchsorted(rows) < others.searchsorted(rows, "right")]
        return rows

    def starting_with(self, letter: str) -> list[str]:
        for term in islice(self._vocabulary, self._sorted_by_letter, None):
            self._by_letter[term[0]].append(term)
        self._sorted_by_letter = len(self._vocabulary)
        return self._by_letter[letter]

    def _ids(self, forms: Iterable[str]) -> list[int]:
        return [self._vocabulary[form] for form in set(forms) if form in self._vocabulary]


def sorted_union(*lists: Rows) -> Rows:
    """The rows in any of the lists, sorted, once each. Numpy's own union hashes, which is slower."""
    rows = np.sort(np.concatenate(lists, axis=None))
    return np.concatenate([rows[:1], rows[1:][rows[1:] != rows[:-1]]])


def renumbering(kept: Mask) -> Numbers:
    """Each place's number once those that are not kept are taken out."""
    return np.asarray(kept.cumsum(dtype=np.int32) - 1)


def _joined(segments: Sequence[Segment]) -> list[Numbers]:
    return [np.concatenate(part) for part in zip(*(one.occurrences() for one in segments), strict=True)]
