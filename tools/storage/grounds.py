"""A turn's grounds: the sources, tables and so on that it cited or that its model saw.

A turn is erased with its grounds, and withheld from a user who loses access to them. If it cites what is
lost, it shows nothing. If its model only saw it, the turn keeps its cited statements.

A model reads the earlier answers of its thread, so later turns inherit what one saw. That is stored as one
row with a range of turns, since a row for each would grow with the square of the thread's length.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.tables.forms import forms
from tools.storage.tables.sources import sources
from tools.storage.tables.threads import grounds

Kind = Literal["source", "collection", "form", "table", "report"]

_HOMES = grounds.outerjoin(
    sources, (grounds.c.kind == "source") & (sources.c.id == grounds.c.name)
).outerjoin(forms, (grounds.c.kind == "form") & (forms.c.name == grounds.c.name))
_READABLE: Any = bindparam("readable", expanding=True)
_DOUBTFUL = (
    select(grounds)
    .select_from(_HOMES)
    .where(grounds.c.thread.in_(bindparam("threads", expanding=True)))
    .where(grounds.c.last >= bindparam("earliest"), grounds.c.first <= bindparam("latest"))
    .where(
        sources.c.collection.not_in(_READABLE)
        | forms.c.collection.not_in(_READABLE)
        | ((grounds.c.kind == "collection") & grounds.c.name.not_in(_READABLE))
        | (grounds.c.kind == "table")
    )
)


class Ground(NamedTuple):
    kind: Kind
    name: str


@dataclass(frozen=True)
class Viewer:
    """A user who reads their own turns."""

    scope: Scope
    sees_table: Callable[[str], bool]
    """Whether the user can still read all that a ground of the kind "table" names."""


def lost(db: Connection, viewer: Viewer, places: Collection[tuple[str, int]]) -> dict[str, list[Row[Any]]]:
    """By thread, the grounds that the viewer can no longer read.

    `places` are turns' threads and positions.
    """
    found = defaultdict(list)
    positions = [position for _, position in places]
    for some in batches(sorted({thread for thread, _ in places})):
        given = {"threads": some, "earliest": min(positions), "latest": max(positions)}
        for row in db.execute(_DOUBTFUL, given | {"readable": sorted(viewer.scope.readable)}).all():
            if row.kind != "table" or not viewer.sees_table(row.name):
                found[row.thread].append(row)
    return found


def cited_by(db: Connection, thread: str, positions: Collection[int]) -> set[Ground]:
    own = select(grounds.c.kind, grounds.c.name).filter_by(thread=thread, cited=True)
    return (
        set(map(Ground._make, db.execute(own.where(grounds.c.first.in_(positions))))) if positions else set()
    )


def carry_on(
    db: Connection, viewer: Viewer, thread: str, position: int, read_turns: Sequence[int]
) -> set[Ground]:
    """Extend to a turn what the earlier turns that it read had seen, and return those grounds.

    Grounds that the viewer has lost are left out, since they were kept from this turn.
    """
    if not read_turns:
        return set()
    earlier = (grounds.c.thread == thread) & ~grounds.c.cited & (grounds.c.last >= min(read_turns))
    gone = {(row.kind, row.name) for row in lost(db, viewer, [(thread, at) for at in read_turns])[thread]}
    for kind, name in gone:
        earlier &= (grounds.c.kind != kind) | (grounds.c.name != name)
    extended = update(grounds).where(earlier).values(last=position)
    return set(map(Ground._make, db.execute(extended.returning(grounds.c.kind, grounds.c.name))))


def record(
    db: Connection, thread: str, position: int, cited: Collection[Ground], viewed: Collection[Ground] = ()
) -> None:
    place = {"thread": thread, "first": position, "last": position}
    rows = [place | ground._asdict() | {"cited": True} for ground in cited]
    rows += [place | ground._asdict() | {"cited": False} for ground in viewed]
    if rows:
        db.execute(insert(grounds), rows)
