"""Activation spreading from the best matches along the edges, with the path that it took."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.context.links.changes import ChangeEdges
from tools.context.links.edges import edges_from
from tools.context.links.weights import Edge, effective_weight, squash, temporal_relevance
from tools.context.settings import EdgeKind, GraphSettings
from tools.result import Intent

WIDEST_STEP = 24
EXCHANGES_FOLLOWED = 30
MOST_ENDS = 4
# Edges that do not weaken with time: a late amendment changes a clause as surely as an early one.
AGELESS: tuple[EdgeKind, ...] = ("reply", "amendment", "update")
# Edges with many ends, of which few are on the same point. The best matching ends share the activation.
SHARED: tuple[EdgeKind, ...] = ("reply", "same_people")
# Edges that carry less when they lead back in time and the question is about the present.
IN_TIME: tuple[EdgeKind, ...] = ("reply", "amendment", "same_people", "similarity")


class Arrival(NamedTuple):
    """The activation that reached a row, and the path by which it came."""

    activation: float
    path: tuple[int, ...]
    """Rows, from the seed to this one."""
    via: tuple[str, ...] = ()
    """The kind of edge that each step took."""

    @property
    def kind(self) -> str:
        return self.via[-1] if self.via else "seed"


@dataclass(frozen=True)
class Spreader:
    """How activation moves for one question."""

    view: View
    settings: GraphSettings
    match: Scores
    """Log odds for every row, by which an edge chooses among its ends."""
    intent: Intent = "structural"
    forward: bool = False
    """The question is about the present, so what came later counts for more."""
    without: Collection[EdgeKind] = ()

    def spread(self, seeds: dict[int, float]) -> dict[int, Arrival]:
        """The total activation that reaches each row from `seeds`, with the path that brought most."""
        corpus, settings = self.view.corpus, self.settings
        changes = ChangeEdges(self.view, EXCHANGES_FOLLOWED)
        reached: dict[int, Arrival] = {}
        received: dict[int, dict[int, float]] = defaultdict(dict)
        front = {row: Arrival(activation, (row,)) for row, activation in seeds.items()}
        for step in range(1, settings.steps + 1):
            # Skip the edges of rows whose activation would fall below the floor on arrival.
            least = settings.floor / settings.damping**step
            strongest = sorted(front.items(), key=lambda item: item[1].activation)[-WIDEST_STEP:]
            active, front = {row: one for row, one in strongest if one.activation > least}, {}
            read = corpus.read(set(corpus.fragments.of[list(active)].tolist())) if active else {}
            # Two steps along `same_people` would reach everyone.
            barred = {*self.without, *["same_people"] * (step > 1)}
            kinds = {row: settings.kinds(least / one.activation) - barred for row, one in active.items()}
            # One query for them all, which the store then remembers.
            corpus.neighbours([corpus.fragments.of.item(row) for row in active if "similarity" in kinds[row]])
            for row, sender in active.items():
                if (content := read.get(corpus.fragments.of.item(row))) is None:
                    continue
                edges = edges_from({row: content}, self.view, settings, changes, kinds[row])
                for end, kind, carried in self._ends(edges, sender, content.decay):
                    activation = sender.activation * carried * settings.damping**step
                    if activation < settings.floor:
                        continue
                    by_seed, seed = received[end], sender.path[0]
                    by_seed[seed] = max(by_seed.get(seed, 0.0), activation)
                    if end not in reached or activation > reached[end].activation:
                        reached[end] = front[end] = Arrival(
                            activation, (*sender.path, end), (*sender.via, kind)
                        )
        total = sum if settings.prune else max
        return {row: one._replace(activation=total(received[row].values())) for row, one in reached.items()}

    def _ends(self, edges: list[Edge], sender: Arrival, decay: str) -> Iterator[tuple[int, EdgeKind, float]]:
        """Each row that these edges lead to, and the part of the sender's activation that it gets."""
        corpus = self.view.corpus
        sharing: dict[EdgeKind, list[Edge]] = defaultdict(list)
        for edge in edges:
            if edge.kind in SHARED:
                sharing[edge.kind].append(edge)
                continue
            row = int(edge.rows[np.argmax(self.match[edge.rows])])
            level = corpus.fragments if edge.kind in ("similarity", "update") else corpus.wholes
            if level.of[row] not in level.of[list(sender.path)]:
                yield row, edge.kind, self._carried(edge, sender.path[-1], row, decay)
        for kind, shared in sharing.items():
            yield from ((row, kind, part) for row, part in self._shared_out(shared, sender, decay))

    def _shared_out(self, edges: list[Edge], sender: Arrival, decay: str) -> Iterator[tuple[int, float]]:
        """The rows that match best, of each edge's best, with their parts of the sender's activation."""
        rows = np.concatenate([edge.rows for edge in edges])
        of = np.repeat(np.arange(len(edges)), [len(edge.rows) for edge in edges])
        rows = rows[np.lexsort((-self.match[rows], of))]
        is_open = self.view.rows[rows] & (rows[:, None] != sender.path).all(axis=1)
        kept = is_open & (np.arange(len(of)) - of.searchsorted(of) < MOST_ENDS)
        if not len(rows := rows[kept]):
            return
        carried = np.array([self._carried(one, sender.path[-1], one.rows.item(0), decay) for one in edges])
        carried = carried[of[kept]]
        odds = np.exp(self.match[rows] - self.match[rows].max()) * carried
        parts = carried * odds / max(odds.sum(), 1e-12)
        yield from ((rows.item(at), parts.item(at)) for at in np.argsort(-parts)[:MOST_ENDS])

    def _carried(self, edge: Edge, start: int, end: int, decay: str) -> float:
        settings = self.settings
        left, arrived = self.view.corpus.day.item(start), self.view.corpus.day.item(end)
        gap = float(abs(arrived - left)) if left and arrived else None
        relevance = 1.0 if edge.kind in AGELESS else temporal_relevance(gap, decay, settings)
        weight = squash(effective_weight(edge.weight, relevance, settings.reinforcement, self.intent))
        goes_back = 0 < arrived < left if edge.later is None else not edge.later
        if self.forward and goes_back and edge.kind in IN_TIME:
            weight /= (1 + settings.reinforcement) ** 2
        return settings.conductance[edge.kind] * edge.share * weight
