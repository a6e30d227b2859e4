"""The checkpointer and the store of LangGraph's server. Aegra brings its own, on the same PostgreSQL.

They are those that the CLI and the UI use, so that a thread and a user's memory are one everywhere.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from anyio.to_thread import run_sync
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.base import BaseStore
from langgraph.store.sqlite.aio import AsyncSqliteStore

from graph.checkpoints import (
    CHECKPOINTS_FILE,
    MEMORY_FILE,
    PRAGMAS,
    open_checkpointer,
    open_store,
    postgres_address,
)
from graph.server.host import services
from tools.storage.database import LOCK_WAIT_SECONDS


@asynccontextmanager
async def checkpointer() -> AsyncIterator[BaseCheckpointSaver[Any]]:
    await run_sync(lambda: services().shared(open_checkpointer))
    if services().settings.database_url:
        from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

        async with _pool() as pool:
            yield AsyncPostgresSaver(pool)
    else:
        async with AsyncSqliteSaver.from_conn_string(_file(CHECKPOINTS_FILE)) as saver:
            await saver.conn.executescript(f"{PRAGMAS} PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000};")
            yield saver


@asynccontextmanager
async def store() -> AsyncIterator[BaseStore]:
    await run_sync(lambda: services().shared(open_store))
    if services().settings.database_url:
        from langgraph.store.postgres.aio import AsyncPostgresStore

        async with _pool() as pool:
            yield AsyncPostgresStore(pool)
    else:
        async with AsyncSqliteStore.from_conn_string(_file(MEMORY_FILE)) as notes:
            await notes.conn.execute("PRAGMA secure_delete=ON")
            await notes.setup()
            yield notes


def _file(name: str) -> str:
    return str(services().workspace.folder / name)


def _pool() -> Any:
    from psycopg.rows import dict_row
    from psycopg_pool import AsyncConnectionPool

    options = {"autocommit": True, "row_factory": dict_row}
    return AsyncConnectionPool(postgres_address(services()), kwargs=options, open=False)
