"""How Legajo grows: one workspace, measured at 1,000 fragments and at each tenfold step up to `--size`."""

import math
import statistics
from functools import partial

import psutil

from evals.lab import Lab
from evals.retrieval.corpus import add_files
from evals.suite import Benchmark
from evals.workload.timing import time_searches, timed, warm_legajo
from evals.workload.writer import NOW, Writer
from graph.facade import Legajo
from tools.context.tuning import GraphSettings

FRAGMENTS_A_CONVERSATION = 3
CONVERSATIONS_A_FILE = 1000
OTHER_LINKS = GraphSettings(alpha=0.4, threshold=0.45)


def legajo(lab: Lab) -> dict[str, float]:
    assistant, writer = warm_legajo(lab), Writer()

    def add(count: int) -> float:
        file = writer.conversations(count, lab.folder() / "conversations.json")
        return timed(partial(add_files, assistant, (file,)))

    figures: dict[str, float] = {}
    for size in [*(10**power for power in range(3, math.ceil(math.log10(lab.size)))), lab.size]:
        while (missing := size - sum(source.fragments for source in assistant.sources.list())) > 0:
            add(min(CONVERSATIONS_A_FILE, math.ceil(missing / FRAGMENTS_A_CONVERSATION)))
        searches = time_searches(lambda question: assistant.sources.search(question.text, now=NOW))
        figures |= {
            "seconds": searches["seconds"],
            f"search_seconds_{size}": searches["seconds"],
            f"add_one_seconds_{size}": statistics.median(add(1) for _ in range(3)),
            f"search_after_add_seconds_{size}": timed(partial(_search, assistant)),
            f"relink_seconds_{size}": timed(partial(_relink, assistant, OTHER_LINKS)),
            f"memory_mb_{size}": psutil.Process().memory_info().rss / 1e6,
        }
        _relink(assistant, GraphSettings())
    return figures


def _search(assistant: Legajo) -> None:
    assistant.sources.search("Which cases of late delivery did we discuss?", now=NOW)


def _relink(assistant: Legajo, tuning: GraphSettings) -> None:
    assistant.services.workspace.preferences.set(tuning)
    _search(assistant)


BENCHMARK = Benchmark(10_000, "fragments", {"legajo": legajo})
