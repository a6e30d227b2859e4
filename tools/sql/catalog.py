"""A database's tables and columns, the administrator's limits, and what stays visible under them."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field

from tools.language.words import words
from tools.sql.addresses import Credentials, fingerprint

T = TypeVar("T")

ANYTHING = "*"
"""In a list of table or column names: all of them, or some that cannot be listed."""
_HUMPS = re.compile(r"(?<=[a-záéíóúñ])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)")
_SQLGLOT_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql", "awsathena": "athena"}


def name_words(name: str) -> list[str]:
    """The words of an identifier: `InvoiceLine` and `invoice_line` are both "invoice line"."""
    return words(_HUMPS.sub(" ", name))


class Column(BaseModel):
    name: str
    type: str = ""
    text: bool = False
    description: str = ""
    computed_from: list[str] = []
    samples: list[str] = []
    few_values: bool = False
    """True when `samples` holds every value of the column."""
    assumed: tuple[str, str] | None = None
    """In a spreadsheet: an ambiguous cell, and how it was read."""
    stray: str | None = None
    """In a spreadsheet: a cell that is not a number, which makes a column of numbers text."""
    percentage: bool = False
    """In a spreadsheet: the cells were written as percentages, and are stored as fractions."""
    currency: str | None = None
    """In a spreadsheet whose amounts mix currencies: the column that holds each row's currency."""


class Link(BaseModel):
    columns: list[str]
    table: str
    targets: list[str]


class Table(BaseModel):
    bare_name: str
    namespace: str | None = None
    """Its schema, unless that is the default one."""
    description: str = ""
    columns: list[Column] = []
    key: list[str] = []
    links: list[Link] = []
    reads: list[str] = []
    """For a view or a partition: the bare names of the tables behind it, in lower case, or ANYTHING."""
    mentions: list[str] = []
    """For a view or a partition: the columns that it takes from those tables, or ANYTHING."""
    denied: list[str] = []
    """The columns that the database's account may not read, or ANYTHING for some that it cannot list."""
    source: str | None = None
    """For a spreadsheet: its source's id."""
    file: str | None = None
    total_rows: int = 0
    """How many rows of totals were left out of a spreadsheet, so that sums do not count them twice."""
    remarks: list[tuple[str, str]] = []
    """Caveats for any answer from this spreadsheet, stored as (Spanish, English)."""

    @property
    def name(self) -> str:
        return f"{self.namespace}.{self.bare_name}" if self.namespace else self.bare_name

    @property
    def readable(self) -> list[Column]:
        """The columns that the database's account may read."""
        return [column for column in self.columns if column.name not in self.denied]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name.lower() == name.lower()), None)


class Survey(BaseModel):
    """One reading of a database's structure and values."""

    id: str = ""
    tables: list[Table] = []
    default_namespace: str | None = None
    catalog: str | None = None
    """The database's or the project's own name, which may come before a table's schema."""
    encoding: str | None = None
    """The encoding of the text, when the database declares none and it is not UTF-8."""
    fixed_offset: bool = False
    """The server does not know the workspace's time zone, so its clock does not follow summer time."""
    at: float = 0.0
    seconds: float = 0.0
    fingerprint: str | None = None
    """For a database that is a file: a stamp that changes when the file does."""
    partly_indexed: list[str] = []


class Limits(BaseModel):
    """What an administrator has decided. It binds everyone, administrators included."""

    model_config = ConfigDict(extra="forbid")

    allowed: list[str] | None = None
    """The only tables that may be read; None for all."""
    hidden: list[str] = []
    """Each a `table` or a `table.column`."""
    own_rows: dict[str, str] = {}
    """For a table, the SQL condition that its rows must meet, with `:user`, `:email` or `:full_name`."""
    descriptions: dict[str, str] = {}
    seconds: float = Field(30, gt=0, le=3600)
    rows: int = Field(50_000, gt=0, le=1_000_000)
    match_values: bool = True
    send_rows: bool = False
    """Whether a model may read a result's rows.

    New connections turn it on. The default is off, as older ones were promised that no rows are sent.
    """

    @property
    def without_condition(self) -> list[str]:
        return [name for name, condition in self.own_rows.items() if not condition.strip()]

    @property
    def restrict(self) -> bool:
        return self.allowed is not None or bool(self.hidden or self.own_rows)


