"""The graph as people look at it: small enough to read, however large the workspace is."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import networkx as nx
import numpy as np
from pydantic import BaseModel

from tools.context.arrays.terms import Rows
from tools.context.arrays.view import View
from tools.context.links.edges import edges_from
from tools.context.tuning import GraphSettings
from tools.result import Evidence

MOST_NODES = 150
MOST_SOURCES = 250
FRAGMENTS_FOLLOWED = 800
MOST_CENTRAL = 10
QUESTION = "question"


class Node(BaseModel):
    id: str
    label: str
    kind: str
    """A fragment's type, a source's kind, or in an answer tree: question, seed, step or evidence."""
    source: str | None = None
    fragment: str | None = None
    collection: str | None = None
    date: dt.date | None = None
    text: str = ""
    size: float = 1.0
    y: int = 0
    """Its depth, in an answer tree."""


class Link(BaseModel):
    source: str
    target: str
    kind: Literal["attachment", "shared_identifier", "reference", "similarity", "sequence", "match", "spread"]
    weight: float


class Picture(BaseModel):
    nodes: list[Node] = []
    links: list[Link] = []
    total: int = 0
    """How many nodes there are to show, of which `nodes` may be only the most recent."""


class Statistics(BaseModel):
    sources: int = 0
    nodes: int = 0
    measured: int = 0
    """The figures below are of this many fragments: all of them, or the most recent."""
    edges: int = 0
    density: float = 0.0
    components: int = 0
    types: dict[str, int] = {}
    central: list[Node] = []


class Pictures:
    def __init__(self, view: View, settings: GraphSettings) -> None:
        self._view, self._corpus, self._settings = view, view.corpus, settings
        starts = self._corpus.fragments.starts
        shown = np.flatnonzero(view.rows[starts])
        self._recent_first: Rows = shown[np.argsort(-self._corpus.day[starts[shown]], kind="stable")]

    def fragments(self) -> Picture:
        return _out_of(self._picture(self._recent_first[:MOST_NODES]), len(self._recent_first))

    def of_source(self, source_id: str) -> Picture:
        """Its fragments, and those that they are joined to."""
        own = self._view.rows & np.isin(self._corpus.wholes.of, self._corpus.of_source.get(source_id, []))
        centre = np.flatnonzero(own[self._corpus.fragments.starts]).tolist()
        near = centre[: MOST_NODES // 2]
        edges = sorted(
            edges_from(self._corpus.read(near), self._view, self._settings), key=lambda edge: -edge.weight
        )
        chosen = list(
            dict.fromkeys([*near, *(int(self._corpus.fragments.of[edge.rows[0]]) for edge in edges)])
        )
        return _out_of(self._picture(chosen[:MOST_NODES]), len({*chosen, *centre}))

    def sources(self) -> Picture:
        """A link's weight is the number of edges between the two sources' fragments."""
        corpus = self._corpus
        versions = corpus.wholes.of[corpus.fragments.starts[self._recent_first]]
        kept = list(dict.fromkeys(versions.tolist()))
        # Each source gets an equal share, so that one long report does not crowd out the rest.
        share = max(FRAGMENTS_FOLLOWED // max(min(len(kept), MOST_SOURCES), 1), 1)
        chosen = [
            fragment for at in kept[:MOST_SOURCES] for fragment in self._recent_first[versions == at][:share]
        ]
        fine = self._picture(chosen)
        owner = {node.id: node.source or "" for node in fine.nodes}
        pairs = Counter(tuple(sorted((owner[link.source], owner[link.target]))) for link in fine.links)
        sources = {one.id: one for one in (corpus.versions[at].source for at in kept[:MOST_SOURCES])}
        nodes = [
            Node(
                id=one.id,
                label=one.title,
                kind=one.kind,
                source=one.id,
                collection=one.collection,
                date=one.date,
                size=one.fragments,
            )
            for one in sources.values()
        ]
        links = [
            Link(source=a, target=b, kind="similarity", weight=n) for (a, b), n in pairs.items() if a != b
        ]
        return _out_of(Picture(nodes=nodes, links=links), self._count_sources())

    def statistics(self) -> Statistics:
        picture = self._picture(self._recent_first[: 3 * FRAGMENTS_FOLLOWED])
        graph = _as_graph(picture)
        degree = dict(graph.degree(weight="weight"))
        central = sorted(picture.nodes, key=lambda node: -degree[node.id])[:MOST_CENTRAL]
        return Statistics(
            sources=self._count_sources(),
            nodes=len(self._recent_first),
            measured=len(picture.nodes),
            edges=graph.number_of_edges(),
            density=nx.density(graph),
            components=nx.number_connected_components(graph),
            types=dict(Counter(node.kind for node in picture.nodes).most_common()),
            central=[node.model_copy(update={"size": degree[node.id]}) for node in central],
        )

    def answer_tree(self, question: str, evidence: Sequence[Evidence]) -> Picture:
        corpus = self._corpus
        places = {step: corpus.fragment_at(step) for piece in evidence for step in piece.path if "." in step}
        seen = [
            at for at in places.values() if at is not None and self._view.rows[corpus.fragments.starts[at]]
        ]
        nodes = {node.id: node.model_copy(update={"kind": "step"}) for node in self._nodes(seen)}
        links: dict[str, Link] = {}
        for piece in sorted(evidence, key=lambda piece: piece.hops):
            path = [QUESTION, *(step for step in piece.path if step in nodes)]
            if path[-1] == piece.fragment:
                nodes[piece.fragment].kind = "evidence" if piece.hops else "seed"
                for depth, (parent, step) in enumerate(pairwise(path), 1):
                    if step not in links:
                        nodes[step].y = depth
                        kind: Literal["match", "spread"] = "match" if parent == QUESTION else "spread"
                        links[step] = Link(source=parent, target=step, kind=kind, weight=piece.score)
        tree = [Node(id=QUESTION, label=question, kind=QUESTION), *(nodes[step] for step in links)]
        return Picture(nodes=tree, links=list(links.values()), total=len(tree))

    def _count_sources(self) -> int:
        versions = np.flatnonzero(self._corpus.wholes.best(self._view.rows))
        return len({self._corpus.versions[at].source.id for at in versions})

    def _nodes(self, fragments: Sequence[int]) -> list[Node]:
        corpus, nodes = self._corpus, []
        for fragment, content in corpus.read(fragments).items():
            row, key = corpus.fragments.starts[fragment], corpus.fragment_id(fragment)
            source, day = corpus.version_of(row).source, int(corpus.day[row])
            nodes.append(
                Node(
                    id=key,
                    label=source.title,
                    kind=content.type,
                    source=source.id,
                    fragment=key,
                    collection=source.collection,
                    date=dt.date.fromordinal(day) if day else None,
                    text=content.text[:240],
                )
            )
        return nodes

    def _picture(self, fragments: Sequence[int] | Rows) -> Picture:
        corpus, chosen = self._corpus, {int(fragment) for fragment in fragments}
        joined: dict[tuple[int, ...], tuple[str, float]] = {}
        for edge in edges_from(corpus.read(sorted(chosen)), self._view, self._settings):
            if (other := int(corpus.fragments.of[edge.rows[0]])) in chosen:
                joined[tuple(sorted((edge.fragment, other)))] = edge.kind, edge.weight
        version = corpus.wholes.of[corpus.fragments.starts]
        joined |= {
            (at, at + 1): ("sequence", 1.0)
            for at in chosen
            if at + 1 in chosen and version[at] == version[at + 1]
        }
        links = [
            Link.model_validate(
                {
                    "source": corpus.fragment_id(one),
                    "target": corpus.fragment_id(other),
                    "kind": kind,
                    "weight": weight,
                }
            )
            for (one, other), (kind, weight) in joined.items()
        ]
        return Picture(nodes=self._nodes(sorted(chosen)), links=links)


def _as_graph(picture: Picture) -> "nx.Graph[str]":
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(node.id for node in picture.nodes)
    graph.add_weighted_edges_from((link.source, link.target, link.weight) for link in picture.links)
    return graph


def _out_of(picture: Picture, total: int) -> Picture:
    return picture.model_copy(update={"total": total})
