"""Marking the sources whose file or mail a connector no longer finds. The marks go with the connector."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from tools.storage.database import batches, insert_new
from tools.storage.tables.connectors import missing_sources
from tools.storage.tables.sources import sources


def set_missing(db: Connection, connector: str, source_ids: Collection[str]) -> int:
    """Mark these sources as missing from the connector, and unmark its others. Returns how many are new."""
    own = missing_sources.c.connector == connector
    before, new = set(db.scalars(select(missing_sources.c.source).where(own))), 0
    for some in batches(sorted(before.difference(source_ids))):
        db.execute(delete(missing_sources).where(own, missing_sources.c.source.in_(some)))
    for some in batches(sorted(set(source_ids) - before)):
        stored = db.scalars(select(sources.c.id).where(sources.c.id.in_(some))).all()
        insert_new(db, missing_sources, [{"source": source, "connector": connector} for source in stored])
        new += len(stored)
    return new
