"""The one workspace that a server's process opens, and the user that a run acts as."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from langgraph.runtime import Runtime

from legajo import Legajo
from legajo.hosting import Caller, ThreadRecord
from tools.errors import NotAllowed
from tools.messages import EnglishText
from tools.scope import LOCAL_USER
from tools.settings import Settings


@cache
def opened() -> Legajo:
    return Legajo.open(Settings())


def acting_as(user: str = LOCAL_USER) -> Legajo:
    return opened().as_user(user)


@cache
def thread_updater() -> Callable[[Sequence[ThreadRecord]], None]:
    """The function that brings the server's own record of some threads in step with the workspace's."""
    if opened().settings.redis_url:
        return opened().hosting.update_aegra
    from ui.server.memory_runtime import InMemoryThreads

    return InMemoryThreads(opened().hosting).update


def authenticated_caller(runtime: Runtime[Any]) -> Caller:
    """The run's authenticated user. A client cannot forge one: it sends JSON, which has no `identity`."""
    if runtime.server_info and runtime.server_info.user:
        return Caller(str(runtime.server_info.user.identity))
    if acting_as().accounts.users_exist():
        raise NotAllowed(
            EnglishText("This workspace has users, and the request has none. Start it with `legajo serve`.")
        )
    return Caller(LOCAL_USER)
