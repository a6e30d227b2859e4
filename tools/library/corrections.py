"""Correcting a source's title, date, period, parent or collection. New versions keep the corrections."""

import datetime as dt
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, bindparam, delete, select, update

from tools.errors import LegajoError
from tools.library import catalogue
from tools.library.catalogue import Source
from tools.library.corrected_dates import MovedDays, moved_day, starting_on
from tools.library.dependants import mark_changed, mark_dependants
from tools.library.fragments.analysis import mentions
from tools.library.origins import free_origin, is_own_upload, is_upload, moved_from
from tools.library.saved_segments import forget_segments
from tools.library.vectors import drop_unused_vectors
from tools.library.vocabulary import drop_unused_words
from tools.matters.forgetting import forget_extracts, move_sources
from tools.readers.characters import one_line
from tools.result import Window
from tools.reviews.forgetting import drop_rows
from tools.scope import Scope, collection_title
from tools.storage import audit
from tools.storage.access import collection_meant, open_collection
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.sources import fragments, neighbours, passages, sources, versions
from tools.storage.threads import move_citations
from tools.text.digest import digest

DATE_COLUMNS = "day", "precision", "date_origin", "moved_days"


class Correction(BaseModel):
    """Only the fields that are given change. None makes a source undated, or detaches it."""

    title: str | None = None
    date: dt.date | None = None
    period: Window | None = None
    attached_to: str | None = None
    collection: str | None = None


def correct(
    db: Connection, scope: Scope, source_id: str, correction: Correction, region: Region, today: dt.date
) -> Source:
    revision = next_revision(db, rewriting=True)
    source = catalogue.one(db, scope, source_id)
    scope.require_editor(source.collection)
    stored = db.execute(select(sources).where(sources.c.id == source.id)).one()
    home = source.collection
    if correction.collection is not None:
        home = collection_meant(correction.collection, scope.readable)
    changes = _columns(db, scope, source, correction, home, today)
    marked = {"corrected": sorted({*stored.corrected, *changes})}
    mark_changed(db, family(db, source.id), revision)
    db.execute(update(sources).where(sources.c.id == source.id), changes | marked)
    if home != source.collection:
        _move(db, scope, source, home)
    if "title" in changes:
        retire_titles(db, [stored])
    if changes.keys() & {"day", "attached_to"}:
        resolve_mentions_again(db, source.id, region)
    if changes.get("day", stored.day) != stored.day:
        forget_extracts(db, family(db, source.id))
    mark_dependants(db, revision)
    audit.record(db, scope.user, "correct", source.id)
    (corrected,) = catalogue.described(db, sources.c.id == source.id)
    return corrected


def family(db: Connection, source_id: str) -> list[str]:
    """The ids of a source and of its attachments at any depth, as a forwarded mail has its own."""
    found = select(sources.c.id).where(sources.c.id == source_id).cte(recursive=True)
    found = found.union(select(sources.c.id).where(sources.c.attached_to == found.c.id))
    return list(db.scalars(select(found.c.id)))


def retire_titles(db: Connection, retitled: Sequence[Row[Any]]) -> None:
    """Drop the vectors of old titles and queue the new ones. `retitled` has the rows before the change."""
    if retitled:
        forget_segments(db, [row.id for row in retitled])
        drop_unused_vectors(db, [row.title_digest for row in retitled])
        drop_unused_words(db, [], [row.title for row in retitled])
        own = update(versions).where(versions.c.source == bindparam("retitled")).values(indexed_with=None)
        db.execute(own, [{"retitled": row.id} for row in retitled])


def resolve_mentions_again(db: Connection, source_id: str, region: Region) -> None:
    """Work out again which days a source and its attachments mention: a new date moves their "yesterday"."""
    for member in catalogue.described(db, (sources.c.id == source_id) | (sources.c.attached_to == source_id)):
        forget_segments(db, [member.id])
        _resolve_mentions(db, member, region)


