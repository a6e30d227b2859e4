"""Dropping the cells that saw sources which are erased, moved or rewritten. Call it before the change."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from tools.storage.database import batches
from tools.storage.tables.reviews import review_cells, review_rows
from tools.storage.tables.sources import sources


def empty_cells(db: Connection, source_ids: Collection[str]) -> None:
    """An erased source's own row goes with the source."""
    key = review_cells.c.review, review_cells.c.source, review_cells.c.question
    for some in batches(list(source_ids)):
        homes, doomed = select(sources.c.collection).where(sources.c.id.in_(some)), set(some)
        near = select(sources.c.id).where(sources.c.collection.in_(set(db.scalars(homes))))
        for cell in db.execute(
            select(*key, review_cells.c.seen).where(review_cells.c.source.in_(near))
        ).all():
            if not doomed.isdisjoint(cell.seen):
                db.execute(
                    delete(review_cells).filter_by(
                        review=cell.review, source=cell.source, question=cell.question
                    )
                )


def drop_rows(db: Connection, source_ids: Collection[str]) -> None:
    """For sources that move to another collection."""
    empty_cells(db, source_ids)
    for some in batches(list(source_ids)):
        db.execute(delete(review_rows).where(review_rows.c.source.in_(some)))
