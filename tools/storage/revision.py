"""The revision: a count of changes to the sources, by which processes know that their arrays are stale."""

from sqlalchemy import Connection, select, update

from tools.storage.database import upsert
from tools.storage.tables.sources import revision, sources

_CURRENT = select(revision)


def next_revision(db: Connection, rewriting: bool = False) -> int:
    """Increase the revision and return it. `rewriting` says that stored data is erased or changed.

    Call it first in a transaction that changes sources: its row lock makes such transactions take turns.
    """
    following = revision.c.number + 1
    changes = {"number": following, "rewritten_at": following if rewriting else revision.c.rewritten_at}
    first = upsert(db, revision).values(id=1, number=1, rewritten_at=0)
    bump = first.on_conflict_do_update(index_elements=["id"], set_=changes)
    return int(db.execute(bump.returning(revision.c.number)).scalar_one())


def revise_every_source(db: Connection) -> None:
    """Have every process read all the sources again, after a change that may have reached any."""
    db.execute(update(sources), {"revision": next_revision(db, rewriting=True)})


def hold_revision(db: Connection) -> tuple[int, int]:
    """As `current_revision`, and no other transaction changes sources until this one ends."""
    db.execute(_CURRENT.with_for_update())
    return current_revision(db)


def current_revision(db: Connection) -> tuple[int, int]:
    """The latest revision, and the latest that erased or changed what was already stored."""
    row = db.execute(_CURRENT).first()
    return (row.number, row.rewritten_at) if row else (0, 0)
