"""The supervisor's state within one turn. It is never checkpointed, and no client writes it."""

import operator
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from langgraph.types import Command, Send

from graph.history import History
from graph.planner.plan import Plan
from graph.specialists import Offers
from tools.calls import Call, Observation
from tools.messages import Text
from tools.result import Pending, Result
from tools.task import Task

Next = Command[Any]


@dataclass(frozen=True)
class Dispatch:
    """A task on its way to a specialist."""

    agent: str
    task: Task
    round: int = 0
    id: str | None = None
    """The id of the model's tool call. None if code made the call."""
    with_model: bool = True

    @property
    def send(self) -> Send:
        return Send(self.agent, self)


@dataclass(frozen=True)
class Outcome:
    """What came of a dispatch: a `part` to show the user, an `observation` for the model, or both."""

    dispatch: Dispatch
    part: Result | None = None
    observation: Observation | None = None

    @property
    def agent(self) -> str:
        return self.dispatch.agent

    @property
    def call(self) -> Call | None:
        return self.dispatch.task.call

    @property
    def is_final(self) -> bool:
        """Whether the part is shown as it is, leaving a model nothing to write."""
        return self.part is not None and self.observation is None


class TurnState(TypedDict, total=False):
    task: Task
    forced: str | None
    """The specialist that the user chose, if any."""
    history: History
    offers: Offers
    seen: bool
    """Whether the user had been shown what is pending when they wrote."""
    awaited: Pending | None
    """What is pending, if the message may be a reply to it."""
    settled: bool
    """The message was a button, a yes or a no, and leaves nothing to understand."""
    queued: Dispatch | None
    """That button, yes or no, on its way to the specialist that waited for it."""
    plan: Plan
    """Set once the offline planner leads."""
    stage: int
    round: int
    outcomes: Annotated[list[Outcome], operator.add]
    prompt: Any
    """A `TurnPrompt`. It is typed `Any` so that only a turn with a model imports that class."""
    draft: Any
    """What the model wrote, as a `Written`."""
    failure: Text
    """Why the model is no longer called."""
    notices: Annotated[list[Text], operator.add]
    result: Result
    waiting: list[Pending]
