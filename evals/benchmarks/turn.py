"""Legajo's own time in a turn, retrieval aside, early and late in one long thread with no language model.

The peer is the least that LangGraph allows: one node that repeats Legajo's answers, on `MessagesState` with
the SQLite checkpointer as they come. It routes nothing and stores no turns, but its state grows.
The questions repeat, so their vectors are remembered: a new one adds an embedding, shared with retrieval.
`with_a_model` is the whole turn, first look and checks included, with a scripted model that replies at once.
"""

import re
import time
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

import numpy as np
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from numpy.typing import NDArray

from evals.lab import Lab
from evals.scripted_model import MODEL_NAME, Request, ScriptedModel
from evals.suite import Benchmark
from legajo import Legajo
from legajo.demo.firm import EXAMPLES, fill_demo
from tools.models.choice import ModelSettings

Times = NDArray[np.float64]

QUESTIONS = [*EXAMPLES["en"], *EXAMPLES["es"]]


def demo(lab: Lab) -> tuple[Legajo, dict[str, str]]:
    """The demo firm, and its answers to the questions. Getting them loads the models."""
    firm = lab.workspace(model=None)
    fill_demo(firm)
    return firm, {question: firm.chat.ask(question).answer for question in QUESTIONS}


def timed(work: Callable[[], Any]) -> tuple[Any, Times]:
    """What `work` returns, and its seconds on the wall clock and on the processor."""
    began = np.array([time.perf_counter(), time.process_time()])
    return work(), np.array([time.perf_counter(), time.process_time()]) - began


def early_and_late(turns: int, take: Callable[[str], Times]) -> dict[str, float]:
    """Medians over two rounds of the questions: from the second turn on, and up to the last."""
    times = [take(question) for question in islice(cycle(QUESTIONS), max(turns, 2))]
    span = 2 * len(QUESTIONS)
    late, early = np.median(times[-span:], axis=0).tolist(), np.median(times[1 : 1 + span], axis=0).tolist()
    return {
        "seconds": late[0],
        "early_seconds": early[0],
        "cpu_seconds": late[1],
        "early_cpu_seconds": early[1],
    }


def legajo(lab: Lab) -> dict[str, float]:
    firm, _ = lab.shared(demo)
    thread, find, retrieving = firm.threads.start(), firm.services.retriever.find, list[Times]()

    def timed_find(*arguments: Any, **options: Any) -> Any:
        found, times = timed(lambda: find(*arguments, **options))
        retrieving.append(times)
        return found

    def take(question: str) -> Times:
        retrieving.clear()
        return timed(lambda: firm.chat.ask(question, thread=thread))[1] - sum(retrieving)

    with patch.object(firm.services.retriever, "find", timed_find):
        return early_and_late(lab.size, take)


def with_a_model(lab: Lab) -> dict[str, float]:
    firm, _ = lab.shared(demo)
    thread, model = firm.threads.start(), lab.enter_context(ScriptedModel(otherwise=_quoting))
    firm.configuration.set(ModelSettings(name=MODEL_NAME, base_url=model.url, context_tokens=128_000))
    figures = early_and_late(
        lab.size, lambda question: timed(lambda: firm.chat.ask(question, thread=thread))[1]
    )
    firm.configuration.set(ModelSettings())
    return figures


def _quoting(request: Request) -> str:
    """The last lines of three passages, each cited, so that there is something to check."""
    passages = re.findall(r"^(\[\d+\]) (?:.*\n)*?(.*)\n</source>", request.prompt, re.MULTILINE)
    return " ".join(f"{text[:150].rpartition(' ')[0]} {number}." for number, text in passages[:3])


def peer(lab: Lab) -> dict[str, float]:
    _, answers = lab.shared(demo)
    flow = StateGraph(MessagesState)
    flow.add_node("answer", lambda state: {"messages": [("ai", answers[state["messages"][-1].content])]})
    flow.add_edge(START, "answer")
    graph: Any = flow.compile(
        lab.enter_context(SqliteSaver.from_conn_string(str(lab.folder() / "peer.sqlite")))
    )

    def take(question: str) -> Times:
        thread = {"configurable": {"thread_id": "long"}}
        return timed(lambda: graph.invoke({"messages": [("user", question)]}, thread))[1]

    return early_and_late(lab.size, take)


BENCHMARK = Benchmark(200, "turns", {"legajo": legajo, "peer": peer, "with_a_model": with_a_model})
