"""Matching each of a question's words to the nearest word in a text, weighted by rarity."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.levels import Level
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.context.question.terms import Question, Term
from tools.language.words import Phrase, words

GLOSSARY_LIKENESS = 0.9
INFLECTION_LIKENESS = 0.8
SATURATION = 1.2
MUCH_ALIKE = 0.45

_VOWEL_CHANGES = {"ie": ["e"], "ue": ["o"], "e": ["ie", "i"], "o": ["ue"], "i": ["e"]}


class _TermPlaces(NamedTuple):
    """Where a term, or something like it, occurs."""

    rows: Rows
    likeness: Scores
    in_title: Scores
    """The term's likeness to each version's title."""


class Likeness:
    """The share of a question's words that texts hold.

    Shares are absolute, from 0 to 1, so they can say whether there is an answer at all.
    """

    def __init__(self, question: Question, view: View, neighbours: list[list[tuple[str, float]]]) -> None:
        self._view, self._corpus = view, view.corpus
        self._near = [
            self._places(term, near, question) for term, near in zip(question.terms, neighbours, strict=True)
        ]
        self._weights = np.array([self._rarity(near) for near in self._near], np.float32)
        self._said = [term.word.folded for term in question.terms]
        self._counted = np.array([term.weight for term in question.terms], np.float32)
        self._weights *= self._counted
        self._weights /= max(float(self._weights.sum()), 1e-9)

    @cached_property
    def own(self) -> Scores:
        """The share of the question that each passage holds."""
        return np.asarray(self._weights @ self._by_row)

    @cached_property
    def fullest(self) -> float:
        """The largest share in any passage or title, against which the others are measured."""
        return max(float(self.own.max()), float(self.in_titles().max()), 1e-6)

    def is_found(self, term: int) -> bool:
        """Whether anything in view holds a term, or something much like it."""
        near = self._near[term]
        return bool(max(near.likeness.max(initial=0), near.in_title.max()) >= MUCH_ALIKE)

    def held(self, level: Level) -> Scores:
        """The share that each group holds, with its source's title."""
        share = np.zeros(len(level), np.float32)
        version = self._corpus.wholes.of[level.starts]
        for near, weight in zip(self._near, self._weights, strict=True):
            best = near.in_title[version]
            np.maximum.at(best, level.of[near.rows], near.likeness)
            share += weight * best
        return share

    def in_context(self, rows: Rows, offsets: Sequence[int]) -> Scores:
        """The share that each message holds together with its title and those `offsets` away."""
        sections = self._corpus.sections.of
        others = (rows[:, None] + np.array(offsets)).clip(0, len(sections) - 1)
        others = np.where(sections[others] == sections[rows, None], others, rows[:, None])
        titles = np.array([near.in_title[self._corpus.wholes.of[rows]] for near in self._near]).reshape(
            -1, len(rows)
        )
        return np.asarray(self._weights @ np.maximum(self._by_row[:, others].max(axis=2), titles), np.float32)

    def brought_up(self, rows: Rows) -> Scores:
        """The share that each of these messages is the first in its conversation to hold."""
        around = self._corpus.sections.rows_around(rows)
        # Each section starts above all before it, so one running maximum serves them all.
        floor = 2.0 * self._corpus.sections.of[around]
        running = np.maximum.accumulate(floor + self._by_row[:, around], axis=1)
        gains = running - np.maximum(np.pad(running[:, :-1], ((0, 0), (1, 0))), floor)
        return np.asarray(self._weights @ gains[:, around.searchsorted(rows)], np.float32)

    def dwelt_on(self, level: Level) -> Scores:
        """Like `held`, but a word counts for more the more often it occurs."""
        share = np.zeros(len(level), np.float32)
        for near, weight in zip(self._near, self._weights, strict=True):
            titled = near.in_title[self._corpus.wholes.of[level.starts]]
            counts = np.bincount(level.of[near.rows], near.likeness**2, len(level)) + titled**2
            share += weight * counts / (counts + SATURATION)
        return share

    def in_titles(self) -> Scores:
        share = np.zeros(len(self._corpus.versions), np.float32)
        for near, weight in zip(self._near, self._weights, strict=True):
            share += weight * near.in_title
        return share

    def in_collections(self) -> Scores:
        """For each collection: the share of the question whose words are found there and not elsewhere."""
        holders = self._holders
        return np.asarray(self._weights @ (holders / holders.sum(axis=1, keepdims=True).clip(1)), np.float32)

    def telling(self, rows: Rows) -> Scores:
        """Each row's share, by rarity within its own collection, where a client's name tells nothing."""
        corpus = self._corpus
        sizes = np.bincount(corpus.collection, self._view.versions, len(corpus.collections))
        weights = np.log((sizes + 2) / (self._holders + 1)) * self._counted[:, None]
        weights /= weights.sum(axis=0).clip(1e-9)
        own = weights[:, corpus.collection[corpus.wholes.of[rows]]]
        return np.asarray((own * self._by_row[:, rows]).sum(axis=0), np.float32)

    @cached_property
    def _holders(self) -> Scores:
        """For each term and collection, how many sources hold it. All do, if it is the collection's name."""
        corpus = self._corpus
        holders = np.zeros((len(self._near), len(corpus.collections)), np.float32)
        for at, (near, said) in enumerate(zip(self._near, self._said, strict=True)):
            best = near.in_title.copy()
            np.maximum.at(best, corpus.wholes.of[near.rows], near.likeness)
            called = np.array([said in words(name) for name in corpus.collections])
            if called.any():
                best[called[corpus.collection] & self._view.versions] = 1
            holding = np.flatnonzero(best > 0)
            holders[at] = np.bincount(corpus.collection[holding], best[holding] ** 2, len(called))
        return holders

    @cached_property
    def _by_row(self) -> Scores:
        best = np.zeros((len(self._near), len(self._corpus)), np.float32)
        for at, near in enumerate(self._near):
            np.maximum.at(best[at], near.rows, near.likeness)
        return best

    def _places(self, term: Term, neighbours: list[tuple[str, float]], question: Question) -> _TermPlaces:
        view, corpus = self._view, self._corpus
        alike: list[tuple[Phrase, float]] = [((term.forms,), 1.0)]
        alike += [(((other,),), likeness) for other, likeness in neighbours if other not in term.forms]
        alike += [(((other,),), INFLECTION_LIKENESS) for other in _alternations(term.forms[0])]
        for said, phrases in question.glossary:
            alike += [(phrase, GLOSSARY_LIKENESS) for phrase in phrases if term.word.folded in said]
        found = [view.find_phrase(phrase) for phrase, _ in alike]
        found[0] = np.concatenate([found[0], term.labelled])
        in_title = np.zeros(len(corpus.versions), np.float32)
        for phrase, likeness in sorted(alike, key=lambda one: one[1]):
            in_title[corpus.titles.terms.phrase(phrase)] = likeness
        likenesses = np.repeat(
            np.array([likeness for _, likeness in alike], np.float32), [len(rows) for rows in found]
        )
        return _TermPlaces(np.concatenate(found), likenesses, in_title * view.versions)

    def _rarity(self, near: _TermPlaces) -> float:
        sections = self._corpus.sections
        best = np.zeros(len(sections), np.float32)
        np.maximum.at(best, sections.of[near.rows], near.likeness)
        holders = float((best**2).sum())
        return float(np.log1p(self._view.count(sections) / (holders + 2)))


def _alternations(stem: str) -> list[str]:
    """A Spanish stem's vowel changes, which no stemmer follows: arrendar, arriendo; pedir, pido."""
    parts = re.fullmatch(r"(.{2,}?)(ie|ue|e|o|i)([^aeiou]+)", stem) if len(stem) > 4 else None
    return [parts[1] + vowel + parts[3] for vowel in _VOWEL_CHANGES[parts[2]]] if parts else []
