"""Drafts of forms being filled. Each change raises the version, so a yes confirms only what was shown."""

import time
import uuid
from collections.abc import Collection
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, insert, select, update

from tools.errors import Busy
from tools.forms.form import Bilingual, Values
from tools.result import Evidence, FormStatus
from tools.scope import Scope
from tools.storage.tables.forms import drafts, forms, submissions
from tools.storage.tables.sources import sources

OPEN: tuple[FormStatus, ...] = ("collecting", "confirming")
_COLUMNS = {"id", "form", "user", "thread", "version", "status"}


class Origin(BaseModel):
    kind: Literal["user", "model", "login", "default", "memory", "conversation", "evidence", "erased"]
    evidence: Evidence | None = None
    sources: list[str] = []
    """Further sources from which a model may have written the value."""

    @property
    def drawn_on(self) -> list[str]:
        return [*self.sources, self.evidence.source] if self.evidence else self.sources


class Draft(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    form: str
    user: str
    thread: str
    version: int = 0
    """0 until it is first saved."""
    status: FormStatus = "collecting"
    values: Values = {}
    origins: dict[str, Origin] = {}
    """A field with an origin and no value was emptied on purpose, so its default stays out."""
    asked: list[str] = []
    offered: list[Any] = []
    """The choices listed with the last question, so that "the second" means something."""
    unplaced: Values = {}
    """A value that could be for any of these fields, until the user says which."""
    objections: dict[str, Bilingual] = {}
    """Errors that the target or the user raised about a field. Each stands until it is given again."""

    def put(self, name: str, value: Any, origin: Origin) -> None:
        """Set a field and clear its objection. None empties the field."""
        self.values.pop(name, None)
        self.objections.pop(name, None)
        self.origins[name] = origin
        if value is not None:
            self.values[name] = value

    def drop(self, name: str) -> None:
        for held in (self.values, self.origins, self.objections):
            held.pop(name, None)

    def lose(self, source_ids: Collection[str]) -> bool:
        """Empty the fields that came from these sources. False if none did."""
        cited = [
            name for name, origin in self.origins.items() if any(one in source_ids for one in origin.drawn_on)
        ]
        for name in cited:
            self.drop(name)
            self.origins[name] = Origin(kind="erased")
        if cited and self.status == "confirming":
            self.status = "collecting"
        return bool(cited)


def save_draft(db: Connection, draft: Draft) -> None:
    """Write the next version, unless someone else has written it first."""
    row = draft.model_dump(include=_COLUMNS) | {
        "version": draft.version + 1,
        "content": draft.model_dump(mode="json", exclude=_COLUMNS),
        "cites": any(origin.evidence or origin.sources for origin in draft.origins.values()),
        "changed": time.time(),
    }
    unchanged = (drafts.c.id == draft.id) & (drafts.c.version == draft.version)
    if not draft.version:
        db.execute(insert(drafts), row)
    elif not db.execute(update(drafts).where(unchanged), row).rowcount:
        raise Busy("This form has just been changed somewhere else. Say that again.")
    draft.version += 1


def drafts_where(db: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Draft]:
    """The drafts that meet the conditions, the latest first."""
    rows = db.execute(select(drafts).where(*conditions).order_by(drafts.c.changed.desc()).limit(limit))
    return [Draft(**row.content, **{name: row._mapping[name] for name in _COLUMNS}) for row in rows]


def own_drafts(
    db: Connection, scope: Scope, *, id: str | None = None, thread: str | None = None, open_only: bool = False
) -> list[Draft]:
    """The user's drafts, less any values from sources that they can no longer read."""
    readable = select(forms.c.name).where(forms.c.collection.in_(scope.readable))
    conditions = [drafts.c.user == scope.user, drafts.c.form.in_(readable)]
    conditions += [drafts.c.id == id] if id is not None else []
    conditions += [drafts.c.thread == thread] if thread is not None else []
    conditions += [drafts.c.status.in_(OPEN)] if open_only else []
    found = drafts_where(db, *conditions, limit=50)
    if drawn_on := sorted(
        {one for draft in found for origin in draft.origins.values() for one in origin.drawn_on}
    ):
        closed = select(sources.c.id).where(
            sources.c.id.in_(drawn_on), sources.c.collection.not_in(scope.readable)
        )
        out_of_reach = set(db.scalars(closed))
        for draft in found:
            draft.lose(out_of_reach)
    return found


def forget_sources(db: Connection, source_ids: Collection[str]) -> None:
    """Take what came from removed sources out of every draft. Only what was confirmed and sent stays."""
    for draft in drafts_where(db, drafts.c.cites):
        if draft.lose(source_ids):
            save_draft(db, draft)
            refused = (submissions.c.draft == draft.id) & submissions.c.status.in_(("rejected", "failed"))
            db.execute(update(submissions).where(refused).values(payload={}, problem=None))
