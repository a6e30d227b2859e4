"""A folder and its database. Any number of processes may have one open."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, IntegrityError, InterfaceError

from tools.errors import LegajoError
from tools.scope import Scope
from tools.settings import Settings
from tools.storage.access import resolve_scope
from tools.storage.database import postgres_engine, sqlite_engine
from tools.storage.format import bring_up_to_date
from tools.storage.preferences import Preferences

DATABASE_FILE = "legajo.sqlite"


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.workspace.expanduser().resolve()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise LegajoError(
                f"{self.folder} cannot be a workspace: {error.strerror}. Choose another with --workspace."
            ) from error
        url = settings.database_url
        self.engine = (
            postgres_engine(url.get_secret_value()) if url else sqlite_engine(self.folder / DATABASE_FILE)
        )
        self.preferences = Preferences(self)
        with self._explained():
            bring_up_to_date(self)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as db:
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, as they always do on SQLite."""
        with self.read() as db:
            if db.dialect.name == "postgresql":
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Keep it short and never nest two: on SQLite, other writers wait for it."""
        with self._explained(), self.engine.connect().execution_options(writes=True) as db, db.begin():
            yield db

    def scope(self, user: str) -> Scope:
        with self.read() as db:
            return resolve_scope(db, user)

    def flush_log(self) -> None:
        """After an erasure: SQLite's write-ahead log still holds the pages as they were."""
        if self.engine.dialect.name == "sqlite":
            with self._explained(), closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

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

    def _explanation(self, error: BaseException) -> str:
        cause = str(error).partition("\n")[0]
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return (
                f"{self.folder / DATABASE_FILE} is damaged ({cause}). Restore the workspace from a backup,"
                " or move its folder aside and add the files again."
            )
        return (
            f"The database of {self.folder} failed: {cause}. What was already saved is unchanged;"
            " check the disk's free space and the database, then try again."
        )
