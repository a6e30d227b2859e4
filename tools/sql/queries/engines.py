"""The second layer of safety: connections that cannot write, and queries that the database cancels."""

import datetime as dt
import math
import re
import sqlite3
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, NoSuchModuleError

from tools.sql.addresses import with_secrets, without_secrets
from tools.sql.catalog import Database
from tools.sql.failures import Misspoken, TooSlow, Unreachable

CONNECT_SECONDS = 10
MOST_CHARACTERS = 50_000_000
BATCH = 500
GUARDED = ("sqlite", "postgres", "mysql", "duckdb")
"""The dialects whose connections Legajo can itself make read-only."""
DUCKDB_LOCKED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    "memory_limit": "2GB",
}


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False


def fetch(database: Database, sql: str, most: int | None = None) -> Rows:
    """Run SQL that the guard has admitted, or that Legajo wrote itself."""
    most = most or database.limits.rows
    rows: list[list[Any]] = []
    size = 0
    with (
        connect(database, database.limits.seconds) as db,
        closing(stream(database, db, sql, database.limits.seconds, most + 1)) as found,
    ):
        columns = list(next(found))
        for row in found:
            if len(rows) == most or size > MOST_CHARACTERS:
                return Rows(columns, rows, truncated=True)
            rows.append([_plain(cell) for cell in row])
            size += sum(len(cell) for cell in rows[-1] if isinstance(cell, str))
    return Rows(columns, rows)


def stream(
    database: Database, db: Connection, sql: str, seconds: float, most: int
) -> Generator[Sequence[Any], None, None]:
    """The columns' names, then the rows, which are fetched only as they are asked for."""
    driver = db.connection.driver_connection
    cancel = getattr(driver, "interrupt", None) or getattr(driver, "cancel", lambda: None)
    timer = threading.Timer(seconds, cancel)
    timer.daemon = True
    deadline = time.monotonic() + seconds
    timer.start()
    try:
        if database.dialect == "mysql":
            db.exec_driver_sql(f"SET sql_select_limit = {most}")
        options = {"no_parameters": True, "stream_results": database.backend != "duckdb"}
        with db.exec_driver_sql(sql, execution_options=options) as result:
            yield list(result.keys()) if result.returns_rows else []
            while result.returns_rows and (batch := result.fetchmany(BATCH)):
                if time.monotonic() > deadline:
                    raise TooSlow(seconds)
                yield from batch
    except DBAPIError as error:
        if time.monotonic() >= deadline:
            raise TooSlow(seconds) from None
        cause = _cause(database, error.orig)
        raise Misspoken(
            en=f"{database.name} could not run the query: {cause}.",
            es=f"{database.name} no pudo ejecutar la consulta: {cause}.",
        ) from None
    finally:
        timer.cancel()


@contextmanager
def connect(database: Database, seconds: float) -> Iterator[Connection]:
    """A new connection each time, so that nothing is left locked or set. It is never committed."""
    try:
        with database.kept(_engine).connect() as db:
            take_precautions(db, seconds)
            yield db
    except DBAPIError as error:
        raise Unreachable(database.name, _cause(database, error.orig)) from None


def take_precautions(db: Connection, seconds: float) -> None:
    for statement in _precautions(db, seconds):
        db.exec_driver_sql(statement)


def _precautions(db: Connection, seconds: float) -> list[str]:
    milliseconds = math.ceil(seconds * 1000)
    match db.dialect.name:
        case "sqlite":
            return ["PRAGMA query_only = ON"]
        case "postgresql":
            return [
                "SET TRANSACTION READ ONLY",
                f"SET LOCAL statement_timeout = {milliseconds}",
                "SET LOCAL standard_conforming_strings = on",
            ]
        case "mysql" | "mariadb":
            mariadb = getattr(db.dialect, "is_mariadb", False)
            return [
                "SET SESSION TRANSACTION READ ONLY",
                f"SET max_statement_time = {seconds}"
                if mariadb
                else f"SET max_execution_time = {milliseconds}",
                # The server must read quotes and backslashes as the guard did.
                "SET sql_mode = ''",
            ]
        case "duckdb":
            return ["ROLLBACK", "BEGIN TRANSACTION READ ONLY"]
    return []


def _engine(database: Database) -> Engine:
    try:
        url = with_secrets(database.url, database.environment)
    except KeyError as error:
        raise Unreachable(database.name, f"the environment variable {error.args[0]} is not set") from None
    options: dict[str, Any] = {}
    if database.load:
        from duckdb_engine import ConnectionWrapper

        held = database.load()
        options["creator"] = lambda: ConnectionWrapper(held.cursor())
    elif database.backend == "duckdb":
        options["connect_args"] = {"read_only": True, "config": dict(DUCKDB_LOCKED)}
    elif database.backend == "sqlite":
        options["creator"] = lambda: _open_sqlite(Path(url.database or ""))
    elif url.drivername.endswith(("+psycopg", "+pymysql")):
        options["connect_args"] = {"connect_timeout": CONNECT_SECONDS}
    try:
        return create_engine(url, poolclass=NullPool, **options)
    except (NoSuchModuleError, ImportError):
        raise Unreachable(
            database.name, f"the SQLAlchemy driver for {url.drivername} is not installed"
        ) from None


def _open_sqlite(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_CHARACTERS)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _cause(database: Database, error: BaseException | None) -> str:
    text = str(error.args[-1]) if error and error.args else type(error).__name__
    text = without_secrets(text, database.kept(_engine).url)
    # What follows quotes the query as the guard rewrote it, or guesses at names that may be hidden.
    first = re.split(r"\n|,? (?:Candidate|Did you mean)", text.strip())[0]
    return first[:300].rstrip(".!")


def _plain(cell: Any) -> Any:
    """As JSON holds it, so that a result is the same before and after it is stored."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else str(cell)
    if isinstance(cell, Decimal):
        if cell.is_finite() and cell == cell.to_integral_value():
            return int(cell)
        # An amount too long for a float keeps its cents as text; an average need not keep its tail.
        return float(cell) if cell.is_finite() and abs(cell) < 10**13 else str(cell)
    if isinstance(cell, bytes | memoryview):
        return f"({len(cell)} bytes)"
    if isinstance(cell, dt.date | dt.time | dt.timedelta):
        return str(cell)
    return to_jsonable_python(cell, fallback=str, bytes_mode="hex", inf_nan_mode="strings")
