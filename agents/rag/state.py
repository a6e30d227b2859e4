"""What the RAG agent carries from step to step."""

from typing import TypedDict

from agents.rag.requests import Request
from agents.rag.writing import Draft
from tools.context.query import Findings, Query
from tools.library.catalogue import Source
from tools.result import Result
from tools.task import Task

MOST_LOOPS = 2


class RagState(TypedDict, total=False):
    task: Task
    request: Request | None
    documents: list[Source]
    query: Query
    found: Findings
    """What the question's own words found. It is the answer if the model fails."""
    widened: Findings
    """The same, with what the model's wordings found."""
    has_material: bool
    expansions: int
    revisits: int
    draft: Draft | None
    """None until the evidence in `widened` has been written from."""
    failure: str
    """Why the model is no longer called."""
    part: Result | None
