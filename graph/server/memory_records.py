"""The threads and runs that LangGraph's server holds in memory."""

import datetime as dt
import threading
import time
from collections.abc import Sequence
from typing import Any

from langgraph_runtime_inmem.database import GLOBAL_STORE
from sqlalchemy import select

from graph.server.records import Record
from tools.services import Services
from tools.storage.tables.server import forgotten_threads
from tools.storage.tables.threads import threads

OVERLAP_SECONDS = 130
"""An erasure is stamped before it commits, and may wait this long for the database."""


class MemoryRecords:
    def __init__(self, services: Services) -> None:
        self._workspace = services.workspace
        self._lock = threading.Lock()
        self._looked = time.time()
        self._held: Any = GLOBAL_STORE
        # It would pickle questions and answers to a file that erasure cannot reach.
        self._held.flag = "r"

    def update(self, records: Sequence[Record]) -> None:
        with self._lock:
            self._drop_forgotten()
            known = {thread["thread_id"]: thread for thread in self._held["threads"]}
            for record in records:
                now = {
                    "status": record.status,
                    "updated_at": record.updated,
                    "values": None,
                    "interrupts": {},
                }
                now["state_updated_at"] = record.updated
                if (thread := known.get(record.id)) is None:
                    first = {"thread_id": record.id, "created_at": record.created, "config": {}}
                    thread = {**first, "metadata": record.metadata, **now}
                    self._held["threads"].append(thread)
                elif thread["status"] != "busy" and _written(thread) < record.updated:
                    thread.update(now)
                    thread["metadata"]["graph_id"] = "legajo"
                thread["values"] = thread["values"] or record.values

    def _drop_forgotten(self) -> None:
        """What erasure, in any process, has reached: the threads' values and their finished runs."""
        since, self._looked = self._looked - OVERLAP_SECONDS, time.time()
        gone = forgotten_threads.outerjoin(threads, threads.c.id == forgotten_threads.c.thread)
        chosen = select(forgotten_threads, threads.c.owner).select_from(gone)
        with self._workspace.read() as db:
            forgotten = {row.thread: row for row in db.execute(chosen.where(forgotten_threads.c.at > since))}
        if not forgotten:
            return
        for thread in list(self._held["threads"]):
            row = forgotten.get(str(thread["thread_id"]))
            if row and _written(thread).timestamp() <= row.at:
                thread.update(values=None, interrupts={}, error=None)
                if row.owner is None and thread["status"] != "busy":
                    self._held["threads"].remove(thread)
        for run in list(self._held["runs"]):
            row = forgotten.get(str(run["thread_id"]))
            if (
                row
                and run["created_at"].timestamp() <= row.at
                and run["status"] not in ("pending", "running")
            ):
                self._held["runs"].remove(run)


def _written(thread: dict[str, Any]) -> dt.datetime:
    moment: dt.datetime = thread.get("state_updated_at") or thread["created_at"]
    return moment
