"""Emptying a SQLite file's write-ahead log, which keeps pages as they were before an erasure.

The log cannot be emptied while anyone reads an earlier moment, as a backup does. SQLite would wait for such
readers with the write lock held, so the waiting is done here, without the lock.
"""

import logging
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from tools.errors import Busy

WAIT_SECONDS = 120.0
HOLD_SECONDS = 0.5
"""The longest that one try keeps writers waiting."""
PAUSE_SECONDS = 0.25
QUIET_SECONDS = 3.0
OWED = ".unemptied"
"""The suffix of a marker file beside a database whose log the next process should try to empty."""

log = logging.getLogger(__name__)


def empty_log(database: Path) -> None:
    """Empty the log, waiting for readers. Raises `Busy` if they outlast the wait."""
    began, told = time.monotonic(), False
    with closing(_Log(database)) as held:
        while not held.empty():
            waited = time.monotonic() - began
            if waited > WAIT_SECONDS:
                raise Busy(
                    "What was erased is still in the files of {name}, because a backup or another program is"
                    " reading them. Legajo will clear it as soon as that ends.",
                    cli="What was erased is still in the files of {name}, because a backup or another"
                    " program is reading them. Let that end: Legajo then clears it, at once if it is"
                    " running and otherwise with the next command.",
                    name=database.name,
                )
            if waited > QUIET_SECONDS and not told:
                log.warning("Waiting for a backup or another program to finish reading %s.", database.name)
                told = True
            time.sleep(PAUSE_SECONDS)


def empty_log_soon(database: Path) -> None:
    """Empty the log now if nobody is reading it, and otherwise mark it as owed."""
    with closing(_Log(database)) as held:
        held.empty()


def owed_logs(folder: Path) -> list[Path]:
    """The databases in `folder` whose logs are still to be emptied."""
    return [mark.with_suffix("") for mark in folder.glob(f"*{OWED}")]


class _Log:
    def __init__(self, database: Path) -> None:
        self._mark = database.with_name(database.name + OWED)
        self._db = sqlite3.connect(database, HOLD_SECONDS, isolation_level=None)
        self._copied: int | None = None

    def empty(self) -> bool:
        try:
            emptied = self._is_worth_the_lock() and not self._checkpoint("TRUNCATE")[0]
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            emptied = False
        if emptied:
            self._mark.unlink(missing_ok=True)
        else:
            # A full disk must not stop the trying.
            with suppress(OSError):
                self._mark.touch()
        return emptied

    def close(self) -> None:
        self._db.close()

    def _is_worth_the_lock(self) -> bool:
        """Whether to try the write lock: not while a long reader keeps the checkpoint stuck at one page."""
        _, pages, copied = self._checkpoint("PASSIVE")
        before, self._copied = self._copied, copied
        return copied == pages or before not in (None, copied)

    def _checkpoint(self, mode: str) -> tuple[int, int, int]:
        """Run a checkpoint. Returns whether it was blocked, the log's pages, and how many are copied back."""
        busy, pages, copied = self._db.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
        return busy, pages, copied
