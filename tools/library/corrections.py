"""What users can put right about a source. A new version of its file leaves their corrections alone."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, bindparam, delete, select, update

from tools.errors import LegajoError
from tools.library import catalogue
from tools.library.catalogue import Source
from tools.library.fragments.analysis import mentions
from tools.library.origins import moved_from
from tools.library.vectors import drop_unused_vectors
from tools.library.vocabulary import drop_unused_words
from tools.readers.characters import one_line
from tools.result import Window
from tools.scope import Scope
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.sources import fragments, neighbours, passages, sources, versions
from tools.text.digest import digest


class Correction(BaseModel):
    """Only the fields that are given change. None makes a source undated, or detaches it."""

    title: str | None = None
    date: dt.date | None = None
    period: Window | None = None
    attached_to: str | None = None
    collection: str | None = None


def correct(db: Connection, scope: Scope, source_id: str, correction: Correction, region: Region) -> Source:
    revision = next_revision(db, rewriting=True)
    source = catalogue.one(db, scope, source_id)
    scope.require_editor(source.collection)
    stored = db.execute(select(sources).where(sources.c.id == source.id)).one()
    changes = _columns(db, scope, source, correction)
    marked = {"corrected": sorted({*stored.corrected, *changes}), "revision": revision}
    db.execute(update(sources).where(sources.c.id == source.id), changes | marked)
    if "title" in changes:
        retire_titles(db, [stored])
    if changes.keys() & {"day", "attached_to"}:
        resolve_mentions_again(db, source.id, region)
    if correction.collection not in (None, source.collection):
        _move(db, scope, source, correction.collection or "")
    audit.record(db, scope.user, "correct", source.id)
    (corrected,) = catalogue.described(db, sources.c.id == source.id)
    return corrected


def _columns(db: Connection, scope: Scope, source: Source, correction: Correction) -> dict[str, Any]:
    given = correction.model_fields_set
    changes: dict[str, Any] = {}
    if "title" in given:
        if not (title := one_line(correction.title or "")):
            raise LegajoError("A title cannot be empty.")
        changes |= {"title": title, "title_digest": digest(title)}
    if "date" in given:
        changes |= {"day": correction.date, "precision": "day", "date_origin": "user"}
    if "period" in given:
        period = correction.period or Window()
        changes |= {"period_start": period.start, "period_end": period.end}
    if "attached_to" in given:
        if correction.attached_to:
            parent = catalogue.one(db, scope, correction.attached_to)
            if (source.kind, parent.kind, parent.collection) != (
                "document",
                "conversation",
                source.collection,
            ):
                raise LegajoError(
                    "Only a document can be attached, and to a conversation of its own collection."
                )
        changes["attached_to"] = correction.attached_to
    return changes


def retire_titles(db: Connection, retitled: Sequence[Row[Any]]) -> None:
    """Given sources as they were: nothing stays of their old titles, and the new ones await their vectors."""
    if retitled:
        drop_unused_vectors(db, [row.title_digest for row in retitled])
        drop_unused_words(db, [], [row.title for row in retitled])
        own = update(versions).where(versions.c.source == bindparam("retitled")).values(indexed_with=None)
        db.execute(own, [{"retitled": row.id} for row in retitled])


def resolve_mentions_again(db: Connection, source_id: str, region: Region) -> None:
    """With another date, the "yesterday" of a source and of its attachments is another day."""
    for member in catalogue.described(db, (sources.c.id == source_id) | (sources.c.attached_to == source_id)):
        _resolve_mentions(db, member, region)


def _resolve_mentions(db: Connection, source: Source, region: Region) -> None:
    inside = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
    own = select(versions.c.id).where(versions.c.source == source.id, versions.c.superseded_at.is_(None))
    query = select(passages, fragments.c.text).join(fragments, inside)
    said_on = source.date if source.precision == "day" else None
    rows = [
        {
            "v": row.version,
            "p": row.position,
            "mentions": mentions(row.text[row.start : row.end], said_on, region),
        }
        for row in db.execute(query.where(passages.c.version.in_(own), passages.c.day.is_(None)))
    ]
    if rows:
        place = (passages.c.version == bindparam("v")) & (passages.c.position == bindparam("p"))
        db.execute(update(passages).where(place), rows)


def _move(db: Connection, scope: Scope, source: Source, collection: str) -> None:
    """Attachments go with their conversation, and edges never cross collections."""
    open_collection(db, scope, collection)
    family = (sources.c.id == source.id) | (sources.c.attached_to == source.id)
    for member in db.execute(select(sources).where(family)).all():
        same = (sources.c.origin == member.origin) & (sources.c.key == member.key)
        if db.scalar(select(sources.c.id).where(sources.c.collection == collection, same)):
            raise LegajoError(f"{member.file} is already in {collection}. Remove one of the two instead.")
        marks = sorted({*member.corrected, "attached_to", moved_from(source.collection)})
        db.execute(update(sources).where(sources.c.id == member.id), {"corrected": marks})
    own = select(versions.c.id).join(sources).where(family)
    db.execute(delete(neighbours).where(neighbours.c.version.in_(own) | neighbours.c.other_version.in_(own)))
    db.execute(update(versions).where(versions.c.id.in_(own)), {"indexed_with": None})
    db.execute(update(sources).where(family), {"collection": collection})
    db.execute(update(sources).where(sources.c.id == source.id), {"attached_to": None})
