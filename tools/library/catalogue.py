"""Listing sources as users see them, and finding one by its id, title or file name."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, exists, func, select

from tools.errors import LegajoError, NotFound
from tools.language.words import fold
from tools.library.corrected_dates import MovedDays, moved_day, moved_time
from tools.messages import Text, restored
from tools.readers.material import Kind
from tools.remedies import LIST_SOURCES
from tools.result import Window
from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.tables.connectors import missing_sources
from tools.storage.tables.sources import sources, versions

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")

Precision = Literal["day", "month", "year"]


class Source(BaseModel):
    id: str
    title: str
    kind: Kind
    collection: str
    date: dt.date | None
    first: str | None
    """The time of the first message, in ISO 8601, or the conversation's day if its messages have none."""
    last: str | None
    messages: int
    pages: int
    fragments: int
    file: str
    url: str | None = None
    precision: Precision = "day"
    period: Window | None = None
    attached_to: str | None = None
    unread: list[Text] = []
    missing: bool = False
    """Whether a connector no longer finds its file or mail."""


class _ListedRow(NamedTuple):
    """A row of the query in `described`. Its fields are quicker to read than those of SQLAlchemy's rows."""

    id: str
    collection: str
    origin: str
    kind: Kind
    title: str
    file: str
    url: str | None
    day: dt.date | None
    precision: Precision
    date_origin: str | None
    moved_days: MovedDays | None
    period_start: dt.date | None
    period_end: dt.date | None
    attached_to: str | None
    unread: list[str]
    pages: int
    parent_day: dt.date | None
    parent_moved_days: MovedDays | None
    first: str | None
    last: str | None
    messages: int
    fragments: int
    missing: bool


def described(db: Connection, *conditions: ColumnElement[bool]) -> list[Source]:
    """The sources that meet the conditions, whoever may read them."""
    parent = sources.alias("parent")
    query = (
        select(
            *(sources.c[name] for name in _ListedRow._fields if name in sources.c),
            parent.c.day.label("parent_day"),
            parent.c.moved_days.label("parent_moved_days"),
            func.min(versions.c.first).label("first"),
            func.max(versions.c.last).label("last"),
            func.sum(versions.c.messages).label("messages"),
            func.sum(versions.c.fragments).label("fragments"),
            exists().where(missing_sources.c.source == sources.c.id).label("missing"),
        )
        .select_from(sources.join(versions).outerjoin(parent, parent.c.id == sources.c.attached_to))
        .where(versions.c.superseded_at.is_(None), *conditions)
        .group_by(sources.c.id, parent.c.id)
        .order_by(func.min(versions.c.id))
    )
    rows = list(map(_ListedRow._make, db.execute(query).all()))
    namesakes = _namesakes(db, rows)
    return [_source(row, (row.collection, row.file) in namesakes) for row in rows]


def readable(db: Connection, scope: Scope) -> list[Source]:
    return described(db, sources.c.collection.in_(scope.readable))


def page(
    db: Connection, collections: Collection[str], text: str, places: slice, undated_first: bool
) -> tuple[list[Source], int]:
    """One page of the sources whose title or file name holds `text`, newest first, and their total."""
    parent = sources.alias("parent")
    parents_day = select(parent.c.day).where(parent.c.id == sources.c.attached_to).scalar_subquery()
    day = func.coalesce(sources.c.day, parents_day).desc()
    newest = day.nulls_first() if undated_first else day.nulls_last()
    among = sources.c.collection.in_(collections)
    labels = select(sources.c.id, sources.c.title, sources.c.file).where(among).order_by(newest, sources.c.id)
    if wanted := fold(text.strip()):
        ids = [key for key, title, file in db.execute(labels) if wanted in fold(f"{title}\n{file}")]
        ids, total = ids[places], len(ids)
    else:
        ids = list(db.scalars(labels.slice(places.start, places.stop)))
        total = db.execute(select(func.count()).where(among)).scalar_one()
    found = {source.id: source for some in batches(ids) for source in described(db, sources.c.id.in_(some))}
    return [found[key] for key in ids if key in found], total


def one(db: Connection, scope: Scope, source: str) -> Source:
    if found := _with_ids(db, scope, [source]):
        return found[0]
    raise no_source(source)


