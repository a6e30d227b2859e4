"""Passages taken together: as fragments, pages, days of a conversation or whole sources."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Growing, Mask, Rows
from tools.context.arrays.vectors import Scores


class Level:
    """A grouping of consecutive passages."""

    def __init__(self) -> None:
        self._of, self._edges, self._words = Growing(np.intp), Growing(np.intp), Growing(np.float32)
        self.of: Rows = self._of.array
        self.starts: Rows = self._edges.array
        self.ends: Rows = self._edges.array
        self.words: Scores = self._words.array

    def extend(self, begins: Mask, words: NDArray[Any]) -> None:
        """Add rows. `begins` marks those that begin a group, as the first must."""
        starts = np.flatnonzero(begins)
        edges = self._edges.extend(np.append(starts, len(begins)) + len(self.of), len(self))
        self.of = self._of.extend(np.cumsum(begins) + (len(self) - 1))
        self.starts, self.ends = edges[:-1], edges[1:]
        self.words = self._words.extend(np.add.reduceat(words, starts, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, group: int) -> Rows:
        return np.arange(self.starts[group], self.ends[group])

    def rows_around(self, rows: Rows) -> Rows:
        """All the rows of the groups that sorted rows fall in."""
        groups = self.holding(rows)[0]
        sizes = self.ends[groups] - self.starts[groups]
        return np.asarray(np.repeat(self.ends[groups] - sizes.cumsum(), sizes) + np.arange(sizes.sum()))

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
