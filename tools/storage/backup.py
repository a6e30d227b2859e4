"""Copying a workspace's rows into another, on SQLite or PostgreSQL either way."""

from sqlalchemy import Connection, Integer, Table, bindparam, delete, func, insert, select, text, update

from tools.storage.revision import current_revision, next_revision
from tools.storage.tables import whole_schema
from tools.storage.tables.forms import submissions
from tools.storage.tables.sources import originals, revision
from tools.storage.tables.threads import threads
from tools.storage.workspace import Workspace

ROWS_A_BATCH = 2000


def copy_rows(source: Workspace, target: Workspace) -> None:
    """`target` becomes what `source` was at one moment, in one transaction. Both may be in use."""
    tables = whole_schema().sorted_tables
    with source.snapshot() as old, target.write() as new:
        reached = next_revision(new)
        if new.dialect.name == "postgresql":
            names = ", ".join(map(new.dialect.identifier_preparer.format_table, tables))
            new.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
        for table in reversed(tables):
            new.execute(delete(table))
        for table in tables:
            _copy(old, new, table)
        # Past both counts, so that running processes see a change and load everything again.
        next_revision(new)
        new.execute(update(revision), {"number": max(reached, current_revision(old)[0])})
        next_revision(new, rewriting=True)
        new.execute(update(threads), {"holder": None, "held_until": 0})
        # Whatever was waiting to be sent may have been sent since.
        waiting = submissions.c.status.in_(("queued", "sending"))
        new.execute(update(submissions).where(waiting), {"may_have_arrived": True})
    target.flush_log()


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
