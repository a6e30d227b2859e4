"""Reading what a model sent: without its reasoning, and as JSON when that was asked for."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

T = TypeVar("T", bound=BaseModel)

_TAGS = ("think", "thinking", "reasoning")
_NAME = f"(?:{'|'.join(_TAGS)})"
_THOUGHT = re.compile(rf"<{_NAME}>.*?(?:</{_NAME}>|\Z)", re.DOTALL | re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_CLOSING = re.compile(rf"</{_NAME}>", re.IGNORECASE)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None
    """None when they were not a JSON object."""


@dataclass(frozen=True)
class ModelReply:
    """A model's reply."""

    text: str
    cut_short: bool
    calls: tuple[ToolCall, ...] = ()
    message: "AIMessage | None" = None
    """To send back with the calls' results. It holds the signed reasoning that some providers require."""


def without_reasoning(reply: str) -> str:
    # Some chat templates open the tag in the prompt, so that the reply only closes it.
    return _CLOSING.split(_THOUGHT.sub("", reply))[-1].strip()


def safe_to_show(unfinished: str) -> str:
    """As `without_reasoning`, holding back what may be the start of a tag."""
    text = without_reasoning(unfinished)
    before, opened, tail = text.rpartition("<")
    if opened and any(tag.startswith(tail.lower().removeprefix("/")) for tag in _TAGS):
        return before.rstrip()
    return text


def parse_reply(reply: str, schema: type[T]) -> T:
    """The first JSON object in `reply` that fits, whatever prose or fences surround it."""
    problems = []
    for found in _json_objects(reply):
        try:
            return schema.model_validate(found)
        except ValidationError as error:
            problems += [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
    raise ValueError("; ".join(problems[:5]) or "it held no complete JSON object")


def _json_objects(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)
    start = text.find("{")
    while start >= 0:
        try:
            found, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError:
            if _OBJECT_START.match(text, start):
                return  # An object inside a broken one is a piece of the reply, never the reply.
            end = start + 1
        else:
            yield found
        start = text.find("{", end)
