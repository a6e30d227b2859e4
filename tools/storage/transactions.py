"""Reading and writing a workspace's database, with its failures put into words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DatabaseError, IntegrityError, InterfaceError

from tools.errors import LegajoError
from tools.messages import Text
from tools.remedies import for_admins
from tools.storage.scratch import sweep
from tools.storage.write_ahead_log import empty_log, empty_log_soon, owed_logs

DATABASE_FILE = "legajo.sqlite"


class Transactions:
    def __init__(self, folder: Path, engine: Engine) -> None:
        self.folder, self.engine = folder, engine

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as db:
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection whose reads all see one moment, as they always do on SQLite."""
        with self.read() as db:
            if db.dialect.name == "postgresql":
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Keep it short and never nest two: on SQLite, other writers wait for it."""
        with self._explained(), self.engine.connect().execution_options(writes=True) as db, db.begin():
            yield db

    def flush_log(self) -> None:
        """Empty the write-ahead logs, as an erasure's last step.

        Raises `Busy` if readers outlast the wait.
        """
        sweep(self.folder)
        with self._explained():
            if self.engine.dialect.name == "sqlite":
                empty_log(self.folder / DATABASE_FILE)
            for database in owed_logs(self.folder):
                empty_log(database)

    def flush_log_soon(self) -> None:
        """Empty the write-ahead log now if nobody is reading, and otherwise at a later `tidy`."""
        if self.engine.dialect.name == "sqlite":
            with self._explained():
                empty_log_soon(self.folder / DATABASE_FILE)

    def tidy(self) -> None:
        """Clear what a killed backup or restore left, and what an erasure could not wait for."""
        sweep(self.folder)
        with self._explained():
            for database in owed_logs(self.folder):
                empty_log_soon(database)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DatabaseError, InterfaceError, sqlite3.DatabaseError) as error:
            raise LegajoError(self._explanation(getattr(error, "orig", error))) from error

    def _explanation(self, error: BaseException) -> Text:
        cause = str(error).partition("\n")[0]
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            file = self.folder / DATABASE_FILE
            return Text(
                "{file} is damaged ({cause}).",
                remedy=for_admins(
                    "Restore the workspace from a backup, or move its folder aside and add the files again."
                ),
                file=file,
                cause=cause,
            )
        return Text(
            "The database of {folder} failed: {cause}. What was already saved is unchanged.",
            cli="The database of {folder} failed: {cause}. What was already saved is unchanged;",
            remedy=for_admins(
                "Check the disk's free space and the database, then try again.",
                cli="check the disk's free space and the database, then try again.",
            ),
            folder=self.folder,
            cause=cause,
        )
