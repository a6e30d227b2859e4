"""The one way in which a process claims rows: threads, versions to index, and submissions to send."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Row, update


class Lease:
    """A column that says until when a row is held. It runs out by itself, so a killed holder frees it."""

    def __init__(self, until: Column[float], clock: Callable[[], float] = time.time) -> None:
        self._until, self._clock = until, clock

    def is_free(self) -> ColumnElement[bool]:
        return self._until <= self._clock()

    def take(
        self, db: Connection, seconds: float, *conditions: ColumnElement[bool], **values: Any
    ) -> Sequence[Row[Any]]:
        """Take or renew the lease on the rows that meet the conditions, set `values`, and return the rows."""
        table = self._until.table
        taking = update(table).where(*conditions).returning(table)
        return db.execute(taking, {self._until.name: self._clock() + seconds, **values}).all()

    def release(self, db: Connection, *conditions: ColumnElement[bool], **values: Any) -> None:
        db.execute(update(self._until.table).where(*conditions), {self._until.name: 0, **values})
