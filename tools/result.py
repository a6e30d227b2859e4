"""The one result that the CLI, the UI, the server and the evaluations all show."""

import datetime as dt
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Intent = Literal["temporal", "structural", "mixed"]
Language = Literal["es", "en"]
FormStatus = Literal["collecting", "confirming", "queued", "submitted", "failed", "cancelled"]


class Window(BaseModel):
    """Local days from `start` up to, but not including, `end`. Either end may be open."""

    model_config = ConfigDict(frozen=True)

    start: dt.date | None = None
    end: dt.date | None = None

    def holds(self, day: dt.date) -> bool:
        return (self.start is None or self.start <= day) and (self.end is None or day < self.end)


class Evidence(BaseModel):
    fragment: str
    source: str
    collection: str
    title: str
    file: str | None = None
    date: dt.date | None = None
    precision: Literal["day", "month", "year"] = "day"
    period: Window | None = None
    """The time that its source reports on, such as a fiscal year."""
    page: int | None = None
    page_label: str | None = None
    heading: str | None = None
    url: str | None = None
    query: str | None = None
    """The SQL whose rows it is."""
    messages: list[str] = []
    speakers: list[str] = []
    text: str
    matching: list[tuple[int, int]] = []
    """Where in `text` the messages or paragraphs that matched begin and end, if that is known."""
    score: float = 0.0
    hops: int = 0
    path: list[str] = []
    via: list[str] = []
    """The kind of edge that each step of `path` took."""
    superseded: bool = False
    """It comes from an earlier version of its source."""
    standing: Literal["current", "earlier", "later", "proposed", "disputed"] | None = None
    """How it stands against other evidence on the same subject, where they differ."""


class StoredValue(BaseModel):
    table: str
    column: str
    value: str


class Chart(BaseModel):
    kind: Literal["bar", "line"]
    x: str
    y: list[str]


class SqlPart(BaseModel):
    database: str
    collection: str | None = None
    tables: list[str] = []
    values: list[StoredValue] = []
    question: str | None = None
    """The question that the query answers, as it would be saved."""
    asked: dt.datetime | None = None
    """When: it is what "last month" in the question counts from."""
    query: str | None = None
    columns: list[str] = []
    rows: list[list[Any]] = []
    truncated: bool = False
    chart: Chart | None = None


class FormPart(BaseModel):
    name: str
    values: dict[str, Any] = {}
    missing: list[str] = []
    errors: dict[str, str] = {}
    status: FormStatus
    receipt: str | None = None
    origins: dict[str, str] = {}
    """Where each value came from, in words."""


class DraftPart(BaseModel):
    id: str
    version: int


class Pending(BaseModel):
    """Something that an agent waits for: the thread's next message is offered to that agent first."""

    agent: str
    id: str
    version: int = 0
    confirm: bool = False
    """It needs an explicit yes, so the graph interrupts. A yes binds to this `id` and `version` alone."""
    prompt: str
    """Repeated to the user after a digression."""
    details: dict[str, Any] = {}


class Download(BaseModel):
    """A text that is worth keeping as a file, such as a chronology or a report."""

    name: str
    media_type: str
    text: str


class Working(BaseModel):
    """How code arrived at a figure or a date in an answer."""

    result: str
    steps: str


class Usage(BaseModel):
    model_calls: int = 0
    calls_in_sequence: int = 0
    """Those that the user waited for one after another."""
    tokens: int = 0
    input_tokens: int = 0
    seconds: float = 0.0


class Result(BaseModel):
    """A whole answer, or one specialist's part of it. `[n]` in `answer` cites `evidence[n - 1]`."""

    answer: str = ""
    route: list[str] = []
    abstained: bool = False
    failed: bool = False
    """No specialist could do its work, and `answer` says why."""
    intent: Intent | None = None
    window: Window | None = None
    evidence: list[Evidence] = []
    outside: list[Evidence] = []
    notices: list[str] = []
    commands: list[str] = []
    """Its text names places in the app. These do the same on the command line."""
    workings: list[Working] = []
    filters: dict[str, Any] = {}
    """Those that the user had set."""
    sql: SqlPart | None = None
    form: FormPart | None = None
    pending: Pending | None = None
    downloads: list[Download] = []
    report: str | None = None
    """The id of the stored web report, for exporting it or saving it as a source."""
    draft: DraftPart | None = None
    """The stored draft that holds the text which the model wrote in this answer."""
    language: Language | None = None
    thread: str | None = None
    turn: str | None = None
    usage: Usage = Usage()
