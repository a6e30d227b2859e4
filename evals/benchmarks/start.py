"""A cold `legajo ask`, as a whole process, beside a script that opens Chroma and prints what it finds."""

import os
import statistics
import subprocess
import sys

from evals.lab import Lab
from evals.retrieval.corpus import add_corpus
from evals.suite import Benchmark
from evals.workload.timing import conversations, timed
from legajo import Legajo
from tools.errors import EnglishError

QUESTION = "Which cases of unpaid rent have we discussed?"
RUNS = 3
OWN_SETTINGS = ("LEGAJO_", "TAVILY_", "LANGSMITH_", "LANGCHAIN_")


def legajo(lab: Lab) -> dict[str, float]:
    return cold_question(lab, add_corpus(lab, lab.shared(conversations)))


def cold_question(lab: Lab, assistant: Legajo, question: str = QUESTION) -> dict[str, float]:
    folder, url = assistant.services.workspace.folder, assistant.settings.database_url
    arguments = "-c", "from ui.cli.main import main; main()", "ask", question, f"--workspace={folder}"
    return _measure(lab, *arguments, **{"LEGAJO_DATABASE_URL": url.get_secret_value()} if url else {})


def peer(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import PlainPeer

    folder = PlainPeer(lab, lab.shared(conversations)).folder
    return _measure(lab, "-m", "evals.retrieval.plain_store", lab.settings.embedder, str(folder), QUESTION)


def _measure(lab: Lab, *arguments: str, **variables: str) -> dict[str, float]:
    """The median run, and the first on its own, since that fills the disk's caches and the program's."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OWN_SETTINGS)} | {
        "LEGAJO_EMBEDDER": lab.settings.embedder,
        "LEGAJO_RERANKER": lab.settings.reranker,
        "LEGAJO_CACHE": str(lab.settings.cache),
        "LEGAJO_KEYLESS_SEARCH_URL": "none",
        "HF_HUB_OFFLINE": "1",  # or the peer would spend its time asking the hub for a newer model
    }

    def run() -> None:
        done = subprocess.run(
            [sys.executable, "-P", *arguments], env=environment | variables, capture_output=True
        )
        if done.returncode or not done.stdout:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise EnglishError(f"The timed command gave no answer: {cause}")

    first, *others = (timed(run) for _ in range(RUNS + 1))
    return {"seconds": statistics.median(others), "first_seconds": first}


BENCHMARK = Benchmark(200, "conversations", {"legajo": legajo, "peer": peer})
