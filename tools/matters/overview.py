"""What stored data says of a matter with no model's help: its news, timeline, people and latest activity."""

import datetime as dt
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from tools.language.sentences import split_sentences
from tools.library import catalogue
from tools.library.catalogue import Source
from tools.library.corrected_dates import moved_time
from tools.matters.agenda import PENDING, Item
from tools.matters.facts import Fact, facts_where
from tools.scope import DEFAULT_COLLECTION
from tools.storage.tables.access import collections
from tools.storage.tables.matters import facts, matter_visits, matters
from tools.storage.tables.sources import messages, sources, versions

UNOPENED_SECONDS = 7 * 86_400
"""In a matter that a user has never opened, what came this recently counts as new."""
EXCERPT = 300

Period = Literal["overdue", "today", "week", "later", "past"]
PERIODS: tuple[Period, ...] = ("overdue", "today", "week", "later", "past")

_CURRENT = versions.c.superseded_at.is_(None)


@dataclass(frozen=True)
class Matter:
    """A matter as it stands for one user."""

    collection: str
    sources: int
    was_opened: bool
    new_sources: int
    """How many have arrived, or grown, since the user last looked."""
    has_new_brief: bool
    pending: list[Item]
    """Its open and unconfirmed items, by date and without their evidence."""
    new_items: list[Item]
    """Those of them that were listed or changed since the user last looked, other than by that user."""

    @property
    def has_news(self) -> bool:
        return bool(self.new_sources or self.has_new_brief or self.new_items)


class Today(NamedTuple):
    """No item is in two of its lists."""

    due: list[Item]
    overdue: list[Item]
    """The latest first."""
    new: list[Item]
    matters: list[Matter]
    """Those with news."""


class Writer(NamedTuple):
    name: str
    messages: int
    last: dt.date | None


class Activity(NamedTuple):
    """A document, or a conversation with the opening of its last message."""

    source: Source
    day: dt.date | None
    speaker: str | None = None
    text: str = ""


class BriefState(NamedTuple):
    written_at: float | None = None
    failures: int = 0
    is_updating: bool = False


def summaries(db: Connection, user: str, readable: Collection[str], items: Iterable[Item]) -> list[Matter]:
    """Those with news first, then those with something due. The default and private ones count once used."""
    recently, own = time.time() - UNOPENED_SECONDS, sources.c.collection.in_(readable)
    visited = (matter_visits.c.collection == sources.c.collection) & (matter_visits.c.user == user)
    counted = select(sources.c.collection, func.count(sources.c.id.distinct())).group_by(sources.c.collection)
    arrived = counted.select_from(sources.join(versions).outerjoin(matter_visits, visited)).where(
        own, _CURRENT, versions.c.added_at > func.coalesce(matter_visits.c.at, recently)
    )
    totals: dict[str, int] = dict(db.execute(counted.where(own)).all())
    new: dict[str, int] = dict(db.execute(arrived).all())
    visits = select(matter_visits.c.collection, matter_visits.c.at).filter_by(user=user)
    seen: dict[str, float] = dict(db.execute(visits).all())
    listed = select(collections.c.name, matters.c.written_at).select_from(collections.outerjoin(matters))
    pending = defaultdict(list)
    for item in items:
        if item.status in PENDING:
            pending[item.collection].append(item)
    found = [
        Matter(
            collection=name,
            sources=totals.get(name, 0),
            was_opened=name in seen,
            new_sources=new.get(name, 0),
            has_new_brief=(written_at or 0) > seen.get(name, recently),
            pending=pending[name],
            new_items=[item for item in pending[name] if _is_new(item, user, seen.get(name, recently))],
        )
        for name, written_at in db.execute(listed.where(collections.c.name.in_(readable)))
        if name in totals or pending[name] or not (name == DEFAULT_COLLECTION or name.startswith("~"))
    ]
    return sorted(found, key=lambda matter: (_rank(matter), not matter.pending, matter.collection.casefold()))


def today_of(listed: Sequence[Matter], today: dt.date) -> Today:
    pending = by_period(_by_date(item for matter in listed for item in matter.pending), today)
    return Today(
        due=pending.get("today", []),
        overdue=pending.get("overdue", [])[::-1],
        new=_by_date(item for matter in listed for item in matter.new_items if item.due > today),
        matters=[matter for matter in listed if matter.has_news],
    )


def new_among(items: Iterable[Item], user: str, looked: Mapping[str, dt.datetime]) -> list[Item]:
    """The pending items that are news to `user`, who last looked at each matter when `looked` says."""
    recently, seen = time.time() - UNOPENED_SECONDS, {name: at.timestamp() for name, at in looked.items()}
    pending = (item for item in items if item.status in PENDING)
    return [item for item in pending if _is_new(item, user, seen.get(item.collection, recently))]


