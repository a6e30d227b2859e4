"""What a server needs to host the graph, and to keep its own record of threads in step with the workspace.

A thread may have begun in the CLI or the UI, the server may have restarted, and erasure drops checkpoints.
So the thread that a request is about to read is first put back in the server's record.
"""

import datetime as dt
import time
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore
from sqlalchemy import ColumnElement, Row, select

from graph import assistant
from graph.assistant import read_request
from graph.history import RECENT_TURNS
from graph.provenance import viewer_of
from graph.state import LONGEST_MESSAGE, TurnRequest
from graph.turn_lock import hold
from graph.turns import Caller
from legajo.configuration import ServerLimits
from legajo.operations import Operations
from legajo.threads import Threads
from tools.storage import server_copies
from tools.storage.database import upsert
from tools.storage.tables.threads import forgotten_threads, thread_metadata, threads, turns
from tools.storage.threads import find_thread, last_turns, open_thread

__all__ = ["LONGEST_MESSAGE", "Caller", "Hosting", "ThreadRecord", "TurnRequest", "read_request"]


@dataclass
class ThreadRecord:
    """What a server must know of a thread."""

    id: UUID
    owner: str
    metadata: dict[str, Any]
    created: dt.datetime
    updated: dt.datetime
    status: str
    begun: bool
    running: bool
    values: dict[str, Any] | None = None

    @classmethod
    def of(cls, row: Row[Any]) -> "ThreadRecord | None":
        """None if the thread's id is no UUID, as when it was named in the CLI: no server can address it."""
        try:
            thread = UUID(row.id)
        except ValueError:
            return None
        if str(thread) != row.id:
            return None
        return cls(
            thread,
            row.owner,
            (row.given or {}) | {"owner": row.owner, "graph_id": "legajo"},
            dt.datetime.fromtimestamp(row.created, dt.UTC),
            dt.datetime.fromtimestamp(row.updated, dt.UTC),
            "interrupted" if row.waiting and row.waiting[-1]["confirm"] else "idle",
            begun=row.length > 0,
            running=row.held_until > time.time(),
        )


class ForgottenThread(NamedTuple):
    """A thread that an erasure has reached, and when."""

    at: float
    is_deleted: bool
    """The thread itself is gone, and not only some of its turns."""


class Hosting(Operations):
    def graph(self, identify: assistant.Identify) -> CompiledStateGraph[Any, Any, Any, Any]:
        """The graph, compiled with no checkpointer or store, which the server adds."""
        # LangGraph's server hides the message of any error but Python's own.
        flow = assistant.build(self.services, identify, error_type=RuntimeError, whole=True)
        return flow.compile(name="legajo")

    def checkpointer(self) -> AbstractAsyncContextManager[BaseCheckpointSaver[Any]]:
        return self.services.checkpoints.async_saver()

    def store(self) -> AbstractAsyncContextManager[BaseStore]:
        return self.services.checkpoints.async_store()

    def limits(self) -> ServerLimits:
        return self.services.workspace.preferences.get(ServerLimits)

    def claim(self, thread: str, metadata: dict[str, Any]) -> Sequence[ThreadRecord]:
        """Make this user the owner of a thread that the server is about to create.

        Returns the thread's record if it exists already, and otherwise nothing.
        """
        scope, workspace = self.scope, self.services.workspace
        with workspace.read() as db:
            known = find_thread(db, scope, thread)
        if known:
            return self.thread(thread, with_state=True)
        if metadata.get("collection"):
            Threads(self.services, self.user).start(str(metadata["collection"]), thread)
        with workspace.write() as db:
            open_thread(db, scope, thread)
        self.add_metadata(thread, metadata)
        return []

    def thread(self, thread: str, with_state: bool) -> Sequence[ThreadRecord]:
        """The thread's record, if it exists. Another user's thread is refused here."""
        scope = self.scope
        with self.services.workspace.read() as db:
            find_thread(db, scope, thread)
        found = self.threads(threads.c.id == thread)
        for record in found:
            if with_state and record.begun and not record.running:
                record.values = self._state(thread) or self._rebuild_checkpoint(thread)
        return found

    def threads(self, *conditions: ColumnElement[bool]) -> Sequence[ThreadRecord]:
        last = (turns.c.thread == threads.c.id) & (turns.c.position == threads.c.length)
        chosen = select(threads, thread_metadata.c["values"].label("given"), turns.c.waiting)
        chosen = chosen.select_from(threads.outerjoin(thread_metadata).outerjoin(turns, last))
        with self.services.workspace.read() as db:
            rows = db.execute(chosen.where(threads.c.owner == self.user, *conditions)).all()
        return [record for row in rows if (record := ThreadRecord.of(row))]

    def add_metadata(self, thread: str, metadata: dict[str, Any]) -> None:
        for record in self.threads(threads.c.id == thread) if metadata else ():
            merged = {"values": record.metadata | metadata}
            with self.services.workspace.write() as db:
                row = upsert(db, thread_metadata).values(thread=thread, **merged)
                db.execute(row.on_conflict_do_update(index_elements=["thread"], set_=merged))

    def checkpoint_id(self, thread: str) -> str | None:
        latest = self.services.checkpoints.latest(thread)
        return latest["id"] if latest else None

    def forgotten(self, since: float) -> dict[str, ForgottenThread]:
        """All users' threads that an erasure in any process has reached after `since`, by id."""
        gone = forgotten_threads.outerjoin(threads, threads.c.id == forgotten_threads.c.thread)
        chosen = select(forgotten_threads, threads.c.owner).select_from(gone)
        with self.services.workspace.read() as db:
            rows = db.execute(chosen.where(forgotten_threads.c.at > since))
            return {row.thread: ForgottenThread(row.at, row.owner is None) for row in rows}

    def update_aegra(self, records: Sequence[ThreadRecord]) -> None:
        """Write these threads to Aegra's table, which is in the workspace's own PostgreSQL database."""
        rows = [
            {
                "thread_id": str(record.id),
                "user_id": record.owner,
                "metadata_json": record.metadata,
                "status": record.status,
                "created_at": record.created,
                "updated_at": record.updated,
            }
            for record in sorted(records, key=lambda record: record.id)
        ]
        if rows:
            with self.services.workspace.write() as db:
                server_copies.put_aegra_threads(db, rows)

    def aegra_run_status(self, run: str) -> str | None:
        with self.services.workspace.read() as db:
            return server_copies.aegra_run_status(db, run)

    def _state(self, thread: str) -> dict[str, Any] | None:
        saved = self.services.checkpoints.latest(thread)
        return {key: saved["channel_values"].get(key) for key in ("messages", "result")} if saved else None

    def _rebuild_checkpoint(self, thread: str) -> dict[str, Any] | None:
        """Rebuild the checkpoint from the stored turns, with its interrupt if a form awaits a yes."""
        graph, workspace, scope = self.services.graph, self.services.workspace, self.scope
        config: Any = {"configurable": {"thread_id": thread}}
        with hold(workspace, scope, thread):
            with workspace.read() as db:
                recent = last_turns(db, viewer_of(scope, self.services), thread, RECENT_TURNS)
            if recent and not self._state(thread):
                graph.update_state(config, assistant.transcript(recent), as_node="turn")
                graph.invoke(None, config)
        return self._state(thread)
