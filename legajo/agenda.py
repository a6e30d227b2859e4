"""The agenda across a user's matters. Whoever edits a matter can confirm, edit, add and dismiss its items."""

import builtins
import datetime as dt
import time
import uuid
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import func, select

from legajo.matters import Matters
from legajo.operations import Operations
from tools.errors import LegajoError, NotFound
from tools.language.dates.windows import Preference
from tools.matters import periods
from tools.matters.agenda import PENDING, Item
from tools.remedies import LIST_AGENDA
from tools.result import Window
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.database import upsert
from tools.storage.revision import hold_revision
from tools.storage.tables.matters import agenda_edits
from tools.storage.tables.sources import sources


class ItemEdit(BaseModel):
    """Only the fields that are given change. Dismissing an item cancels it."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    what: str | None = Field(None, min_length=1, max_length=1000)
    who: str | None = Field(None, max_length=200)
    due: dt.date | None = None
    time: str | None = Field(None, pattern=r"^(([01]\d|2[0-3]):[0-5]\d)?$")
    status: Literal["open", "done", "cancelled"] | None = None


class Agendas(Operations):
    def list(
        self,
        collection: str | None = None,
        everything: bool = False,
        now: dt.datetime | None = None,
        window: Window | None = None,
    ) -> builtins.list[Item]:
        """By date. Without `everything`, only the open and the unconfirmed."""
        items = [
            item
            for item in self._items(collection, now)
            if (everything or item.status in PENDING) and (window is None or window.holds(item.due))
        ]
        return self.services.agenda.with_evidence(items, self.scope)

    def get(self, item_id: str, now: dt.datetime | None = None) -> Item:
        for item in self._items(None, now):
            if item.id == item_id:
                return self.services.agenda.with_evidence([item], self.scope)[0]
        raise NotFound(
            "That item is no longer on the agenda.",
            cli=f"The agenda has no item {item_id}.",
            remedy=LIST_AGENDA,
        )

    def add(self, collection: str, given: ItemEdit, period: periods.Period | None = None) -> Item:
        """With `period`, the item is due when that ends, and has its working."""
        if not (given.what and (given.due or period)):
            raise LegajoError("An item needs what is due, and its day.")
        item = Item(
            **{"status": "open"} | self._fields(given, period),
            id=uuid.uuid4().hex[:12],
            collection=Matters(self.services, self.user).named(collection),
            changed=dt.datetime.now(dt.UTC),
        )
        return self._save(item)

    def edit(
        self,
        item_id: str,
        given: ItemEdit,
        now: dt.datetime | None = None,
        period: periods.Period | None = None,
    ) -> Item:
        """With nothing given, it confirms the item as it stands, and declines any proposal."""
        item = self.get(item_id, now)
        if item.status == "moved":
            raise LegajoError("That is a day from which the item was moved. Change the item itself.")
        changes = {"status": "open"} if item.status == "unconfirmed" else {}
        retyped = {"working": None} if given.due not in (None, item.due) else {}
        return self._save(item.model_copy(update=changes | retyped | self._fields(given, period)))

    def accept_proposal(self, item_id: str, now: dt.datetime | None = None) -> Item:
        if not (proposal := self.get(item_id, now).proposal):
            raise LegajoError("Nothing is proposed for that item.")
        status = "open" if proposal.status in PENDING else proposal.status
        return self.edit(item_id, ItemEdit.model_validate(proposal.model_dump() | {"status": status}), now)

    def decline_proposal(self, item_id: str, now: dt.datetime | None = None) -> Item:
        if not self.get(item_id, now).proposal:
            raise LegajoError("Nothing is proposed for that item.")
        return self.edit(item_id, ItemEdit(), now)

    def day(self, typed: str, now: dt.datetime | None = None, prefer: Preference = "future") -> dt.date:
        """Read a day as a person writes it. A due date looks ahead, so "Friday" is the coming one."""
        return periods.read_day(typed, self.services.local_time(now), self.services.region, prefer)

    def calendar(self, collection: str | None = None, now: dt.datetime | None = None) -> bytes:
        """An iCalendar file with an event for each item, done and cancelled ones too."""
        from tools.matters.calendar import as_calendar

        among = [Matters(self.services, self.user).named(collection)] if collection else self.scope.readable
        items, region = self.list(collection, everything=True, now=now), self.services.region
        with self.services.workspace.write() as db:
            return as_calendar(db, items, among, region)

    def _fields(self, given: ItemEdit, period: periods.Period | None) -> dict[str, Any]:
        fields = given.model_dump(exclude_none=True)
        if period:
            fields["due"], fields["working"] = periods.count(period, self.services.region)
        return fields

    def _items(self, collection: str | None, now: dt.datetime | None) -> builtins.list[Item]:
        among = [Matters(self.services, self.user).named(collection)] if collection else self.scope.readable
        return self.services.agenda.items(sorted(among), self.services.local_time(now).date())

    def _save(self, item: Item) -> Item:
        scope, seen = self.scope, item.in_sources
        scope.require_editor(item.collection)
        cited = sorted({piece.source for piece in item.evidence})
        row = item.model_dump(include={"id", "collection", "what", "who", "due", "time", "status", "working"})
        row |= {"sources": cited, "fragments": [piece.fragment for piece in item.evidence]}
        row |= {f"seen_{name}": seen and getattr(seen, name) for name in ("due", "time", "status")}
        row |= {"user": self.user, "at": time.time(), "created": item.changed.timestamp()}
        with self.services.workspace.write() as db:
            hold_revision(db)
            here = select(func.count()).where(
                sources.c.id.in_(cited), sources.c.collection == item.collection
            )
            # What was erased or moved since the item was read must not be written back.
            if db.scalar(here) != len(cited):
                raise NotFound("That item is no longer on the agenda.")
            open_collection(db, scope, item.collection)
            db.execute(
                upsert(db, agenda_edits).values(row).on_conflict_do_update(index_elements=["id"], set_=row)
            )
            audit.record(db, self.user, "edit agenda", item.collection)
        return item.model_copy(update={"edited_by": self.user, "proposal": None, "lapsed": False})
