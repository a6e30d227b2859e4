"""Holding a table while it is filled, so that two processes never pay for the same cells."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, select

from tools.errors import LegajoError
from tools.reviews.store import no_review
from tools.stopping import Stopped
from tools.storage.lease import Lease
from tools.storage.tables.reviews import reviews
from tools.storage.workspace import Workspace

LEASE, LEASE_SECONDS, POLL_SECONDS = Lease(reviews.c.leased_until), 12.0, 0.5


@contextmanager
def holding(workspace: Workspace, review: str, stop: threading.Event) -> Iterator[ColumnElement[bool]]:
    """Waits for its turn, and yields the condition that the table is still held.

    It sets `stop` if the table is deleted or lost, or someone asks to stop. A failure is noted on the table.
    """
    holder, own, released = secrets.token_hex(8), reviews.c.id == review, threading.Event()
    held = own & (reviews.c.holder == holder)
    while True:
        with workspace.write() as db:
            if LEASE.take(
                db, LEASE_SECONDS, own, LEASE.is_free(), holder=holder, stopping=False, failure=None
            ):
                break
            if not db.scalar(select(reviews.c.id).where(own)):
                raise no_review()
        if stop.wait(POLL_SECONDS):
            raise Stopped

    def watch() -> None:
        while not released.wait(POLL_SECONDS):
            with workspace.read() as db:
                until = db.scalar(select(reviews.c.leased_until).where(held, ~reviews.c.stopping))
            if until is None:
                stop.set()
            elif until - time.time() < LEASE_SECONDS * 0.75:
                with workspace.write() as db:
                    LEASE.take(db, LEASE_SECONDS, held)

    (watching := threading.Thread(target=watch, name="lease", daemon=True)).start()
    failure = None
    try:
        yield held
    except LegajoError as error:
        failure = error.text.stored()
        raise
    finally:
        released.set()
        watching.join()
        with workspace.write() as db:
            LEASE.release(db, held, holder=None, failure=failure)
