"""Finding the fragments nearest to a question: scoring them all, as Legajo does, beside asking Chroma."""

import statistics
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from evals.lab import Lab
from evals.suite import Benchmark
from evals.workload.archive import grow
from evals.workload.timing import timed
from evals.workload.writer import Writer
from legajo import Legajo
from tools.context.arrays.growing import Rows
from tools.context.arrays.vectors import Scores, Vectors
from tools.context.scoring.matching import EXACT_PASSAGES
from tools.storage.vector_index import LARGEST_BATCH, VectorIndex

QUESTIONS, BEST = 40, 100


def archive(lab: Lab) -> Legajo:
    assistant = lab.workspace(model=None)
    grow(assistant, Writer(), lab.size, lab.folder())
    return assistant


def legajo(lab: Lab) -> dict[str, float]:
    vectors = _vectors(lab)
    count = min(EXACT_PASSAGES, len(vectors))
    return _measured(
        lab, lambda asked: np.argpartition(vectors.products(asked, len(vectors)), -count)[-count:]
    )


def peer(lab: Lab) -> dict[str, float]:
    """Chroma at its best: one collection, already in memory, with no scope or window to filter by."""
    vectors = _vectors(lab)
    with closing(VectorIndex(lab.folder(), None)) as index, index.collection("all", 0) as chroma:
        for rows in _lots(vectors, 20 * LARGEST_BATCH):
            chroma.put([str(row) for row in rows], vectors.of(rows))

        def nearest(asked: Scores) -> Rows:
            return np.array([int(key) for key, _ in chroma.nearest(asked[None], EXACT_PASSAGES)[0]])

        return _measured(lab, nearest)


def _vectors(lab: Lab) -> Vectors:
    with lab.shared(archive).services.retriever.corpus() as corpus:
        return corpus.fragment_vectors


def _lots(vectors: Vectors, size: int) -> list[Rows]:
    return np.array_split(np.arange(len(vectors)), len(vectors) // size + 1)


def _measured(lab: Lab, nearest: Callable[[Scores], Rows]) -> dict[str, float]:
    """The median time, and the share of the truly `BEST` fragments that are among the candidates."""
    vectors, texts = _vectors(lab), [one.text for one in Writer(seed=2).questions(QUESTIONS)]
    questions = lab.shared(archive).services.embedder.embed(texts, query=True)
    cosines = np.concatenate([vectors.of(rows) @ questions.T for rows in _lots(vectors, LARGEST_BATCH)])
    best = np.argsort(-cosines, axis=0)[:BEST].T
    recall = np.mean([np.isin(rows, nearest(asked)) for rows, asked in zip(best, questions, strict=True)])
    seconds = statistics.median(timed(partial(nearest, asked)) for asked in questions)
    return {"seconds": seconds, "recall": float(recall)}


BENCHMARK = Benchmark(10_000, "fragments", {"legajo": legajo, "peer": peer})
