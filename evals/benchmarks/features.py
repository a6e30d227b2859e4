"""The everyday operations, as whole `legajo` processes and through a running server. There is no peer.

The workspace holds the demo firm, `size` more conversations, and threads in proportion. No model is named.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from evals.cluster.processes import legajo_server
from evals.cluster.services import environment_apart
from evals.lab import Lab
from evals.loopback_web import LoopbackWeb
from evals.retrieval.corpus import add_files
from evals.suite import Benchmark
from evals.workload.timing import conversations, timed
from evals.workload.writer import Writer
from legajo import Legajo
from legajo.demo.firm import fill_demo
from tools.errors import EnglishError

RUNS = 3
CONVERSATIONS_A_THREAD = 6
"""For every so many conversations, the workspace gets one short thread and one turn of the long thread."""
TOPIC = "unpaid rent"
QUESTIONS = {
    "documents": ("rag", "¿Cuál es la renta de la nave de Bodegas Valdeluz?"),
    "chronology": ("rag", "Give me a chronology of contract CT-2024-031"),
    "saved_query": ("sql", "How many findings are there by severity?"),
    "form": ("form", "I'd like to request leave"),
    "help": ("help", "How do I back up the workspace?"),
    "web": ("web", "Search the web for the height of the tallest lighthouse"),
}

Operations = dict[str, Callable[[int], object]]
"""The operations to time, by name. Each is given the number of its run."""


def legajo(lab: Lab) -> dict[str, float]:
    web = lab.enter_context(LoopbackWeb())
    web.publish("Lighthouses", "The tallest lighthouse has a height of 133 metres, and stands in a harbour.")
    firm = lab.workspace(model=None)
    web.allow(firm.services, cache_hours=0)
    thread, environment = fill(lab, firm), environment_apart(firm) | web.environment
    times = measure("cli", commands(lab, firm, thread, environment))
    server = lab.enter_context(legajo_server(firm.services.workspace.folder, environment)).ready()
    http = lab.enter_context(httpx.Client(base_url=server.url, timeout=120, trust_env=False))
    times |= measure("api", requests(lab, http, thread))
    return {"seconds": max(times.values()), **times}


def fill(lab: Lab, firm: Legajo) -> str:
    """Fill the workspace with the demo, conversations and threads. Returns the long thread's id."""
    fill_demo(firm)
    add_files(firm, conversations(lab).files)
    thread = firm.threads.start()
    for question in Writer(seed=2).questions(lab.size // CONVERSATIONS_A_THREAD + 1):
        firm.chat.ask(question.text, thread=thread, agent="rag")
        firm.chat.ask("Hello")
    return thread


def measure(interface: str, operations: Operations) -> dict[str, float]:
    """Each operation's median time, so that a first run which fills a cache does not count."""
    return {
        f"{name}_{interface}_seconds": median(timed(partial(operation, run)) for run in range(RUNS))
        for name, operation in operations.items()
    }


def commands(lab: Lab, firm: Legajo, thread: str, environment: dict[str, str]) -> Operations:
    program, notes, folder = Path(sys.executable).with_name("legajo"), new_notes(lab), lab.folder()
    environment = os.environ | environment | {"LEGAJO_WORKSPACE": str(firm.services.workspace.folder)}

    def call(*arguments: str | Path) -> Any:
        done = subprocess.run([program, *arguments, "--json"], env=environment, capture_output=True)
        if done.returncode:
            raise EnglishError(
                f"`legajo {arguments[0]}` failed: {done.stderr.decode(errors='replace')[-300:]}"
            )
        return json.loads(done.stdout)

    return {
        "add": lambda run: call("add", notes[run]),
        "sources": lambda _: call("sources"),
        "search": lambda _: call("search", TOPIC),
        "remove": lambda run: call("remove", notes[run].stem),
        **asking(lambda question: call("ask", question)),
        "threads": lambda _: call("threads"),
        "open_thread": lambda _: call("threads", "show", thread),
        "backup": lambda run: call("backup", folder / f"{run}.zip"),
    }


def requests(lab: Lab, http: httpx.Client, thread: str) -> Operations:
    notes, added = new_notes(lab), list[str]()

    def call(method: str, path: str, **sent: Any) -> Any:
        return http.request(method, path, **sent).raise_for_status().json()

    def add(run: int) -> None:
        file = notes[run].name, notes[run].read_bytes()
        added.extend(call("POST", "/sources", files={"file": file})["sources"])

    def ask(question: str) -> Any:
        run = {"assistant_id": "legajo", "input": {"messages": [{"role": "user", "content": question}]}}
        new = call("POST", "/threads", json={})["thread_id"]
        return call("POST", f"/threads/{new}/runs/wait", json=run)["result"]

    return {
        "add": add,
        "sources": lambda _: call("GET", "/sources"),
        "search": lambda _: call("POST", "/sources/search", json={"query": TOPIC}),
        "remove": lambda run: call("DELETE", f"/sources/{added[run]}"),
        **asking(ask),
        "threads": lambda _: call("POST", "/threads/search", json={"limit": 100}),
        "open_thread": lambda _: call("GET", f"/threads/{thread}/turns"),
    }


def asking(ask: Callable[[str], Any]) -> Operations:
    """An operation for each question, routing included.

    A refusal is quick, so only an answer from the right specialist counts.
    """

    def answered(agent: str, question: str, _: int) -> None:
        result = ask(question)
        if result["route"] != [agent] or result["abstained"] or result["failed"]:
            raise EnglishError(f"{agent} gave no answer to “{question}”: {result['answer'][:200]}")

    return {name: partial(answered, *asked) for name, asked in QUESTIONS.items()}


def new_notes(lab: Lab) -> list[Path]:
    """A page of text for each run to add, titled as its file is named."""
    writer, folder = Writer(seed=3), lab.folder()
    notes = [folder / f"note-{run}.md" for run in range(RUNS)]
    for note in notes:
        note.write_text(
            "\n\n".join([f"# {note.stem}", *(writer.passage(4, "en") for _ in range(5))]), "utf-8"
        )
    return notes


BENCHMARK = Benchmark(600, "conversations", {"legajo": legajo})
