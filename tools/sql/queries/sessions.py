"""Setting up each engine's session: read-only, with a time limit, and on the workspace's clock."""

import datetime as dt
import math
from zoneinfo import ZoneInfo

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from tools.sql.catalog import Database
from tools.sql.queries.parsing import literal

MOST_CHARACTERS = 50_000_000
FIXED_OFFSET = "fixed_offset"
"""In a connection's `info`: the server does not know the time zone, and was given its present offset."""
_POSTGRES_TIMES = ("date", "time", "timetz", "timestamp", "timestamptz", "interval")


def prepare_session(db: Connection, database: Database, seconds: float) -> None:
    milliseconds = math.ceil(seconds * 1000)
    match database.dialect:
        case "sqlite":
            _run(db, "PRAGMA query_only = ON")
        case "postgres":
            _set_time_zone(db, database, "SET LOCAL TIME ZONE {}", "INTERVAL {} HOUR TO MINUTE")
            _run(
                db,
                "SET TRANSACTION READ ONLY",
                f"SET LOCAL statement_timeout = {milliseconds}",
                "SET LOCAL standard_conforming_strings = on",
                "SET LOCAL DateStyle = ISO",
            )
            if encoding := database.survey.encoding:
                _run(db, f"SET LOCAL client_encoding = {literal(encoding, 'postgres')}")
            _read_times_as_text(db)
        case "mysql":
            mariadb = getattr(db.dialect, "is_mariadb", False)
            limit = f"max_statement_time = {seconds}" if mariadb else f"max_execution_time = {milliseconds}"
            _set_time_zone(db, database, "SET time_zone = {}", "{}")
            _run(
                db,
                "SET SESSION TRANSACTION READ ONLY",
                # No other mode, as the server must read quotes and backslashes as the guard did.
                "SET sql_mode = 'ONLY_FULL_GROUP_BY'",
                # By default MySQL cuts a GROUP_CONCAT at 1,024 bytes, with no error.
                f"SET {limit}, group_concat_max_len = {MOST_CHARACTERS}",
            )
        case "duckdb":
            zone = literal(database.time_zone(), "duckdb")
            _run(db, "ROLLBACK", "BEGIN TRANSACTION READ ONLY", f"SET TimeZone = {zone}")


def allow_ungrouped(db: Connection) -> None:
    """Turn off MySQL's strict grouping, for a query whose grouping is checked against the data instead."""
    _run(db, "SET sql_mode = ''")


def _run(db: Connection, *statements: str) -> None:
    for statement in statements:
        db.exec_driver_sql(statement)


def _set_time_zone(db: Connection, database: Database, statement: str, as_offset: str) -> None:
    """Set the workspace's time zone, or else its present offset if the server does not know its name.

    MySQL knows no zone by name until its time zone tables are loaded.
    """
    zone = ZoneInfo(database.time_zone())
    try:
        _run(db, statement.format(literal(zone.key, database.dialect)))
    except DBAPIError:
        db.rollback()
        now = dt.datetime.now(zone)
        year = [(now - dt.timedelta(days=days)).astimezone(zone) for days in range(0, 365, 30)]
        if not (database.dialect == "mysql" and _keeps_the_same_time(db, year)):
            offset = f"{now:%z}"
            _run(db, statement.format(as_offset.format(f"'{offset[:3]}:{offset[3:]}'")))
            db.info[FIXED_OFFSET] = len({moment.utcoffset() for moment in year}) > 1


def _keeps_the_same_time(db: Connection, moments: list[dt.datetime]) -> bool:
    """Whether the server's own zone agrees at all these moments, as one in the firm's office does."""
    same = (f"FROM_UNIXTIME({int(one.timestamp())}) = '{one:%Y-%m-%d %H:%M:%S}'" for one in moments)
    return bool(db.exec_driver_sql(f"SELECT {' AND '.join(same)}").scalar())


def _read_times_as_text(db: Connection) -> None:
    """Have PostgreSQL's dates and times returned as text.

    Python has no `infinity`, no 24:00 and no year past 9999, and would count a month as 30 days.
    """
    if db.dialect.driver == "psycopg":
        from psycopg.types.string import TextLoader

        for kind in _POSTGRES_TIMES:
            db.connection.adapters.register_loader(kind, TextLoader)
