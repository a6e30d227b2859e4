"""Ending a turn at once, even while it waits for a model, a database or a web page."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar


class Stopped(BaseException):
    """The user stopped the turn. Like a keyboard interrupt, it passes through handlers of failures."""


T = TypeVar("T")


POLL_SECONDS = 0.05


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
