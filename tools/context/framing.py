"""Telling what a question is about from the way it is asked.

A list of filler words fails on the first new wording. So a few hundred examples teach a linear model over
the embedder's space which words name records, which ask for them and which are a topic.
"""

import os
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from tools.context.analysis import digest
from tools.context.corpus import Scores
from tools.models.embedder import Embedder
from tools.text.words import fold

Role = Literal["record", "asking", "topic"]
ROLES: tuple[Role, ...] = get_args(Role)
RIDGE = 1.0
WORDS_REMEMBERED = 20_000


class Framing:
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        self._embedder = embedder
        text = files(__package__).joinpath("framing.txt").read_text(encoding="utf-8")
        _, *sections = re.split(r"^\[\w+\].*$", text, flags=re.MULTILINE)
        self._examples = [(word, at) for at, section in enumerate(sections) for word in section.split()]
        self.known: dict[str, Role] = {fold(word): ROLES[at] for word, at in self._examples}
        self._file = cache_folder / f"framing-{digest(embedder.name + text)}.npy"
        self._weights: Scores | None = None
        self._guessed: dict[str, Scores] = {}

    def shares(self, words: Sequence[str]) -> list[dict[Role, float]]:
        """For each word, how much it looks like each role. They add up to about 1."""
        if len(self._guessed) > WORDS_REMEMBERED:
            self._guessed = {}
        guessed = self._guessed
        if new := [
            word for word in {*map(str.lower, words)} if fold(word) not in self.known and word not in guessed
        ]:
            guessed.update(zip(new, self._features(new) @ self._fitted(), strict=True))
        return [
            {role: float(role == self.known[fold(word)]) for role in ROLES}
            if fold(word) in self.known
            else dict(zip(ROLES, guessed[word.lower()].tolist(), strict=True))
            for word in words
        ]

    def _features(self, words: Sequence[str]) -> Scores:
        return np.pad(self._embedder.embed(words), ((0, 0), (0, 1)), constant_values=1)

    def _fitted(self) -> Scores:
        if self._weights is None:
            if not self._file.exists():
                features = self._features([word for word, _ in self._examples])
                targets = np.eye(len(ROLES))[[role for _, role in self._examples]]
                gram = features.T @ features + RIDGE * np.eye(features.shape[1])
                unfinished = self._file.with_suffix(f".{os.getpid()}.npy")
                np.save(unfinished, np.linalg.solve(gram, features.T @ targets).astype(np.float32))
                unfinished.replace(self._file)
            self._weights = np.load(self._file)
        return self._weights
