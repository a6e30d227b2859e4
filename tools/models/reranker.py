"""How well a text answers a question, by a cross-encoder that reads the two together."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tools.models.onnx_model import OnnxModel, Outputs, load_exported

PAIRS_REMEMBERED = 5000
QUESTION_CHARACTERS = 400
TEXT_CHARACTERS = 2000

_loading = threading.Lock()


class Reranker:
    def __init__(self, model: OnnxModel) -> None:
        self._model = model
        self._remembered: dict[tuple[str, str], float] = {}

    def scores(self, question: str, texts: Sequence[str]) -> Outputs:
        """The log odds that each text answers the question. Only the start of a long text is read."""
        pairs = [(question[:QUESTION_CHARACTERS], text[:TEXT_CHARACTERS]) for text in texts]
        known = self._remembered if len(self._remembered) < PAIRS_REMEMBERED else {}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            # Alone in its batch, a pair's 8-bit score does not depend on the others.
            found = self._model.run(self._model.tokens.of_pairs(new), batch_tokens=1)
            known.update(zip(new, found[:, 0].tolist(), strict=True))
        self._remembered = known
        return np.array([known[pair] for pair in pairs], np.float32)


def load_reranker(name: str, cache_folder: Path) -> Reranker:
    with _loading:
        return _load(name, cache_folder)


@cache
def _load(name: str, cache_folder: Path) -> Reranker:
    return Reranker(load_exported("reranker", name, cache_folder))
