"""Regression for ranking: the weights under which right answers are most likely among their candidates."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from tools.context.arrays.growing import Rows
from tools.context.arrays.vectors import Scores

Key = tuple[str, str]
"""A kind of passage, and a signal."""
Weights = dict[Key, float]
Numbers = NDArray[np.float64]

# Where the data says nothing of a signal (chats have no identifiers), its weight stays at this judgement.
PRIORS = {
    "dense": 0.5, "words": 1.5, "near_words": 1.5, "pairs": 0.5, "section_words": 0.5, "glossary": 1.0,
    "title": 2.5, "named": 3.0, "spelt_title": 2.0, "identifier": 4.0, "in_time": 1.0, "heading": 1.0,
    "period": 2.0, "across_languages": 0.5, "topical_words": 0.2, "telling_words": 0.5,
    "collection_words": 0.5, "freshness": 0.5,
}  # fmt: skip
# A cap on freshness: the questions are all about live matters, but an old matter must still be found.
MOST = {"freshness": 1.2}
PULL_TO_PRIORS = 1.5
FOLDS = 4


@dataclass(frozen=True)
class Example:
    suite: str
    group: str
    """Examples of one chat, company or firm are never split between fitting and checking."""
    signals: dict[Key, Scores]
    answers: list[Rows]
    """For each piece of evidence, the candidates that would count as finding it."""
    words: Scores

    def matrix(self, keys: Sequence[Key]) -> Scores:
        absent = np.zeros(len(self.words), np.float32)
        return np.array([self.signals.get(key, absent) for key in keys], np.float32).T


def fit(found: Sequence[Example]) -> Weights:
    keys = list(dict.fromkeys(key for one in found for key in one.signals))
    prior = np.array([PRIORS.get(name, 0.0) for _, name in keys])
    signals = np.concatenate([one.matrix(keys) for one in found])
    starts = np.cumsum([0, *(len(one.words) for one in found[:-1])])
    answers = [(at, rows + starts[at]) for at, one in enumerate(found) for rows in one.answers if len(rows)]
    asked = np.array([at for at, _ in answers])
    shares = np.array([1 / len(found[at].answers) for at in asked])
    right = signals[np.concatenate([rows for _, rows in answers])]
    right_starts = np.cumsum([0, *(len(rows) for _, rows in answers[:-1])])
    counted = np.bincount(asked, shares, len(found)).astype(float)
    scale = 1 / np.maximum(signals.std(axis=0), 0.1)

    def loss(scaled: Numbers) -> tuple[float, Numbers]:
        weights = scaled * scale
        among_all, pull_all = _soft_maximum(signals, starts, counted, weights)
        among_right, pull_right = _soft_maximum(right, right_starts, shares, weights)
        stray = weights - prior
        total = among_all - among_right + PULL_TO_PRIORS * stray @ stray / 2
        return float(total), (pull_all - pull_right + PULL_TO_PRIORS * stray) * scale

    # A match never counts against a passage.
    limits = np.array([(0 if name in PRIORS else -np.inf, MOST.get(name, np.inf)) for _, name in keys])
    bounds = limits / scale[:, None]
    best = minimize(loss, prior / scale, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7})
    return dict(zip(keys, (best.x * scale).tolist(), strict=True))


def _soft_maximum(signals: Scores, starts: Rows, shares: Numbers, weights: Numbers) -> tuple[float, Numbers]:
    """The log-sum-exp of each run of rows, summed by `shares`, and its gradient."""
    scores = signals @ weights.astype(np.float32)
    run = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(scores)))
    top = np.maximum.reduceat(scores, starts)
    odds = np.exp(scores - top[run]).astype(float)
    sums = np.add.reduceat(odds, starts)
    return shares @ (top + np.log(sums)), (odds * (shares / sums)[run]).astype(np.float32) @ signals


def weights_by_kind(weights: Weights) -> dict[str, dict[str, float]]:
    kinds: dict[str, dict[str, float]] = defaultdict(dict)
    for (kind, name), weight in weights.items():
        kinds[kind][name] = round(weight, 2)
    return kinds


def recall_within(example: Example, weights: Weights, words: int) -> float:
    scores = example.matrix(list(weights)) @ np.array(list(weights.values()))
    order = np.argsort(np.log1p(example.words) - scores)
    kept = order[np.cumsum(example.words[order]) <= words]
    return float(np.mean([np.isin(rows, kept).any() for rows in example.answers]))


def cross_validate(
    found: Sequence[Example], measures: Mapping[str, Callable[[Example, Weights], float]]
) -> dict[tuple[str, str], float]:
    """Each suite's mean scores. Every example is scored with weights fitted without its group."""
    groups = dict.fromkeys(example.group for example in found)
    fold = {group: at % FOLDS for at, group in enumerate(groups)}
    weights = {at: fit([one for one in found if fold[one.group] != at]) for at in set(fold.values())}
    scores = defaultdict(list)
    for one in found:
        for name, measure in measures.items():
            scores[one.suite, name].append(measure(one, weights[fold[one.group]]))
    return {key: float(np.mean(values)) for key, values in scores.items()}
