"""What the web agent holds while it works."""

from dataclasses import dataclass
from typing import TypedDict

from pydantic import BaseModel

from agents.web.approval import Verdict
from tools.calls import Observation
from tools.result import Evidence, Language, Result
from tools.task import Task
from tools.web.reports import Report, ReportSection


class Inquiry(BaseModel):
    """A quick answer in progress. It waits inside a `Pending` while a query awaits approval."""

    question: str
    language: Language
    query: str = ""
    """The next query to send. Empty when the user named the pages."""
    urls: list[str] = []
    with_files: bool = False
    borrowed: list[str] = []
    """Words of the first query that the user never typed."""
    searched: list[str] = []
    blocked: bool = False
    declined: bool = False
    passages: list[Evidence] = []
    notices: list[str] = []
    why_empty: str = ""


@dataclass(frozen=True)
class Halt:
    """Why a section stopped: `queries` await approval for their `private` words, or its search failed."""

    queries: list[str]
    private: list[str]


class WebState(TypedDict):
    task: Task
    verdict: Verdict
    inquiry: Inquiry
    report: Report
    halts: list[Halt]
    part: Result | None
    observation: Observation


class SectionState(TypedDict):
    task: Task
    verdict: Verdict
    report: Report
    position: int
    section: ReportSection
    halt: Halt
