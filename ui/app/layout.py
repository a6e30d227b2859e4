"""Where a graph's nodes go. Most graphs here are many islands, which one spring layout would heap up."""

import itertools
import math
from functools import lru_cache

import networkx as nx

from tools.context.links.pictures import Picture

Place = tuple[float, float]
ROOM = 1.25
"""An island of n nodes gets a square of ROOM * sqrt(n) cells a side."""


def arrange(picture: Picture) -> dict[str, Place]:
    """Each island is laid out alone, and they are packed into a grid, a collection's together."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(node.id for node in picture.nodes)
    graph.add_edges_from((link.source, link.target) for link in picture.links)
    collection = {node.id: node.collection or "" for node in picture.nodes}
    islands = sorted(
        map(sorted, nx.connected_components(graph)), key=lambda nodes: (collection[nodes[0]], -len(nodes))
    )
    sides = [round(ROOM * math.sqrt(len(nodes))) for nodes in islands]
    columns = max(*sides, math.ceil(math.sqrt(sum(side**2 for side in sides))))
    taken: set[tuple[int, int]] = set()
    places = {}
    for nodes, side in zip(islands, sides, strict=True):
        left, top = _take_square(taken, side, columns)
        at = {node: at for at, node in enumerate(nodes)}
        shape = tuple(sorted((at[one], at[other]) for one, other in graph.edges(nodes)))
        for node, (x, y) in zip(nodes, _spread(len(nodes), shape), strict=True):
            places[node] = left + x * (side - 1), top + y * (side - 1)
    return places


def _take_square(taken: set[tuple[int, int]], side: int, columns: int) -> tuple[int, int]:
    corners = ((left, top) for top in itertools.count() for left in range(columns - side + 1))
    squares = ({*itertools.product(range(x, x + side), range(y, y + side))} for x, y in corners)
    free = next(square for square in squares if taken.isdisjoint(square))
    taken |= free
    return min(free)


@lru_cache(512)
def _spread(nodes: int, links: tuple[tuple[int, int], ...]) -> list[Place]:
    """Within the unit square. Kept, since islands share shapes and each click draws them again."""
    if nodes <= 2:
        return [(at, at) for at in range(nodes)]
    island: nx.Graph[int] = nx.empty_graph(nodes)
    island.add_edges_from(links)
    return [(float(x + 1) / 2, float(y + 1) / 2) for x, y in nx.kamada_kawai_layout(island).values()]
