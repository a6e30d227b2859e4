"""What the supervisor hands to every specialist."""

import datetime as dt
from typing import Any, Literal, TypedDict, TypeVar

from pydantic import BaseModel, Field, SerializeAsAny
from pydantic.json_schema import SkipJsonSchema

from tools.calls import Call, Observation
from tools.messages import Text
from tools.result import Evidence, Language, Pending, Result

C = TypeVar("C", bound=Call)


class Filters(BaseModel):
    """Limits that the user chose. An empty one limits nothing."""

    collections: list[str] = []
    sources: list[str] = []
    title: str | None = None
    year: int | None = Field(None, ge=1, lt=9999)
    person: str | None = None
    attached: SkipJsonSchema[list[str]] = Field([], exclude=True)
    """Sources that the limits spare: whoever attaches a file means it to be read."""

    def within(self, sources: list[str]) -> "Filters":
        spared = [source for source in self.attached if source in sources]
        return self.model_copy(update={"sources": sources, "attached": spared})


class Decision(BaseModel):
    """A button pressed on what was pending, or a typed yes or no."""

    action: Literal["approve", "edit", "reject", "save", "typed"]
    """`save` keeps edits and sends nothing. `typed` comes with a message, and names what was on the screen
    when that was written: a yes in it is for nothing else."""
    id: str
    version: int = 0
    values: dict[str, Any] = {}


BUTTONS = {"approve": "✓", "edit": "✎", "reject": "✗"}
"""What a thread records as the message when a button is pressed."""


class Exchange(BaseModel):
    message: str
    answer: str


class Offer(BaseModel):
    """One thing that a specialist has for this user (a database, a form), for routing and for help."""

    name: str
    title: Text | None = None
    """What a reader is shown, where that is not its name."""
    description: str = ""
    terms: list[str] = []
    """Words that point to it: names and labels of tables, columns and fields."""
    examples: list[str] = []
    """Requests that it is known to serve."""
    shows: dict[str, list[str]] = {}
    """The `sources`, `tables` and `forms` that its description gives away."""


class Glimpse(BaseModel):
    """A specialist's part of the first look."""

    text: str
    shows: dict[str, list[str]] = {}
    """The `sources`, `tables` and `forms` in it, for the turn's record."""


class Task(BaseModel):
    message: str
    """The user's own words. Only these can leave the machine unasked."""
    question: str
    """The request made to stand alone, with follow-ups resolved. A model may have written it."""
    now: dt.datetime
    """Wall-clock time in the workspace's time zone, without an offset."""
    language: Language
    admin: bool = False
    """For wording alone: an administrator is told where to put a thing right."""
    call: SerializeAsAny[Call] | None = None
    """What to do. Without one, the task is the user's reply to `pending`."""
    planned: bool = True
    """Code made the call, and wants a part that it can show. A model wants an observation."""
    approved: bool = False
    """The user has been shown this very call, and said yes."""
    filters: Filters = Filters()
    attached: list[str] = []
    """Ids of the sources last attached in this thread: what "this contract" means."""
    outline: list[str] | str | None = None
    memory: list[str] = []
    history: list[Exchange] = []
    previous: Result | None = None
    """The thread's last answer."""
    earlier: list[Result] = []
    """What other specialists have answered in this turn."""
    passages: list[Evidence] = []
    """Those that the model can cite, in the order of their numbers."""
    seen: list[str] = []
    """Ids of the fragments that it has read."""
    handles: dict[str, str] = {}
    """From the names by which it knows sources, such as `S3`, to their ids."""
    pending: Pending | None = None
    """What this specialist was waiting for, as it was shown to the user."""
    decision: Decision | None = None
    """The user's button, yes or no, which is for that very version. Nothing else approves anything."""
    offers: dict[str, list[Offer]] = {}
    """For help: what each specialist that is set up has for this user."""

    def called(self, kind: type[C]) -> C:
        assert isinstance(self.call, kind)
        return self.call

    def told(self, text: Text) -> str:
        """An answer is read on every interface, so it has the app's words. A result lists the commands."""
        return text.shown(self.language, self.admin)

    def reply(self, text: Text, *, abstained: bool = False, failed: bool = False) -> Result:
        return Result(answer=self.told(text), commands=[*text.commands], abstained=abstained, failed=failed)


class Assignment(TypedDict):
    """The input of every specialist's subgraph."""

    task: Task


class Reply(TypedDict, total=False):
    """The output of every specialist's subgraph."""

    part: Result | None
    """Its work as code shows it. None, with no observation, declines a reply to `task.pending`."""
    observation: Observation | None
    """For the model, which goes on from it. Without one, the part is shown as it is."""
