"""Dropping what was made from sources that are erased, moved or rewritten. Call it before the change."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select, update

from tools.storage.database import batches
from tools.storage.tables.matters import agenda_edits, extracts, fact_links, facts, matters
from tools.storage.tables.sources import sources, versions


def forget_edits(db: Connection, source_ids: Collection[str]) -> None:
    """For sources that are erased, whole or in part: people's edits of their items quote them."""
    for row in db.execute(select(agenda_edits.c.id, agenda_edits.c.sources)).all():
        if not set(row.sources).isdisjoint(source_ids):
            db.execute(delete(agenda_edits).filter_by(id=row.id))


def forget_extracts(db: Connection, source_ids: Collection[str]) -> None:
    """For sources that are erased, or whose text or date changes, so that a model must read them again."""
    _drop_briefs(db, source_ids)
    for some in batches(list(source_ids)):
        own = select(versions.c.id).where(versions.c.source.in_(some))
        for table in (facts, extracts):
            db.execute(delete(table).where(table.c.version.in_(own)))


def move_sources(db: Connection, source_ids: Collection[str], collection: str) -> None:
    """Their facts go with them, as do the edited items that rest on nothing else."""
    _drop_briefs(db, source_ids)
    for row in db.execute(select(agenda_edits.c.id, agenda_edits.c.sources)).all():
        if row.sources and set(row.sources) <= set(source_ids):
            db.execute(update(agenda_edits).filter_by(id=row.id), {"collection": collection})
        elif not set(row.sources).isdisjoint(source_ids):
            db.execute(delete(agenda_edits).filter_by(id=row.id))
    for some in batches(list(source_ids)):
        own = select(versions.c.id).where(versions.c.source.in_(some))
        linked = fact_links.c.earlier_version.in_(own) | fact_links.c.later_version.in_(own)
        db.execute(delete(fact_links).where(linked))


def _drop_briefs(db: Connection, source_ids: Collection[str]) -> None:
    """A model that saw a source may have put it in any line, so its matter's whole brief is written again.

    Links hold no text, and stay: the agenda is still right until then.
    """
    for some in batches(list(source_ids)):
        homes = select(sources.c.collection).where(sources.c.id.in_(some))
        db.execute(update(matters).where(matters.c.collection.in_(homes)).values(resets=matters.c.resets + 1))
        read = homes.select_from(sources.join(versions).join(extracts)).where(extracts.c.applied)
        for collection in set(db.scalars(read)):
            own = select(versions.c.id).join(sources).where(sources.c.collection == collection)
            db.execute(delete(facts).where(facts.c.derived, facts.c.version.in_(own)))
            db.execute(update(extracts).where(extracts.c.version.in_(own)), {"applied": False})
            dropped = {"brief": None, "written_at": None, "failure": None, "retry_at": 0}
            db.execute(update(matters).filter_by(collection=collection), dropped)