@dataclass(eq=False)
class Database:
    name: str
    collection: str
    url: str = field(repr=False)
    survey: Survey = field(default_factory=Survey, repr=False)
    limits: Limits = field(default_factory=Limits)
    description: str = ""
    revision: str = ""
    folder: Path | None = None
    """Where its indexes are kept. None for spreadsheets, as nothing of a source may stay in other files."""
    load: Callable[[], Any] | None = None
    """For spreadsheets: makes the DuckDB connection that holds them."""
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The environment variables, for each `${NAME}` in the URL."""
    saved_secrets: Callable[[], Credentials] = field(default=dict, repr=False)
    """Gives the typed password and secret options, which are stored apart from the URL."""
    time_zone: Callable[[], str] = field(default=lambda: "UTC", repr=False)
    """Gives the workspace's current time zone."""
    tried: float = field(default=0.0, init=False)
    """When this process last tried to survey the database again."""
    _kept: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    _keeping: threading.RLock = field(default_factory=threading.RLock, init=False, repr=False)

    @property
    def backend(self) -> str:
        return re.split(r"[+:]", self.url, maxsplit=1)[0]

    @property
    def dialect(self) -> str:
        """The name of its SQL dialect in sqlglot; empty for standard SQL."""
        from sqlglot.dialects import DIALECT_MODULE_NAMES

        name = _SQLGLOT_NAMES.get(self.backend, self.backend)
        return name if name in DIALECT_MODULE_NAMES else ""

    @property
    def sends_rows(self) -> bool:
        """Whether a model may read result rows. Always for spreadsheets, whose cells are passages too."""
        return self.limits.send_rows or self.load is not None

    def is_stale(self, after: float) -> bool:
        """Whether to survey it again: a file has changed, or a server's survey is `after` seconds old."""
        if self.load or time.time() - self.tried < after:
            return False
        if self.survey.fingerprint is None:
            return time.time() - self.survey.at > after
        return fingerprint(self.url) != self.survey.fingerprint

    def kept(self, build: Callable[..., T], *arguments: object) -> T:
        """`build(self, *arguments)`, computed once for this revision of the database."""
        with self._keeping:
            if (key := (build, *arguments)) not in self._kept:
                self._kept[key] = build(self, *arguments)
        return cast(T, self._kept[key])

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The tables that may be read, by lower-case name. Everything shown or run starts from these."""
        allowed = self.limits.allowed and {name.lower() for name in self.limits.allowed}
        shown = {
            table.name.lower(): self._without_hidden(table)
            for table in self.survey.tables
            if (allowed is None or table.name.lower() in allowed) and not self.withheld(table)
        }
        for table in shown.values():
            table.links = [
                link
                for link in table.links
                if (target := shown.get(link.table.lower()))
                and all(map(table.column, link.columns))
                and all(map(target.column, link.targets))
            ]
        return {name: table for name, table in shown.items() if table.columns}

    def table(self, name: str, namespace: str | None = None, catalog: str | None = None) -> Table | None:
        own = (self.survey.catalog or "").lower()
        if catalog and catalog.lower() != own:
            return None
        here = ("", (self.survey.default_namespace or "").lower(), self.name.lower(), own)
        found = self.tables.get(f"{namespace}.{name}".lower()) if namespace else None
        return found or (self.tables.get(name.lower()) if (namespace or "").lower() in here else None)

    def condition(self, table: Table) -> str | None:
        """The SQL condition that limits the table to each user's own rows, if it has one."""
        return self._conditions.get(table.name.lower())

    def hidden_columns(self, table: Table) -> set[str]:
        return self._hidden.get(table.name.lower(), set())

    def withheld(self, table: Table) -> bool:
        """Whether the table is hidden, or is a view that would show hidden columns or others' rows."""
        if ANYTHING in self.hidden_columns(table):
            return True
        mentions = set(table.mentions)
        for behind in self._behind(table):
            hidden = self.hidden_columns(behind)
            if hidden and (ANYTHING in hidden | mentions or hidden & mentions):
                return True
            if (self.condition(behind) and not self.condition(table)) or ANYTHING in hidden:
                return True
        return False

    def _behind(self, table: Table) -> list[Table]:
        return [
            other
            for other in (self.survey.tables if table.reads else ())
            if other is not table and (ANYTHING in table.reads or other.bare_name.lower() in table.reads)
        ]

    @cached_property
    def _conditions(self) -> dict[str, str]:
        return {name.lower(): condition for name, condition in self.limits.own_rows.items()}

    @cached_property
    def _notes(self) -> dict[str, str]:
        return {name.lower(): text for name, text in self.limits.descriptions.items()}

    @cached_property
    def _hidden(self) -> dict[str, set[str]]:
        # Release 0.2.0 stored own-rows rules with no condition. Whoever wrote one meant to limit the table.
        named = {name.lower() for name in (*self.limits.hidden, *self.limits.without_condition)}
        hidden = {}
        for table in self.survey.tables if named else ():
            name = table.name.lower()
            columns = {entry.removeprefix(f"{name}.") for entry in named if entry.startswith(f"{name}.")}
            while (
                derived := {c.name.lower() for c in table.columns if columns & set(c.computed_from)} - columns
            ):
                columns |= derived
            hidden[name] = columns | ({ANYTHING} if name in named else set())
        return hidden

    def _without_hidden(self, table: Table) -> Table:
        hidden, name = self.hidden_columns(table), table.name.lower()
        private = {"samples": [], "few_values": False} if self.condition(table) else {}
        columns = [
            column.model_copy(
                update={"description": self._notes.get(f"{name}.{column.name.lower()}", column.description)}
                | private
            )
            for column in table.readable
            if column.name.lower() not in hidden
        ]
        shown = {column.name.lower() for column in columns}
        return table.model_copy(
            update={
                "columns": columns,
                "key": table.key if shown.issuperset(map(str.lower, table.key)) else [],
                "description": self._notes.get(name, table.description),
                "denied": [ANYTHING] if table.denied else [],
            }
        )
