"""When a user loses access, drop the copies of their earlier answers that checkpoints and servers hold.

The stored turns need none of this: they are withheld as they are read.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import ColumnElement, exists, select

from graph.provenance import viewer_of
from legajo.process import Process
from tools.errors import NotAllowed
from tools.sql.catalog import Database
from tools.sql.exposure import exposure
from tools.storage.access import resolve_scope
from tools.storage.database import batches
from tools.storage.grounds import Ground, Kind, lost, record
from tools.storage.tables.threads import grounds, threads, turns


def after_a_change_of_user(services: Process, user: str) -> None:
    _withhold(services, threads.c.owner == user)


def after_a_change_of(services: Process, kind: Kind, names: Sequence[str] | None = None) -> None:
    """Recheck the threads that drew on these sources, forms or tables, or on any of that `kind`."""
    resting = select(grounds.c.thread).where(grounds.c.kind == kind)
    for chosen in (
        [resting] if names is None else (resting.where(grounds.c.name.in_(some)) for some in batches(names))
    ):
        _withhold(services, threads.c.id.in_(chosen))


@contextmanager
def changing(services: Process, name: str) -> Iterator[None]:
    """Wrap any change to the named database, so that the threads which drew on its tables are rechecked."""
    for database in services.databases.connected():
        if database.name == name:
            _record_older_turns(services, database)
    yield
    after_a_change_of(services, "table")


def _record_older_turns(services: Process, database: Database) -> None:
    """Record the grounds of turns stored in format 0001, which name their tables only in their result.

    Such turns are taken to have seen what is visible now.
    """
    part = turns.c.result["sql"]
    recorded = exists().where(
        grounds.c.thread == turns.c.thread, grounds.c.first == turns.c.position, grounds.c.kind == "table"
    )
    older = select(turns.c.thread, turns.c.position, part["tables"].label("tables"))
    with services.workspace.write() as db:
        for row in db.execute(older.where(part["database"].as_string() == database.name, ~recorded)).all():
            tables = [table for table in database.tables.values() if table.name in row.tables]
            shown = [Ground("table", name) for name in exposure({database: tables})["tables"]]
            record(db, row.thread, row.position, cited=shown)


def _withhold(services: Process, chosen: ColumnElement[bool]) -> None:
    """Drop the checkpoints of the chosen threads whose owner can no longer read all that they drew on."""
    used = select(threads.c.owner, turns.c.thread, turns.c.position, turns.c.collections).join(threads)
    by_owner, stale = defaultdict(list), set[str]()
    with services.workspace.read() as db:
        for row in db.execute(used.where(chosen)):
            by_owner[row.owner].append(row)
        for owner, rows in by_owner.items():
            try:
                scope = resolve_scope(db, owner)
            except NotAllowed:
                # A disabled user may be enabled again with less access.
                stale.update(row.thread for row in rows)
                continue
            stale.update(row.thread for row in rows if not scope.readable.issuperset(row.collections))
            stale.update(lost(db, viewer_of(scope, services), [(row.thread, row.position) for row in rows]))
    services.checkpoints.forget(sorted(stale))
