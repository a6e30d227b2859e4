"""The tools for reading the firm's documents and conversations."""

import datetime as dt
from typing import Literal, Self

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from tools.calls import Call
from tools.context.query import Hints
from tools.library.fragments.traits import FragmentType
from tools.messages import Text
from tools.result import Window

DAY = dt.timedelta(1)
MOST_WORDINGS = 4


class Period(BaseModel):
    first: dt.date | SkipJsonSchema[None] = Field(None, description="YYYY-MM-DD")
    last: dt.date | SkipJsonSchema[None] = Field(None, description="YYYY-MM-DD, included")

    @classmethod
    def of(cls, window: Window) -> Self:
        return cls(first=window.start, last=window.end and window.end - DAY)

    @property
    def window(self) -> Window:
        return Window(
            start=self.first, end=self.last + DAY if self.last and self.last < dt.date.max else None
        )


class Search(Call):
    """Search the firm's documents and conversations by meaning and words. It returns passages that you have
    not seen, with their surroundings."""

    tool = "search"
    title = Text("Searching")

    queries: list[str] = Field(
        min_length=1,
        description=f"Up to {MOST_WORDINGS} wordings of one need, in the files' languages and with the names"
        " involved. Make one a sentence such as the answering passage would hold.",
    )
    periods: list[Period] = Field([], description="Favours what was written in them or reports on them.")
    collection: str = ""
    person: str = Field("", description="Only sources by or about this person.")
    sources: list[str] = Field([], description="Only within these, such as S3.")
    type: FragmentType | SkipJsonSchema[None] = None
    earlier_versions: bool = Field(False, description="Also versions of files that were since replaced.")
    hints: SkipJsonSchema[Hints] = Hints()


class Find(Call):
    """Find every passage that holds exact words, a code or an amount."""

    tool = "find"
    title = Text("Finding the exact text")

    text: str
    sources: list[str] = Field([], description="Only within these, such as S3.")


class Read(Call):
    """Read sources whole, or some of their pages, clauses or days. A picture is shown to you if it can be."""

    tool = "read"
    title = Text("Reading", context="progress")

    sources: list[str] = Field(min_length=1, description="Such as S3, or a title or file name.")
    pages: list[int] = []
    clause: str = Field("", description="Its number.")
    days: Period | SkipJsonSchema[None] = None
    purpose: str = Field("", description="What to take notes on, should it be too long to show.")
    layout: SkipJsonSchema[Literal["outline", "comparison"]] = "outline"


class ListSources(Call):
    """List every source in a period or collection, on a topic or with a person. Code prints the whole list
    under your answer."""

    tool = "list_sources"
    title = Text("Listing the sources")

    topic: str = Field("", description="A few words. Leave it out to list them all.")
    periods: list[Period] = []
    collection: str = ""
    person: str = ""
    chronology: bool = Field(False, description="Print their dated events as a table, with downloads.")
    summarise: bool = Field(False, description="Read them all, in parts if need be.")
    printed: bool = Field(True, description="False if the list is only for you.")
    sources: SkipJsonSchema[list[str]] = []
    type: SkipJsonSchema[FragmentType | None] = None
    earlier_versions: SkipJsonSchema[bool] = False
    hints: SkipJsonSchema[Hints] = Hints()


class ListAgenda(Call):
    """List who owes what by when, across matters, with what people have confirmed, edited or added. Use it
    for what is due, overdue or coming up. Code prints the list under your answer."""

    tool = "list_agenda"
    title = Text("Reading the agenda")

    period: Period | SkipJsonSchema[None] = Field(None, description="When they are due.")
    collection: str = ""


class ReadBrief(Call):
    """Show the user a matter's stored brief, if it has one: who is who, where it stands, the money, what
    is open and the terms in force."""

    tool = "read_brief"
    title = Text("Reading the brief")

    collection: str


class ReviewDocuments(Call):
    """Make a review table: a row for each document, a column for each question, and a cited cell for each,
    with amendments counted. Use it to ask the same things of many documents. Code shows the cost and the
    table."""

    tool = "review_documents"
    title = Text("Making a review table")
    alone = True

    columns: list[str] = Field(min_length=1, description="Short questions, in the user's language.")
    collection: str = Field("", description="All its documents.")
    sources: list[str] = Field([], description="Or only these, such as S3.")
    table: SkipJsonSchema[str] = ""
    agreed_calls: SkipJsonSchema[int] = 0


TOOLS = (Search, Find, Read, ListSources, ListAgenda, ReadBrief, ReviewDocuments)
