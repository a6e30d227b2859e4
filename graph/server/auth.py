"""Who a request is from, and what of the server's own resources is theirs."""

from collections.abc import Mapping
from typing import Any

from anyio.to_thread import run_sync
from langgraph_sdk import Auth

from graph.server.host import acting_as
from tools.errors import NotAllowed
from tools.scope import LOCAL_USER

auth = Auth()


def identify(headers: Mapping[str, str]) -> str:
    accounts = acting_as().accounts
    if not accounts.users_exist():
        return LOCAL_USER
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    if token := bearer if scheme.lower() == "bearer" else headers.get("x-api-key"):
        return accounts.authenticate(token)
    raise NotAllowed("This server needs a token. Send it as `Authorization: Bearer TOKEN`.")


@auth.authenticate
async def authenticate(headers: dict[Any, Any]) -> Auth.types.MinimalUserDict:
    # LangGraph's server gives bytes, and Aegra text.
    given = {_text(name): _text(value) for name, value in headers.items()}
    try:
        return {"identity": await run_sync(identify, given)}
    except NotAllowed as error:
        raise Auth.exceptions.HTTPException(401, str(error)) from error


@auth.on
async def nothing_else(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """The store holds everyone's memory, and a scheduled run would outlive its user's token."""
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


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value
