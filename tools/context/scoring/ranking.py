"""Putting passages in order: their own score, and what they receive through the graph."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.links.spreading import Arrival, Spreader
from tools.context.scoring.facets import AHEAD, balance_facets, clauses_asked_for
from tools.context.scoring.reranking import rerank
from tools.context.scoring.signals import Signals
from tools.models.reranker import Reranker

Weights = dict[str, dict[str, float]]

# Without pruning, a high temperature keeps activation flat, like the plain similarity of `UNPRUNED`.
UNPRUNED_TEMPERATURE = 10.0
VOTERS, LEAST_VOTE = 8, 0.05
# Hand-set weights that put long reports on one scale with the rest, since no labelled data mixes the two.
BESIDE_REPORTS = {
    "dense": 0.6, "across_languages": 1.0, "words": 1.0, "section_words": 0.5, "glossary": 1.0,
    "near_words": 2.0, "title": 1.5, "named": 3.0, "identifier": 3.0, "in_time": 3.0,
}  # fmt: skip


@cache
def _fitted_weights() -> Weights:
    """The signals' weights in ranking.json, which `python -m evals.fitting` writes."""
    weights: Weights = json.loads(files(__package__).joinpath("ranking.json").read_bytes())
    return weights


@dataclass
class Ranking:
    """Rows, best first, with how each came to rank."""

    rows: Rows
    activation: Scores
    """1 for the best direct match."""
    arrivals: dict[int, Arrival] = field(default_factory=dict)
    """The paths to the rows that owe more to the graph than to their own match."""
    reached: dict[int, Arrival] = field(default_factory=dict)
    """The paths to all the rows that spreading reached."""
    seeds: list[int] = field(default_factory=list)
    verdicts: dict[int, float] = field(default_factory=dict)
    """The reranker's log odds, for the rows that it read."""
    numbered: list[int] = field(default_factory=list)
    """The clauses that the question asks for by their numbers."""


def rank(
    signals: Signals, within: Mask | None = None, reranker: Reranker | None = None, voting: bool = True
) -> Ranking:
    """Score the pool and spread activation. It starts `within` those rows, and may spread beyond them."""
    settings, corpus, pool = signals.match.settings, signals.corpus, signals.pool
    inside = np.ones(len(pool), bool) if within is None else within[pool]
    if not inside.any():
        return Ranking(pool[inside], np.zeros(0, np.float32))
    own = own_scores(signals)
    if voting:
        own += _fitted_weights()["all"]["matter"] * matter_votes(signals, np.where(inside, own, -np.inf))
    rows, scores = pool[inside], own[inside]
    scores, verdicts = rerank(signals.question, rows, scores, corpus, reranker) if reranker else (scores, {})
    scores = balance_facets(scores, rows, signals)
    numbered = clauses_asked_for(scores, rows, signals)
    scores[np.isin(rows, numbered)] = scores.max() + AHEAD
    temperature = 1.0 if settings.prune else UNPRUNED_TEMPERATURE
    activation = np.zeros(len(corpus), np.float32)
    activation[rows] = np.exp(((scores - scores.max()) / temperature).clip(-80))

    best_first = rows[np.argsort(-scores, kind="stable")]
    one_a_fragment = np.sort(np.unique(corpus.fragments.of[best_first], return_index=True)[1])
    seeds = {int(row): float(activation[row]) for row in best_first[one_a_fragment[: settings.seeds]]}
    reached = _spreader(signals, own).spread(seeds)
    arrivals = _along_conversations(signals, best_first)
    for row, arrival in reached.items():
        if arrival.activation > activation[row] if settings.prune else row not in seeds:
            arrivals[row] = arrival
        activation[row] += arrival.activation
    rows = sorted_union(rows, np.array(list(reached), np.intp))
    rows = rows[np.argsort(-activation[rows], kind="stable")]
    return Ranking(rows, activation[rows], arrivals, reached, list(seeds), verdicts, numbered)


def own_scores(signals: Signals, leaving_out: Collection[str] = ()) -> Scores:
    """Log odds for the pool, before the vote for a matter. Each kind of passage has its own weights."""
    scores, common = np.zeros((2, len(signals.pool)), np.float32)
    for kind, (rows, measures) in signals.measured.items():
        at, weights = signals.pool.searchsorted(rows), _fitted_weights()[kind]
        scores[at] = sum(weights[name] * measures[name] for name in measures if name not in leaving_out)
        common[at] = sum(weight * measures[name] for name, weight in BESIDE_REPORTS.items())
    in_report = signals.corpus.in_report[signals.pool]
    if in_report.any() and not in_report.all():
        lead = common[in_report].max() - common[~in_report].max()
        scores[in_report] += lead + scores[~in_report].max() - scores[in_report].max()
    return np.asarray(scores)


def matter_votes(signals: Signals, scores: Scores) -> Scores:
    """For each row of the pool, the log of the share that the best passages give to its collection."""
    collection = signals.corpus.collection[signals.corpus.wholes.of[signals.pool]]
    voters = np.argsort(-scores)[:VOTERS]
    votes = np.bincount(collection[voters], np.exp(scores[voters] - scores.max()), collection.max() + 1)
    return np.asarray(np.log(votes / votes.sum() + LEAST_VOTE)[collection], np.float32)


def _spreader(signals: Signals, own: Scores) -> Spreader:
    """A spreader whose edges prefer ends with the kind of value asked for, where a change is likeliest."""
    match = np.full(len(signals.corpus), own.min(), np.float32)
    match[signals.pool] = own + signals.value_asked_for(signals.pool)
    settings = signals.match.settings
    forward = settings.prune and signals.query.is_about_the_present
    return Spreader(signals.view, settings, match, signals.question.wording.intent, forward)


def _along_conversations(signals: Signals, best_first: Rows) -> dict[int, Arrival]:
    """Paths for the messages that owe their rank to the one beside them, as a reply does to its question."""
    rows = best_first[signals.corpus.is_message[best_first]][:200]
    before, after = signals.beside(rows, -1), signals.beside(rows, 1)
    senders = rows + np.where(before >= after, -1, 1)
    owed = np.maximum(before, after) > 2 * signals.direct[rows].clip(0.5)
    return {
        int(row): Arrival(0.0, (int(sender), int(row)), ("sequence",))
        for row, sender in zip(rows[owed], senders[owed], strict=True)
    }
