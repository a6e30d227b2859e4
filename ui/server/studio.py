"""LangSmith Studio, a page on LangChain's site that calls the server from the user's browser."""

import re
from typing import Any

from legajo import Legajo
from tools.errors import Busy
from tools.messages import EnglishText
from tools.settings import Settings
from ui.server import protocol

SWITCH = "LEGAJO_STUDIO"
ORIGINS = [f"https://{region}smith.langchain.com" for region in ("", "eu.", "apac.", "aws.", "azure.")]
CORS: dict[str, Any] = {
    "allow_origins": ORIGINS,
    "allow_methods": ["GET", "POST", "PATCH", "DELETE"],
    "allow_headers": ["*"],
    "allow_private_network": True,
    # The SDK in the page reads a run's id, where to rejoin its stream, and the next page of a list.
    "expose_headers": ["Content-Location", "Location", "X-Pagination-Next", "X-Pagination-Total"],
}
# Studio has no use for sources, submissions or MCP, so its site is not trusted with them.
SERVED = re.compile(
    rf"""
    (?=\w+\ /(info|assistants|threads|runs)\b) ({protocol.SERVED.pattern})
    | POST\ /assistants/[^/]+/versions | GET\ /assistants/[^/]+/subgraphs/[^/]+
    """,
    re.VERBOSE,
)
_WRITES_A_CHECKPOINT = re.compile(r"POST /threads/([^/]+)/(runs(/wait|/stream)?|state)")
_CANCELS_A_RUN = re.compile(r"POST /threads/([^/]+)/runs/[^/]+/cancel")


def is_on(settings: Settings) -> bool:
    return settings.environment.get(SWITCH, "").lower() in ("1", "true")


def link(address: str) -> str:
    return f"{ORIGINS[0]}/studio/?baseUrl={address}"


def prepare(legajo: Legajo, call: str, body: dict[str, Any]) -> None:
    """`protocol.prepare` for Studio, whose user cannot choose what it sends, so the request is adjusted."""
    if body.get("multitask_strategy") in protocol.LOSES_A_MESSAGE:
        body["multitask_strategy"] = "enqueue"
    # The server would ask LangSmith for feedback links, even with tracing off.
    body.pop("feedback_keys", None)
    protocol.prepare(legajo, call, body)
    if found := _WRITES_A_CHECKPOINT.fullmatch(call):
        _start_from_the_latest(legajo, found[1], body)
    elif found := _CANCELS_A_RUN.fullmatch(call):
        # Cancelling alone would leave the turn running.
        legajo.chat.stop(found[1])


def _start_from_the_latest(legajo: Legajo, thread: str, body: dict[str, Any]) -> None:
    """Drop the checkpoint that Studio names, since LangGraph takes a pruned one for an empty thread."""
    checkpoint, named = body.pop("checkpoint", None), body.pop("checkpoint_id", None)
    if isinstance(checkpoint, dict):
        named = checkpoint.get("checkpoint_id") or named
    # A new message can go at the end, whatever Studio was showing. A resume or an edit cannot.
    goes_back = named and (body.get("command") or not body.get("input"))
    if goes_back and legajo.hosting.checkpoint_id(thread) != named:
        raise Busy(
            EnglishText("The thread has moved on, and cannot go back to that step. Reload it in Studio.")
        )
