"""Texts to vectors with any sentence-transformers model, through ONNX Runtime."""

import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tools.models.onnx_model import CORES, Batch, OnnxModel, load_exported

Vectors = NDArray[np.float32]

TEXTS_REMEMBERED = 10_000
# Fewer windows than this are done on the CPU before torch has finished loading.
GPU_FROM = 1000

_loading = threading.Lock()


class Embedder:
    def __init__(self, name: str, model: OnnxModel) -> None:
        self.name, self._model = name, model
        self._remembered: dict[tuple[str, bool], Vectors] = {}
        self.dimensions = model.card.dimensions
        self._common = np.array(model.card.common, np.float32)
        self._aside = ThreadPoolExecutor(CORES, thread_name_prefix="question")

    def embed(self, texts: Sequence[str], query: bool = False) -> Vectors:
        """Unit vectors. A text longer than the model's window is the mean of its windows, never cut."""
        card = self._model.card
        prefix = card.query_prefix if query else card.text_prefix
        tokens = self._model.tokens.of([prefix + text for text in texts])
        windows = [(ids, owner) for owner, own in enumerate(tokens) for ids in own]
        gpu = self._gpu() if len(windows) >= GPU_FROM else None
        found = self._model.run([ids for ids, _ in windows], gpu=gpu)
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for (ids, owner), vector in zip(windows, found, strict=True):
            vectors[owner] += vector * len(ids)
        return spread_out(vectors, self._common)

    def warm_up(self) -> None:
        """Load the whole vocabulary now: that stops every thread, so it must not wait for a long upload."""
        self._model.tokens.whole()
        self.embed_again(["legajo"])

    def embed_again(self, texts: Sequence[str], query: bool = True) -> Vectors:
        """`embed` with a cache, for questions and their words, which several steps need and often recur."""
        known = self._remembered if len(self._remembered) < TEXTS_REMEMBERED else {}
        if new := [text for text in dict.fromkeys(texts) if (text, query) not in known]:
            known.update(zip(((text, query) for text in new), self.embed(new, query), strict=True))
        self._remembered = known
        return np.array([known[text, query] for text in texts])

    def is_a_name(self, word: str) -> bool:
        """Whether a word is one token only when capitalised: a vocabulary holds the usual spellings."""
        whole, capital, small = (
            len(one[0]) for one in self._model.tokens.of(["a", word.title(), word.lower()])
        )
        return whole == capital < small

    def embed_meanwhile(self, question: str) -> Future[Vectors]:
        """Embed a question on another core, while the caller does what needs no vector."""
        return self._aside.submit(self.embed_again, [question])

    def _gpu(self) -> Callable[[Batch], Vectors] | None:
        if not shutil.which("nvidia-smi"):
            return None
        from tools.models.gpu import gpu_runner

        return gpu_runner(self.name)


def spread_out(vectors: Vectors, common: Vectors) -> Vectors:
    """Remove the direction that all a model's vectors share, so a cosine means the same with any model."""
    if len(common):
        vectors = vectors - np.outer(vectors @ common, common)
    return unit(vectors)


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def load_embedder(name: str, cache_folder: Path) -> Embedder:
    with _loading:
        return _load(name, cache_folder)


@cache
def _load(name: str, cache_folder: Path) -> Embedder:
    return Embedder(name, load_exported("embedder", name, cache_folder))
