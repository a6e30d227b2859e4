"""Holding a row for as long as some work lasts, so that no two processes do that work at once."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Table, select, true

from tools.errors import LegajoError
from tools.stopping import Stopped
from tools.storage.lease import Lease
from tools.storage.transactions import Transactions

LEASE_SECONDS, POLL_SECONDS = 15.0, 0.5


@dataclass
class Hold:
    """The lease on one row of a table with `leased_until`. With a `holder` too, it knows when it is lost."""

    workspace: Transactions
    table: Table
    row: ColumnElement[bool]
    noted: dict[str, Any] = field(default_factory=dict)
    """The columns to set as it is released."""

    def __post_init__(self) -> None:
        self._lease = Lease(self.table.c.leased_until)
        self._holder = {"holder": secrets.token_hex(8)} if "holder" in self.table.c else {}
        self.held = self.row & (self.table.c.holder == self._holder["holder"]) if self._holder else self.row
        """The condition that the row is still held."""

    def take(self, *conditions: ColumnElement[bool], **values: Any) -> bool:
        """Take the row if it is free and meets the conditions, and set `values`."""
        free = self.row, self._lease.is_free(), *conditions
        with self.workspace.write() as db:
            return bool(self._lease.take(db, LEASE_SECONDS, *free, **self._holder, **values))

    def wait_for(self, stop: threading.Event, gone: Callable[[], LegajoError], **values: Any) -> None:
        """As `take`, once whoever holds the row lets go or dies."""
        while not self.take(**values):
            with self.workspace.read() as db:
                if not db.execute(select(self.table.c.leased_until).where(self.row)).first():
                    raise gone()
            if stop.wait(POLL_SECONDS):
                raise Stopped

    @contextmanager
    def kept(
        self,
        lost: threading.Event | None = None,
        wanted: ColumnElement[bool] | None = None,
        stop: threading.Event | None = None,
    ) -> Iterator[None]:
        """Renew the lease during the block, and then release it.

        It sets `lost` if the row is deleted, taken by another or no longer `wanted`, or if `stop` is set.
        """
        released = threading.Event()
        state = select(self.table.c.leased_until, true() if wanted is None else wanted).where(self.held)

        def renew() -> None:
            with self.workspace.read() as db:
                until, is_wanted = db.execute(state).first() or (None, False)
            if lost and not is_wanted:
                lost.set()
            if until is not None and until - time.time() < LEASE_SECONDS * 0.75:
                with self.workspace.write() as db:
                    self._lease.take(db, LEASE_SECONDS, self.held)

        def watch() -> None:
            while not released.wait(POLL_SECONDS):
                if lost and stop and stop.is_set():
                    lost.set()
                # A channel is held for weeks, so the watch must outlast a restart of the database.
                with suppress(LegajoError):
                    renew()

        (watching := threading.Thread(target=watch, name="lease", daemon=True)).start()
        try:
            yield
        finally:
            released.set()
            watching.join()
            with self.workspace.write() as db:
                self._lease.release(db, self.held, **dict.fromkeys(self._holder), **self.noted)
