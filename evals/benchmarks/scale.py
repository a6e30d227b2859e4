"""How Legajo grows: one workspace, measured at 1,000 fragments and at each tenfold step up to `--size`."""

import math
import statistics
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import psutil

from evals.benchmarks.start import cold_question
from evals.lab import Lab
from evals.retrieval.corpus import add_files
from evals.suite import Benchmark
from evals.workload.timing import time_searches, timed, warm_legajo
from evals.workload.writer import NOW, Writer
from legajo import Legajo
from tools.context.settings import GraphSettings

FRAGMENTS_A_CONVERSATION = 3.4
CONVERSATIONS_A_FILE = 1000
OTHER_LINKS = GraphSettings(alpha=0.4, threshold=0.45)


def legajo(lab: Lab) -> dict[str, float]:
    assistant, writer = warm_legajo(lab), Writer()
    sources = assistant.sources

    def add(count: int) -> float:
        file = writer.conversations(count, lab.folder() / "conversations.json")
        return timed(partial(add_files, assistant, (file,)))

    figures: dict[str, float] = {}
    with _watching_memory() as peak_megabytes:
        for size in [*(10**power for power in range(3, math.ceil(math.log10(lab.size)))), lab.size]:
            while (missing := size - sum(source.fragments for source in sources.list())) > 0:
                add(min(CONVERSATIONS_A_FILE, math.ceil(missing / FRAGMENTS_A_CONVERSATION)))
            measured = {
                "search_seconds": time_searches(lambda one: sources.search(one.text, now=NOW))["seconds"],
                "add_one_seconds": statistics.median(add(1) for _ in range(3)),
                "search_after_add_seconds": timed(partial(_search, assistant)),
                "relink_seconds": timed(partial(_relink, assistant, OTHER_LINKS)),
                "remove_one_seconds": timed(partial(sources.remove, [sources.list()[-1].id])),
                "search_after_remove_seconds": timed(partial(_relink, assistant, GraphSettings())),
                "reindex_seconds": timed(sources.reindex),
                "start_seconds": cold_question(lab, assistant)["seconds"],
                "peak_memory_mb": peak_megabytes(),
            }
            figures["seconds"] = measured["search_seconds"]
            figures |= {f"{name}_{size}": value for name, value in measured.items()}
    return figures


def _search(assistant: Legajo) -> None:
    assistant.sources.search("Which cases of late delivery did we discuss?", now=NOW)


def _relink(assistant: Legajo, tuning: GraphSettings) -> None:
    assistant.services.workspace.preferences.set(tuning)
    _search(assistant)


@contextmanager
def _watching_memory() -> Iterator[Callable[[], float]]:
    """Yields a function that gives the most that this process has held so far."""
    process, done, peak = psutil.Process(), threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.05):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: peak / 1e6
    finally:
        done.set()


BENCHMARK = Benchmark(10_000, "fragments", {"legajo": legajo})
