"""The part of the corpus that one user may search, and word statistics counted over that part alone."""

import datetime as dt
import math
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.levels import Level
from tools.context.arrays.terms import TermIndex, sorted_union
from tools.context.arrays.vectors import Scores
from tools.language.words import Forms, Phrase, phrase_of
from tools.library.fragments.analysis import IDENTIFIER
from tools.result import Window
from tools.scope import Scope
from tools.task import Filters

VIEWS_KEPT = 16
SAMPLE = 400
SATURATION = 1.2
LENGTH_EFFECT = 0.6
FRESH_DAYS, LEAST_FRESH = 365, 0.25
EVERY_VERSION = 1
"""The `earlier_from` that brings every superseded version into view: the first day there is."""
NEVER = dt.date.max.toordinal() + 1


class Hits(NamedTuple):
    """Where one term occurs, once for each occurrence, and how much the term counts."""

    rows: Rows
    weight: float = 1.0


def bounds(window: Window) -> tuple[int, int]:
    """A window's first day and the day after its last, as ordinals."""
    return window.start.toordinal() if window.start else 1, window.end.toordinal() if window.end else NEVER


class View:
    def __init__(
        self, corpus: Corpus, scope: Scope, filters: Filters, earlier_from: int | None = None
    ) -> None:
        """Versions that were superseded on the day `earlier_from` or later are in view too."""
        self.corpus = corpus
        ended, living = corpus.versions.column["superseded_on"], corpus.versions.column["living"]
        readable = self._in(scope.readable) & living & ((ended == 0) | (ended >= (earlier_from or NEVER)))
        self.versions: Mask = readable & self._in(filters.collections or scope.readable)
        if filters.sources:
            self.versions &= corpus.versions.of_sources(filters.sources)
        if filters.title:
            self.versions &= corpus.titles.holding(filters.title)
        if filters.person:
            self.versions &= self._naming(phrase_of(filters.person))
        self.rows: Mask = self.versions[corpus.wholes.of]
        if filters.year:
            year = Window(start=dt.date(filters.year, 1, 1), end=dt.date(filters.year + 1, 1, 1))
            self.rows &= self.dated_in(year) | self.reports_on(year)[corpus.wholes.of]
        if filters.attached:
            spared = readable & corpus.versions.of_sources(filters.attached)
            self.versions |= spared
            self.rows |= spared[corpus.wholes.of]
        self._sizes: dict[Level, tuple[int, float]] = {}

    def _in(self, collections: Collection[str]) -> Mask:
        codes = [code for name, code in self.corpus.collections.items() if name in collections]
        return np.isin(self.corpus.collection, codes)

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.rows))

    @cached_property
    def embedded(self) -> Mask:
        """The rows in view that have vectors."""
        corpus = self.corpus
        return self.rows if corpus.is_indexed else np.asarray(self.rows & corpus.embedded[corpus.wholes.of])

    @cached_property
    def sample(self) -> Rows:
        """Rows with vectors, from all over the view."""
        rows = np.flatnonzero(self.embedded)
        return rows[:: len(rows) // SAMPLE + 1].copy()

    @cached_property
    def freshness(self) -> Scores:
        """A weight for each version that falls with age, as sources idle for years are seldom wanted."""
        last = self.corpus.last_day
        # Age counts from the 98th percentile, since the very latest date may have been misread.
        age = np.where(last > 0, np.percentile(last[self.versions], 98) - last, 0)
        return np.asarray(np.exp(1 - age.clip(FRESH_DAYS) / FRESH_DAYS).clip(LEAST_FRESH), np.float32)

    def find(self, forms: Forms, index: TermIndex | None = None) -> Rows:
        return self.find_phrase((forms,), index)

    def find_phrase(self, phrase: Phrase, index: TermIndex | None = None, near: Rows | None = None) -> Rows:
        rows = (index or self.corpus.body).phrase(phrase, near)
        return rows[self.rows[rows]]

    def titled(self, forms: Forms) -> Rows:
        """The versions whose title or file name holds a term."""
        found = self.corpus.titles.terms.rows(forms)
        return found[self.versions[found]]

    def identified(self, key: str) -> Rows:
        """The passages that hold an identifier, and the first of each source that has it in its title."""
        titled = self.corpus.titles.identified(key)
        titled = titled[self.versions[titled]]
        return sorted_union(self.find((IDENTIFIER + key,)), self.corpus.wholes.starts[titled])

    def dated_in(self, window: Window) -> Mask:
        """The rows dated in a window. One dated only by its month or year counts by its middle day."""
        start, end = bounds(window)
        middle = (self.corpus.day + self.corpus.day_after) // 2
        return np.asarray((self.corpus.day > 0) & (middle >= start) & (middle < end))

    def mentioning(self, window: Window) -> Mask:
        """The rows that name a period at least half inside a window: "in 2025" does not tell of tomorrow."""
        start, end = bounds(window)
        every = self.corpus.mentions
        rows, first, after = every[np.flatnonzero((every[:, 1] < end) & (every[:, 2] > start))].T
        inside = np.minimum(after, end) - np.maximum(first, start)
        found = np.zeros(len(self.corpus), bool)
        found[rows[2 * inside >= after - first]] = True
        return found

    def reports_on(self, window: Window) -> Mask:
        """The versions whose reporting period overlaps a window."""
        start, end = bounds(window)
        first, after = self.corpus.versions.column["labelled_period"].T
        return np.asarray((first < end) & (after > start))

    def count(self, level: Level) -> int:
        return self._size(level)[0]

    def rarity(self, level: Level, holders: int) -> float:
        """BM25's inverse document frequency, for a term that `holders` groups of the level hold."""
        return math.log(1 + max(self.count(level) - holders + 0.5, 0.5) / (holders + 0.5))

    def bm25(self, terms: Iterable[Hits], level: Level) -> Scores:
        scores = np.zeros(len(level), np.float32)
        usual_words = self._size(level)[1]
        for rows, weight in terms:
            groups, counts = level.holding(rows)
            damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * level.words[groups] / usual_words)
            scores[groups] += weight * self.rarity(level, len(groups)) * counts / (counts + damping)
        return scores

    def _size(self, level: Level) -> tuple[int, float]:
        if level not in self._sizes:
            words = level.words[self.rows[level.starts]]
            self._sizes[level] = len(words), max(float(words.mean()), 1.0) if len(words) else 1.0
        return self._sizes[level]

    def _naming(self, name: Phrase) -> Mask:
        corpus = self.corpus
        rows = np.concatenate([corpus.body.phrase(name), corpus.labels.phrase(name)])
        marks = np.zeros(len(corpus.versions), bool)
        marks[corpus.wholes.of[rows]] = marks[corpus.titles.terms.phrase(name)] = True
        return marks


def kept_view(corpus: Corpus, scope: Scope, filters: Filters, earlier_from: int | None) -> View:
    """A view that later questions share, with all that it has counted, until the corpus changes."""
    key = corpus.revision, scope.readable, filters.model_dump_json(), earlier_from
    view = corpus.views.pop(key, None) or View(corpus, scope, filters, earlier_from)
    corpus.views = dict([*corpus.views.items(), (key, view)][-VIEWS_KEPT:])
    return view
