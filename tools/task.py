"""What the supervisor hands to every specialist."""

import datetime as dt
from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from tools.result import Language, Pending, Result


class Filters(BaseModel):
    """Limits that the user chose. An empty one limits nothing."""

    collections: list[str] = []
    sources: list[str] = []
    title: str | None = None
    year: int | None = None
    person: str | None = None


class Decision(BaseModel):
    """A button pressed on what was pending."""

    action: Literal["approve", "edit", "reject"]
    id: str
    version: int = 0
    values: dict[str, Any] = {}


class Exchange(BaseModel):
    message: str
    answer: str


class Offer(BaseModel):
    """One thing that a specialist has for this user (a database, a form), for routing and for help."""

    name: str
    description: str = ""
    terms: list[str] = []
    """Words that point to it: names and labels of tables, columns and fields."""
    examples: list[str] = []
    """Requests that it is known to serve."""


class Task(BaseModel):
    message: str
    """The user's own words. Only these, or a `decision`, can approve anything or leave the machine."""
    question: str
    """The request made to stand alone, with follow-ups resolved. A model may have written it."""
    now: dt.datetime
    """Wall-clock time in the workspace's time zone, without an offset."""
    language: Language
    filters: Filters = Filters()
    attached: list[str] = []
    """Ids of the sources last attached in this thread: what "this contract" means."""
    outline: list[str] | str | None = None
    memory: list[str] = []
    history: list[Exchange] = []
    previous: Result | None = None
    """The thread's last answer."""
    earlier: list[Result] = []
    """What other specialists have answered in this turn, when this one is chained after them."""
    pending: Pending | None = None
    """What this specialist was waiting for, as it was shown to the user."""
    decision: Decision | None = None
    offers: dict[str, list[Offer]] = {}
    """For help: what each specialist that is set up has for this user."""


class Assignment(TypedDict):
    """The input of every specialist's subgraph."""

    task: Task


class Reply(TypedDict):
    """The output of every specialist's subgraph."""

    part: Result | None
    """None declines a message offered because of `task.pending`: it is a digression, to be routed."""