def _columns(
    db: Connection, scope: Scope, source: Source, correction: Correction, home: str, today: dt.date
) -> dict[str, Any]:
    """Validate a correction, and return the columns of `sources` that it changes."""
    given = correction.model_fields_set
    changes: dict[str, Any] = {}
    if "title" in given:
        if not (title := one_line(correction.title or "")):
            raise LegajoError("A title cannot be empty.")
        changes |= {"title": title, "title_digest": digest(title)}
    if "date" in given:
        changes |= {"day": correction.date, "precision": "day", "date_origin": "user"}
        changes["moved_days"] = _moved_days(db, source, correction.date, today)
    if "period" in given:
        period = correction.period or Window()
        changes |= {"period_start": period.start, "period_end": period.end}
    if "attached_to" in given:
        if correction.attached_to:
            parent = catalogue.one(db, scope, correction.attached_to)
            is_another = parent.id != source.attached_to
            if is_another and (source.kind, parent.kind) != ("document", "conversation"):
                raise LegajoError("Only a document can be attached, and only to a conversation.")
            if parent.collection != home:
                raise LegajoError(
                    "Nothing was changed: {title} is not in {home}, and an attachment stays with its"
                    " conversation. Move the conversation, or leave the document unattached.",
                    title=parent.title,
                    home=collection_title(home),
                )
        changes["attached_to"] = correction.attached_to
    elif source.attached_to and home != source.collection:
        changes["attached_to"] = None
    return changes


def _moved_days(db: Connection, source: Source, start: dt.date | None, today: dt.date) -> MovedDays | None:
    own = versions.c.source == source.id, versions.c.superseded_at.is_(None), passages.c.day.is_not(None)
    days = db.scalars(select(passages.c.day).join(versions).where(*own).distinct()).all()
    if not days:
        return None
    span = max(days) - min(days)
    if start and span and start > min(days) and span > today - start:
        day_count = span.days + 1
        raise LegajoError(
            "The messages of {title} span {day_count} days, and from {start} some would be in the future."
            " Give the day of the first one.",
            title=source.title,
            day_count=day_count,
            start=start,
        )
    return starting_on(start, days)


def _resolve_mentions(db: Connection, source: Source, region: Region) -> None:
    inside = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
    own = select(versions.c.id).where(versions.c.source == source.id, versions.c.superseded_at.is_(None))
    moved = db.scalar(select(sources.c.moved_days).where(sources.c.id == source.id))
    query = select(passages, fragments.c.text).join(fragments, inside).where(passages.c.version.in_(own))
    said_on = source.date if source.precision == "day" else None
    rows = [
        {
            "v": row.version,
            "p": row.position,
            "mentions": mentions(row.text[row.start : row.end], moved_day(row.day, moved) or said_on, region),
        }
        for row in db.execute(query if moved else query.where(passages.c.day.is_(None)))
    ]
    if rows:
        place = (passages.c.version == bindparam("v")) & (passages.c.position == bindparam("p"))
        db.execute(update(passages).where(place), rows)


def _move(db: Connection, scope: Scope, source: Source, collection: str) -> None:
    """Move a source and its attachments to `collection`, and drop their edges, which never cross one."""
    open_collection(db, scope, collection)
    move_sources(db, moved := family(db, source.id), collection)
    drop_rows(db, moved)
    move_citations(db, moved, collection)
    members = sources.c.id.in_(moved)
    for member in db.execute(select(sources).where(members)).all():
        marks = sorted({*member.corrected, "attached_to", moved_from(source.collection)})
        changes = {"corrected": marks, "collection": collection} | _place_in(db, member, collection)
        db.execute(update(sources).where(sources.c.id == member.id), changes)
    own = select(versions.c.id).join(sources).where(members)
    db.execute(delete(neighbours).where(neighbours.c.version.in_(own) | neighbours.c.other_version.in_(own)))
    db.execute(update(versions).where(versions.c.id.in_(own)), {"indexed_with": None})


def _place_in(db: Connection, source: Row[Any], collection: str) -> dict[str, str]:
    """The columns that rename an upload if `collection` has a different one of that name, as adding would."""
    same = sources.c.collection == collection, sources.c.origin == source.origin, sources.c.key == source.key
    if not (other := db.execute(select(sources.c.file_digest).where(*same)).first()):
        return {}
    if not is_upload(source) or (source.file_digest and source.file_digest == other.file_digest):
        raise LegajoError(
            "{file} is already in {collection}. Remove one of the two instead.",
            file=source.file,
            collection=collection_title(collection),
        )
    origin = free_origin(db, collection, source.origin)
    return {"origin": origin, "file": PurePath(origin).name if is_own_upload(source) else source.file}
