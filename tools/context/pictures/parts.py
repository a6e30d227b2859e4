"""The graph as parts within parts: collections, their subjects or sources, and spans of days.

An item is a source or a fragment. Either goes by the number of a fragment: a source by its earliest.
"""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.view import NEVER
from tools.context.pictures.network import Network, as_date
from tools.context.pictures.shapes import GraphPart, Path
from tools.context.pictures.subjects import find_subjects
from tools.library.catalogue import Source

MOST_ROWS = 40
# Finding subjects compares every pair of sources, so more sources than this are first divided by date.
MOST_COMPARED = 2500
FRAGMENTS_COMPARED = 2
MOST_KEPT = 32
LONGEST_PATH = 12


class OpenedPart(NamedTuple):
    part: GraphPart
    items: Rows
    """By date, with the undated last."""


class Parts:
    def __init__(self, network: Network, by_source: bool) -> None:
        self.network, self.by_source = network, by_source
        day = np.where(network.day > 0, network.day, NEVER)
        self.fragments: Rows = network.fragments[np.argsort(day[network.fragments], kind="stable")]
        owners = network.source[self.fragments] if by_source else self.fragments
        _, firsts, owner = np.unique(owners, return_index=True, return_inverse=True)
        self.items: Rows = self.fragments[np.sort(firsts)]
        self.item_of: Rows = np.full(len(day), -1)
        self.item_of[self.fragments] = self.fragments[firsts][owner]
        self.last: Rows = np.zeros(len(day), np.intp)
        np.maximum.at(self.last, self.item_of[self.fragments], network.day[self.fragments])
        self.collection: Rows = network.corpus.collection[network.version].astype(np.intp)
        self.lanes = lru_cache(MOST_KEPT)(self._lanes)

    def source(self, item: int) -> Source:
        return self.network.corpus.versions[self.network.version.item(item)].source

    def trail(self, path: Path) -> list[OpenedPart]:
        """Each step of a path, as far as it still leads to something that the user may see."""
        trail: list[OpenedPart] = []
        for step in path[:LONGEST_PATH]:
            if (opened := self._step(trail[-1] if trail else None, step)) is None:
                break
            trail.append(opened)
        return trail

    def fragments_of(self, items: Rows, most: int) -> tuple[Rows, bool]:
        """Up to `most` fragments of the items, and whether those are all.

        Each item gets an equal share, so that a long report crowds out nothing.
        """
        own = self.fragments[np.isin(self.item_of[self.fragments], items)]
        own = own[np.argsort(self.item_of[own], kind="stable")]
        owners = self.item_of[own]
        turn = np.arange(len(own)) - np.searchsorted(owners, owners)
        return own[np.lexsort((-self.last[owners], turn))[:most]], len(own) <= most

    def _step(self, outer: OpenedPart | None, step: str) -> OpenedPart | None:
        path, items = (outer.part.path, outer.items) if outer else ((), self.items)
        kind, _, value = step.partition(":")
        found, label = items[:0], ""
        if kind == "collection":
            found = items[self.collection[items] == self.network.corpus.collections.get(value, -1)]
            label = value
        elif kind == "subject":
            # A subject is identified by one of its sources, since its number changes with the workspace.
            member = self._of_source(items, value)[:1]
            lanes = (lane for lane in self.lanes(path) if lane.part.kind == kind)
            found, label = next(
                ((lane.items, lane.part.label) for lane in lanes if np.isin(member, lane.items).any()),
                (found, ""),
            )
        elif kind == "days":
            with suppress(ValueError):
                first, last = map(int, value.split("-"))
                found = items[(self.network.day[items] >= first) & (self.network.day[items] <= last)]
        elif kind == "list":
            found = items
        elif kind in ("source", "around"):
            found = self._of_source(self.items if kind == "around" else items, value)
            label = self.source(found[0]).title if len(found) else ""
        return self._opened((*path, step), label, found) if len(found) else None

    def _lanes(self, path: Path) -> list[OpenedPart]:
        """A part's lanes, the latest active first. Empty if each item can have a row, or nothing divides."""
        trail = self.trail(path)
        items, kinds = trail[-1].items if trail else self.items, {one.part.kind for one in trail}
        if kinds & {"list", "around"}:
            return []
        collections = _grouped(items, self.collection[items])
        if len(collections) > 1:
            named = [(self.source(own[0]).collection, own) for own in collections]
            return _by_activity(
                [self._opened((*path, f"collection:{name}"), name, own) for name, own in named]
            )
        if len(items) <= MOST_ROWS or kinds & {"subject", "source"}:
            return []
        if not self.by_source:
            lanes = self._sources(path, items)
        elif len(items) <= MOST_COMPARED:
            lanes = self._subjects(path, items)
        elif self.network.day[items[0]] == self.network.day[items[-1]]:
            return []
        else:
            name = self.source(items[0]).collection
            whole = self._opened((*path, f"collection:{name}"), name, items).part
            return [OpenedPart(whole.model_copy(update={"path": path}), items)]
        return _by_activity(lanes) if len(lanes) > 1 else []

    def _sources(self, path: Path, items: Rows) -> list[OpenedPart]:
        sources = [(self.source(own[0]), own) for own in _grouped(items, self.network.source[items])]
        return [self._opened((*path, f"source:{one.id}"), one.title, own) for one, own in sources]

    def _subjects(self, path: Path, items: Rows) -> list[OpenedPart]:
        texts = dict.fromkeys(items.tolist(), "")
        opening, _ = self.fragments_of(items, FRAGMENTS_COMPARED * len(items))
        for at, fragment in self.network.corpus.read(opening).items():
            texts[self.item_of.item(at)] += f"{fragment.text}\n"
        return [
            self._opened((*path, f"subject:{self.source(items[members[0]]).id}"), name, items[members])
            for name, members in find_subjects([self.source(item).title for item in texts], [*texts.values()])
        ]

    def _of_source(self, items: Rows, source_id: str) -> Rows:
        versions = self.network.corpus.versions.of_source(source_id)
        return items[np.isin(self.network.version[items], versions)]

    def _opened(self, path: Path, label: str, items: Rows) -> OpenedPart:
        kind = path[-1].partition(":")[0]
        ends = self.network.day if kind == "days" else self.last
        first, last = as_date(self.network.day[items[0]]), as_date(ends[items].max())
        part = {"kind": kind, "path": path, "label": label, "count": len(items), "first": first, "last": last}
        return OpenedPart(GraphPart.model_validate(part), items)


def _grouped(items: Rows, keys: Rows) -> list[Rows]:
    groups = defaultdict(list)
    for item, key in zip(items.tolist(), keys.tolist(), strict=True):
        groups[key].append(item)
    return [np.array(group) for group in groups.values()]


def _by_activity(lanes: list[OpenedPart]) -> list[OpenedPart]:
    def order(part: GraphPart) -> tuple[bool, int, str]:
        return not part.label, -part.last.toordinal() if part.last else 0, part.label

    return sorted(lanes, key=lambda lane: order(lane.part))
