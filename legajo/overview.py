"""A user's matters at a glance: what is new, what is due, and who wrote. None of it calls a model."""

import datetime as dt
from collections.abc import Mapping, Sequence

from legajo.matters import Matters
from legajo.operations import Operations
from tools.library.catalogue import Source
from tools.matters import overview
from tools.matters.agenda import PENDING, Item
from tools.matters.facts import Fact
from tools.matters.overview import Activity, BriefState, Matter, Period, Today, Writer


class Overview(Operations):
    """Items come without their evidence, which needs the search arrays loaded. `with_evidence` adds it."""

    def matters(self, now: dt.datetime | None = None) -> list[Matter]:
        readable = sorted(self.scope.readable)
        items = self.services.agenda.items(readable, self._today(now))
        with self.services.workspace.snapshot() as db:
            return overview.summaries(db, self.user, readable, items)

    def today(self, now: dt.datetime | None = None) -> Today:
        return overview.today_of(self.matters(now), self._today(now))

    def agenda(
        self, collection: str | None = None, everything: bool = False, now: dt.datetime | None = None
    ) -> Mapping[Period, list[Item]]:
        """Without `everything`, only the open and the unconfirmed."""
        among = [self._named(collection)] if collection else sorted(self.scope.readable)
        items = self.services.agenda.items(among, today := self._today(now))
        return overview.by_period((item for item in items if everything or item.status in PENDING), today)

    def with_evidence(self, items: Sequence[Item]) -> list[Item]:
        return self.services.agenda.with_evidence(items, self.scope)

    def new_among(self, items: Sequence[Item], since: dt.datetime | None = None) -> list[Item]:
        """Those listed or changed after `since` or, without it, since the user last opened their matter."""
        visits = Matters(self.services, self.user).visits
        looked = {item.collection: since for item in items} if since else visits()
        return overview.new_among(items, self.user, looked)

    def new_sources(self, collection: str, since: dt.datetime, limit: int) -> tuple[list[Source], int]:
        collection = self._named(collection)
        with self.services.workspace.snapshot() as db:
            return overview.new_sources(db, collection, since, limit)

    def events(self, collection: str, start: int, count: int) -> tuple[list[Fact], int]:
        collection = self._named(collection)
        with self.services.workspace.snapshot() as db:
            return overview.events(db, collection, start, count)

    def writers(self, collection: str) -> list[Writer]:
        collection = self._named(collection)
        with self.services.workspace.read() as db:
            return overview.writers(db, collection)

    def latest_activity(self, collection: str, limit: int) -> list[Activity]:
        collection = self._named(collection)
        with self.services.workspace.snapshot() as db:
            return overview.latest_activity(db, collection, limit)

    def brief_state(self, collection: str) -> BriefState:
        """Cheap enough to poll. It changes when an update begins, stores a brief, fails or ends."""
        collection = self._named(collection)
        with self.services.workspace.read() as db:
            return overview.brief_state(db, collection)

    def _named(self, typed: str) -> str:
        return Matters(self.services, self.user).named(typed)

    def _today(self, now: dt.datetime | None) -> dt.date:
        return self.services.local_time(now).date()
