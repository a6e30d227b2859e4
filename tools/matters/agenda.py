"""The agenda: who owes what by when, derived from facts, their links, mentioned dates and people's edits."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import Row, select

from tools.context.retriever import Retriever
from tools.matters.facts import Fact, Link, facts_where, links_in
from tools.matters.mentions import mentioned_dates
from tools.result import Evidence, Working
from tools.scope import Scope
from tools.storage.tables.matters import agenda_edits, fact_links, facts
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace

Status = Literal["open", "done", "moved", "cancelled", "unconfirmed"]
PENDING: tuple[Status, ...] = ("open", "unconfirmed")


class State(BaseModel):
    due: dt.date
    time: str = ""
    status: Status


class Item(State):
    id: str
    """It stays the same when the item moves. Each day that it moved from is an item too: `ID-1`, `ID-2`."""
    what: str
    who: str = ""
    collection: str
    evidence: list[Evidence] = []
    """What set it, and then what moved or closed it."""
    working: Working | None = None
    """How code counted its day, if a period gave it."""
    lapsed: bool = False
    """It counts as done only because its day has passed, as a hearing's has."""
    edited_by: str | None = None
    """Who last confirmed, edited, added or dismissed it."""
    proposal: State | None = None
    """What the sources have come to say since a person confirmed it. It changes nothing by itself."""
    changed: dt.datetime
    """When it was first listed, or last moved or closed."""
    fragments: list[str] = Field([], exclude=True)
    in_sources: State | None = Field(None, exclude=True)
    """What the sources alone say of it."""
    aliases: set[tuple[str, dt.date] | str] = Field(set(), exclude=True)
    """How an edit recognises it: by a fact's id, or by a fragment and the day given there."""

    @property
    def order(self) -> tuple[dt.date, str, str]:
        """Sorts items by day and hour, with those that have no hour last."""
        return self.due, self.time or "~", self.what


class Agenda:
    def __init__(self, workspace: Workspace, retriever: Retriever) -> None:
        self._workspace, self._retriever = workspace, retriever

    def items(self, collections: Collection[str], today: dt.date) -> list[Item]:
        """All of them by date, without their evidence."""
        own, naming = sources.c.collection.in_(collections), self._retriever.naming_days_from(today)
        with self._workspace.snapshot() as db:
            wanted = facts.c.due.is_not(None) | facts.c.id.in_(select(fact_links.c.later))
            known, links = facts_where(db, own, wanted), links_in(db, collections)
            edited = select(agenda_edits).where(agenda_edits.c.collection.in_(collections))
            edits = db.execute(edited.order_by(agenda_edits.c.at)).all()
            mentions = mentioned_dates(db, naming, collections, today)
        items = list(_from_facts(known, links, today))
        items += (
            Item(
                id=one.id,
                what=one.what,
                who=one.who,
                due=one.due,
                status="unconfirmed",
                collection=one.collection,
                changed=_moment(one.added_at),
                fragments=one.fragments,
                in_sources=State(due=one.due, status="unconfirmed"),
                aliases={one.id, *((fragment, one.due) for fragment in one.fragments)},
            )
            for one in mentions
        )
        return sorted(_with_edits(items, edits), key=lambda item: item.order)

    def with_evidence(self, items: Sequence[Item], scope: Scope) -> list[Item]:
        wanted = list(dict.fromkeys(one for item in items for one in item.fragments))
        read = self._retriever.fragments(wanted, scope) if wanted else {}
        return [
            item.model_copy(update={"evidence": [read[one] for one in item.fragments if one in read]})
            for item in items
        ]


def _from_facts(known: Sequence[Fact], links: Sequence[Link], today: dt.date) -> Iterator[Item]:
    if not known:
        return
    import networkx as nx

    by_id = {fact.id: fact for fact in known}
    same: nx.Graph[str] = nx.Graph()
    same.add_nodes_from(fact.id for fact in known if fact.due)
    following = defaultdict(list)
    for link in links:
        if link.earlier in same and link.later in by_id:
            following[link.earlier].append((link.kind, by_id[link.later]))
            if link.kind in ("moves", "repeats") and link.later in same:
                same.add_edge(link.earlier, link.later)
    for ids in nx.connected_components(same):
        members = sorted((by_id[one] for one in ids), key=lambda fact: fact.order)
        if not all(fact.superseded for fact in members):
            steps = sorted((step for one in ids for step in following[one]), key=lambda step: step[1].order)
            yield from _one_commitment(members, steps, today)


