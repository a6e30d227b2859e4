"""The vectors of passages, fragments, titles and words. A row that is not embedded yet holds zeros."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.terms import Mask, Rows

Scores = NDArray[np.float32]

# Vectors are held as int16, which is as small as float16, more exact, and far quicker to convert.
SCALE = np.float32(2**15 - 1)
# A block of this many rows stays in the processor's cache, and working by blocks never doubles the memory.
ROWS_AT_ONCE = 256

NEAREST = 12
UNRELATED = 0.4
# With few words, their mean says little of what all words share.
PRIOR_WORDS = 20


class Vectors:
    """A growing matrix. Unwritten rows cost no memory, so room is made ahead and adding seldom copies."""

    def __init__(self) -> None:
        self._array: NDArray[np.int16] = np.zeros((0, 0), np.int16)
        self._used = 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_array": self._array[: self._used]}

    def put(self, rows: Rows, vectors: Scores) -> None:
        self._used = max(self._used, int(rows.max()) + 1)
        if len(self._array) < self._used:
            larger = np.zeros((self._used * 3 // 2, vectors.shape[1]), np.int16)
            larger[: len(self._array), : self._array.shape[1]] = self._array
            self._array = larger
        self._array[rows] = np.rint(vectors * SCALE)

    def keep(self, kept: Mask) -> None:
        staying = np.flatnonzero(kept[: self._used])
        for start in range(int(kept.argmin()), len(staying), ROWS_AT_ONCE):
            rows = staying[start : start + ROWS_AT_ONCE]
            self._array[start : start + len(rows)] = self._array[rows]
        self._array[len(staying) : self._used] = 0
        self._used = len(staying)

    def products(self, vector: Scores, count: int) -> Scores:
        """The dot product of `vector` with each of the first `count` rows."""
        products, used = np.zeros(count, np.float32), self._array[: self._used]
        for start in range(0, len(used), ROWS_AT_ONCE):
            block = used[start : start + ROWS_AT_ONCE]
            products[start : start + len(block)] = block.astype(np.float32) @ vector
        return products / SCALE

    def cosine(self, one: int, other: int) -> float:
        if max(one, other) >= self._used:
            return 0.0
        return self.products_of(np.array([one]), self._array[other] / SCALE).item()

    def products_of(self, rows: Rows, vector: Scores) -> Scores:
        return np.asarray(self._array[rows].astype(np.float32) @ vector / SCALE)


class Lexicon:
    """The vectors of the workspace's words, for finding those near in meaning to a question's."""

    def __init__(self) -> None:
        self._terms: list[str] = []
        self._centred: NDArray[np.float32] = np.zeros((0, 0), np.float32)
        self._centre: NDArray[np.float32] = np.zeros(0, np.float32)
        self._lengths: NDArray[np.float32] = np.zeros(0, np.float32)

    def __len__(self) -> int:
        return len(self._terms)

    def extend(self, terms: Sequence[str], vectors: NDArray[np.float32]) -> None:
        """Add words, and centre the vectors: until then, all single words look alike to a sentence model."""
        held = [self._centred + self._centre] if self._terms else []
        self._centred = np.concatenate([*held, vectors], dtype=np.float32)
        self._terms += terms
        self._centre = self._centred.sum(axis=0) / (len(self._terms) + PRIOR_WORDS)
        self._centred -= self._centre
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._centred, self._centred))

    def nearest(self, vectors: NDArray[np.float32]) -> list[list[tuple[str, float]]]:
        """For each vector, the nearest terms, each with a likeness from 0 to 1."""
        centred = vectors - self._centre
        cosines = (centred @ self._centred.T) / self._lengths / np.linalg.norm(centred, axis=1, keepdims=True)
        found = []
        for likeness in (cosines - UNRELATED) / (1 - UNRELATED):
            near = np.flatnonzero(likeness > 0.1)
            found.append(
                [(self._terms[at], float(likeness[at])) for at in near[np.argsort(-likeness[near])[:NEAREST]]]
            )
        return found
