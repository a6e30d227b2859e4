"""A matter's timeline, people and latest activity, which are shown until a model writes its brief."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence

from sqlalchemy import Connection, func, select

from tools.language.dates.spelling import spell_day
from tools.library import catalogue
from tools.library.vectors import fragment_id
from tools.matters import overview
from tools.messages import say
from tools.result import Evidence, Language, Result
from tools.storage.tables.sources import sources, versions
from tools.text.markdown import plain

MOST_SOURCES, MOST_PEOPLE, MOST_ACTIVITY = 40, 20, 5
MOST_SORTED = 500
"""The timeline is chosen among this many by stored day, and their attachments, which may have none."""


class Record:
    """It is read from the database first, and cited afterwards, since reading passages needs a connection."""

    def __init__(self, db: Connection, collection: str, language: Language) -> None:
        self._language = language
        own = sources.c.collection == collection
        recent = (
            select(sources.c.id).where(own).order_by(sources.c.day.desc().nulls_last()).limit(MOST_SORTED)
        )
        ids = db.scalars(recent).all()
        every = catalogue.described(db, own, sources.c.id.in_(ids) | sources.c.attached_to.in_(ids))
        every.sort(key=lambda source: (source.date or dt.date.min, source.first or "", source.title))
        self._timeline = every[-MOST_SOURCES:]
        self._earlier = (db.scalar(select(func.count()).where(own)) or 0) - len(self._timeline)
        self._people = overview.writers(db, collection)[:MOST_PEOPLE]
        self._activity = overview.latest_activity(db, collection, MOST_ACTIVITY)
        shown = [source.id for source in (*self._timeline, *(one.source for one in self._activity))]
        current = select(versions.c.source, versions.c.id, versions.c.fragments).where(
            versions.c.source.in_(shown), versions.c.superseded_at.is_(None), versions.c.fragments > 0
        )
        rows = db.execute(current.order_by(versions.c.first, versions.c.id)).all()
        self._openings = {source: fragment_id(version, 0) for source, version, _ in reversed(rows)}
        self._endings = {source: fragment_id(version, count - 1) for source, version, count in rows}

    def as_result(self, read: Callable[[Sequence[str]], Mapping[str, Evidence]]) -> Result:
        language, numbers = self._language, dict[str, int]()
        passages = read(list({*self._openings.values(), *self._endings.values()})) if self._openings else {}

        def mark(fragment: str | None) -> str:
            if fragment is None or fragment not in passages:
                return ""
            return f" [{numbers.setdefault(fragment, len(numbers) + 1)}]"

        def dated(day: dt.date | None, title: str, precision: catalogue.Precision = "day") -> str:
            when = spell_day(day, language, precision) if day else say(language, "undated")
            return f"**{when}**: {_one_line(title)}"

        timeline = [
            dated(source.date, source.title, source.precision) + mark(self._openings.get(source.id))
            for source in self._timeline
        ]
        people = [
            say(language, "{name} (messages: {count})", name=_one_line(one.name), count=one.messages)
            for one in self._people
        ]
        activity = [
            dated(one.day, one.source.title, one.source.precision)
            + (f". {_one_line(one.speaker)}" if one.speaker else "")
            + (f": {_one_line(one.text)}" if one.text else "")
            + mark(
                (self._endings if one.source.kind == "conversation" else self._openings).get(one.source.id)
            )
            for one in self._activity
        ]
        sections = {
            say(language, "Timeline"): timeline,
            say(language, "Who is who"): people,
            say(language, "Latest activity"): activity,
        }
        blocks = (
            f"### {heading}\n\n" + "\n".join(f"- {line}" for line in lines)
            for heading, lines in sections.items()
            if lines
        )
        left_out = say(
            language, "Earlier sources that the timeline leaves out: {count}.", count=self._earlier
        )
        return Result(
            answer="\n\n".join(blocks) or say(language, "This collection has no sources yet."),
            evidence=[passages[fragment] for fragment in numbers],
            notices=[left_out] * bool(self._earlier),
            language=language,
        )


def _one_line(text: str) -> str:
    return plain(" ".join(text.split()))
