"""One turn at a time in a thread, across processes and machines."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Row, select

from tools.errors import Busy
from tools.scope import Scope
from tools.storage.lease import Lease
from tools.storage.tables.threads import threads
from tools.storage.threads import open_thread
from tools.storage.workspace import Workspace

LEASE_SECONDS = 8.0
"""How long a thread stays held after its process is killed. A living process renews the lease."""
WAIT_SECONDS = 60.0
POLL_SECONDS = 0.2

_LEASE = Lease(threads.c.held_until)


class TurnLock:
    """A lease on a thread, renewed in the background until the turn ends."""

    def __init__(
        self, workspace: Workspace, scope: Scope, thread: str, stop: threading.Event, message: str | None
    ) -> None:
        self._stop = stop
        self._noted = {"asking": message} if message else {}
        self._workspace = workspace
        self._holder = uuid.uuid4().hex
        self._mine = (threads.c.id == thread) & (threads.c.holder == self._holder)
        self.released = threading.Event()
        self.thread = self._take(scope, thread)
        threading.Thread(target=self._renew_and_watch, name="lease", daemon=True).start()

    def _take(self, scope: Scope, thread: str) -> Row[Any]:
        give_up = time.monotonic() + WAIT_SECONDS
        while True:
            with self._workspace.write() as db:
                open_thread(db, scope, thread)
                free = (threads.c.id == thread) & _LEASE.is_free()
                mine = {"holder": self._holder, "stopping": False, **self._noted}
                for row in _LEASE.take(db, LEASE_SECONDS, free, **mine):
                    return row
            if time.monotonic() > give_up:
                raise Busy(
                    "This thread is still answering another message. Send yours again after it.",
                    cli=f"Thread {thread} is still answering another message. Send yours again after it.",
                )
            if self._stop.wait(POLL_SECONDS):
                raise Busy("The message was stopped while it waited for the one before it.")

    def _renew_and_watch(self) -> None:
        while not self.released.wait(POLL_SECONDS):
            with self._workspace.read() as db:
                row = db.execute(select(threads.c.stopping, threads.c.held_until).where(self._mine)).first()
            if (row is None or row.stopping) and not self.released.is_set():
                self._stop.set()
            if row and row.held_until - time.time() < LEASE_SECONDS * 0.75:
                with self._workspace.write() as db:
                    _LEASE.take(db, LEASE_SECONDS, self._mine)

    def release(self, db: Connection) -> None:
        """Free the thread. Doing so in the transaction that stores the turn saves a wait for the disk."""
        self.released.set()
        _LEASE.release(db, self._mine, holder=None, **dict.fromkeys(self._noted))


@contextmanager
def hold(
    workspace: Workspace,
    scope: Scope,
    thread: str,
    stop: threading.Event | None = None,
    message: str | None = None,
) -> Iterator[TurnLock]:
    """Wait for the user's thread to be free, and hold it. Another user's thread is refused.

    `stop` ends the wait, and is set when any process asks for the thread's turn to be stopped.
    `message` is stored while the lock is held, so that it is not lost if the process is killed.
    """
    lock = TurnLock(workspace, scope, thread, stop or threading.Event(), message)
    try:
        yield lock
    finally:
        if not lock.released.is_set():
            lock.released.set()
            with workspace.write() as db:
                lock.release(db)
