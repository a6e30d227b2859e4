"""The background worker: indexing, connectors, submissions, reading databases again, briefs, and tidying."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from agents.sql import background
from graph.checkpoints import Checkpoints
from graph.memory_backups import notes_are_due, settle_notes
from tools.connectors.runner import Runner
from tools.errors import LegajoError
from tools.forms.outbox import send_due
from tools.services import Services
from tools.stopping import Stopped

IDLE_SECONDS = 2.0
RETRY_SECONDS = 15.0
SAVE_SECONDS = 60.0
CONNECTORS_AT_ONCE = 3
"""So that a server that hangs, or a long scan, holds no other connector up."""
Chore = Callable[[], bool]
"""Does a little work, and says whether there may be more."""

log = logging.getLogger(__name__)


def chores(
    services: Services, checkpoints: Checkpoints, connectors: Runner, stopping: threading.Event
) -> list[Chore]:
    workspace = services.workspace

    def index() -> bool:
        """Index first: a move to another embedder waits for the fragments that have no vector at all."""
        return services.indexer.work() or services.embedder_move.advance()

    def update_a_matter() -> bool:
        if not ((collection := services.briefs.due()) and (model := services.open_model(stopping))):
            return False
        with suppress(Stopped):
            services.briefs.update(collection, model, stopping, while_switched_on=True)
        return True

    def save_segments() -> bool:
        if not stopping.wait(SAVE_SECONDS):
            services.retriever.save_segments(stopping)
        return False

    def tidy() -> bool:
        """Clear what a killed backup or restore left, and what an erasure could not wait for."""
        if notes_are_due(workspace):
            settle_notes(workspace, checkpoints.store)
        workspace.tidy()
        return False

    return [
        index,
        *[lambda: connectors.work(stopping)] * CONNECTORS_AT_ONCE,
        lambda: bool(send_due(workspace)),
        lambda: background.work(services),
        update_a_matter,
        save_segments,
        tidy,
    ]


class Worker:
    def __init__(self, chores: Sequence[Chore], stopping: threading.Event) -> None:
        self._stopping = stopping
        self._wakers = [threading.Event() for _ in chores]
        # A thread each, so that a submission never waits behind a long import.
        self._threads = [
            threading.Thread(target=self._loop, args=pair, name="legajo-worker", daemon=True)
            for pair in zip(chores, self._wakers, strict=True)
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

    def _loop(self, work: Chore, waker: threading.Event) -> None:
        while not self._stopping.is_set():
            waker.clear()
            try:
                busy = work()
            except LegajoError as error:
                log.warning("%s It will be tried again.", error)
                self._stopping.wait(RETRY_SECONDS)
                busy = False
            except Exception:
                log.exception("Background work failed, and will be tried again.")
                busy = False
            if not busy:
                waker.wait(IDLE_SECONDS)
