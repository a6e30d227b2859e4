"""Legajo's own time in a turn, retrieval aside, early and late in one long thread with no language model.

The peer is the least that LangGraph allows: one node that repeats Legajo's answers, on `MessagesState` with
the SQLite checkpointer as they come. It routes nothing and stores no turns, but its state grows.
"""

import time
from collections.abc import Callable
from itertools import cycle
from statistics import median
from typing import Any
from unittest.mock import patch

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from evals.lab import Lab
from evals.suite import Benchmark
from graph.demo.firm import EXAMPLES, fill_demo
from graph.facade import Legajo

QUESTIONS = [*EXAMPLES["en"], *EXAMPLES["es"]]


def demo(lab: Lab) -> tuple[Legajo, dict[str, str]]:
    """The firm, and its answers. Getting them loads the models."""
    firm = lab.workspace(model=None)
    fill_demo(firm)
    return firm, {question: firm.chat.ask(question).answer for question in QUESTIONS}


def early_and_late(turns: int, take: Callable[[str], float]) -> dict[str, float]:
    """Medians over one round of the questions: from the second turn on, and up to the last."""
    seconds = [take(question) for _, question in zip(range(max(turns, 2)), cycle(QUESTIONS))]
    return {
        "seconds": median(seconds[-len(QUESTIONS) :]),
        "early_seconds": median(seconds[1:][: len(QUESTIONS)]),
    }


def legajo(lab: Lab) -> dict[str, float]:
    firm, _ = lab.shared(demo)
    thread, find, retrieving = firm.threads.start(), firm.services.retriever.find, list[float]()

    def timed_find(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        found = find(*arguments, **options)
        retrieving.append(time.perf_counter() - began)
        return found

    def take(question: str) -> float:
        retrieving.clear()
        began = time.perf_counter()
        firm.chat.ask(question, thread=thread)
        return time.perf_counter() - began - sum(retrieving)

    with patch.object(firm.services.retriever, "find", timed_find):
        return early_and_late(lab.size, take)


def peer(lab: Lab) -> dict[str, float]:
    _, answers = lab.shared(demo)
    flow = StateGraph(MessagesState)
    flow.add_node("answer", lambda state: {"messages": [("ai", answers[state["messages"][-1].content])]})
    flow.add_edge(START, "answer")
    graph: Any = flow.compile(
        lab.enter_context(SqliteSaver.from_conn_string(str(lab.folder() / "peer.sqlite")))
    )

    def take(question: str) -> float:
        began = time.perf_counter()
        graph.invoke({"messages": [("user", question)]}, {"configurable": {"thread_id": "long"}})
        return time.perf_counter() - began

    return early_and_late(lab.size, take)


BENCHMARK = Benchmark(200, "turns", {"legajo": legajo, "peer": peer})
