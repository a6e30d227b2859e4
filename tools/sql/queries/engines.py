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
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from pydantic_core import to_jsonable_python
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, NoSuchModuleError

from tools.errors import LegajoError
from tools.messages import Text
from tools.sql.addresses import with_secrets, without_secrets
from tools.sql.catalog import Database
from tools.sql.failures import InvalidSql, TooSlow, Ungrouped, Unreachable
from tools.sql.names import database_title
from tools.sql.queries.sessions import MOST_CHARACTERS, allow_ungrouped, prepare_session

CONNECT_SECONDS = 10
BATCH = 500
READ_ONLY_DIALECTS = ("sqlite", "postgres", "mysql", "duckdb")
"""The dialects whose connections Legajo can itself make read-only."""
DUCKDB_LOCKED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    "memory_limit": "2GB",
}
_MYSQL_UNGROUPED = (1055, 1140, 1463)


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False


def fetch(database: Database, sql: str, most: int | None = None, ungrouped: bool = False) -> Rows:
    """Run SQL that the guard has admitted, or that Legajo wrote itself."""
    most = most or database.limits.rows
    rows: list[list[Any]] = []
    size = 0
    with (
        connect(database, database.limits.seconds) as db,
        closing(stream(database, db, sql, database.limits.seconds, most + 1)) as found,
    ):
        if ungrouped and database.dialect == "mysql":
            allow_ungrouped(db)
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
    """Yield the column names, then the rows, which are fetched only as they are asked for."""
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
    except (DBAPIError, UnicodeError) as error:
        if time.monotonic() >= deadline:
            raise TooSlow(seconds) from None
        told = getattr(error, "orig", error)
        cause = _cause(told, db.engine.url)
        ungrouped = database.dialect == "mysql" and any(code in told.args for code in _MYSQL_UNGROUPED)
        said = Text(
            "{name} could not run the query: {cause}.", name=database_title(database.name), cause=cause
        )
        raise (Ungrouped(said) if ungrouped else InvalidSql(said)) from None
    finally:
        timer.cancel()


@contextmanager
def connect(database: Database, seconds: float) -> Iterator[Connection]:
    """A new connection, never committed or reused, so that no lock or setting is left behind."""
    engine = database.kept(_engine)
    with as_unreachable(database, engine.url):
        db = engine.connect()
    try:
        with db:
            prepare_session(db, database, seconds)
            yield db
    except DBAPIError as error:
        raise Unreachable(database.name, _cause(error.orig, engine.url)) from None


@contextmanager
def as_unreachable(database: Database, url: URL) -> Iterator[None]:
    """Turn any error into `Unreachable`: drivers raise all kinds for a wrong option or credential."""
    try:
        yield
    except (NoSuchModuleError, ImportError):
        raise Unreachable(
            database.name,
            Text("the SQLAlchemy driver for {drivername} is not installed", drivername=url.drivername),
        ) from None
    except LegajoError:
        raise
    except Exception as error:  # noqa: BLE001
        raise Unreachable(database.name, _cause(getattr(error, "orig", error), url)) from None


def sqlite_uri(path: PurePath) -> str:
    """A read-only URI for the file. SQLite refuses a host, so a network share's server goes in the path."""
    spelt = quote(path.as_posix(), safe="/:")
    return f"file://{'' if spelt.startswith('/') else '/'}{spelt}?mode=ro"


def _engine(database: Database) -> Engine:
    try:
        url = with_secrets(database.url, database.environment, database.saved_secrets())
    except KeyError as error:
        variable = error.args[0]
        raise Unreachable(
            database.name,
            Text("the environment variable {variable} is not set", variable=variable),
        ) from None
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
    if url.drivername.endswith("+psycopg") and "client_encoding" not in url.query:
        # Otherwise the driver returns the text of a SQL_ASCII database as bytes.
        options["connect_args"]["client_encoding"] = "utf8"
    with as_unreachable(database, url):
        return create_engine(url, poolclass=NullPool, **options)


def _open_sqlite(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(sqlite_uri(path), uri=True, check_same_thread=False)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_CHARACTERS)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _cause(error: BaseException | None, url: URL) -> Text:
    """The error's first line without secrets, in the server's own words, which Legajo cannot translate."""
    text = str(error.args[-1]) if error and error.args else type(error).__name__
    text = without_secrets(text, url)
    # The rest of the message quotes the guard's rewritten query, or suggests names that may be hidden.
    first = re.split(r"\n|,? (?:Candidate|Did you mean)", text.strip())[0]
    said = first[:300].rstrip(".!")
    return Text("{said}", said=said)


def _plain(cell: Any) -> Any:
    """The cell as a JSON value, so that a result is the same before and after it is stored."""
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
    if isinstance(cell, dt.timedelta) and cell.days < 0:
        return f"-{-cell}"
    if isinstance(cell, dt.date | dt.time | dt.timedelta):
        return str(cell)
    return to_jsonable_python(cell, fallback=str, bytes_mode="hex", inf_nan_mode="strings")
