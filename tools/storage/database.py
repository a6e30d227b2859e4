"""Connecting to the workspace's database, on SQLite or PostgreSQL."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Executable, Table, create_engine, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError

from tools.errors import EnglishError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

T = TypeVar("T")

LOCK_WAIT_SECONDS = 120
MOST_PARAMETERS = 10_000


def sqlite_engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": LOCK_WAIT_SECONDS}, max_overflow=-1
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None
        # secure_delete overwrites what is erased, which would otherwise linger in free pages.
        for pragma in ("foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY", "cache_size=-16384"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        # A writer takes the lock at once: SQLite does not wait for a reader that later tries to write.
        db.exec_driver_sql("BEGIN IMMEDIATE" if db.get_execution_options().get("writes") else "BEGIN")

    return engine


def postgres_engine(url: str) -> Engine:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    if not address or not address.drivername.startswith("postgres"):
        raise EnglishError(
            "LEGAJO_DATABASE_URL is not valid. Write it as postgresql://user:password@host/name."
        )
    address = address.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **address.query})
    engine = create_engine(address, pool_pre_ping=True, max_overflow=20)

    @event.listens_for(engine, "before_cursor_execute")
    def choose_format(
        _db: Connection, cursor: Any, _sql: str, _values: Any, context: Any, _many: bool
    ) -> None:
        # The option `binary` is for queries of many bytes, which otherwise travel as hexadecimal text.
        if context and context.execution_options.get("binary"):
            cursor.format = 1

    return engine


def upsert(db: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return _insert(db.dialect.name, table)


def insert_new(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows whose keys are not taken, and skip the rest."""
    if rows:
        db.execute(_insert_new(db.dialect.name, table), rows)


@cache
def _insert_new(dialect: str, table: Table) -> Executable:
    return _insert(dialect, table).on_conflict_do_nothing()


def _insert(dialect: str, table: Table) -> "sqlite.Insert | postgresql.Insert":
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def batches(items: Sequence[T], size: int = MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    """Runs of at most `size` items; by default, as many as one statement can take."""
    return (items[start : start + size] for start in range(0, len(items), size))
