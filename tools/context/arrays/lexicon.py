"""The words of the corpus that are nearest in meaning to a question's word, in either language."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

NEAREST = 12
UNRELATED = 0.4
# With few words, their mean says little of what all words share.
PRIOR_WORDS = 20


class Lexicon:
    def __init__(self) -> None:
        self._terms: list[str] = []
        self._centred: NDArray[np.float32] = np.zeros((0, 0), np.float32)
        self._centre: NDArray[np.float32] = np.zeros(0, np.float32)
        self._lengths: NDArray[np.float32] = np.zeros(0, np.float32)

    def __len__(self) -> int:
        return len(self._terms)

    def extend(self, terms: Sequence[str], vectors: NDArray[np.float32]) -> None:
        """Single words all look alike to a sentence model, until what they share is taken away."""
        held = [self._centred + self._centre] if self._terms else []
        self._centred = np.concatenate([*held, vectors], dtype=np.float32)
        self._terms += terms
        self._centre = self._centred.sum(axis=0) / (len(self._terms) + PRIOR_WORDS)
        self._centred -= self._centre
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._centred, self._centred))

    def nearest(self, vectors: NDArray[np.float32]) -> list[list[tuple[str, float]]]:
        """For each vector, terms with a likeness from 0 to 1."""
        centred = vectors - self._centre
        cosines = (centred @ self._centred.T) / self._lengths / np.linalg.norm(centred, axis=1, keepdims=True)
        found = []
        for likeness in (cosines - UNRELATED) / (1 - UNRELATED):
            near = np.flatnonzero(likeness > 0.1)
            found.append(
                [(self._terms[at], float(likeness[at])) for at in near[np.argsort(-likeness[near])[:NEAREST]]]
            )
        return found
