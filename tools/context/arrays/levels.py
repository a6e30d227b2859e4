"""Passages taken together: as fragments, pages, days of a conversation or whole sources."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.terms import Mask, Rows
from tools.context.arrays.vectors import Scores


class Level:
    """A grouping of consecutive passages."""

    def __init__(self, begins: Mask, words: NDArray[Any]) -> None:
        self.of: Rows = np.cumsum(begins) - 1
        self.starts: Rows = np.flatnonzero(begins)
        self.ends: Rows = np.append(self.starts[1:], len(begins))
        self.words: Scores = np.add.reduceat(words, self.starts).astype(np.float32)

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, group: int) -> Rows:
        return np.arange(self.starts[group], self.ends[group])

    def best(self, scores: NDArray[Any]) -> NDArray[Any]:
        """Each group's highest score, from a score for every row."""
        return np.asarray(np.maximum.reduceat(scores, self.starts))

    def holding(self, rows: Rows) -> tuple[Rows, Rows]:
        """The groups that sorted rows fall in, and how many fall in each."""
        groups = self.of[rows]
        begins = np.ones(len(groups) + 1, bool)
        begins[1:-1] = groups[1:] != groups[:-1]
        edges = begins.nonzero()[0]
        return groups[edges[:-1]], edges[1:] - edges[:-1]
