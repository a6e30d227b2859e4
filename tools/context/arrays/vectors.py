"""The vectors of passages, fragments, titles and words. A row that is not embedded yet holds zeros."""

from collections.abc import Sequence
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Arrays, Growing, Rows

Scores = NDArray[np.float32]

NEAREST = 12
UNRELATED = 0.4
# With few words, their mean says little of what all words share.
PRIOR_WORDS = 20


class Vectors:
    """A growing matrix with a byte for each number, which puts a cosine out by less than 0.001 on average."""

    def __init__(self) -> None:
        self._bytes, self._scales = Growing(np.int8), Growing(np.float32)

    def __len__(self) -> int:
        return len(self._scales)

    @staticmethod
    def block(vectors: Scores) -> dict[str, NDArray[Any]]:
        scales = abs(vectors).max(axis=1, initial=1e-12) / np.float32(127)
        return {"bytes": np.rint(vectors / scales[:, None]).astype(np.int8), "scales": scales}

    def extend(self, block: Arrays, at: int | None = None) -> None:
        """Add rows at the end, or from `at` on with zeros before them."""
        if missing := (at or len(self)) - len(self):
            self.extend(self.block(np.zeros((missing, block["bytes"].shape[1]), np.float32)))
        self._bytes.extend(block["bytes"])
        self._scales.extend(block["scales"])

    def products(self, vector: Scores, count: int) -> Scores:
        """The dot product of `vector` with each of the first `count` rows."""
        products = np.zeros(count, np.float32)
        if held := len(self):
            asked = self.block(vector[None])
            numkong.cdist(asked["bytes"], self._bytes.array, "dot", out=products[None, :held])
            products[:held] *= self._scales.array * asked["scales"]
        return products

    def of(self, rows: Rows) -> Scores:
        return np.asarray(self._bytes.array[rows] * self._scales.array[rows, None])


class Lexicon:
    """The vectors of the workspace's words, for finding those near in meaning to a question's."""

    def __init__(self) -> None:
        self._terms: list[str] = []
        self._vectors = Vectors()
        self._sum: Scores = np.zeros(1, np.float32)
        self._centre: Scores = self._sum
        self._lengths: Scores | None = None

    def __len__(self) -> int:
        return len(self._terms)

    def extend(self, terms: Sequence[str], vectors: Scores) -> None:
        """Add words, whose vectors are of length 1."""
        self._terms += terms
        self._vectors.extend(Vectors.block(vectors))
        self._sum = self._sum + vectors.sum(axis=0)
        self._centre, self._lengths = self._sum / (len(self) + PRIOR_WORDS), None

    def nearest(self, vectors: Scores) -> list[list[tuple[str, float]]]:
        """For each vector, the nearest terms, each with a likeness from 0 to 1.

        Cosines are taken from the words' centre: from the origin, all words look alike to a sentence model.
        """
        centre = self._centre
        if self._lengths is None:
            self._lengths = np.sqrt(1 - 2 * self._vectors.products(centre, len(self)) + centre @ centre)
        found = []
        for centred in vectors - centre:
            products = self._vectors.products(centred, len(self)) - centred @ centre
            likeness = (products / self._lengths / np.linalg.norm(centred) - UNRELATED) / (1 - UNRELATED)
            near = np.flatnonzero(likeness > 0.1)
            found.append(
                [(self._terms[at], float(likeness[at])) for at in near[np.argsort(-likeness[near])[:NEAREST]]]
            )
        return found
