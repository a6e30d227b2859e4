"""A review table as its user sees it, and what filling it would cost."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from tools.messages import Text, figure
from tools.result import Evidence, Language, Usage, Working

Status = Literal["answered", "not_stated", "not_found", "unverified", "passage", "empty"]
LABELS: dict[Status, Text] = {
    "not_stated": Text("Not stated"),
    "not_found": Text("Not found in what could be read"),
    "unverified": Text("Could not be verified"),
    "passage": Text("Passage", context="cell"),
}


class Cell(BaseModel):
    column: str
    status: Status = "empty"
    answer: str = ""
    """`[n]` cites `evidence[n - 1]`. Unless a model's answer held, it is a label and any quotation."""
    evidence: list[Evidence] = []
    workings: list[Working] = []
    by_model: bool = False
    outdated: bool = False
    """Its document, or what amends it, has changed since."""
    basis: str = Field("", exclude=True)
    seen: list[str] = Field([], exclude=True)


class Row(BaseModel):
    source: str
    title: str
    collection: str
    date: dt.date | None
    read_with: list[str]
    """The titles of the later sources that its cells took into account."""
    cells: list[Cell]


class ReviewSummary(BaseModel):
    id: str
    collection: str | None
    """The collection whose documents it follows, unless they were chosen one by one."""
    columns: list[str]
    language: Language
    created: dt.datetime
    documents: int
    filled: int
    """How many cells hold something."""
    is_filling: bool
    failure: Text | None
    """Why the last filling left cells empty."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cells(self) -> int:
        return self.documents * len(self.columns)


class Review(ReviewSummary):
    rows: list[Row]
    usage: Usage = Usage()
    """Of the filling that returned it."""

    def name_of(self, row: Row) -> str:
        """Its title, with its date if another row has the same title, as contracts on one form do."""
        is_shared = any(other.title == row.title and other.source != row.source for other in self.rows)
        return f"{row.title} ({row.date})" if is_shared and row.date else row.title

    @property
    def sources(self) -> list[str]:
        """All that it may give away: its documents, and whatever was read with them."""
        seen = (one for row in self.rows for cell in row.cells for one in cell.seen)
        return sorted({*seen, *(row.source for row in self.rows)})


class Cost(BaseModel):
    """An estimate of what filling a table would send."""

    documents: int
    cells: int
    calls: int = 0
    tokens: int = 0
    model: str | None = None
    address: str | None = None

    @property
    def text(self) -> Text:
        if not self.cells:
            return Text("The table is up to date.")
        if not self.model:
            return Text(
                "Documents to search: {documents}. No language model is named, so nothing is sent,"
                " and each cell will hold the best passage.",
                documents=figure(self.documents),
            )
        return Text(
            "Documents to read: {documents}. They are sent, with what amends them, to {model} at {address}."
            " Expected calls: {calls}, with about {tokens} tokens.",
            documents=figure(self.documents),
            model=self.model,
            address=self.address,
            calls=figure(self.calls),
            tokens=figure(self.tokens),
        )
