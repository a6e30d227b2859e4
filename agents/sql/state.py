"""What the SQL agent knows as it works on one question."""

from dataclasses import dataclass, field
from typing import Literal

from tools.result import StoredValue
from tools.sql.catalog import Database
from tools.sql.inflation import Inflation
from tools.sql.queries.running import QueryResult, QueryRunner
from tools.sql.saved.store import SavedQuery
from tools.sql.table_choice.tables import TableChoice
from tools.sql.values.literals import MOST_OPTIONS, ValueDoubt
from tools.task import Task

AGENT = "sql"


@dataclass
class QueryDraft:
    """One attempt at a query, and what came of it."""

    origin: Literal["typed", "saved", "follow-up", "written", "chosen"]
    question: str | None
    sql: str
    databases: list[Database]
    """The databases that the query may be for. Only typed SQL is run on more than one."""
    corrected: list[ValueDoubt] = field(default_factory=list)
    """Values in the query that were replaced with their stored spelling."""
    unknown: list[ValueDoubt] = field(default_factory=list)
    """Values that are not stored."""
    unclear: list[ValueDoubt] = field(default_factory=list)
    """Values that fit several stored ones, so that the user must choose."""
    ran: list[QueryResult] = field(default_factory=list)
    inflated: Inflation | None = None
    refusal: str | None = None
    """Why the query gave no rows, worded for the user."""
    complaint: str | None = None
    """What is wrong with the query, worded for the model."""

    @property
    def values(self) -> list[StoredValue]:
        return [
            StoredValue(table=doubt.compared.table, column=doubt.compared.column, value=value)
            for doubt in (*self.corrected, *self.unclear)
            for value in doubt.options[:MOST_OPTIONS]
        ]


class SqlWork:
    """The databases, tables and attempted queries for one question.

    Not a dataclass: streams and traces copy those, and must never get a database's address.
    """

    def __init__(
        self, task: Task, reader: QueryRunner, databases: list[Database], saved: list[SavedQuery]
    ) -> None:
        self.task, self.reader, self.databases, self.saved = task, reader, databases, saved
        self.picks: list[TableChoice] = []
        self.drafts: list[QueryDraft] = []
        self.notices: list[str] = []
