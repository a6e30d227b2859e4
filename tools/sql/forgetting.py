"""Erasing what the SQL agent keeps of a removed source."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from tools.storage.database import batches
from tools.storage.tables.databases import saved_queries, sheet_tables


def forget_sources(db: Connection, source_ids: Collection[str]) -> None:
    """Call it in the transaction that removes them. A saved query may quote their cells, so it goes too."""
    for some in batches(list(source_ids)):
        db.execute(delete(sheet_tables).where(sheet_tables.c.source.in_(some)))
    for saved in db.execute(select(saved_queries.c.id, saved_queries.c.sources)).all():
        if not set(saved.sources).isdisjoint(source_ids):
            db.execute(delete(saved_queries).where(saved_queries.c.id == saved.id))
