"""One part of the graph, laid out in time: a lane for each part within it, or a row for each item."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.pictures.axis import Axis
from tools.context.pictures.network import Edges, as_date
from tools.context.pictures.parts import MOST_ROWS, OpenedPart, Parts
from tools.context.pictures.shapes import Link, Node, Path, Picture

T = TypeVar("T", Rows, list[OpenedPart])
Joined = dict[tuple[int, int, str], list[float]]
"""From two items and a kind, to the weights of the edges between their fragments."""

MOST_LANES = 30
MOST_FOLLOWED = 1500
MOST_NEIGHBOURS = 60
DAYS_A_MARK = 4
TITLES_OF_A_GROUP = 4


def lay_out(parts: Parts, path: Path, page: int, across: int) -> Picture:
    """The picture of the part at `path`, `across` marks wide. Marks that would touch become one group."""
    trail = parts.trail(path)
    path, items = (trail[-1].part.path, trail[-1].items) if trail else ((), parts.items)
    if not len(items):
        return Picture()
    picture = Picture(trail=[one.part for one in trail], total=len(items), page=page)
    if lanes := parts.lanes(path):
        lanes = _turn_to_page(picture, lanes, MOST_LANES)
        picture.lanes, items = [lane.part for lane in lanes], np.concatenate([lane.items for lane in lanes])
    else:
        items = _turn_to_page(picture, items, MOST_ROWS)
    followed, picture.all_links = parts.fragments_of(items, MOST_FOLLOWED)
    edges, centre = parts.network.edges(followed.tolist()), items[:0]
    if trail and trail[-1].part.kind == "around":
        centre, path = items, path[:-1]
        items, edges, whole = _around(parts, centre, edges)
        picture.all_links &= whole

    joined, marks = _between_items(parts, edges), _NodeLayout(parts, items, across)
    picture.ticks, picture.breaks = marks.axis.ticks(across), marks.axis.breaks
    picture.nodes = marks.in_lanes(lanes) if lanes else marks.in_rows()
    picture.links, picture.kinds = _links(joined, marks.node_of)
    linked = {marks.node_of.get(item) for one, other, _ in joined for item in (one, other)}
    central = {marks.node_of.get(item) for item in centre.tolist()}
    for node in picture.nodes:
        node.central = node.id in central
        if node.source and node.id in linked and not node.central:
            node.path = (*path, f"around:{node.source}")
    return picture


class _NodeLayout:
    """The nodes for some items, each at its place in time."""

    def __init__(self, parts: Parts, items: Rows, across: int) -> None:
        self._parts, self._items, self._across, self._day = parts, items, across, parts.network.day
        self.axis = Axis(self._day[parts.fragments[np.isin(parts.item_of[parts.fragments], items)]])
        self.node_of: dict[int, str] = {}

    def in_rows(self) -> list[Node]:
        singles = self._singles(self._items.tolist())
        return self._placed([(singles[item], [item]) for item in self._items.tolist() if item in singles])

    def in_lanes(self, lanes: list[OpenedPart]) -> list[Node]:
        groups = [(at, members) for at, lane in enumerate(lanes) for members in self._groups(lane.items)]
        singles = self._singles([members[0] for _, members in groups if len(members) == 1])
        marks = []
        for at, members in groups:
            if node := self._group(lanes[at].part.path, members) if members[1:] else singles.get(members[0]):
                node.lane = at
                marks.append((node, members))
        return self._placed(marks)

    def _groups(self, items: Rows) -> Iterator[list[int]]:
        dated, start = items[self._day[items] > 0], 0
        places = self.axis.place(self._day[dated])
        while start < len(dated):
            end = int(np.searchsorted(places, places[start] + 1 / self._across))
            yield dated[start:end].tolist()
            start = end
        if len(dated) < len(items):
            yield items[len(dated) :].tolist()

    def _group(self, lane: Path, members: list[int]) -> Node:
        first, last = self._day[[members[0], members[-1]]].tolist()
        titles = dict.fromkeys(self._parts.source(item).title for item in members[:TITLES_OF_A_GROUP])
        return Node(
            id=f"group-{self._parts.network.corpus.fragment_id(members[0])}",
            kind="group",
            count=len(members),
            date=as_date(first),
            last=as_date(last),
            text="\n".join([*titles, *["…"] * (len(members) > TITLES_OF_A_GROUP)]),
            path=(*lane, f"days:{first}-{last}"),
        )

    def _singles(self, items: Sequence[int]) -> dict[int, Node]:
        if not self._parts.by_source:
            return self._parts.network.nodes(items)
        return {
            item: Node(
                id=source.id,
                label=source.title,
                kind=source.kind,
                source=source.id,
                collection=source.collection,
                date=as_date(self._day[item]),
                last=as_date(self._parts.last[item]),
                precision=source.precision,
            )
            for item in items
            for source in [self._parts.source(item)]
        }

    def _placed(self, marks: list[tuple[Node, list[int]]]) -> list[Node]:
        parts, steps = self._parts, DAYS_A_MARK * self._across
        mark_of = np.full(len(self._day), -1)
        for at, (node, members) in enumerate(marks):
            mark_of[members] = at
            self.node_of |= dict.fromkeys(members, node.id)
            node.x = self.axis.place(self._day[members[:1]]).item() if node.date else None
        owners, days = mark_of[parts.item_of[parts.fragments]], self._day[parts.fragments]
        shown = (owners >= 0) & (days > 0)
        places = np.rint(self.axis.place(days[shown]) * steps).astype(int)
        for key in np.unique(owners[shown] * (steps + 1) + places).tolist():
            marks[key // (steps + 1)][0].active.append(key % (steps + 1) / steps)
        return [node for node, _ in marks]


def _turn_to_page(picture: Picture, things: T, size: int) -> T:
    """The things on the picture's page. Pages are of even length, so the last is not left with one or two."""
    picture.pages = math.ceil(len(things) / size)
    picture.page = min(max(picture.page, 0), picture.pages - 1)
    start, end = (len(things) * page // picture.pages for page in (picture.page, picture.page + 1))
    return things[start:end]


def _around(parts: Parts, centre: Rows, leaving: Edges) -> tuple[Rows, Edges, bool]:
    """`centre` with the items linked to it, their edges, and whether those are all of them.

    Some edges are only found from their other end, so the items nearest in time are followed too.
    """
    others = parts.items[parts.collection[parts.items] == parts.collection[centre[0]]]
    distance = abs(parts.network.day[others] - parts.network.day[centre[0]])
    near, _ = parts.fragments_of(others[np.argsort(distance, kind="stable")[:MOST_FOLLOWED]], MOST_FOLLOWED)
    own = set(centre.tolist())
    edges = {
        key: weight
        for key, weight in (parts.network.edges(near.tolist()) | leaving).items()
        if parts.item_of[key[0]] in own or parts.item_of[key[1]] in own
    }
    strongest = sorted(edges, key=lambda key: -edges[key])
    ends = dict.fromkeys(parts.item_of.item(end) for key in strongest for end in key[:2])
    neighbours = [item for item in ends if item not in own]
    items = parts.items[np.isin(parts.items, [*own, *neighbours[:MOST_NEIGHBOURS]])]
    return items, edges, len(neighbours) <= MOST_NEIGHBOURS


def _between_items(parts: Parts, edges: Edges) -> Joined:
    joined: Joined = {}
    for (one, other, kind), weight in edges.items():
        one, other = sorted((parts.item_of.item(one), parts.item_of.item(other)))
        if one != other:
            joined.setdefault((one, other, kind), []).append(weight)
    return joined


def _links(joined: Joined, node_of: dict[int, str]) -> tuple[list[Link], dict[str, int]]:
    kinds: Counter[str] = Counter()
    between: dict[tuple[str, str, str], list[float]] = {}
    for (one, other, kind), weights in joined.items():
        if one in node_of and other in node_of:
            kinds[kind] += 1
            source, target = sorted((node_of[one], node_of[other]))
            between.setdefault((source, target, kind), []).extend(weights)
    links = [
        Link(source=source, target=target, kind=kind, weight=max(weights), count=len(weights))
        for (source, target, kind), weights in between.items()
        if source != target
    ]
    return links, dict(kinds.most_common())
