"""The vectors of passages, fragments and titles. One that is not embedded yet has zeros."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.terms import Mask, Rows

Scores = NDArray[np.float32]

# As small as half floats and more exact, and ten times as quick to widen.
WHOLE_NUMBER_SCALE = np.float32(2**15 - 1)
ROWS_MOVED_AT_ONCE = 1024


class Vectors:
    """Untouched rows cost no memory, so room is made ahead and adding a source copies nothing."""

    def __init__(self, compact: bool = False) -> None:
        self._scale = WHOLE_NUMBER_SCALE if compact else np.float32(1)
        self._array: NDArray[Any] = np.zeros((0, 0), np.int16 if compact else np.float32)
        self._used = 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_array": self._array[: self._used]}

    def put(self, rows: Rows, vectors: Scores) -> None:
        self._used = max(self._used, int(rows.max()) + 1)
        if len(self._array) < self._used:
            larger = np.zeros((self._used * 3 // 2, vectors.shape[1]), self._array.dtype)
            larger[: len(self._array), : self._array.shape[1]] = self._array
            self._array = larger
        self._array[rows] = vectors if self._scale == 1 else np.rint(vectors * self._scale)

    def keep(self, kept: Mask) -> None:
        """In place and a block at a time, as a second copy would double the process."""
        staying = np.flatnonzero(kept[: self._used])
        for start in range(int(kept.argmin()), len(staying), ROWS_MOVED_AT_ONCE):
            rows = staying[start : start + ROWS_MOVED_AT_ONCE]
            self._array[start : start + len(rows)] = self._array[rows]
        self._array[len(staying) : self._used] = 0
        self._used = len(staying)

    def products(self, vector: Scores, count: int) -> Scores:
        """With each of the first `count` rows."""
        products = np.zeros(count, np.float32)
        if self._used:
            products[: self._used] = self._array[: self._used] @ (vector / self._scale)
        return products

    def products_of(self, rows: Rows, vector: Scores) -> Scores:
        return np.asarray(self._array[rows].astype(np.float32) @ (vector / self._scale))
