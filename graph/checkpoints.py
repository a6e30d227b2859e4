"""LangGraph's checkpointer and store on a workspace. All interfaces share them; Aegra brings its own."""

import asyncio
import sqlite3
import weakref
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, cast

from filelock import FileLock

from graph.memory_backups import settle_notes
from tools.lazy import close_parts, lazy
from tools.storage.database import LOCK_WAIT_SECONDS
from tools.storage.workspace import Workspace
from tools.storage.write_ahead_log import empty_log_soon

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint
    from langgraph.store.base import BaseStore

CHECKPOINTS_FILE = "checkpoints.sqlite"
MEMORY_FILE = "memory.sqlite"
# Checkpoints can be rebuilt from the turns, so they need not wait for the disk.
PRAGMAS = "PRAGMA secure_delete=ON; PRAGMA synchronous=NORMAL;"

# A trigger in the SQLite file, so that the server's own connection prunes old checkpoints too.
KEEP_ONLY_THE_LATEST = """
CREATE TRIGGER IF NOT EXISTS keep_only_the_latest AFTER INSERT ON checkpoints BEGIN
    DELETE FROM checkpoints WHERE thread_id = NEW.thread_id AND checkpoint_id < NEW.checkpoint_id;
    DELETE FROM writes WHERE thread_id = NEW.thread_id AND checkpoint_id < NEW.checkpoint_id;
END
"""


class Checkpoints:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._on_postgres = workspace.settings.database_url is not None
        self._setting_up = FileLock(workspace.folder / "checkpoints.lock")

    @lazy
    def saver(self) -> "BaseCheckpointSaver[Any]":
        if self._on_postgres:
            from langgraph.checkpoint.postgres import PostgresSaver

            shared = PostgresSaver(self._pool)
            with self._setting_up:
                shared.setup()
            return shared
        from langgraph.checkpoint.sqlite import SqliteSaver

        saver = SqliteSaver(self._connect(CHECKPOINTS_FILE, isolation_level="IMMEDIATE"))
        saver.conn.executescript(PRAGMAS)
        with self._setting_up:
            saver.setup()
            saver.conn.execute(KEEP_ONLY_THE_LATEST)
        return saver

    @lazy
    def store(self) -> "BaseStore":
        """The store of users' notes. Opening it applies the changes that a killed restore left pending."""
        store: Any
        if self._on_postgres:
            from langgraph.store.postgres import PostgresStore

            store = PostgresStore(self._pool)
        else:
            from langgraph.store.sqlite import SqliteStore

            store = SqliteStore(self._connect(MEMORY_FILE))
            # The store keeps the rollback journal, which each commit deletes, so no erased note stays there.
            store.conn.execute("PRAGMA secure_delete=ON")
        with self._setting_up:
            store.setup()
        settle_notes(self._workspace, store)
        return cast("BaseStore", store)

    @asynccontextmanager
    async def async_saver(self) -> AsyncIterator["BaseCheckpointSaver[Any]"]:
        """The same checkpoints, for LangGraph's server."""
        await asyncio.to_thread(lambda: self.saver)
        if self._on_postgres:
            from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

            async with self._async_pool() as pool:
                yield AsyncPostgresSaver(pool)
        else:
            from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

            async with AsyncSqliteSaver.from_conn_string(self._file(CHECKPOINTS_FILE)) as saver:
                await saver.conn.executescript(f"{PRAGMAS} PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000};")
                yield saver

    @asynccontextmanager
    async def async_store(self) -> AsyncIterator["BaseStore"]:
        """The same notes, for LangGraph's server."""
        await asyncio.to_thread(lambda: self.store)
        if self._on_postgres:
            from langgraph.store.postgres.aio import AsyncPostgresStore

            async with self._async_pool() as pool:
                yield AsyncPostgresStore(pool)
        else:
            from langgraph.store.sqlite.aio import AsyncSqliteStore

            async with AsyncSqliteStore.from_conn_string(self._file(MEMORY_FILE)) as notes:
                await notes.conn.execute("PRAGMA secure_delete=ON")
                await notes.setup()
                yield notes

    def latest(self, thread: str) -> "Checkpoint | None":
        return self.saver.get({"configurable": {"thread_id": thread}})

    def forget(self, thread_ids: Sequence[str]) -> None:
        """Drop these threads' checkpoints, and the servers' copies of them. The next turn rebuilds them.

        To erase, call the workspace's `flush_log` afterwards, which waits for the checkpoints' log too.
        """
        from tools.storage.server_copies import forget_served

        if thread_ids:
            with self._workspace.write() as db:
                forget_served(db, thread_ids)
        path = self._workspace.folder / CHECKPOINTS_FILE
        if not (self._on_postgres or path.exists()):
            return
        for thread in thread_ids:
            self.saver.delete_thread(thread)
        if path.exists():
            empty_log_soon(path)

    def _file(self, name: str) -> str:
        return str(self._workspace.folder / name)

    def _connect(self, name: str, isolation_level: Any = None) -> sqlite3.Connection:
        return sqlite3.connect(
            self._file(name), LOCK_WAIT_SECONDS, isolation_level=isolation_level, check_same_thread=False
        )

    @lazy
    def _pool(self) -> Any:
        from psycopg_pool import ConnectionPool

        pool = ConnectionPool(**self._connection(), min_size=1, max_size=8, open=True)
        weakref.finalize(self, pool.close)
        return pool

    def _async_pool(self) -> Any:
        from psycopg_pool import AsyncConnectionPool

        return AsyncConnectionPool(**self._connection(), open=False)

    def _connection(self) -> dict[str, Any]:
        from psycopg.rows import dict_row

        url = self._workspace.engine.url.set(drivername="postgresql")
        options = {"autocommit": True, "row_factory": dict_row}
        return {"conninfo": url.render_as_string(hide_password=False), "kwargs": options}

    def close(self) -> None:
        close_parts(self)
