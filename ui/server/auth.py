"""Authentication of requests, and which of the server's own resources a user may reach."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from langgraph_sdk import Auth

from tools.errors import NotAllowed
from tools.messages import EnglishText
from tools.scope import LOCAL_USER
from ui.server.host import acting_as

auth = Auth()
admitted: ContextVar[str] = ContextVar("admitted")
"""The user of the request being served."""


def identify(headers: Mapping[str, str]) -> str:
    accounts = acting_as().accounts
    if not accounts.users_exist():
        return LOCAL_USER
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    if token := bearer if scheme.lower() == "bearer" else headers.get("x-api-key"):
        return accounts.authenticate(token)
    raise NotAllowed(EnglishText("This server needs a token. Send it as `Authorization: Bearer TOKEN`."))


@auth.authenticate
async def authenticate(headers: dict[Any, Any]) -> Auth.types.MinimalUserDict:
    """The user whose token the gate has checked. It raises for a request that has not passed the gate."""
    return {"identity": admitted.get()}


@auth.on
async def nothing_else(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """Deny by default: the store holds everyone's notes, and a scheduled run would outlive its token."""
    return False


@auth.on.assistants
async def assistants_are_read_only(ctx: Auth.types.AuthContext, value: Any) -> bool:
    return ctx.action in ("read", "search")


@auth.on.threads
async def threads_are_their_owners(ctx: Auth.types.AuthContext, value: Any) -> dict[str, Any]:
    mine = {"owner": ctx.user.identity}
    if ctx.action in ("create", "create_run", "update") and isinstance(value.get("metadata"), dict):
        value["metadata"].update(mine)
    return mine
