"""The outer graph's input, state and output, and the validated request that is read from them."""

import datetime as dt
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import add_messages
from pydantic import BaseModel, Field, field_validator
from typing_extensions import TypedDict

from graph.specialists import SPECIALISTS
from tools.errors import Invalid
from tools.messages import EnglishText, figure
from tools.task import Decision, Filters

LONGEST_MESSAGE = 20_000


def add_last(kept: Any, new: Any) -> Any:
    """Like `add_messages`, but a message that is sent again moves to the end, where the turn reads it."""
    arrived: Any = add_messages([], new)
    again = {message.id for message in arrived}
    return add_messages([message for message in kept if message.id not in again], new)


class Input(TypedDict):
    """All but `messages` last one step, so nothing that was set for a turn reaches the next."""

    messages: Annotated[list[AnyMessage], add_last]
    agent: NotRequired[Annotated[str | None, EphemeralValue]]
    now: NotRequired[Annotated[str | None, EphemeralValue]]
    filters: NotRequired[Annotated[dict[str, Any] | None, EphemeralValue]]
    outline: NotRequired[Annotated[list[str] | str | None, EphemeralValue]]
    attached: NotRequired[Annotated[list[str] | None, EphemeralValue]]
    decision: NotRequired[Annotated[dict[str, Any] | None, EphemeralValue]]


class Output(TypedDict):
    messages: Annotated[list[AnyMessage], add_last]
    result: dict[str, Any]


class State(Input, Output):
    """A server's clients can write all of it. So it is read only as a request, and rewritten each turn."""

    answering: NotRequired[Annotated[str | None, EphemeralValue]]
    """The turn whose interrupt this message resumes."""


class TurnRequest(BaseModel):
    """One message and its options, validated."""

    id: str
    message: str
    agent: str | None = None
    now: dt.datetime | None = None
    filters: Filters = Filters()
    outline: list[str] | str | None = None
    attached: list[str] = Field([], max_length=1000)
    decision: Decision | None = None
    answering: str | None = None

    @field_validator("message")
    @classmethod
    def _has_a_size(cls, message: str) -> str:
        if len(message) > LONGEST_MESSAGE:
            raise Invalid(
                "it has {size} characters, and the limit is {most}. Add the text as a file, and ask about"
                " that",
                size=figure(len(message)),
                most=figure(LONGEST_MESSAGE),
            )
        # PostgreSQL stores neither NUL nor half of a surrogate pair.
        message = message.replace("\0", "").encode(errors="replace").decode().strip()
        if not message:
            raise Invalid("it is empty. Write a question")
        return message

    @field_validator("agent")
    @classmethod
    def _exists(cls, agent: str | None) -> str | None:
        if agent and agent not in SPECIALISTS:
            raise Invalid(
                EnglishText(f"there is none called {agent}. Choose one of {', '.join(SPECIALISTS)}")
            )
        return agent
