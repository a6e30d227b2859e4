"""How Legajo grows: one workspace, measured at 1,000 fragments and at each tenfold step up to `--size`."""

import math
import statistics
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil

from evals.benchmarks.start import cold_question
from evals.lab import Lab
from evals.suite import Benchmark
from evals.workload.archive import grow
from evals.workload.timing import time_searches, timed
from evals.workload.writer import NOW, Question, Writer
from legajo import Legajo
from tools.context.settings import GraphSettings
from tools.settings import Settings

CHANGES, ANSWERS = 5, 20
FIRST_QUESTION = "How much did the bank claim for the unpaid rent?"


def legajo(lab: Lab) -> dict[str, float]:
    assistant, writer = lab.workspace(model=None), Writer()
    figures: dict[str, float] = {}
    for size in [*(10**power for power in range(3, math.ceil(math.log10(lab.size)))), lab.size]:
        grow(assistant, writer, size, lab.folder())
        found = measured(lab, assistant)
        figures |= {"seconds": found["search_seconds"]} | {f"{name}_{size}": found[name] for name in found}
    return figures


def measured(lab: Lab, assistant: Legajo) -> dict[str, float]:
    assistant.services.retriever.save_segments()
    first = cold_question(lab, assistant, FIRST_QUESTION)["seconds"]
    # In a new process, whose memory owes nothing to building the workspace.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        return apart.submit(_at_work, assistant.settings, lab.folder()).result() | {"start_seconds": first}


def _at_work(settings: Settings, folder: Path) -> dict[str, float]:
    with closing(Legajo.open(settings)) as assistant:
        sources, writer = assistant.sources, Writer(seed=assistant.sources.page(0, 0)[1])

        def search(question: Question) -> None:
            sources.search(question.text, now=NOW)

        asked = [
            partial(assistant.chat.ask, one.text, agent="rag", now=NOW) for one in writer.questions(ANSWERS)
        ]
        figures = {"answer_seconds": statistics.median(map(timed, asked))}
        assistant.configuration.set(GraphSettings(without=["rerank"]))
        figures |= {"search_seconds": time_searches(search)["seconds"], "memory_mb": _megabytes()}
        changes = []
        for number, question in enumerate(writer.questions(CHANGES)):
            added = timed(partial(sources.add, [writer.conversations(1, folder / f"{number}.json")]))
            changes.append(
                {"add_seconds": added, "search_after_add_seconds": timed(partial(search, question))}
            )
        figures["memory_after_adding_mb"] = _megabytes()
        # Sources from anywhere in the archive, each found by a search as a user would find it.
        for change, question in zip(changes, writer.questions(CHANGES), strict=True):
            doomed = sources.search(question.text, now=NOW).evidence[0].source
            change["remove_seconds"] = timed(partial(sources.remove, [doomed]))
            change["search_after_remove_seconds"] = timed(partial(search, question))
        assistant.configuration.set(GraphSettings())
    return figures | {name: statistics.median(change[name] for change in changes) for name in changes[0]}


def _megabytes() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


BENCHMARK = Benchmark(10_000, "fragments", {"legajo": legajo})
