"""The route and follow-up classifiers: logistic models over a message's meaning and wording."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from graph.planner.features import TRAITS, WordingFeatures
from tools.models.array_cache import Arrays, prepared
from tools.models.embedder import Embedder

Examples = dict[str, list[str]]

RECIPE = "2"
"""Change this whenever the features or the fitting change, so that cached weights are fitted again."""
INVERSE_PENALTY = 30.0
MEANING_WEIGHT = 1.5
"""The weight of the embedding, where the wording's is 1. Chosen by cross-validation on the examples."""


class _Model:
    """A logistic model, fitted once for each embedder and then read from one small cached file."""

    def __init__(
        self, embedder: Embedder, cache_folder: Path, examples: Examples, balanced: bool = False
    ) -> None:
        self._embedder = embedder
        recipe = f"router{RECIPE}{self._embedder.name}{TRAITS}{examples}"
        fitted = prepared(cache_folder, recipe, lambda: _fit(examples, self._embedder, balanced))
        self._labels: list[str] = fitted["labels"].tolist()
        self._wording = WordingFeatures(str(fitted["pieces"]).split("\n"), fitted["rarity"])
        self._weights, self._bias = fitted["weights"], fitted["bias"]

    def _log_odds(self, message: str) -> list[float]:
        meaning = MEANING_WEIGHT * self._embedder.embed_again([message])[0]
        features = np.concatenate([meaning, self._wording.features(message)])
        return list((self._weights @ features + self._bias).tolist())


class Classifier(_Model):
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        super().__init__(embedder, cache_folder, read_examples())

    def scores(self, message: str) -> dict[str, float]:
        """The log-odds of each route."""
        return dict(zip(self._labels, self._log_odds(message), strict=True))


class FollowUpClassifier(_Model):
    """Tells a follow-up (`leaning.txt`) from the routes' examples, which mostly stand alone."""

    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        alone = [message for group in read_examples().values() for message in group]
        super().__init__(
            embedder, cache_folder, {"alone": alone, "leaning": _read_follow_ups()}, balanced=True
        )

    def score(self, message: str) -> float:
        """The log-odds that the message depends on the question before it."""
        return self._log_odds(message)[0]


load_classifier, load_follow_up_classifier = cache(Classifier), cache(FollowUpClassifier)


def read_examples() -> Examples:
    """The example messages by route: `examples/` has a file for each, with a message on each line."""
    found = sorted((files("graph.planner") / "examples").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".txt"): file.read_text(encoding="utf-8").splitlines() for file in found}


def _read_follow_ups() -> list[str]:
    return (files("graph.planner") / "leaning.txt").read_text(encoding="utf-8").splitlines()


def _fit(examples: Examples, embedder: Embedder, balanced: bool) -> Arrays:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    messages = [message for group in examples.values() for message in group]
    labels = [label for label, group in examples.items() for _ in group]
    wording = WordingFeatures.of(messages)
    wordings = [wording.features(message) for message in messages]
    features = csr_matrix(np.hstack([MEANING_WEIGHT * embedder.embed_again(messages), wordings]))
    model = LogisticRegression(
        C=INVERSE_PENALTY, max_iter=1000, class_weight="balanced" if balanced else None
    ).fit(features, labels)
    return {
        "labels": model.classes_,
        "pieces": "\n".join(wording.pieces),
        "rarity": wording.rarity,
        "weights": model.coef_.astype(np.float32),
        "bias": model.intercept_,
    }
