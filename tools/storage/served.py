"""Erasing what servers keep of threads: their own copies of questions and answers."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, DateTime, Text, column, delete, inspect, literal, select, table, update
from sqlalchemy.dialects.postgresql import JSONB

from tools.storage.database import batches, upsert
from tools.storage.tables.server import forgotten_threads
from tools.storage.tables.threads import threads

# Aegra's tables, which it makes and migrates itself.
aegra_threads = table(
    "thread",
    *(column(name, Text) for name in ("thread_id", "user_id", "status")),
    *(column(name, DateTime(timezone=True)) for name in ("created_at", "updated_at")),
    column("metadata_json", JSONB),
)
aegra_runs = table("runs", column("thread_id", Text), column("status", Text))


def forget_served(db: Connection, thread_ids: Sequence[str]) -> None:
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
        # It names a thread after its first message.
        unnamed = held.metadata_json.op("-")(literal("thread_name", Text))
        db.execute(update(aegra_threads).where(these).values(metadata_json=unnamed))
