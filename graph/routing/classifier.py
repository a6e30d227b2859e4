"""What a message sounds like, from examples: a logistic model over its meaning and its wording."""

import hashlib
import math
import re
from collections import Counter
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from tools.models.embedder import Embedder
from tools.services import Services
from tools.text.words import words

RECIPE = "1"
"""Change it with the features or the fitting, so that cached weights are fitted again."""
INVERSE_PENALTY = 30.0


class Classifier:
    """It is fitted once for each embedder. After that, starting it is reading one small file."""

    def __init__(self, services: Services) -> None:
        self._embedder = services.embedder
        examples = read_examples()
        digest = hashlib.sha256(f"{RECIPE}{self._embedder.name}{examples}".encode()).hexdigest()[:16]
        path = services.settings.cache / "routers" / f"{digest}.npz"
        if not path.exists():
            _fit_once(examples, self._embedder, path)
        with np.load(path) as saved:
            self._routes: list[str] = saved["routes"].tolist()
            self._columns = {piece: column for column, piece in enumerate(str(saved["pieces"]).split("\n"))}
            self._rarity, self._weights, self._bias = saved["rarity"], saved["weights"], saved["bias"]

    def scores(self, message: str) -> dict[str, float]:
        """The log-odds of each route."""
        meaning = self._embedder.embed([message], query=True)[0]
        features = np.concatenate([meaning, _wording(message, self._columns, self._rarity)])
        return dict(zip(self._routes, (self._weights @ features + self._bias).tolist(), strict=True))


def read_examples() -> dict[str, list[str]]:
    """A file for each route, and a message on each line."""
    found = sorted((files(__package__) / "examples").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".txt"): file.read_text(encoding="utf-8").splitlines() for file in found}


def _pieces(message: str) -> set[str]:
    """Words, pairs of words, and runs of letters, which survive inflection and typing mistakes."""
    said = [re.sub(r"\d", "0", word) for word in words(message)]
    runs = (f"<{word}>"[start : start + 4] for word in said for start in range(len(word) - 1))
    return {*(f"={word}" for word in said), *map(" ".join, pairwise(["^", *said])), *runs}


def _wording(message: str, columns: dict[str, int], rarity: NDArray[np.float32]) -> NDArray[np.float32]:
    pieces = _pieces(message)
    known = [columns[piece] for piece in pieces if piece in columns]
    features = np.zeros_like(rarity)
    features[known] = rarity[known]
    # Unknown pieces count in the length, so that one familiar word in a strange message weighs little.
    unknown = (len(pieces) - len(known)) * float(rarity.mean()) ** 2
    return features / max(math.sqrt(float(features @ features) + unknown / 2), 1e-9)


def _fit_once(examples: dict[str, list[str]], embedder: Embedder, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            unfinished = path.with_suffix(".unfinished.npz")
            _fit(examples, embedder, unfinished)
            unfinished.rename(path)


def _fit(examples: dict[str, list[str]], embedder: Embedder, path: Path) -> None:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    messages = [message for group in examples.values() for message in group]
    routes = [route for route, group in examples.items() for _ in group]
    counts = Counter(piece for message in messages for piece in sorted(_pieces(message)))
    columns = {piece: column for column, piece in enumerate(counts)}
    rarity = np.log(len(messages) / np.array(list(counts.values()), np.float32)) + 1
    wordings = [_wording(message, columns, rarity) for message in messages]
    features = csr_matrix(np.hstack([embedder.embed(messages, query=True), wordings]))
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000).fit(features, routes)
    np.savez(
        path,
        routes=model.classes_,
        pieces="\n".join(columns),
        rarity=rarity,
        weights=model.coef_.astype(np.float32),
        bias=model.intercept_,
    )
