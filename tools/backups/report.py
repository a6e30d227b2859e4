"""The reports of backup and restore: what a backup holds, and what was held back or recovered."""

from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, func, select

from tools.storage.tables import whole_schema

Kind = Literal[
    "user", "grant", "token", "source", "database", "form", "query", "thread", "report", "note", "setting",
    "matter", "submission", "secret", "draft", "review", "connector", "channel", "link",
]  # fmt: skip


class Contents(BaseModel):
    """How many of each table's rows a workspace holds."""

    sources: int
    threads: int
    users: int
    databases: int
    forms: int

    @classmethod
    def of(cls, db: Connection) -> "Contents":
        tables = whole_schema().tables
        counts = {name: db.scalar(select(func.count()).select_from(tables[name])) for name in _COUNTED}
        return cls.model_validate(counts)

    def __str__(self) -> str:
        return ", ".join(counted(getattr(self, name), name[:-1]) for name in _COUNTED)


_COUNTED = tuple(Contents.model_fields)


class Item(BaseModel):
    kind: Kind
    id: str | None
    """None if the item stands for several things, or for something private to a user."""
    text: str
    recoverable: bool = False
    """Whether a restore that names this held-back item would bring it back."""


class Restored(Contents):
    held_back: list[Item]
    """What stays as the workspace had it, since the backup would have widened access or repeated an act."""
    recovered: list[Item]
    """What had been removed, and is back because it was asked for."""
    secrets: list[Item]
    """The keys and passwords that must be entered again."""
    notices: list[str]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
