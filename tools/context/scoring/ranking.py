"""Putting passages in order: their own score, and what they receive through the graph."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from tools.context.arrays.terms import Mask, Rows, united
from tools.context.arrays.vectors import Scores
from tools.context.links.spreading import Arrival, spread
from tools.context.scoring.signals import Signals

Weights = dict[str, dict[str, float]]

# In log odds: how far the best passage for each thing that a question compares may trail the best of all.
FURTHEST_BEHIND = 0.7
# Without pruning, activation is as the graph was first published: plain similarity, with no sharpening.
UNPRUNED_TEMPERATURE = 10.0
# No labelled data mixes messages with documents, so these weights are a judgement.
BETWEEN_KINDS = {
    "dense": 0.6, "words": 1.0, "section_words": 0.5, "glossary": 1.0, "near_words": 2.0, "title": 1.5,
    "named": 3.0, "identifier": 3.0, "in_time": 3.0,
}  # fmt: skip


@cache
def fitted_weights() -> Weights:
    """Written by `python -m evals.fitting`."""
    weights: Weights = json.loads(files(__package__).joinpath("ranking.json").read_bytes())
    return weights


@dataclass
class Ranking:
    """Best first."""

    rows: Rows
    activation: Scores
    """1 for the best direct match."""
    arrivals: dict[int, Arrival]
    """For the rows that owe more to the graph than to their own match."""
    seeds: list[int]


def rank(signals: Signals, within: Mask | None = None) -> Ranking:
    settings, corpus = signals.match.settings, signals.corpus
    rows = signals.pool if within is None else signals.pool[within[signals.pool]]
    if not len(rows):
        return Ranking(rows, np.zeros(0, np.float32), {}, [])
    scores = _even_out(own_scores(signals, rows), rows, signals)
    temperature = 1.0 if settings.prune else UNPRUNED_TEMPERATURE
    activation = np.zeros(len(corpus), np.float32)
    activation[rows] = np.exp(((scores - scores.max()) / temperature).clip(-80))

    best_first = rows[np.argsort(-scores, kind="stable")]
    one_a_fragment = np.sort(np.unique(corpus.fragments.of[best_first], return_index=True)[1])
    seeds = {int(row): float(activation[row]) for row in best_first[one_a_fragment[: settings.seeds]]}
    reached = spread(seeds, signals.direct, signals.view, signals.question.wording.intent, settings)
    arrivals = _along_conversations(signals, best_first)
    for row, arrival in reached.items():
        if arrival.activation > activation[row] if settings.prune else row not in seeds:
            arrivals[row] = arrival
        activation[row] += arrival.activation
    rows = united(rows, np.array(list(reached), np.intp))
    rows = rows[np.argsort(-activation[rows], kind="stable")]
    return Ranking(rows, activation[rows], arrivals, list(seeds))


def own_scores(signals: Signals, rows: Rows, leaving_out: Collection[str] = ()) -> Scores:
    """Log odds. Each kind has its own weights, and is set level with the other by the measures they share."""
    scores = np.zeros(len(rows), np.float32)
    weights = fitted_weights()
    is_message = signals.corpus.is_message[rows]
    for kind, chosen in (("messages", is_message), ("documents", ~is_message)):
        if chosen.any():
            places = signals.pool[signals.corpus.is_message[signals.pool] == (kind == "messages")]
            at = places.searchsorted(rows[chosen])
            measures = {
                name: values[at] for name, values in signals.measured[kind].items() if name not in leaving_out
            }
            own = np.sum([weights[kind][name] * values for name, values in measures.items()], axis=0)
            common = np.sum([weight * measures[name] for name, weight in BETWEEN_KINDS.items()], axis=0)
            across = signals.match.across_languages[rows[chosen]]
            scores[chosen] = own + across - (own + across).max() + (common + across).max()
    return scores


def facets(signals: Signals) -> list[Mask]:
    """For a question across sources, companies or years: the versions that speak for each."""
    question, view = signals.question, signals.view
    if len(question.spelt_titles) > 1:
        return [np.isin(np.arange(len(view.versions)), versions) for versions in question.spelt_titles]
    companies = [name.about >= 1 for name in question.names if name.titles_a_source and not name.speakers]
    if len(companies) < 2 or np.all(companies, axis=0).any():
        companies = [np.any(companies, axis=0) if companies else view.versions]
    years = [view.reports_on(window) for window in question.wording.windows]
    found = [company & year for company in companies for year in years if (company & year).any()]
    found = found if len(found) > len(companies) else companies
    return found if len(found) > 1 else []


def _even_out(scores: Scores, rows: Rows, signals: Signals) -> Scores:
    lift = np.zeros_like(scores)
    for versions in facets(signals):
        if (inside := versions[signals.corpus.wholes.of[rows]]).any():
            lift[inside] = np.maximum(lift[inside], scores.max() - scores[inside].max() - FURTHEST_BEHIND)
    return np.asarray(scores + lift)


def _along_conversations(signals: Signals, best_first: Rows) -> dict[int, Arrival]:
    """Messages that rank for the sake of the one beside them, as a reply does for its question."""
    rows = best_first[signals.corpus.is_message[best_first]][:200]
    before, after = signals.beside(rows, -1), signals.beside(rows, 1)
    senders = rows + np.where(before >= after, -1, 1)
    owed = np.maximum(before, after) > 2 * signals.direct[rows].clip(0.5)
    return {
        int(row): Arrival(0.0, (int(sender), int(row)), "sequence")
        for row, sender in zip(rows[owed], senders[owed], strict=True)
    }
