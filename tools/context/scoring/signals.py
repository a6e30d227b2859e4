"""The measures of a passage that ranking weighs, each about 0 to 1 or in standard deviations."""

from functools import cached_property

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import Hits, bounds
from tools.context.query import Query
from tools.context.scoring.matching import Match, scaled
from tools.context.settings import REINFORCEMENT
from tools.library.fragments.analysis import ASKS, OF_ONESELF

POOL = 1200
# People report things after they happen, and announce them a little before.
DAYS_AFTER, DAYS_BEFORE = 10, 3
WORDS_AGAINST_MEANING = 2.0


class Signals:
    """Cheap measures over every passage choose a pool, and the rest are taken on the pool alone."""

    def __init__(self, match: Match, query: Query) -> None:
        self.query = query
        self.match, self.question, self.view, self.corpus = match, match.question, match.view, match.corpus
        lexical = match.words(self.corpus.passages) + match.likeness.own / match.likeness.fullest
        meaning = match.dense + match.across_languages
        self.direct: Scores = np.asarray(meaning + WORDS_AGAINST_MEANING * lexical, np.float32)
        """The plain match, on one scale for messages and documents."""

    @cached_property
    def pool(self) -> Rows:
        rows = np.flatnonzero(self.view.rows)
        if len(rows) <= POOL:
            return rows
        corpus = self.corpus
        sections = self.match.words(corpus.sections) + self._glossary_sections
        in_matter = self.match.likeness.in_collections()[corpus.collection]
        promise = self.direct + 2 * sections[corpus.sections.of] + 3 * self._in_time + 2 * self.spoken
        promise += (6 * self.named + 6 * self._spelt + 3 * self._period + 4 * in_matter)[corpus.wholes.of]
        best = rows[np.argpartition(promise[rows], -POOL)[-POOL:]]
        replies = best[corpus.is_message[best]][:, None] + np.array([-1, 1])
        rows = sorted_union(best, replies.clip(0, len(corpus) - 1))
        return rows[self.view.rows[rows]]

    @cached_property
    def measured(self) -> dict[str, tuple[Rows, dict[str, Scores]]]:
        """For each kind of passage in the pool: its rows, and their measures by name."""
        corpus, pool = self.corpus, self.pool
        is_message, in_report = corpus.is_message[pool], corpus.in_report[pool]
        kinds = (
            ("messages", self.of_messages, pool[is_message]),
            ("documents", self.of_documents, pool[~is_message & ~in_report]),
            ("reports", self.of_documents, pool[in_report]),
        )
        return {kind: (rows, measure(rows)) for kind, measure, rows in kinds if len(rows)}

    def shared(self, rows: Rows) -> dict[str, Scores]:
        """The measures that messages and documents have in common."""
        match, corpus = self.match, self.corpus
        version, section = corpus.wholes.of[rows], corpus.sections.of[rows]
        near_words = match.likeness.own[rows] / match.likeness.fullest
        return {
            "dense": match.dense[rows],
            # Across languages, the nearest words stand in for the very same ones.
            "words": np.maximum(match.words(corpus.passages)[rows], near_words * match.foreign[rows]),
            "across_languages": match.across_languages[rows],
            "pairs": match.pairs()[rows],
            "section_words": match.words(corpus.sections)[section],
            "glossary": scaled(self.view.bm25(match.glossary_hits, corpus.passages))[rows],
            "title": match.titles()[version],
            "named": self.named[version],
            "spelt_title": self._spelt[version],
            "identifier": match.presence(match.identifier_hits)[rows],
            "near_words": near_words,
            "dated": self._dated[rows],
            "in_time": self._in_time[rows],
            "length": np.log1p(corpus.passages.words[rows]),
            "constant": np.ones(len(rows), np.float32),
            "telling_words": match.likeness.telling(rows),
            "collection_words": match.likeness.in_collections()[corpus.collection[version]],
            "freshness": np.log(self.view.freshness)[version] * self._time_counts,
            "figure": corpus.column["has_figure"][rows].astype(np.float32),
            "value_asked_for": self.value_asked_for(rows),
        }

    def value_asked_for(self, rows: Rows) -> Scores:
        """How likely it is that each row holds the kind of value that the question asks for."""
        wishes, has_amount = self.match.wishes, self.corpus.column["has_amount"][rows]
        return np.asarray(wishes["amount"] * has_amount + wishes["date"] * self._dated[rows], np.float32)

    def of_messages(self, rows: Rows) -> dict[str, Scores]:
        corpus, uses, likeness = self.corpus, self.match.settings.uses, self.match.likeness
        asks = self._flag(self.view.find((ASKS,)))
        section, reach = corpus.sections.of[rows], int(uses("sequence"))
        fullest = likeness.fullest
        return self.shared(rows) | {
            "odd_length": (np.log1p(corpus.passages.words[rows]) - 3) ** 2,
            "speaker": self.spoken[rows].astype(np.float32),
            "of_oneself": (self.of_oneself[rows] & self.spoken[rows]).astype(np.float32),
            "dated_when_asked": self._dated[rows] * self.question.wording.hints.when,
            "asks": asks[rows],
            "opening": np.exp((corpus.sections.starts[section] - rows) / 3, dtype=np.float32),
            "brought_up": likeness.brought_up(rows) / fullest,
            "with_previous": likeness.in_context(rows, [0, -reach]) / fullest,
            "with_neighbours": likeness.in_context(rows, range(-2 * reach, 2 * reach + 1)) / fullest,
            "previous": self.beside(rows, -1),
            "answers_previous": self.beside(rows, -1) * asks[rows - 1],
            "next": self.beside(rows, 1),
            "second_previous": self.beside(rows, -2),
            "same_source": self._best_in_section[section] * uses("same_source"),
        }

    def of_documents(self, rows: Rows) -> dict[str, Scores]:
        match, corpus = self.match, self.corpus
        section = corpus.sections.of[rows]
        glossed = [Hits(self.view.find_phrase(phrase, corpus.labels)) for phrase in match.glossary_phrases]
        identified, opening = (
            match.presence(match.identifier_hits),
            corpus.wholes.starts[corpus.wholes.of[rows]],
        )
        return self.shared(rows) | {
            # An identifier in a document's opening counts for all of its passages.
            "identifier": np.maximum(identified[rows], identified[opening]),
            "heading": corpus.sections.best(match.labels())[section],
            "heading_glossary": corpus.sections.best(match.presence(glossed))[section],
            "depth": np.log1p(
                section - corpus.sections.of[corpus.wholes.starts[corpus.wholes.of[rows]]], dtype=np.float32
            ),
            "section_glossary": self._glossary_sections[section],
            "topical_words": match.topical_words()[rows],
            "period": self._period[corpus.wholes.of[rows]],
            "table": corpus.column["is_table"][rows].astype(np.float32),
        }

    def beside(self, rows: Rows, offset: int) -> Scores:
        """What a message receives from the one `offset` places away in its conversation."""
        others = (rows + offset).clip(0, len(self.corpus) - 1)
        joined = (self.corpus.sections.of[others] == self.corpus.sections.of[rows]) & (
            others == rows + offset
        )
        return np.asarray(
            self.direct[others].clip(0) * joined * self.match.settings.uses("sequence"), np.float32
        )

    @cached_property
    def spoken(self) -> Mask:
        return np.isin(self.corpus.column["speaker"], self.question.speakers)

    @cached_property
    def of_oneself(self) -> Mask:
        return self._flag(self.view.find((OF_ONESELF,))) > 0

    @cached_property
    def named(self) -> Scores:
        """For each version: how far it is about the names in the question."""
        names = [name for name in self.question.names if name.titles_a_source] or self.question.names
        return scaled(sum((name.about for name in names), np.zeros(len(self.corpus.versions), np.float32)))

    def named_sources(self, exactly: bool = False) -> Rows:
        """The versions that the question points to by their titles, the best fit first."""
        fit = self._spelt + self.match.titles()
        if exactly:
            return np.flatnonzero(self.view.versions & (fit >= 0.5))
        fit += (self.named >= 1) * (1 + self._period)
        best = np.flatnonzero(self.view.versions & (fit >= max(0.3, 0.8 * fit.max())))
        return best[np.argsort(-fit[best], kind="stable")]

    @property
    def _time_counts(self) -> float:
        """The weight of freshness, which counts only if the question names no period and so means now."""
        return 0.0 if self.question.wording.windows else self.match.settings.reinforcement / REINFORCEMENT

    @cached_property
    def _dated(self) -> Scores:
        return self._flag(self.corpus.mentions[:, 0])

    @cached_property
    def _best_in_section(self) -> Scores:
        return self.corpus.sections.best(self.direct)

    @cached_property
    def _spelt(self) -> Scores:
        scores = np.zeros(len(self.corpus.versions), np.float32)
        for versions in self.question.spelt_titles:
            scores[versions] = 1 / np.sqrt(len(versions))
        return scores

    @cached_property
    def _glossary_sections(self) -> Scores:
        return scaled(self.view.bm25(self.match.glossary_hits, self.corpus.sections))

    @cached_property
    def _in_time(self) -> Scores:
        """For each row: 1 if it is dated in a window or names a date in it, and falling away outside."""
        corpus = self.corpus
        nearness = np.zeros(len(corpus), np.float32)
        for window in self.question.wording.windows:
            start, end = bounds(window)
            late, early = (corpus.day - end + 1).clip(0), (start - corpus.day_after + 1).clip(0)
            near = np.exp(-(late / np.float32(DAYS_AFTER) + early / np.float32(DAYS_BEFORE))) * (
                corpus.day > 0
            )
            nearness = np.maximum(nearness, np.maximum(near, self.view.mentioning(window)), dtype=np.float32)
        return nearness

    @cached_property
    def _period(self) -> Scores:
        """How well each version's period fits. Its end counts most, as a report covers earlier ones too."""
        corpus, wording = self.corpus, self.question.wording
        fit, periods = np.zeros(len(corpus.versions), np.float32), corpus.versions.column
        spans = sorted(map(bounds, wording.windows), key=lambda span: span[1])
        for first, after in (periods["period"].T, periods["labelled_period"].T):
            for start, end in spans:
                asked, covered = min(end - start, 366), (after - first).clip(1)
                ends_with_it = (
                    np.exp(-np.abs(after - end) / 90)
                    * (np.minimum(asked, covered) / np.maximum(asked, covered)) ** 0.25
                )
                overlaps = (first < end) & (after > start)
                likeness = np.maximum(ends_with_it, 0.4 * overlaps) * (1 if end == spans[-1][1] else 0.5)
                fit = np.maximum(fit, likeness, dtype=np.float32)
        if not spans:
            # With no time given, the latest report is likelier to be meant than an old one.
            after = periods["period"][:, 1]
            latest = after[self.view.versions & (self.named >= self.named.max())].max(initial=0)
            return np.where(after > 0, 0.5 * np.exp(-(latest - after).clip(0) / 1000), 0.5).astype(np.float32)
        return fit

    def _flag(self, rows: Rows) -> Scores:
        flags = np.zeros(len(self.corpus) + 1, np.float32)
        flags[rows] = 1
        return flags[:-1]
