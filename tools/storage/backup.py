"""Copying a workspace's rows out to a SQLite file and back, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Integer, Table, bindparam, delete, func, insert, select, text, update

from tools.settings import Settings
from tools.storage.revision import current_revision, next_revision, revise_every_source
from tools.storage.scratch import unwritable
from tools.storage.server_copies import forget_served
from tools.storage.tables import whole_schema
from tools.storage.tables.access import sessions
from tools.storage.tables.channels import channel_codes, channel_files, channel_inbox
from tools.storage.tables.segments import segments
from tools.storage.tables.sources import originals, revision
from tools.storage.tables.threads import forgotten_threads, threads
from tools.storage.transactions import DATABASE_FILE
from tools.storage.workspace import Workspace

SKIPPED: tuple[Table, ...] = (
    forgotten_threads,
    segments,
    sessions,
    channel_files,
    channel_inbox,
    channel_codes,
)
"""The tables whose rows a backup leaves out, and that a restore empties."""
ROWS_A_BATCH = 2000


def open_copy(folder: Path) -> closing[Workspace]:
    """Open the copy of a workspace in `folder`, migrating it if it is of an earlier release."""
    return closing(Workspace(Settings(workspace=folder, database_url=None)))


@contextmanager
def copied(workspace: Workspace, folder: Path) -> Iterator[Workspace]:
    """Copy a workspace, which may be in use, to `folder` as it was at one moment, and yield the copy."""
    on_sqlite = workspace.engine.dialect.name == "sqlite"
    if on_sqlite:
        _copy_file(workspace, folder)
        workspace.tidy()
    with open_copy(folder) as copy:
        if not on_sqlite:
            with workspace.snapshot() as old, copy.write() as new:
                _copy_rows(old, new)
        with copy.write() as new:
            for table in SKIPPED:
                new.execute(delete(table))
        yield copy
        copy.flush_log()


@contextmanager
def exclusively(workspace: Workspace) -> Iterator[Connection]:
    """A transaction that every other writer waits for."""
    with workspace.write() as db:
        next_revision(db)
        if db.dialect.name == "postgresql":
            names = map(db.dialect.identifier_preparer.format_table, whole_schema().sorted_tables)
            db.execute(text(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE"))
        yield db


def replace_rows(saved: Connection, present: Connection) -> list[str]:
    """Replace the rows of `present`, held `exclusively`, with `saved`'s. Returns the thread ids of both."""
    reached = max(current_revision(db)[0] for db in (saved, present))
    known = {thread for db in (saved, present) for thread in db.scalars(select(threads.c.id))}
    known.update(present.scalars(select(forgotten_threads.c.thread)))
    _copy_rows(saved, present)
    # The revision goes past both databases', so that running processes load everything again.
    next_revision(present)
    present.execute(update(revision), {"number": reached})
    revise_every_source(present)
    present.execute(update(threads), {"holder": None, "held_until": 0})
    if known:
        forget_served(present, sorted(known))
    return sorted(known)


def _copy_file(workspace: Workspace, folder: Path) -> None:
    """Copy with VACUUM INTO, which is far quicker than row by row: erasures wait until the reading ends."""
    with workspace.read() as db:
        driver: Any = db.connection.driver_connection
        try:
            driver.execute("VACUUM INTO ?", [str(folder / DATABASE_FILE)])
        except sqlite3.OperationalError as error:
            raise unwritable(folder.parent, error) from error


def _copy_rows(old: Connection, new: Connection) -> None:
    tables = whole_schema().sorted_tables
    for table in reversed(tables):
        new.execute(delete(table))
    for table in tables:
        if table not in SKIPPED:
            _copy(old, new, table)


def _copy(old: Connection, new: Connection, table: Table) -> None:
    # A row may point to a later one of its own table, so such links are set last.
    links = [key.parent for key in table.foreign_keys if key.column.table is table]
    chosen = select(*(column for column in table.c if column.name not in {link.name for link in links}))
    rows = old.execute(chosen.execution_options(yield_per=1 if table is originals else ROWS_A_BATCH))
    for batch in rows.mappings().partitions():
        new.execute(insert(table), [dict(row) for row in batch])
    for link in links:
        pairs = old.execute(select(table.c.id, link).where(link.is_not(None))).all()
        if changes := [{"row": row, link.name: linked} for row, linked in pairs]:
            new.execute(update(table).where(table.c.id == bindparam("row")), changes)
    serial = table.autoincrement_column
    if new.dialect.name == "postgresql" and serial is not None and isinstance(serial.type, Integer):
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        new.execute(select(func.setval(sequence, func.greatest(func.max(serial), func.nextval(sequence)))))