def _one_commitment(
    members: Sequence[Fact], steps: Sequence[tuple[str, Fact]], today: dt.date
) -> Iterator[Item]:
    """The item as it stands after its `steps`, and one for each day that it was moved from."""
    current, ending, left = members[0], None, list[Fact]()
    for kind, later in steps:
        if kind == "moves" and later.due:
            left += [current] * (later.due != current.due)
            current, ending = later, None
        elif kind in ("closes", "cancels"):
            ending = ending or (kind, later)
    assert current.due
    alike = [fact for fact in members if fact.due == current.due]
    status: Status = "open" if any(fact.is_sure for fact in alike) else "unconfirmed"
    if ending:
        status = "done" if ending[0] == "closes" else "cancelled"
    state = State(due=current.due, time=current.time or max(fact.time for fact in alike), status=status)
    grounds = [*left, current, *([ending[1]] if ending else [])]
    lapsed = current.lapses and not ending and current.due < today
    item = Item(
        **state.model_dump() | ({"status": "done"} if lapsed else {}),
        id=min(members, key=lambda fact: (fact.stored_at, fact.order)).id,
        what=current.text.rstrip("."),
        who=current.who or members[0].who,
        collection=current.collection,
        working=current.working,
        lapsed=lapsed,
        changed=_moment(max(fact.stored_at for fact in grounds)),
        fragments=list(dict.fromkeys(one for fact in grounds for one in fact.fragments)),
        in_sources=state,
        aliases={
            alias
            for fact in members
            if fact.due
            for alias in (fact.id, *((one, fact.due) for one in fact.fragments))
        },
    )
    yield item
    for number, old in enumerate(left, 1):
        was = {"due": old.due, "time": old.time, "what": old.text.rstrip("."), "working": old.working}
        moved = {
            "id": f"{item.id}-{number}",
            "status": "moved",
            "lapsed": False,
            "aliases": set(),
            "in_sources": None,
        }
        yield item.model_copy(update=was | moved)


def _with_edits(items: list[Item], edits: Sequence[Row[Any]]) -> list[Item]:
    """A person's word stands. An edit whose item is no longer in the sources is an item by itself."""
    places = defaultdict(list)
    for at, item in enumerate(items):
        for alias in item.aliases:
            places[item.collection, alias].append(at)
    for edit in edits:
        by_fragment = {at for one in edit.fragments for at in places[edit.collection, (one, edit.seen_due)]}
        # Two commitments for one day in one passage cannot be told apart, and neither may take the edit.
        unedited = [at for at in by_fragment if len(by_fragment) == 1 and not items[at].edited_by]
        if found := places[edit.collection, edit.id] or unedited:
            items[found[0]] = _edited(edit, items[found[0]])
        else:
            items.append(_edited(edit, None))
    return items


def _edited(edit: Row[Any], item: Item | None) -> Item:
    edited = Item(
        **{
            name: getattr(edit, name)
            for name in ("id", "what", "who", "due", "time", "status", "collection", "working")
        },
        edited_by=edit.user,
        changed=_moment(edit.created),
        fragments=item.fragments if item else edit.fragments,
        in_sources=item and item.in_sources,
    )
    if (now := edited.in_sources) and item and edit.status in PENDING:
        has_moved = (now.due, now.time) != (edit.seen_due, edit.seen_time) and (
            now.due,
            now.time or edit.time,
        ) != (
            edit.due,
            edit.time,
        )
        has_ended = now.status not in (*PENDING, edit.seen_status)
        if has_moved or has_ended:
            edited.proposal, edited.changed = now, item.changed
    return edited


def _moment(seconds: float) -> dt.datetime:
    return dt.datetime.fromtimestamp(seconds, dt.UTC)
