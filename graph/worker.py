"""The one loop that drains pending work: indexing, a move to another embedder, and the specialists' own."""

import importlib
import logging
import threading
from collections.abc import Callable

from tools.errors import LegajoError
from tools.services import Services

IDLE_SECONDS = 2.0
RETRY_SECONDS = 15.0
CHORES = ("tools.library.moving", "agents.forms.background", "agents.sql.background", "graph.leftovers")

log = logging.getLogger(__name__)


def _chores() -> list[Callable[[Services], bool]]:
    return [importlib.import_module(module).work for module in CHORES]


class Worker:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._stopping = threading.Event()
        self._wakers = [threading.Event() for _ in CHORES]
        # A thread each, so that a submission never waits behind a long import.
        self._threads = [
            threading.Thread(target=self._loop, args=pair, name="legajo-worker", daemon=True)
            for pair in zip(_chores(), self._wakers, strict=True)
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for waker in self._wakers:
            waker.set()

    def close(self) -> None:
        self._stopping.set()
        self.wake()
        for thread in self._threads:
            thread.join()

    def _loop(self, work: Callable[[Services], bool], waker: threading.Event) -> None:
        while not self._stopping.is_set():
            waker.clear()
            try:
                busy = work(self._services)
            except LegajoError as error:
                log.warning("%s It will be tried again.", error)
                self._stopping.wait(RETRY_SECONDS)
                busy = False
            except Exception:
                log.exception("Background work failed, and will be tried again.")
                busy = False
            if not busy:
                waker.wait(IDLE_SECONDS)


def start(services: Services) -> None:
    """For a long-running process. Calling it again only wakes the loop."""
    services.shared(Worker).wake()
