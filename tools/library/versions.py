"""Writing one version of a source: its messages, fragments, passages and original file."""

import datetime as dt
import time
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from tools.language.dates.written import Dated
from tools.library.fragments.analysis import Analysis, analyse
from tools.library.merging import fingerprint
from tools.library.saved_segments import forget_segments
from tools.library.vectors import drop_unused_vectors
from tools.matters.forgetting import forget_extracts
from tools.readers.material import Material, Message
from tools.reviews.forgetting import empty_cells
from tools.storage.database import insert_new
from tools.storage.preferences import Region
from tools.storage.tables.sources import (
    fragments,
    messages,
    neighbours,
    originals,
    passages,
    sources,
    versions,
)
from tools.text.digest import digest

_NEW_VERSION = insert(versions).returning(versions.c.id)
_PARTS = insert(messages), insert(fragments), insert(passages)
_LINKED = neighbours.c.version, neighbours.c.other_version
_DAYS = "day", "period_start", "period_end"
_DESCRIBING = "kind", "title", "title_digest", "url", "precision", "date_origin", "unread", "pages", *_DAYS


def content_digest(material: Material) -> str:
    """A digest of a source's content. The file's name is no part of it, so a renamed copy has the same."""
    title = material.title if material.kind == "conversation" else None
    return digest(repr((title, material.date and material.date.day, material.messages, material.blocks)))


def description(material: Material) -> dict[str, Any]:
    """The columns of a source that its content gives it."""
    date, period, day = material.date, material.period, first_day(material)
    return {
        "kind": material.kind,
        "title": material.title,
        "title_digest": digest(material.title),
        "url": material.url,
        "day": day,
        "precision": date.precision if date else "day",
        "date_origin": date.origin if date else day and "content",
        "period_start": period and period.start,
        "period_end": period and period.end,
        "unread": [part.stored() for part in material.unread],
        "pages": material.pages,
    }


def first_day(material: Material) -> dt.date | None:
    days = (message.time.date() for message in material.messages if message.time)
    return material.date.day if material.date else min(days, default=None)


def supersede(db: Connection, source: Row[Any]) -> None:
    """Mark a source's current versions as superseded, saving its title, date and so on for a restore."""
    described = {name: source._mapping[name] for name in _DESCRIBING if name not in source.corrected}
    current = update(versions).where(versions.c.source == source.id, versions.c.superseded_at.is_(None))
    kept = {"file": source.file, "described": to_jsonable_python(described)}
    db.execute(current, kept | {"superseded_at": time.time()})


def described_as(kept: dict[str, Any]) -> dict[str, Any]:
    """The columns that `supersede` saved as JSON, with their dates parsed."""
    return kept | {name: dt.date.fromisoformat(kept[name]) for name in _DAYS if kept.get(name)}


def write_version(
    db: Connection,
    source: str,
    material: Material,
    analysis: Analysis,
    original: bytes | None,
    **columns: object,
) -> int:
    if original:
        columns["original"] = digest(original)
        insert_new(db, originals, [{"digest": columns["original"], "data": original}])
    columns |= {"source": source, "added_at": time.time(), **_summary(material, analysis)}
    version = int(db.execute(_NEW_VERSION, columns).scalar_one())
    _write_parts(db, version, material, analysis)
    return version


def rewrite(
    db: Connection, version: int, material: Material, analysis: Analysis, content: str | None = None
) -> list[str]:
    """Replace a version's rows with another reading of the same file. Returns the terms that it lost."""
    before = db.execute(
        select(passages.c.digest, passages.c.terms).where(passages.c.version == version)
    ).all()
    rewritten = db.scalars(select(versions.c.source).where(versions.c.id == version)).all()
    forget_segments(db, rewritten)
    forget_extracts(db, rewritten)
    empty_cells(db, rewritten)
    for column in (messages.c.version, fragments.c.version, passages.c.version, *_LINKED):
        db.execute(delete(column.table).where(column == version))
    columns = _summary(material, analysis) | {"indexed_with": None, "rewritten_at": time.time()}
    db.execute(
        update(versions).where(versions.c.id == version), columns | ({"digest": content} if content else {})
    )
    _write_parts(db, version, material, analysis)
    drop_unused_vectors(db, [row.digest for row in before])
    kept = {term for row in analysis.passages for term in row["terms"].split()}
    return list({term for row in before for term in row.terms.split()} - kept)


def rewrite_messages(
    db: Connection, version: int, material: Material, region: Region, content: str | None = None
) -> list[str]:
    """`rewrite` a version of a conversation. Its day stays, unless `material` has one."""
    part = db.execute(select(versions).where(versions.c.id == version)).one()
    before = versions.c.source == part.source, versions.c.id < version, versions.c.superseded_at.is_(None)
    rows = db.execute(select(messages).join(versions).where(*before).order_by(*messages.primary_key))
    material = replace(material, date=material.date or (part.day and Dated(part.day)))
    return rewrite(
        db, version, material, analyse(material, region, [as_message(row) for row in rows]), content
    )


def date_by_first_message(db: Connection, source: str) -> None:
    """Date a thread by its first mail, after it has gained or lost some, unless a user set its date."""
    own = versions.c.source == source, versions.c.superseded_at.is_(None)
    first, this = db.scalar(select(func.min(versions.c.first)).where(*own)), sources.c.id == source
    if first and "day" not in db.execute(select(sources.c.corrected).where(this)).scalar_one():
        db.execute(update(sources).where(this), {"day": dt.date.fromisoformat(first[:10])})


def as_message(row: Row[Any]) -> Message:
    sent = row.time and dt.datetime.fromisoformat(row.time)
    return Message(row.speaker, row.text, row.given_id, sent, row.reply_to, row.quoted_by)


def _summary(material: Material, analysis: Analysis) -> dict[str, Any]:
    moments = sorted(message.moment for message in material.messages if message.moment)
    return {
        "day": material.date and material.date.day,
        "first": moments[0] if moments else None,
        "last": moments[-1] if moments else None,
        "messages": len(material.messages),
        "fragments": len(analysis.fragments),
        "passages": len(analysis.passages),
        "leased_until": 0,
    }


def _write_parts(db: Connection, version: int, material: Material, analysis: Analysis) -> None:
    said = [
        {
            "position": position,
            "given_id": message.id,
            "reply_to": message.reply_to,
            "quoted_by": message.quoted_by,
            "speaker": message.speaker,
            "time": message.time and message.time.isoformat(),
            "text": message.text,
            "fingerprint": fingerprint(message),
        }
        for position, message in enumerate(material.messages)
    ]
    for statement, rows in zip(_PARTS, (said, analysis.fragments, analysis.passages), strict=True):
        if rows:
            db.execute(statement, [row | {"version": version} for row in rows])
