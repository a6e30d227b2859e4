"""API servers' copies of threads: having them erased, and reading and writing Aegra's own tables."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, DateTime, Text, column, delete, inspect, literal, select, table, update
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql import JSONB

from tools.storage.database import batches, upsert
from tools.storage.tables.threads import forgotten_threads, threads

# Aegra's tables, which it makes and migrates itself.
aegra_threads = table(
    "thread",
    *(column(name, Text) for name in ("thread_id", "user_id", "status")),
    *(column(name, DateTime(timezone=True)) for name in ("created_at", "updated_at")),
    column("metadata_json", JSONB),
)
aegra_runs = table("runs", column("thread_id", Text), column("status", Text))


def forget_served(db: Connection, thread_ids: Sequence[str]) -> None:
    """Note that servers must drop their copies of these threads, and erase Aegra's now."""
    now = time.time()
    noted = upsert(db, forgotten_threads).on_conflict_do_update(index_elements=["thread"], set_={"at": now})
    db.execute(noted, [{"thread": thread, "at": now} for thread in sorted(set(thread_ids))])
    if db.dialect.name != "postgresql" or not inspect(db).has_table(aegra_runs.name):
        return
    held, runs = aegra_threads.c, aegra_runs.c
    for ids in batches(thread_ids):
        db.execute(
            delete(aegra_runs).where(runs.thread_id.in_(ids), runs.status.not_in(("pending", "running")))
        )
        these = held.thread_id.in_(ids)
        db.execute(delete(aegra_threads).where(these, held.thread_id.not_in(select(threads.c.id))))
        # Aegra names a thread after its first message, so the name goes too.
        unnamed = held.metadata_json.op("-")(literal("thread_name", Text))
        db.execute(update(aegra_threads).where(these).values(metadata_json=unnamed))


def put_aegra_threads(db: Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Add the threads that Aegra lacks, and set the status of those that changed elsewhere."""
    held, row = aegra_threads.c, postgresql.insert(aegra_threads)
    new = row.excluded
    merged = held.metadata_json.concat(new.metadata_json)
    changes = {"status": new.status, "updated_at": new.updated_at, "metadata_json": merged}
    changed_elsewhere = (held.status != "busy") & (held.updated_at < new.updated_at)
    db.execute(row.on_conflict_do_update(None, ["thread_id"], None, changes, changed_elsewhere), rows)


def aegra_run_status(db: Connection, run: str) -> str | None:
    status: str | None = db.scalar(select(aegra_runs.c.status).where(column("run_id") == run))
    return status
