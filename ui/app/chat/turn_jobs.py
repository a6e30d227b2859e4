"""Sending a message. The turn runs in a job, and the screen draws what it has done so far."""

import threading
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from tools.messages import Text
from tools.task import Decision
from tools.turn import TraceEvent
from ui.app import jobs
from ui.app.chat import card_state
from ui.app.visit import legajo, t

FIRST_STEP_SECONDS = 0.2
"""The screen waits this long for a turn's first step, which then shows without a second redraw."""


@dataclass
class RunningTurn:
    """What a turn's background job shares with the screen that draws it."""

    message: str
    files: list[str]
    typed: bool = False
    """The message came from the input box, and goes back there if the turn fails."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    began: float = field(default_factory=time.monotonic)
    events: list[TraceEvent] = field(default_factory=list)
    unread: list[Text] = field(default_factory=list)
    """What could not be read in the attached files."""
    under_way: threading.Event = field(default_factory=threading.Event)
    stop: threading.Event = field(default_factory=threading.Event)

    def note(self, event: TraceEvent) -> None:
        self.events.append(event)
        self.under_way.set()


def of_thread(thread: str | None) -> list[jobs.Job[RunningTurn]]:
    return jobs.jobs(f"thread {thread}") if thread else []


def send(message: str, files: Sequence[tuple[str, bytes]] = (), **options: Any) -> None:
    """Start a turn. The thread's id goes in the page's address, where a refresh finds it."""
    thread = st.query_params["thread"] = st.query_params.get("thread") or str(uuid.uuid4())
    asker, state = legajo(), RunningTurn(message, [name for name, _ in files], typed=True)
    ask = partial(asker.chat.ask, thread=thread, on_event=state.note, stop=state.stop)
    card = card_state.recall()
    edits = card.edits() if card else {}

    def work() -> None:
        attached, state.unread = asker.sources.attach(files, state.stop) if files else ([], [])
        decision = card.reply_to(edits, ask) if card else card_state.NOTHING
        ask(message, attached=attached, decision=decision, **options)

    _start(thread, state, work)


def press(label: str, decision: Decision) -> None:
    """Start a turn for a press on a card's button."""
    thread, state = st.query_params["thread"], RunningTurn(label, [])
    ask = partial(legajo().chat.ask, "", thread=thread, on_event=state.note, stop=state.stop)
    _start(thread, state, partial(ask, decision=decision))


def resume(report_id: str, thread: str | None) -> str:
    """Takes up an unfinished report, by default in a new thread. Returns the thread."""
    thread, state = thread or str(uuid.uuid4()), RunningTurn(t("Resume the report"), [])
    _start(thread, state, partial(legajo().reports.resume, report_id, thread, state.note, state.stop))
    return thread


def _start(thread: str, state: RunningTurn, work: Callable[[], object]) -> None:
    jobs.start(f"thread {thread}", state, work)
    state.under_way.wait(FIRST_STEP_SECONDS)