def by_period(items: Iterable[Item], today: dt.date) -> Mapping[Period, list[Item]]:
    """The periods that have items. A week ends on Sunday. `past` is what is over, the latest first."""
    groups: dict[Period, list[Item]] = {period: [] for period in PERIODS}
    sunday = today + dt.timedelta(6 - today.weekday())
    for item in items:
        if item.due < today:
            groups["overdue" if item.status in PENDING else "past"].append(item)
        else:
            groups["today" if item.due == today else "week" if item.due <= sunday else "later"].append(item)
    groups["past"].reverse()
    return {period: some for period, some in groups.items() if some}


def new_sources(db: Connection, collection: str, since: dt.datetime, limit: int) -> tuple[list[Source], int]:
    """The last to arrive or grow after `since`, and how many did."""
    arrived = select(sources.c.id).select_from(sources.join(versions)).group_by(sources.c.id)
    arrived = arrived.where(
        sources.c.collection == collection, _CURRENT, versions.c.added_at > since.timestamp()
    )
    ids = db.scalars(arrived.order_by(func.max(versions.c.added_at).desc(), sources.c.id)).all()
    found = {source.id: source for source in catalogue.described(db, sources.c.id.in_(ids[:limit]))}
    return [found[key] for key in ids[:limit]], len(ids)


def events(db: Connection, collection: str, start: int, count: int) -> tuple[list[Fact], int]:
    """A page of the events that a model read in the sources, the latest first, and their total."""
    chosen = select(facts.c.id).select_from(facts.join(versions).join(sources))
    chosen = chosen.where(sources.c.collection == collection, _CURRENT, facts.c.kind == "event")
    latest = facts.c.said.desc().nulls_last(), facts.c.version.desc(), facts.c.position.desc()
    ids = db.scalars(chosen.order_by(*latest).slice(start, start + count)).all()
    total = db.scalar(select(func.count()).select_from(chosen.subquery())) or 0
    return facts_where(db, facts.c.id.in_(ids))[::-1], total


def writers(db: Connection, collection: str) -> list[Writer]:
    """Who wrote or spoke in the matter's conversations, the most frequent first."""
    spoken = select(
        messages.c.speaker, func.count(), func.max(messages.c.time), sources.c.day, sources.c.moved_days
    ).select_from(messages.join(versions).join(sources))
    spoken = spoken.where(sources.c.collection == collection, _CURRENT, messages.c.speaker != "")
    counts, days = Counter[str](), defaultdict(list)
    for name, count, last, held, moved in db.execute(spoken.group_by(messages.c.speaker, sources.c.id)):
        counts[name] += count
        if day := _day(moved_time(last, moved)) if last else held:
            days[name].append(day)
    found = (Writer(name, count, max(days[name], default=None)) for name, count in counts.items())
    return sorted(found, key=lambda writer: (-writer.messages, writer.name))


def latest_activity(db: Connection, collection: str, limit: int) -> list[Activity]:
    """The sources in which something happened last. An old thread with a new reply counts as recent."""
    listed = select(sources.c.id).select_from(sources.join(versions)).group_by(sources.c.id)
    listed = listed.where(sources.c.collection == collection, _CURRENT).limit(limit)
    orders: list[ColumnElement[object]] = [func.max(versions.c.last), sources.c.day]
    ids = {key for by in orders for key in db.scalars(listed.order_by(by.desc().nulls_last(), sources.c.id))}
    found = catalogue.described(db, sources.c.id.in_(ids))
    found.sort(key=lambda source: source.last or str(source.date or ""), reverse=True)
    return [_activity(db, source) for source in found[:limit]]


def brief_state(db: Connection, collection: str) -> BriefState:
    state = select(matters.c.written_at, matters.c.failures, matters.c.leased_until)
    row = db.execute(state.filter_by(collection=collection)).first()
    return BriefState(row.written_at, row.failures, row.leased_until > time.time()) if row else BriefState()


def _activity(db: Connection, source: Source) -> Activity:
    said = select(messages.c.speaker, func.substr(messages.c.text, 1, EXCERPT))
    said = said.select_from(messages.join(versions)).where(versions.c.source == source.id, _CURRENT)
    latest = messages.c.time.desc().nulls_last(), messages.c.version.desc(), messages.c.position.desc()
    speaker, text = db.execute(said.order_by(*latest).limit(1)).first() or (None, "")
    return Activity(source, _day(source.last) or source.date, speaker, _own_words(text))


def _own_words(excerpt: str) -> str:
    """Without its signature or a reader's notes, and without a last sentence that was cut short."""
    sentences, is_cut = list(split_sentences(excerpt)), len(excerpt) == EXCERPT
    whole = sentences[:-1] if is_cut and len(sentences) > 1 else sentences
    return " ".join(one.text for one in whole if one.is_stated) + " …" * is_cut


def _rank(matter: Matter) -> int:
    return (0 if matter.was_opened else 1) if matter.has_news else 2


def _is_new(item: Item, user: str, since: float) -> bool:
    return item.changed.timestamp() > since and (item.edited_by != user or item.proposal is not None)


def _by_date(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.order)


def _day(moment: str | None) -> dt.date | None:
    return dt.date.fromisoformat(moment[:10]) if moment else None
