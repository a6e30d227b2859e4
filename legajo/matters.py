"""Matters: each collection's brief, the switch that keeps it current, and when a user last looked."""

import datetime as dt
import re
import threading
import time
from typing import Literal

from sqlalchemy import select

from legajo.brief_page import BriefPage, as_page
from legajo.operations import Operations
from tools.errors import LegajoError
from tools.matters.brief import Brief
from tools.matters.record import Record
from tools.matters.upkeep import Cost, Progress
from tools.messages import Text, figure
from tools.remedies import CHOOSE_MODEL
from tools.result import Usage
from tools.storage import audit
from tools.storage.access import collection_meant, no_collection, open_collection
from tools.storage.database import upsert
from tools.storage.tables.access import collections
from tools.storage.tables.matters import matter_visits


class Matters(Operations):
    def named(self, typed: str) -> str:
        """The collection that a typed name means, if the user reads it."""
        readable = self.scope.readable
        if (collection := collection_meant(typed, readable)) not in readable:
            raise no_collection(collection)
        return collection

    def brief(self, collection: str) -> Brief:
        """As it is stored. No model is called."""
        return self.services.briefs.get(self.named(collection), self.scope)

    def page(self, collection: str) -> BriefPage:
        """The brief with its text and its date, or what stands in for it. No model is called."""
        brief, services = self.brief(collection), self.services
        if brief.lines:
            return as_page(brief, brief.as_result(), services.local_time)
        with services.workspace.snapshot() as db:
            record = Record(db, brief.collection, brief.language)
        text = record.as_result(lambda ids: services.retriever.fragments(ids, self.scope))
        return as_page(brief, text, services.local_time)

    def export(self, collection: str, kind: Literal["md", "docx"] = "md") -> tuple[str, bytes]:
        """A file's name and bytes."""
        page = self.page(collection)
        name = re.sub(r"[^\w-]+", "-", page.collection).strip("-") or "brief"
        name += f".{kind}"
        if kind == "md":
            return name, page.as_markdown().encode()
        from tools.web.word import to_docx

        return name, to_docx(page.as_markdown(), page.title)

    def refresh(
        self, collection: str, progress: Progress | None = None, stop: threading.Event | None = None
    ) -> Usage:
        """Bring the brief and the agenda up to date now, whatever the switch says."""
        collection, stop = self._editable(collection), stop or threading.Event()
        if not (model := self.services.open_model(stop)):
            raise LegajoError("Writing a brief needs a language model.", remedy=CHOOSE_MODEL)
        with self.services.workspace.write() as db:
            open_collection(db, self.scope, collection)
            audit.record(db, self.user, "update brief", collection)
        self.services.briefs.update(collection, model, stop, progress)
        return model.usage

    def keep_current(self, collection: str, on: bool) -> None:
        """While it is on, a running app or server sends each new source to the model."""
        collection = self._editable(collection)
        with self.services.workspace.write() as db:
            open_collection(db, self.scope, collection)
            self.services.briefs.keep_current(db, collection, on)
            audit.record(db, self.user, "keep current" if on else "stop keeping current", collection)

    def cost(self, collection: str) -> Cost:
        return self.services.briefs.cost(self.named(collection))

    def what_is_sent(self, collection: str) -> Text:
        """What to tell whoever is about to refresh a matter, or to keep it current."""
        choice, cost = self.services.models.chosen(), self.cost(collection)
        if choice is None:
            return Text("No language model is named, so nothing is sent.", remedy=CHOOSE_MODEL)
        sent = Text(
            "Each source of this matter is sent whole, once, to {model}, and so are the facts read from it.",
            model=choice.name,
        )
        if not cost.sources:
            return sent
        return Text(
            "{sent} Unread sources: {sources}. That is about {calls} calls and {tokens} tokens of text.",
            sent=sent,
            sources=figure(cost.sources),
            calls=figure(cost.calls),
            tokens=figure(cost.tokens),
        )

    def visit(self, collection: str) -> dt.datetime | None:
        """Note that the user is looking at a matter. Returns when they last did, if they ever have."""
        place, now = {"user": self.user, "collection": self.named(collection)}, {"at": time.time()}
        with self.services.workspace.write() as db:
            if db.scalar(select(collections.c.name).filter_by(name=place["collection"])) is None:
                return None
            last = db.scalar(select(matter_visits.c.at).filter_by(**place))
            row = upsert(db, matter_visits).values(place | now)
            db.execute(row.on_conflict_do_update(index_elements=list(place), set_=now))
        return dt.datetime.fromtimestamp(last, dt.UTC) if last else None

    def visits(self) -> dict[str, dt.datetime]:
        """When the user last looked at each matter that they can still read."""
        own = select(matter_visits.c.collection, matter_visits.c.at).filter_by(user=self.user)
        readable = self.scope.readable
        with self.services.workspace.read() as db:
            return {
                name: dt.datetime.fromtimestamp(at, dt.UTC)
                for name, at in db.execute(own)
                if name in readable
            }

    def _editable(self, typed: str) -> str:
        self.scope.require_editor(collection := self.named(typed))
        return collection
