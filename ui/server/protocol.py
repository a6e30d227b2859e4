"""The part of LangGraph's protocol that Legajo serves, and what is done before the server takes a request."""

import re
import uuid
from typing import Any

from langgraph.graph import add_messages

from legajo import Legajo
from legajo.hosting import TurnRequest, read_request
from tools.errors import EnglishError
from ui.server.host import thread_updater

# An allow-list, because the servers also have routes that deploy, truncate and schedule.
SERVED = re.compile(
    r"""
    GET\ /(info|me|submissions|openapi\.json)
    | (GET|DELETE)\ /sources(/[^/]+(/original)?)? | POST\ /(sources/search|feedback)
    | GET\ /sources/[^/]+/versions(/[^/]+)? | POST\ /sources/[^/]+/versions/[^/]+/restore
    | GET\ /matters/.+/(brief(/file)?|cost) | POST\ /matters/.+/(refresh|keep-current)
    | GET\ /agenda(\.ics)? | (GET|PATCH)\ /agenda/[^/]+ | POST\ /agenda(/[^/]+/(accept|decline))?
    | (GET|POST|PATCH|DELETE)\ /drafts(/[^/]+(/export|/mails|/versions(/[^/]+/restore)?)?)?
    | (GET|POST)\ /reviews | (GET|PATCH|DELETE)\ /reviews/\w+
    | GET\ /reviews/\w+/(cost|export) | POST\ /reviews/\w+/(fill|stop)
    | GET\ /connectors | (GET|POST|PATCH|DELETE)\ /connectors/[^/]+ | POST\ /connectors/[^/]+/sync
    | (GET|POST)\ /channels | DELETE\ /channels/\w+ | (POST|PATCH|DELETE)\ /channels/\w+/link
    | POST\ /connectors/[^/]+/sign-in | (GET|POST)\ /connectors/[^/]+/folders
    | (GET|POST|DELETE)\ /filing(/\w+){0,2}
    | POST\ /assistants/(search|count) | GET\ /assistants/[^/]+(/graph|/schemas|/subgraphs)?
    | POST\ /threads(/search|/count)?
    | (GET|PATCH|DELETE)\ /threads/[^/]+
    | (GET|POST)\ /threads/[^/]+/(state(/[^/]+)?|history|turns|stop|stream)
    | (GET|POST|DELETE)\ /threads/[^/]+/runs(/(?!crons)[^/]+(/join|/stream|/cancel)?)?
    | POST\ /runs(/wait|/stream|/cancel)?
    | (GET|POST|DELETE)\ /mcp/?
    """,
    re.VERBOSE,
)
LOSES_A_MESSAGE = ("interrupt", "rollback")
_STARTS_A_RUN = re.compile(r"POST .*/runs(/wait|/stream)?")
_ON_A_THREAD = re.compile(r"\w+ /threads/([^/]+).*")


def prepare(legajo: Legajo, call: str, body: dict[str, Any]) -> None:
    """Refuse the request, or bring the server up to date for it. It may add ids to `body`."""
    if _STARTS_A_RUN.fullmatch(call):
        _check_run(body)
    metadata = body.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise EnglishError("`metadata` is not a JSON object. Send one, or leave it out.")
    hosting, update = legajo.hosting, thread_updater()
    if call == "POST /threads":
        body["thread_id"] = _thread_id(body.get("thread_id") or str(uuid.uuid4()))
        update(hosting.claim(body["thread_id"], metadata))
    elif call in ("POST /threads/search", "POST /threads/count"):
        update(hosting.threads())
    elif found := _ON_A_THREAD.fullmatch(call):
        thread, checkpoint = _thread_id(found[1]), body.get("checkpoint")
        if isinstance(checkpoint, dict) and checkpoint.get("thread_id", thread) != thread:
            raise EnglishError("That checkpoint is of another thread. Name one of this thread's.")
        update(hosting.thread(thread, with_state="/runs" not in call or bool(body.get("command"))))
        if call.startswith("PATCH"):
            hosting.add_metadata(thread, metadata)


def _thread_id(given: object) -> str:
    """The id, if it is a lower-case UUID.

    The server would take another spelling for the same thread, and the workspace would not.
    """
    if isinstance(given, str) and re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", given):
        return given
    raise EnglishError("On the server a thread's id is a UUID in lower case. `legajo threads new` makes one.")


def _check_run(body: dict[str, Any]) -> None:
    if body.get("webhook"):
        raise EnglishError("Legajo calls no webhooks. Join the run, or stream it.")
    if body.get("multitask_strategy") in LOSES_A_MESSAGE:
        raise EnglishError("That multitask_strategy could lose a message. Use enqueue or reject.")
    given = body.get("input")
    if body.get("command") or given is None:
        return
    if not isinstance(given, dict):
        raise EnglishError('The input is not a JSON object. Send {"messages": [...]}.')
    request = read_input(given)
    # With an id of its own, a message that is run again after a worker dies is answered once.
    given["messages"] = [{"role": "user", "content": request.message, "id": request.id}]


def read_input(given: dict[str, Any]) -> TurnRequest:
    try:
        messages: Any = add_messages([], given.get("messages") or [])
    except (ValueError, TypeError, KeyError, NotImplementedError) as error:
        raise EnglishError('`messages` cannot be read. Send [{"role": "user", "content": "..."}].') from error
    state: Any = given | {"messages": messages}
    return read_request(state)
