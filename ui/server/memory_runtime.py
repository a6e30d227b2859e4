"""The one adapter to the private parts of LangGraph's in-memory server. `pyproject.toml` bounds its version.

The server has no public way to do any of this:
- It looks for new runs only twice a second, which is longer than most turns take.
- It knows nothing of threads that began in the CLI or the app, or before it restarted.
- It keeps questions and answers, in memory and in a pickle, where an erasure would not reach them.
"""

import asyncio
import datetime as dt
import threading
import time
from collections.abc import AsyncIterator, Sequence
from typing import Any

from langgraph_runtime_inmem.database import GLOBAL_STORE
from langgraph_runtime_inmem.ops import Runs

from legajo.hosting import Hosting, ThreadRecord

POLL_SECONDS, POLLS = 0.02, 25
OVERLAP_SECONDS = 130
"""How far back to look again for erasures: one is stamped, and may then wait this long to commit."""

_next_runs = Runs.next


def start_runs_promptly() -> None:
    Runs.next = staticmethod(_next_runs_promptly)


class InMemoryThreads:
    """The in-memory server's own record of threads, kept in step with the workspace."""

    def __init__(self, hosting: Hosting) -> None:
        self._hosting = hosting
        self._lock = threading.Lock()
        self._looked = time.time()
        self._held: Any = GLOBAL_STORE
        # Read-only, or the server would pickle questions and answers to a file that erasure cannot reach.
        self._held.flag = "r"

    def update(self, records: Sequence[ThreadRecord]) -> None:
        """Add the threads that the server lacks, and set the status of those that changed elsewhere."""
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
        """Drop the values and finished runs of the threads that an erasure, in any process, has reached."""
        since, self._looked = self._looked - OVERLAP_SECONDS, time.time()
        forgotten = self._hosting.forgotten(since)
        if not forgotten:
            return
        for thread in list(self._held["threads"]):
            row = forgotten.get(str(thread["thread_id"]))
            if row and _written(thread).timestamp() <= row.at:
                thread.update(values=None, interrupts={}, error=None)
                if row.is_deleted and thread["status"] != "busy":
                    self._held["threads"].remove(thread)
        for run in list(self._held["runs"]):
            row = forgotten.get(str(run["thread_id"]))
            if (
                row
                and run["created_at"].timestamp() <= row.at
                and run["status"] not in ("pending", "running")
            ):
                self._held["runs"].remove(run)


async def _next_runs_promptly(wait: bool, limit: int = 1) -> AsyncIterator[Any]:
    """The server's wait for runs, cut short by a new one. A poll reads only the latest, to stay cheap."""
    for _ in range(POLLS if wait else 0):
        await asyncio.sleep(POLL_SECONDS)
        if any(run["status"] == "pending" for run in GLOBAL_STORE["runs"][-1:]):
            break
    async for taken in _next_runs(False, limit):
        yield taken


def _written(thread: dict[str, Any]) -> dt.datetime:
    moment: dt.datetime = thread.get("state_updated_at") or thread["created_at"]
    return moment
