"""The fragments that one user may see and the edges between them, with statistics and answer trees."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import networkx as nx
import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.view import View
from tools.context.links.changes import ChangeEdges
from tools.context.links.edges import edges_from
from tools.context.pictures.shapes import QUESTION, Link, Node, Picture, Statistics
from tools.context.settings import GraphSettings
from tools.result import Evidence

MOST_MEASURED = 2400
MOST_CENTRAL = 10
EXCERPT = 240

Edges = dict[tuple[int, int, str], float]
"""From two fragments, the lower first, and a kind, to a weight."""


class Network:
    """The graph of one view. It is valid for one revision of the corpus and of the links between facts."""

    def __init__(self, view: View, settings: GraphSettings) -> None:
        self.corpus = corpus = view.corpus
        self._view, self._settings = view, settings
        starts = corpus.fragments.starts
        self._visible = view.rows[starts]
        self.fragments: Rows = np.flatnonzero(self._visible)
        self.day: Rows = corpus.day[starts].astype(np.intp)
        self.version: Rows = corpus.wholes.of[starts]
        _, firsts, places = np.unique(
            corpus.versions.column["source"], return_index=True, return_inverse=True
        )
        self.source: Rows = firsts[places][self.version]
        """A number for each fragment's source, which may be stored as several versions."""
        self._changes = ChangeEdges(view, reach=1)
        self._leaving: dict[int, Edges] = {}

    def edges(self, fragments: Sequence[int]) -> Edges:
        """The edges that leave the fragments. They are cached, since finding them reads the text."""
        new: dict[int, Edges] = {at: {} for at in fragments if at not in self._leaving}
        ends = self.corpus.fragments.ends
        passages = {ends.item(at) - 1: content for at, content in self.corpus.read(new).items()}
        # `same_people` edges join nearly all of a matter, so drawing them would hide the rest.
        kinds = self._settings.kinds() - {"same_people"}
        for edge in edges_from(passages, self._view, self._settings, self._changes, kinds):
            one, other = sorted((edge.fragment, self.corpus.fragments.of.item(edge.rows[0])))
            # Within one file, a reply is drawn as the next in sequence.
            is_sequence = edge.kind == "reply" and self.version[one] == self.version[other]
            if self._visible[one] and self._visible[other] and not is_sequence:
                new[edge.fragment][one, other, edge.kind] = edge.weight
        for at, found in new.items():
            pairs = [(one, one + 1) for one in (at - 1, at) if 0 <= one < len(self.version) - 1]
            for one, other in pairs:
                if self._visible[one] and self._visible[other] and self.version[one] == self.version[other]:
                    found[one, other, "sequence"] = 1.0
        self._leaving |= new
        return {key: weight for at in fragments for key, weight in self._leaving[at].items()}

    def nodes(self, fragments: Iterable[int]) -> dict[int, Node]:
        corpus, nodes = self.corpus, {}
        for at, content in corpus.read(fragments).items():
            source, key = corpus.versions[self.version[at]].source, corpus.fragment_id(at)
            nodes[at] = Node(
                id=key,
                label=source.title,
                kind=content.type,
                source=source.id,
                fragment=key,
                collection=source.collection,
                date=as_date(self.day[at]),
                precision=source.precision,
                text=content.text[:EXCERPT],
            )
        return nodes

    def statistics(self) -> Statistics:
        recent = self.fragments[np.argsort(-self.day[self.fragments], kind="stable")[:MOST_MEASURED]]
        nodes = self.nodes(recent)
        edges = {key: weight for key, weight in self.edges([*nodes]).items() if {*key[:2]} <= nodes.keys()}
        graph: nx.Graph[int] = nx.Graph()
        graph.add_nodes_from(sorted(nodes))
        graph.add_weighted_edges_from((one, other, weight) for (one, other, _), weight in edges.items())
        degree = Counter(dict(graph.degree(weight="weight")))
        return Statistics(
            sources=len(np.unique(self.source[self.fragments])),
            nodes=len(self.fragments),
            measured=len(nodes),
            edges=len(edges),
            density=nx.density(graph),
            components=nx.number_connected_components(graph),
            types=dict(Counter(node.kind for node in nodes.values()).most_common()),
            kinds=dict(Counter(kind for _, _, kind in edges).most_common()),
            central=[
                nodes[at].model_copy(update={"weight": weight})
                for at, weight in degree.most_common(MOST_CENTRAL)
            ],
        )

    def answer_tree(self, question: str, evidence: Sequence[Evidence]) -> Picture:
        steps = {step for piece in evidence for step in piece.path if "." in step}
        places = {
            step: at
            for step in steps
            if (at := self.corpus.fragment_at(step)) is not None and self._visible[at]
        }
        nodes = {
            node.id: node.model_copy(update={"kind": "step"}) for node in self.nodes(places.values()).values()
        }
        links: dict[str, Link] = {}
        for piece in sorted(evidence, key=lambda piece: piece.hops):
            path = [QUESTION, *(step for step in piece.path if step in nodes)]
            if path[-1] == piece.fragment:
                nodes[piece.fragment].kind = "evidence" if piece.hops else "seed"
                kinds = dict(zip(piece.path[1:], piece.via, strict=False))
                for parent, step in pairwise(path):
                    if step not in links:
                        kind = "match" if parent == QUESTION else kinds.get(step, "spread")
                        links[step] = Link(source=parent, target=step, kind=kind, weight=piece.score)
        tree = [Node(id=QUESTION, label=question, kind=QUESTION), *(nodes[step] for step in links)]
        return Picture(nodes=tree, links=list(links.values()), total=len(tree))


def as_date(day: int) -> dt.date | None:
    return dt.date.fromordinal(day) if day else None
