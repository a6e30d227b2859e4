"""The graph, its checkpointer and its store for a LangGraph server, as `langgraph.json` names them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from anyio.to_thread import run_sync
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.runtime import Runtime
from langgraph.store.sqlite.aio import AsyncSqliteStore
from sqlalchemy import select

from graph import assistant
from graph.checkpoints import CHECKPOINTS_FILE, MEMORY_FILE, PRAGMAS, open_checkpointer, open_store
from tools.errors import NotAllowed
from tools.scope import LOCAL_USER
from tools.services import Services
from tools.settings import Settings
from tools.storage.database import LOCK_WAIT_SECONDS
from tools.storage.tables.access import users


@cache
def services() -> Services:
    return Services(Settings())


def authenticated_user(runtime: Runtime[Any]) -> str:
    """A client can put anything in the config and the context, but only JSON, which has no `identity`."""
    if runtime.server_info and runtime.server_info.user:
        return str(runtime.server_info.user.identity)
    with services().workspace.read() as db:
        if db.scalar(select(users.c.name).limit(1)):
            raise NotAllowed(
                "This workspace has users, and the request has none. Start it with `legajo serve`."
            )
    return LOCAL_USER


graph = assistant.build(services, authenticated_user).compile(name="legajo")


# The server shares the files that the CLI and the UI use, so that erasure reaches it and memory is one.
@asynccontextmanager
async def checkpointer() -> AsyncIterator[AsyncSqliteSaver]:
    await run_sync(lambda: services().shared(open_checkpointer))
    async with AsyncSqliteSaver.from_conn_string(
        str(services().workspace.folder / CHECKPOINTS_FILE)
    ) as saver:
        await saver.conn.executescript(f"{PRAGMAS} PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000};")
        yield saver


@asynccontextmanager
async def store() -> AsyncIterator[AsyncSqliteStore]:
    await run_sync(lambda: services().shared(open_store))
    async with AsyncSqliteStore.from_conn_string(str(services().workspace.folder / MEMORY_FILE)) as notes:
        await notes.conn.execute("PRAGMA secure_delete=ON")
        await notes.setup()
        yield notes
