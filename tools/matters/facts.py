"""Facts: the short, checked statements that a model read from one source, and the links between them."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, select

from tools.library.vectors import fragment_key
from tools.result import Working
from tools.storage.database import insert_new
from tools.storage.tables.matters import fact_links, facts
from tools.storage.tables.sources import sources, versions

FactKind = Literal["person", "event", "money", "term", "question", "commitment"]
LinkKind = Literal["moves", "closes", "cancels", "repeats", "replaces"]


class Fact(BaseModel):
    id: str
    version: int
    position: int
    stored_at: float
    kind: FactKind
    text: str
    said: dt.date | None
    """The day of the passage that says it."""
    fragments: list[str]
    who: str = ""
    due: dt.date | None = None
    time: str = ""
    lapses: bool = False
    """It is over once its day has passed, as a hearing or an offer is."""
    is_sure: bool = True
    """Code found its due date in the passages, or counted it."""
    working: Working | None = None
    derived: bool = False
    source: str = ""
    title: str = ""
    collection: str = ""
    began: str | None = None
    """When the first message of its version was sent, in ISO 8601."""
    superseded: bool = False
    """Its source has since had a new version."""

    @property
    def order(self) -> tuple[dt.date, str, int, int]:
        """Sorts facts as they were said."""
        return self.said or dt.date.min, self.began or "", self.version, self.position


class Link(NamedTuple):
    earlier: str
    later: str
    kind: LinkKind


def facts_where(db: Connection, *conditions: ColumnElement[bool]) -> list[Fact]:
    """In the order in which they were said. The conditions may name `facts`, `versions` and `sources`."""
    about = (
        sources.c.id.label("source"),
        sources.c.title,
        sources.c.collection,
        versions.c.first.label("began"),
    )
    chosen = select(facts, *about, versions.c.superseded_at.is_not(None).label("superseded"))
    rows = db.execute(chosen.select_from(facts.join(versions).join(sources)).where(*conditions)).mappings()
    return sorted((Fact.model_validate(dict(row)) for row in rows), key=lambda fact: fact.order)


def links_in(db: Connection, collections: Iterable[str]) -> list[Link]:
    own = fact_links.join(versions, versions.c.id == fact_links.c.later_version).join(sources)
    chosen = select(fact_links.c.earlier, fact_links.c.later, fact_links.c.kind).select_from(own)
    return list(map(Link._make, db.execute(chosen.where(sources.c.collection.in_(collections)))))


def save_facts(db: Connection, found: Sequence[Fact]) -> None:
    insert_new(db, facts, [fact.model_dump(include=set(facts.c.keys())) for fact in found])


def save_links(db: Connection, linked: Iterable[tuple[Fact, Fact, LinkKind]]) -> None:
    rows = []
    for earlier, later, kind in linked:
        ends = (*fragment_key(earlier.fragments[-1]), *fragment_key(later.fragments[-1]))
        names = ("earlier_version", "earlier_fragment", "later_version", "later_fragment")
        rows.append(
            {"earlier": earlier.id, "later": later.id, "kind": kind, **dict(zip(names, ends, strict=True))}
        )
    insert_new(db, fact_links, rows)
