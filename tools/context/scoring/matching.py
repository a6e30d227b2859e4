"""How well every passage matches a question, by meaning and by words."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from tools.context.arrays.corpus import VECTORS_LOADED
from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.levels import Level
from tools.context.arrays.terms import highest
from tools.context.arrays.vectors import Scores, Vectors
from tools.context.arrays.view import Hits, View
from tools.context.question.terms import Question
from tools.context.scoring.likeness import Likeness
from tools.context.settings import GraphSettings
from tools.language.words import Phrase, phrase_of
from tools.models.embedder import Embedder

# Past this many passages, fragments' vectors propose which ones to score exactly.
EXACT_PASSAGES = 1500
# Fewer are scored so where their vectors must be read from the database.
EXACT_PASSAGES_READ = 400
# A prior for the cosines' mean and spread, which keeps a tiny workspace on the scale of a large one.
USUAL_COSINE, USUAL_SPREAD, PRIOR_PASSAGES = 0.15, 0.1, 20
SAMPLE_QUESTIONS = {
    "amount": ("¿Cuánto cuesta?", "How much is the amount?"),
    "date": ("¿Cuándo es? ¿Qué fecha?", "When is it? What date?"),
    "other": ("¿Quién es? ¿Qué dice?", "Who is it? What does it say?"),
}
SHARPNESS = 15


def scaled(scores: Scores) -> Scores:
    return np.asarray(scores / max(float(scores.max(initial=0)), 1e-9), np.float32)


class Match:
    def __init__(self, question: Question, view: View, embedder: Embedder, settings: GraphSettings) -> None:
        self.question, self.view, self.settings, self.embedder = question, view, settings, embedder
        self.corpus = view.corpus
        self._words: dict[Level, Scores] = {}
        wanted = question.meaning and settings.uses("dense") and len(view.sample)
        self._embedding = embedder.embed_meanwhile(question.meaning) if wanted else None

    @cached_property
    def vector(self) -> Scores | None:
        return self._embedding.result()[0] if self._embedding else None

    @cached_property
    def likeness(self) -> Likeness:
        said = [term.word.text.lower() for term in self.question.terms]
        if said and len(self.corpus.lexicon) and self.settings.uses("near_words"):
            return Likeness(
                self.question,
                self.view,
                self.corpus.lexicon.nearest(self.embedder.embed_again(said, query=False)),
            )
        return Likeness(self.question, self.view, [[] for _ in said])

    @cached_property
    def identifier_hits(self) -> list[Hits]:
        return [Hits(rows) for _, rows in self.question.identifiers]

    @cached_property
    def hits(self) -> list[Hits]:
        found = [
            Hits(term.rows, term.weight) for term in self.question.terms if self.settings.uses("lexical")
        ]
        return found + self.identifier_hits

    def words(self, level: Level) -> Scores:
        if level not in self._words:
            self._words[level] = scaled(self.view.bm25(self.hits, level))
        return self._words[level]

    def topical_words(self) -> Scores:
        """BM25 that favours words repeated on their pages: a topic recurs, a merely rare word does not."""
        hits = [
            Hits(rows, weight * np.log(0.1 + len(rows) / len(self.corpus.sections.holding(rows)[0])))
            for rows, weight in self.hits
            if len(rows)
        ]
        return scaled(self.view.bm25(hits, self.corpus.passages))

    def labels(self) -> Scores:
        terms = self.question.terms if self.settings.uses("headings") else []
        hits = [Hits(term.labelled) for term in terms]
        return self.presence(hits)

    def presence(self, hits: list[Hits]) -> Scores:
        """Scores by rarity alone, for text too short for repetition or length to matter."""
        scores = np.zeros(len(self.corpus), np.float32)
        for rows, weight in hits:
            scores[rows] += weight * self.view.rarity(self.corpus.passages, len(rows))
        return scaled(scores)

    def pairs(self) -> Scores:
        terms = self.question.terms if self.settings.uses("pairs") else []
        hits = [Hits(self.view.find_phrase((one.forms, other.forms))) for one, other in pairwise(terms)]
        return scaled(self.view.bm25(hits, self.corpus.passages))

    @cached_property
    def glossary_phrases(self) -> list[Phrase]:
        """The question's glossary terms and what they lead to.

        The term itself is included, or a passage with a synonym would beat one with the very word.
        """
        glossary = self.question.glossary
        return [phrase for said, others in glossary for phrase in (phrase_of(" ".join(said)), *others)]

    @cached_property
    def glossary_hits(self) -> list[Hits]:
        return [Hits(self.view.find_phrase(phrase)) for phrase in self.glossary_phrases]

    def titles(self) -> Scores:
        """For each version: the share of the question's terms, by rarity, that its title holds."""
        scores = np.zeros(len(self.corpus.versions), np.float32)
        total = 0.0
        for term in self.question.terms if self.settings.uses("headings") else []:
            rarity = term.weight * self.view.rarity(self.corpus.wholes, len(term.titled))
            scores[term.titled] += rarity
            total += rarity
        return np.asarray(scores / max(total, 1e-9), np.float32)

    @cached_property
    def cosines(self) -> Scores:
        """Each passage's cosine with the question. One with no vector yet gets the mean, which is neutral."""
        corpus = self.corpus
        embedded, (mean, spread) = self.view.embedded, self._usual
        if self.vector is None:
            return np.full(len(corpus), mean, np.float32)
        cosines = self.fragment_cosines[corpus.fragments.of]
        cosines[~embedded] = mean
        count = EXACT_PASSAGES if len(corpus) <= VECTORS_LOADED else EXACT_PASSAGES_READ
        exact = highest(cosines + 2 * spread * self.words(corpus.passages), embedded, count)
        cosines[exact] = self.exact_cosines(exact)
        return cosines

    @cached_property
    def fragment_cosines(self) -> Scores:
        return self._products(self.corpus.fragment_vectors, len(self.corpus.fragments))

    @cached_property
    def title_cosines(self) -> Scores:
        return self._products(self.corpus.title_vectors, len(self.corpus.versions))

    @cached_property
    def section_cosines(self) -> Scores:
        corpus = self.corpus
        sums = np.add.reduceat(self.fragment_cosines, corpus.fragments.of[corpus.sections.starts])
        return np.asarray(sums / np.maximum(corpus.section_lengths, 1e-9))

    def _products(self, vectors: Vectors, count: int) -> Scores:
        return np.zeros(count, np.float32) if self.vector is None else vectors.products(self.vector, count)

    @cached_property
    def dense(self) -> Scores:
        """Cosines, standardised for this question."""
        mean, spread = self._usual
        return np.asarray((self.cosines - mean) / spread, np.float32)

    @cached_property
    def foreign(self) -> Mask:
        """The passages of sources in the other language, which cannot share the question's words."""
        other = self.corpus.versions.column["in_spanish"] != (self.question.wording.language == "es")
        return np.asarray(other[self.corpus.wholes.of])

    @cached_property
    def across_languages(self) -> Scores:
        """A bonus for passages in the other language whose cosine stands out, as their words cannot match."""
        return np.asarray(self.foreign * (self.dense - 1).clip(0), np.float32)

    @cached_property
    def wishes(self) -> dict[str, float]:
        """How likely it is that an amount is asked for, or a date, or neither."""
        if self.vector is None:
            return dict.fromkeys(SAMPLE_QUESTIONS, 1 / len(SAMPLE_QUESTIONS))
        samples = self.embedder.embed_again([one for both in SAMPLE_QUESTIONS.values() for one in both])
        odds = np.exp(SHARPNESS * (samples @ self.vector).reshape(-1, 2).mean(axis=1))
        return dict(zip(SAMPLE_QUESTIONS, (odds / odds.sum()).tolist(), strict=True))

    def exact_cosines(self, rows: Rows) -> Scores:
        assert self.vector is not None
        return np.asarray(self.corpus.vectors(rows) @ self.vector)

    @cached_property
    def _usual(self) -> tuple[float, float]:
        """The mean and the spread of the question's cosines, from a sample of the passages."""
        if self.vector is None:
            return 0.0, 1.0
        sample = self.exact_cosines(self.view.sample)
        trust = len(sample) / (len(sample) + PRIOR_PASSAGES)
        mean = trust * float(sample.mean()) + (1 - trust) * USUAL_COSINE
        return mean, trust * float(sample.std()) + (1 - trust) * USUAL_SPREAD
