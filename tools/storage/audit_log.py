"""Reading the audit log. It stores ids and names are looked up here, so what is erased has no name."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import Column, Connection, Row, select

from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.tables.access import tokens
from tools.storage.tables.connectors import connectors
from tools.storage.tables.databases import databases, saved_queries
from tools.storage.tables.sources import sources
from tools.storage.tables.workspace import audit

Kind = Literal[
    "source",
    "database",
    "query",
    "token",
    "grant",
    "submission",
    "thread",
    "report",
    "draft",
    "connector",
    "settings",
    "other",
]
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("add", "correct", "restore version", "prune", "remove", "recover source"), "source"),
    **dict.fromkeys(("set up database", "disconnect database", "recover database"), "database"),
    **dict.fromkeys(("save query", "remove query"), "query"),
    **dict.fromkeys(("create token", "revoke token"), "token"),
    **dict.fromkeys(("grant reader", "grant editor", "revoke"), "grant"),
    **dict.fromkeys(
        ("confirm form", "form submitted", "form rejected", "form failed", "form unknown"), "submission"
    ),
    **dict.fromkeys(
        ("add connector", "pause connector", "resume connector", "remove connector"), "connector"
    ),
    **dict.fromkeys(("start pruning", "stop pruning", "change mailbox"), "connector"),
    "delete thread": "thread",
    "delete report": "report",
    "delete draft": "draft",
    **dict.fromkeys(("configure", "backup", "restore"), "settings"),
}
"""The kind of thing that each action is done to. Any other action's subject is already a name."""


class AuditTarget(BaseModel):
    """What an act was done to, as it is called today."""

    kind: Kind
    name: str | None = None
    unnamed: Literal["removed", "private"] | None = None
    """Why it has no name: it is no longer there, or it is another user's alone."""
    id: str | None = None
    collection: str | None = None
    holder: str | None = None
    """The user whose token it is."""


class AuditEntry(BaseModel):
    at: dt.datetime
    user: str
    action: str
    subject: str
    """The subject as it was stored, usually an id."""
    target: AuditTarget


def latest(db: Connection, reader: Scope, limit: int) -> list[AuditEntry]:
    rows = db.execute(select(audit).order_by(audit.c.id.desc()).limit(min(limit, 2**31))).all()
    names = _Names(db, reader, sorted({row.subject for row in rows}))
    return [AuditEntry(**row._mapping, target=names.of(row.action, row.subject)) for row in rows]


class _Names:
    def __init__(self, db: Connection, reader: Scope, subjects: Sequence[str]) -> None:
        self._db, self._reader = db, reader
        self._known: dict[tuple[Kind, str], AuditTarget] = {}
        for row in self._rows(subjects, sources.c.id, sources.c.title, sources.c.collection):
            self._note("source", row.id, row.title, row.collection in reader.readable, row.collection)
        for row in self._rows(subjects, databases.c.id, databases.c.name, databases.c.collection):
            self._note("database", row.id, row.name, row.collection in reader.readable, row.collection)
        for row in self._rows(subjects, *saved_queries.c):
            read = self._rows(row.sources, sources.c.id, sources.c.collection)
            shared = row.shared and all(source.collection in reader.readable for source in read)
            self._note("query", row.id, row.template["question"], shared or row.author == reader.user)
        for row in self._rows(
            subjects, connectors.c.id, connectors.c.name, connectors.c.kind, connectors.c.owner
        ):
            self._note("connector", row.id, row.name, row.kind == "folder" or row.owner == reader.user)
        for token, label in db.execute(select(tokens.c.id, tokens.c.label)):
            self._note("token", token, label, True)
        # A revoked token's row is deleted, but the log says whom it was made for.
        made = db.scalars(select(audit.c.subject).where(audit.c.action == "create token"))
        self._holders = {token: user for token, _, user in (one.partition(" for ") for one in made)}

    def of(self, action: str, subject: str) -> AuditTarget:
        kind = KINDS.get(action) or ("source" if ("source", subject) in self._known else "other")
        match kind:
            case "other" | "settings":
                return AuditTarget(kind=kind, name=subject)
            case "grant":
                user, _, collection = subject.partition(" on ")
                return AuditTarget(kind=kind, name=user, collection=collection)
            case "submission":
                form, _, key = subject.rpartition("/")
                return AuditTarget(kind=kind, name=form, id=key)
            case "token":
                token = subject.partition(" for ")[0]
                return self._found(kind, token).model_copy(update={"holder": self._holders.get(token)})
        return self._found(kind, subject)

    def _found(self, kind: Kind, key: str) -> AuditTarget:
        return self._known.get((kind, key)) or AuditTarget(kind=kind, id=key, unnamed="removed")

    def _note(self, kind: Kind, key: str, name: str, shown: bool, collection: str | None = None) -> None:
        self._known[kind, key] = (
            AuditTarget(kind=kind, id=key, name=name, collection=collection)
            if shown
            else AuditTarget(kind=kind, id=key, unnamed="private")
        )

    def _rows(self, ids: Sequence[str], key: Column[Any], *others: Column[Any]) -> Iterator[Row[Any]]:
        for some in batches(ids):
            yield from self._db.execute(select(key, *others).where(key.in_(some))).all()
