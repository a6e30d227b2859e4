"""The agenda as an iCalendar file. An item keeps its event's id, so a calendar moves a hearing that moves."""

import datetime as dt
import re
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event
from sqlalchemy import Connection, delete, select

from tools.citations.passages import describe
from tools.language.dates.spelling import spell_day
from tools.matters.agenda import Item
from tools.matters.periods import in_words
from tools.messages import say
from tools.result import Language
from tools.scope import collection_title
from tools.storage.database import upsert
from tools.storage.preferences import Region
from tools.storage.tables.access import collections
from tools.storage.tables.calendar import calendar_events
from tools.text.digest import digest

STATUSES = {"open": "CONFIRMED", "done": "CONFIRMED", "unconfirmed": "TENTATIVE", "cancelled": "CANCELLED"}
FIRST_SECOND = 1_700_000_000
"""SEQUENCE counts seconds from here. It fits 32 bits, and still rises after a backup is restored."""
ZONE_YEARS = 1970, 2100
"""The years for which a file describes its time zone, at most."""
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Entry(NamedTuple):
    """All that an item's event says."""

    start: dt.date
    summary: str
    description: str
    status: str


def as_calendar(db: Connection, items: Sequence[Item], among: Collection[str], region: Region) -> bytes:
    """`items` are all those of the collections `among`. It notes which have changed since the last export."""
    entries = {(item.collection, item.id): _entry(item, region) for item in items if item.status in STATUSES}
    changed = _changes(db, entries, among)
    calendar = Calendar()
    calendar.add("prodid", "-//Legajo//Agenda//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Legajo")
    for (collection, item), entry in entries.items():
        if (collection, item) in changed:
            calendar.add_component(_event(item, entry, changed[collection, item]))
    timed = [entry.start.year for entry in entries.values() if isinstance(entry.start, dt.datetime)]
    if timed and region.time_zone != "UTC":
        first, last = (min(max(year, ZONE_YEARS[0]), ZONE_YEARS[1]) for year in (min(timed), max(timed)))
        calendar.add_missing_timezones(dt.date(first - 1, 1, 1), dt.date(last + 2, 1, 1))
    return bytes(calendar.to_ical())


def _event(item: str, entry: Entry, changed_at: int) -> Event:
    event, is_timed = Event(), isinstance(entry.start, dt.datetime)
    event.add("uid", f"{item}@legajo")
    event.add("dtstamp", dt.datetime.fromtimestamp(changed_at, dt.UTC))
    event.add("sequence", max(changed_at - FIRST_SECOND, 0))
    event.add("dtstart", entry.start)
    event.add("duration", dt.timedelta(hours=1) if is_timed else dt.timedelta(days=1))
    event.add("transp", "OPAQUE" if is_timed else "TRANSPARENT")
    event.add("summary", _CONTROLS.sub(" ", entry.summary))
    event.add("description", _CONTROLS.sub(" ", entry.description))
    event.add("status", entry.status)
    return event


def _entry(item: Item, region: Region) -> Entry:
    start, what = item.due, " ".join(item.what.split())
    if item.time:
        start = dt.datetime.combine(item.due, dt.time.fromisoformat(item.time), ZoneInfo(region.time_zone))
    if item.status == "done" and not item.lapsed:
        what = say(region.language, "Done: {what}", what=what)
    return Entry(start, what, _description(item, region.language), STATUSES[item.status])


def _description(item: Item, language: Language) -> str:
    lines = [say(language, "Who: {who}", who=item.who)] if item.who else []
    lines.append(say(language, "Matter: {name}", name=collection_title(item.collection).shown(language)))
    sources = dict.fromkeys(describe(piece, language) for piece in item.evidence)
    lines += [say(language, "Source: {source}", source=source) for source in sources]
    if item.working:
        lines.append(in_words(item.working, language))
    if item.proposal:
        day = spell_day(item.proposal.due, language)
        lines.append(
            say(language, "The sources now give {day}. Check it in Legajo.", day=day)
            if item.proposal.due != item.due
            else say(language, "The sources now say otherwise. Check it in Legajo.")
        )
    return "\n".join(lines)


def _changes(
    db: Connection, entries: dict[tuple[str, str], Entry], among: Collection[str]
) -> dict[tuple[str, str], int]:
    """When each entry last changed. Comparing digests also notices what an erasure or a move undid."""
    stored = db.execute(select(calendar_events).where(calendar_events.c.collection.in_(among)))
    known = {(row.collection, row.item): row for row in stored.all()}
    existing = set(db.scalars(select(collections.c.name).where(collections.c.name.in_(among))))
    for collection, item in sorted(known.keys() - entries.keys()):
        db.execute(delete(calendar_events).filter_by(collection=collection, item=item))
    changed = {}
    for (collection, item), entry in entries.items():
        row, said = known.get((collection, item)), digest(repr(entry))
        if row and row.digest == said:
            changed[collection, item] = row.changed_at
        elif collection in existing:
            changed[collection, item] = max(int(time.time()), row.changed_at + 1 if row else 0)
            key = {"collection": collection, "item": item}
            news = {"digest": said, "changed_at": changed[collection, item]}
            added = upsert(db, calendar_events).values(key | news)
            db.execute(added.on_conflict_do_update(index_elements=list(key), set_=news))
    return changed
