"""What the benchmarks of retrieval share: a warm Legajo, and the clock."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, add_files
from evals.workload.reports import write_report
from evals.workload.writer import NOW, Question, Writer
from legajo import Legajo


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def conversations(lab: Lab) -> Corpus:
    return Corpus((Writer().conversations(lab.size, lab.folder() / "conversations.json"),))


def warm_up(lab: Lab) -> Corpus:
    """A little of everything, for each system to load its code and models on before the clock starts."""
    writer, folder = Writer(seed=1), lab.folder()
    return Corpus(
        (writer.conversations(2, folder / "warm.json"), write_report(writer, 1, "en", folder / "warm.pdf"))
    )


def warm_legajo(lab: Lab) -> Legajo:
    legajo = lab.workspace(model=None)
    add_files(legajo, lab.shared(warm_up).files)
    legajo.chat.ask("What was decided?", agent="rag", now=NOW)
    return legajo


def time_searches(search: Callable[[Question], object], count: int = 100) -> dict[str, float]:
    """Time the searches. `seconds` is the 95th percentile. Two untimed questions load the indexes first."""
    questions = Writer(seed=2).questions(count + 2)
    seconds = np.array([timed(partial(search, question)) for question in questions])[2:]
    windowed = [question.window is not None for question in questions[2:]]
    return {
        "seconds": float(np.percentile(seconds, 95)),
        "median_seconds": float(np.median(seconds)),
        "windowed_seconds": float(np.percentile(seconds[windowed], 95)),
    }
