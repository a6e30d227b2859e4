"""From handing a long PDF to a running assistant to its first cited answer."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from evals.lab import Lab
from evals.retrieval.corpus import Corpus
from evals.retrieval.systems import LegajoFinder
from evals.suite import Benchmark
from evals.workload.reports import write_report
from evals.workload.timing import warm_legajo, warm_up
from evals.workload.writer import NOW, Writer
from tools.errors import EnglishError
from tools.result import Result

FACT = "The new cold store in Aberdeen was insured for 2,750,000 euros."
QUESTION = "How much was the cold store insured for?"


def report(lab: Lab) -> Path:
    return write_report(Writer(), lab.size, "en", lab.folder() / "report.pdf", {_page(lab): FACT})


def legajo(lab: Lab) -> dict[str, float]:
    assistant = warm_legajo(lab)

    def answer(file: Path) -> Result:
        assistant.sources.upload(file.name, file.read_bytes(), wait=False)
        return LegajoFinder(assistant).ask(QUESTION, NOW)

    # As in the app, embedding goes on behind the answer and competes with it for the cores.
    with closing(assistant.services.worker):
        return _measure(lab, answer)


def peer(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import PlainPeer

    PlainPeer(lab, lab.shared(warm_up)).ask(QUESTION, NOW)
    return _measure(lab, lambda file: PlainPeer(lab, Corpus((file,))).ask(QUESTION, NOW))


def _measure(lab: Lab, answer: Callable[[Path], Result]) -> dict[str, float]:
    file = lab.shared(report)
    start = time.perf_counter()
    result = answer(file)
    seconds = time.perf_counter() - start
    if not result.evidence:
        raise EnglishError(f"There was no cited answer to time: {result.answer}")
    cited = {(piece.file, piece.page) for piece in result.evidence}
    return {"seconds": seconds, "right_page": (file.name, _page(lab)) in cited}


def _page(lab: Lab) -> int:
    return lab.size * 2 // 3 + 1


BENCHMARK = Benchmark(200, "pages", {"legajo": legajo, "peer": peer})
