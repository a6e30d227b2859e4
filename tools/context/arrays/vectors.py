"""The vectors of passages, fragments or titles. One that is not embedded yet has zeros."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.terms import Mask, Rows

Scores = NDArray[np.float32]

# Whole numbers are as small as half floats, more exact, and far quicker to widen.
SCALE = np.float32(2**15 - 1)
# A block of these stays in the processor's cache, and working by blocks never doubles the memory.
ROWS_AT_ONCE = 256


class Vectors:
    """Untouched rows cost no memory, so room is made ahead and adding a source seldom copies anything."""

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
        """With each of the first `count` rows."""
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