def no_source(source: str) -> NotFound:
    return NotFound(
        "That source no longer exists, or is not yours to read.",
        remedy=LIST_SOURCES,
        cli=f"There is no source {source}.",
    )


def no_passage() -> NotFound:
    return NotFound("That passage is no longer in the workspace, or is not yours to read.")


def called(db: Connection, scope: Scope, names: Sequence[str]) -> list[Source]:
    """The one source that each id, title or file name stands for."""
    by_id = {source.id: source for source in _with_ids(db, scope, names)}
    by_name = _by_name(db, scope, [name for name in names if name not in by_id])
    found = {}
    for name in names:
        matches = [by_id[name]] if name in by_id else by_name.get(fold(name))
        if not matches:
            raise NotFound("There is no source called {name}.", remedy=LIST_SOURCES, name=name)
        if len(matches) > 1:
            ids = ", ".join(source.id for source in matches[:10])
            raise LegajoError(
                "{count} sources are called {name}. Choose one in Sources.",
                cli="{count} sources are called {name}. Give their ids instead: {ids}.",
                count=len(matches),
                name=name,
                ids=ids,
            )
        found[matches[0].id] = matches[0]
    return list(found.values())


def _with_ids(db: Connection, scope: Scope, ids: Sequence[str]) -> list[Source]:
    found = (source for some in batches(ids) for source in described(db, sources.c.id.in_(some)))
    return [source for source in found if source.collection in scope.readable]


def _by_name(db: Connection, scope: Scope, names: Sequence[str]) -> dict[str, list[Source]]:
    if not names:
        return {}
    wanted = {fold(part) for name in names for part in (name, name.rpartition("/")[2])}
    labels = select(sources.c.id, sources.c.title, sources.c.file).where(
        sources.c.collection.in_(scope.readable)
    )
    likely = [key for key, title, file in db.execute(labels) if fold(title) in wanted or fold(file) in wanted]
    by_name = defaultdict(list)
    for source in _with_ids(db, scope, likely):
        for label in {fold(source.title), fold(source.file), fold(source.file.rpartition("/")[2])}:
            by_name[label].append(source)
    return by_name


def _namesakes(db: Connection, rows: Sequence[_ListedRow]) -> set[tuple[str, str]]:
    """File names that stand for more than one file of a collection."""
    files = select(sources.c.collection, sources.c.file, sources.c.origin).distinct()
    names = batches(list({row.file for row in rows}))
    found = (row for some in names for row in db.execute(files.where(sources.c.file.in_(some))))
    counts = Counter((row.collection, row.file) for row in found)
    return {name for name, count in counts.items() if count > 1}


def _with_holder(row: _ListedRow) -> str:
    """A source's file name, preceded by that of the folder, archive or email that holds it."""
    path = PurePath(row.origin)
    holder = path.parent.name if path.name == row.file else path.name
    return f"{holder}/{row.file}" if holder else row.file


def _day(row: _ListedRow) -> dt.date | None:
    """A source's date. An attachment with none has the day it was sent, or else its conversation's."""
    if row.date_origin == "metadata":
        return moved_day(row.day, row.parent_moved_days)
    return row.day if row.day or row.date_origin == "user" else row.parent_day


def _source(row: _ListedRow, has_namesake: bool) -> Source:
    file = _with_holder(row) if has_namesake else row.file
    untitled = has_namesake and row.title in (row.file, PurePath(row.file).stem)
    day = _day(row)
    held = day.isoformat() if day and row.kind == "conversation" else None
    return Source(
        id=row.id,
        title=file if untitled else row.title,
        kind=row.kind,
        collection=row.collection,
        date=day,
        first=moved_time(row.first, row.moved_days) or held,
        last=moved_time(row.last, row.moved_days) or held,
        messages=row.messages,
        pages=row.pages,
        fragments=row.fragments,
        file=file,
        url=row.url,
        precision=row.precision,
        period=Window(start=row.period_start, end=row.period_end) if row.period_start else None,
        attached_to=row.attached_to,
        unread=[restored(part) for part in row.unread],
        missing=row.missing,
    )
