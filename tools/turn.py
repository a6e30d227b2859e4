"""One turn's runtime context, its trace, and stopping it. Unlike graph state, no client can write to it."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel

from tools.scope import Scope

if TYPE_CHECKING:
    from tools.models.chat import Model


class TraceEvent(BaseModel):
    kind: Literal["step", "token"] = "step"
    """A `token` carries, in `text`, the next piece of a draft that has not been checked yet."""
    agent: str
    step: str
    text: str = ""
    details: dict[str, Any] = {}
    seconds: float = 0.0
    """Since the turn began."""


T = TypeVar("T")

POLL_SECONDS = 0.05


class Stopped(BaseException):
    """The user stopped the turn. Like a keyboard interrupt, it passes through handlers of failures."""


def unless_stopped(work: Callable[[], T], stop: threading.Event) -> T:
    """Python cannot kill a thread, so work that is stopped is left behind, and must watch `stop` to end."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    if not stop.is_set():
        threading.Thread(target=contextvars.copy_context().run, args=(run,), name="work", daemon=True).start()
    while not stop.is_set():
        if wait([outcome], POLL_SECONDS).done:
            return outcome.result()
    raise Stopped


@dataclass(frozen=True)
class Turn:
    scope: Scope
    thread: str
    model: "Model | None"
    """Counts this turn's calls and holds it to its budget. None when no language model is named."""
    emit: Callable[[TraceEvent], None]
    stop: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.perf_counter)

    @property
    def seconds(self) -> float:
        return round(time.perf_counter() - self.began, 4)

    def trace(self, agent: str, step: str, text: str, **details: Any) -> None:
        self.emit(TraceEvent(agent=agent, step=step, text=text, details=details, seconds=self.seconds))

    def draft(self, agent: str, token: str) -> None:
        self.emit(TraceEvent(kind="token", agent=agent, step="draft", text=token, seconds=self.seconds))
