"""A large archive, added as any other but for its vectors, which are generated: embedding it takes hours."""

import math
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import cast

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import func, select

from evals.workload.writer import Writer
from legajo import Legajo
from tools.language.words import WORD
from tools.library.indexing import Indexer
from tools.library.library import Library
from tools.library.search_models import Embedders
from tools.models.embedder import Embedder, Vectors, unit
from tools.storage.tables.sources import versions
from tools.storage.workspace import Workspace

FRAGMENTS_A_CONVERSATION = 3.4
CONVERSATIONS_A_FILE = 1000


def grow(assistant: Legajo, writer: Writer, fragments: int, folder: Path) -> None:
    """Add conversations until the workspace has that many fragments."""
    workspace = assistant.services.workspace
    indexer = Indexer(workspace, _Generating(workspace))
    with closing(Library(workspace, indexer)) as library:
        while (missing := fragments - _held(workspace)) > 0:
            count = min(CONVERSATIONS_A_FILE, math.ceil(missing / FRAGMENTS_A_CONVERSATION))
            file = writer.conversations(count, folder / f"{fragments}-{missing}.json")
            library.add([file], assistant.scope, "default")
            indexer.finish()
            file.unlink()


def _held(workspace: Workspace) -> int:
    with workspace.read() as db:
        return int(db.scalar(select(func.sum(versions.c.fragments))) or 0)


class _WordSums:
    """A text's vector is the sum of the real vectors of its words, so texts on one subject lie together."""

    def __init__(self, real: Embedder) -> None:
        self._real = real
        self._places: dict[str, int] = {}
        self._vectors = np.zeros((0, real.dimensions), np.float32)

    def embed(self, texts: Sequence[str]) -> Vectors:
        # Of a figure, only its first digits, or there would be as many words to embed as texts.
        said = [[word[:2] if word[0].isdigit() else word for word in WORD.findall(text)] for text in texts]
        if new := sorted({word for words in said for word in words} - self._places.keys()):
            self._places |= {word: at for at, word in enumerate(new, len(self._places))}
            self._vectors = np.concatenate([self._vectors, self._real.embed(new)])
        places = [self._places[word] for words in said for word in words]
        starts = np.cumsum([0, *map(len, said)])
        weights = np.array([len(word) for words in said for word in words], np.float32)
        return unit(csr_array((weights, places, starts), (len(texts), len(self._places))) @ self._vectors)


class _Generating(Embedders):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sums = _WordSums(super().load(self.chosen))

    def load(self, name: str) -> Embedder:
        return cast(Embedder, self._sums)
