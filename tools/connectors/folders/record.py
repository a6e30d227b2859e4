"""The record of a folder's files: how each was when it was read, and which sources it gave."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from tools.connectors.connector import Run
from tools.storage.database import batches
from tools.storage.tables.folders import folder_files, folder_sources
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace
from tools.text.digest import digest

FileState = Literal["present", "gone", "kept"]
"""A file that went with its whole drive or folder is `kept`: pruning leaves its sources alone."""


class Link(NamedTuple):
    """A source that a file gave."""

    key: str
    source: str
    state: Literal["held", "left", "pruned"] = "held"
    """It has `left` if the file, such as an archive, no longer holds it."""
    collection: str | None = None
    """Where it is now. None if it was erased."""
    origin: str | None = None
    """Its own file, which is another one if this file is a copy."""

    @property
    def is_removed(self) -> bool:
        return self.collection is None and self.state != "pruned"


@dataclass
class File:
    origin: str
    collection: str
    stamp: str | None = None
    digest: str | None = None
    state: FileState = "present"
    failure: str | None = None
    links: list[Link] = field(default_factory=list)


_COLUMNS = [column for column in folder_files.c if column.name != "connector"]
_WITH_SOURCES = folder_files.outerjoin(folder_sources).outerjoin(
    sources, sources.c.id == folder_sources.c.source
)
_LINK = (
    folder_sources.c.key,
    folder_sources.c.source,
    folder_sources.c.state,
    sources.c.collection,
    sources.c.origin,
)


def stamps(db: Connection, connector: str) -> dict[str, str | None]:
    """By origin, the stamps of the files that were there at the last run."""
    query = select(folder_files.c.origin, folder_files.c.stamp).filter_by(
        connector=connector, state="present"
    )
    return dict(db.execute(query).all())


def files(db: Connection, connector: str, chosen: ColumnElement[bool]) -> dict[str, File]:
    found: dict[str, File] = {}
    query = select(*_COLUMNS, *_LINK).select_from(_WITH_SOURCES)
    for origin, stamp, content, collection, state, failure, *link in db.execute(
        query.where(folder_files.c.connector == connector, chosen)
    ):
        file = found.setdefault(origin, File(origin, collection, stamp, content, state, failure))
        if link[1]:
            file.links.append(Link(*link))
    return found


def files_at(db: Connection, connector: str, origins: Collection[str]) -> dict[str, File]:
    chosen = (folder_files.c.origin.in_(some) for some in batches(list(origins)))
    return {origin: file for some in chosen for origin, file in files(db, connector, some).items()}


def origins_where(db: Connection, connector: str, chosen: ColumnElement[bool]) -> set[str]:
    """The files that meet a condition on themselves, on a link or on its source."""
    query = select(folder_files.c.origin).select_from(_WITH_SOURCES)
    return set(db.scalars(query.where(folder_files.c.connector == connector, chosen)))


def save(db: Connection, connector: str, saved: Sequence[File]) -> None:
    forget(db, connector, [file.origin for file in saved])
    rows = [{one.name: getattr(file, one.name) for one in _COLUMNS} for file in saved]
    links = {(file.origin, link.key, link.source): link.state for file in saved for link in file.links}
    linked = [
        {"origin": origin, "key": key, "source": source, "state": state}
        for (origin, key, source), state in links.items()
    ]
    for table, new in ((folder_files, rows), (folder_sources, linked)):
        if new:
            db.execute(insert(table), [row | {"connector": connector} for row in new])


def forget(db: Connection, connector: str, origins: Sequence[str]) -> None:
    for some in batches(origins):
        db.execute(delete(folder_files).filter_by(connector=connector).where(folder_files.c.origin.in_(some)))


def adopt_added(workspace: Workspace, run: Run) -> None:
    """Link each file to the sources that a user has removed, and has since added again by hand."""
    # A run that finds nothing new never gets here, and is spared a quarter of its time.
    from tools.library.identity import from_file

    connector, adopting = run.connector.id, []
    with workspace.read() as db:
        removed = origins_where(db, connector, folder_sources.c.source.is_not(None) & sources.c.id.is_(None))
        for file in files_at(db, connector, removed).values():
            stored = from_file(db, run.scope.editable, file.collection, file.origin)
            back = {digest(key): row.id for key, row in stored.items()}
            links = [
                Link(one.key, back[one.key]) if one.is_removed and one.key in back else one
                for one in file.links
            ]
            adopting += [replace(file, links=links)] * (links != file.links)
    if adopting:
        with workspace.write() as db:
            save(db, connector, adopting)
