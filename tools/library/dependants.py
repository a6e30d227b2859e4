"""The sources whose descriptions change with others': their attachments, and their namesakes.

A process learns of a change by a source's revision alone, so these must be given the new revision too.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, select, update

from tools.storage.database import batches
from tools.storage.tables.sources import sources

_PLACES = select(*sources.c["file", "collection", "origin"])


def mark_changed(db: Connection, source_ids: Collection[str], revision: int) -> None:
    """Mark sources and their dependants. For those that are about to go or move, call it beforehand."""
    for some in batches([*source_ids, *_dependants(db, source_ids)]):
        db.execute(update(sources).where(sources.c.id.in_(some)), {"revision": revision})


def mark_dependants(db: Connection, revision: int) -> None:
    """Mark the dependants of every source that this transaction has changed."""
    mark_changed(db, db.scalars(select(sources.c.id).where(sources.c.revision == revision)).all(), revision)


def _dependants(db: Connection, source_ids: Collection[str]) -> set[str]:
    found: set[str] = set()
    own: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for some in batches(list(source_ids)):
        found.update(db.scalars(select(sources.c.id).where(sources.c.attached_to.in_(some))))
        for file, collection, origin in db.execute(_PLACES.where(sources.c.id.in_(some))):
            own[file, collection].add(origin)
    others = defaultdict(list)
    for files in batches(list({file for file, _ in own})):
        for file, collection, origin in db.execute(_PLACES.where(sources.c.file.in_(files)).distinct()):
            if (file, collection) in own and origin not in own[file, collection]:
                others[file, collection].append(origin)
    # Where two other files share the name, they are namesakes with or without these.
    for (file, collection), (origin, *more) in others.items():
        alike = select(sources.c.id).filter_by(file=file, collection=collection, origin=origin)
        found.update(() if more else db.scalars(alike))
    return found
