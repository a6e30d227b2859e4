"""The measures of a passage that ranking weighs, each about 0 to 1 or in standard deviations."""

from functools import cached_property

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.terms import highest, sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import Hits, bounds
from tools.context.query import Query
from tools.context.scoring.matching import Match, scaled
from tools.context.settings import REINFORCEMENT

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
        if self.view.size <= POOL:
            return np.flatnonzero(self.view.rows)
        corpus = self.corpus
        in_matter = self.match.likeness.in_collections()[corpus.collection]
        versions = 6 * self.named + 6 * self._spelt + 3 * self._period + 4 * in_matter
        sections = 2 * (self.match.words(corpus.sections) + self._glossary_sections)
        promise = (sections + versions[corpus.wholes.of[corpus.sections.starts]])[corpus.sections.of]
        promise += self.direct
        if self.question.wording.windows:
            promise += 3 * self._in_time
        promise[self.spoken] += 2
        best = highest(promise, self.view.rows, POOL)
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
            "dated": self._flag("names_a_day", rows),
            "in_time": self._in_time[rows],
            "length": np.log1p(corpus.passages.words[rows]),
            "constant": np.ones(len(rows), np.float32),
            "telling_words": match.likeness.telling(rows),
            "collection_words": match.likeness.in_collections()[corpus.collection[version]],
            "freshness": np.log(self.view.freshness)[version] * self._time_counts,
            "figure": self._flag("has_figure", rows),
            "value_asked_for": self.value_asked_for(rows),
        }

    def value_asked_for(self, rows: Rows) -> Scores:
        """How likely it is that each row holds the kind of value that the question asks for."""
        wishes, has_amount = self.match.wishes, self.corpus.column["has_amount"][rows]
        return np.asarray(
            wishes["amount"] * has_amount + wishes["date"] * self._flag("names_a_day", rows), np.float32
        )

    def of_messages(self, rows: Rows) -> dict[str, Scores]:
        corpus, uses, likeness = self.corpus, self.match.settings.uses, self.match.likeness
        section, reach = corpus.sections.of[rows], int(uses("sequence"))
        fullest = likeness.fullest
        return self.shared(rows) | {
            "odd_length": (np.log1p(corpus.passages.words[rows]) - 3) ** 2,
            "speaker": self.spoken[rows].astype(np.float32),
            "of_oneself": (self.of_oneself[rows] & self.spoken[rows]).astype(np.float32),
            "dated_when_asked": self._flag("names_a_day", rows) * self.question.wording.hints.when,
            "asks": self._flag("asks", rows),
            "opening": np.exp((corpus.sections.starts[section] - rows) / 3, dtype=np.float32),
            "brought_up": likeness.brought_up(rows) / fullest,
            "with_previous": likeness.in_context(rows, [0, -reach]) / fullest,
            "with_neighbours": likeness.in_context(rows, range(-2 * reach, 2 * reach + 1)) / fullest,
            "previous": self.beside(rows, -1),
            "answers_previous": self.beside(rows, -1) * self._flag("asks", rows - 1),
            "next": self.beside(rows, 1),
            "second_previous": self.beside(rows, -2),
            "same_source": self._best_in_section(rows) * uses("same_source"),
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
            "table": self._flag("is_table", rows),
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
        speakers = self.question.speakers
        return (
            np.isin(self.corpus.column["speaker"], speakers) if speakers else np.zeros(len(self.corpus), bool)
        )

    @property
    def of_oneself(self) -> Mask:
        return self.corpus.column["of_oneself"]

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

    def _best_in_section(self, rows: Rows) -> Scores:
        sections = self.corpus.sections
        around, (groups, counts) = sections.rows_around(rows), sections.holding(rows)
        best = np.maximum.reduceat(self.direct[around], around.searchsorted(sections.starts[groups]))
        return np.repeat(best, counts)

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
        corpus, windows = self.corpus, self.question.wording.windows
        if not windows:
            return np.zeros(len(corpus), np.float32)
        day, day_after = corpus.day[corpus.items.starts], corpus.day_after[corpus.items.starts]
        of_items = np.zeros(len(day), np.float32)
        for start, end in map(bounds, windows):
            late, early = (day - end + 1).clip(0), (start - day_after + 1).clip(0)
            near = np.exp(-(late / DAYS_AFTER + early / DAYS_BEFORE).clip(max=80), dtype=np.float32)
            of_items = np.maximum(of_items, near * (day > 0))
        nearness = of_items[corpus.items.of]
        for window in windows:
            nearness[self.view.mentioning(window)] = 1
        return nearness

    @cached_property
    def _period(self) -> Scores:
        """How well each version's period fits. Its end counts most, as a report covers earlier ones too."""
        corpus, wording = self.corpus, self.question.wording
        periods = corpus.versions.column
        reports = np.flatnonzero(periods["period"][:, 1] > 0)
        spans = sorted(map(bounds, wording.windows), key=lambda span: span[1])
        fit = np.full(len(corpus.versions), 0 if spans else 0.5, np.float32)
        for first, after in (periods["period"][reports].T, periods["labelled_period"][reports].T):
            for start, end in spans:
                asked, covered = np.clip(end - start, 1, 366), (after - first).clip(1)
                ends_with_it = (
                    np.exp(-np.abs(after - end) / 90)
                    * (np.minimum(asked, covered) / np.maximum(asked, covered)) ** 0.25
                )
                overlaps = (first < end) & (after > start)
                likeness = np.maximum(ends_with_it, 0.4 * overlaps) * (1 if end == spans[-1][1] else 0.5)
                fit[reports] = np.maximum(fit[reports], likeness)
        if not spans:
            # With no time given, the latest report is likelier to be meant than an old one.
            after = periods["period"][reports, 1]
            latest = after[(self.view.versions & (self.named >= self.named.max()))[reports]].max(initial=0)
            fit[reports] *= np.exp(-(latest - after).clip(0) / 1000)
        return fit

    def _flag(self, name: str, rows: Rows) -> Scores:
        return self.corpus.column[name][rows].astype(np.float32)
