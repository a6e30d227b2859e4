"""Where the parts of a graph go, in rems, for the width that the browser has."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

import networkx as nx

from tools.context.pictures.shapes import Link, Picture

NARROW = 36
MARK = 1.75
UNDATED = 3.25
LEAST_LABEL = 3.4
MOST_LABEL = 11
FEW_LINKS = 12


class Columns:
    """The horizontal layout: names, then the time axis, then undated nodes.

    On a phone a lane's name goes above it.
    """

    def __init__(self, width: float, lanes: bool = True, undated: bool = True) -> None:
        self.width, self.narrow = width, width < NARROW
        if lanes:
            self.names = 0.0 if self.narrow else min(0.22 * width, 14)
        else:
            self.names = 0.54 * width if self.narrow else min(0.42 * width, 26)
        self.edge = width - (UNDATED * (0.85 if self.narrow else 1) if undated else 0)
        margin = 1.0 if self.narrow else 1.25
        self.left = self.names + margin
        self.right = self.edge - (LEAST_LABEL if lanes and not self.narrow else margin)

    @property
    def across(self) -> int:
        """How many marks fit side by side on the time axis."""
        return max(int((self.right - self.left) / MARK), 1)

    def x(self, place: float | None) -> float:
        return (self.edge + self.width) / 2 if place is None else self.left + place * (self.right - self.left)


class Layout:
    def __init__(self, picture: Picture, width: float) -> None:
        self._picture = picture
        self.undated = any(node.x is None for node in picture.nodes)
        self.columns = columns = Columns(width, bool(picture.lanes), self.undated)
        self.label_room = dict(self._label_room()) if picture.lanes else {}
        if picture.lanes:
            labelled = {node.lane for node in picture.nodes if node.id in self.label_room}
            above = 3.6 if columns.narrow else 2.4
            self.heights = [above + (2.8 if at in labelled else 1.6) for at in range(len(picture.lanes))]
        else:
            self.heights = [3.75 if columns.narrow else 2.9] * len(picture.nodes)
            above = self.heights[0] / 2
        self.above = above
        self.tops = [0.0, *accumulate(self.heights)]
        rows = (node.lane if picture.lanes else at for at, node in enumerate(picture.nodes))
        self.places = {
            node.id: (columns.x(node.x), self.tops[row] + above)
            for node, row in zip(picture.nodes, rows, strict=True)
        }

    def curves(self, links: list[Link]) -> Iterator[str]:
        """An SVG path for each link. Links between the same two nodes bend apart."""
        drawn: defaultdict[frozenset[str], int] = defaultdict(int)
        for link in links:
            pair = frozenset((link.source, link.target))
            apart, drawn[pair] = 0.4 * drawn[pair], drawn[pair] + 1
            (x, y), (to_x, to_y) = sorted((self.places[end] for end in pair), key=lambda place: place[::-1])
            if y == to_y:
                top, inset = y - min(0.9 + (to_x - x) / 9, 2.1) - apart, min((to_x - x) / 5, 1)
                bends = x + inset, top, to_x - inset, top
            elif self._picture.lanes:
                bends = x + apart, (y + to_y) / 2, to_x + apart, (y + to_y) / 2
            elif to_x - x > MARK and self._has_dot_under(x, y, to_y):
                bends = (x + to_x) / 2 + apart, y, (x + to_x) / 2 + apart, to_y
            else:
                # Rows descend in time, so the space under them is free. Two rows of one day need a curve.
                bow = max(min(0.7 + (to_y - y) / 5, x - self.columns.names) - (to_x - x) / 2, 0) + apart
                bends = x - bow, (y + 2 * to_y) / 3, x - bow + (to_x - x) / 4, to_y + apart / 2
            yield "M{:.2f} {:.2f}C{:.2f} {:.2f} {:.2f} {:.2f} {:.2f} {:.2f}".format(x, y, *bends, to_x, to_y)

    def _has_dot_under(self, x: float, top: float, bottom: float) -> bool:
        """Whether a dot lies on that vertical. A line through it would seem to be that dot's link."""
        return any(abs(other - x) < 0.5 and top < y < bottom for other, y in self.places.values())

    def _label_room(self) -> Iterator[tuple[str, float]]:
        """The width for each node's title, which runs only as far as the next mark, so none overlap."""
        columns, dated = self.columns, [node for node in self._picture.nodes if node.x is not None]
        for node, following in pairwise([*dated, None]):
            if node and node.count == 1:
                limit = (
                    columns.x(following.x)
                    if following and following.lane == node.lane
                    else columns.edge + 0.5
                )
                if (room := limit - columns.x(node.x) - 0.4) >= LEAST_LABEL:
                    yield node.id, min(room, MOST_LABEL)


def spare_links(picture: Picture, links: list[Link]) -> set[int]:
    """The indexes of the links that show only on hover.

    They are the links across lanes, if there are many, and the weaker links of a dense kind.
    """
    lane = {node.id: node.lane for node in picture.nodes}
    crossing = {at for at, link in enumerate(links) if lane[link.source] != lane[link.target]}
    spare = crossing if len(crossing) > FEW_LINKS else set()
    graphs: defaultdict[tuple[str, int], nx.Graph[str]] = defaultdict(nx.Graph)
    for at, link in enumerate(links):
        if at not in crossing:
            graph = graphs[link.kind, lane[link.source]]
            graph.add_edge(link.source, link.target, weight=link.count + link.weight, at=at)
    for graph in graphs.values():
        if graph.number_of_edges() > max(len(graph), FEW_LINKS):
            # The strongest spanning tree stays visible, so linked nodes still look linked.
            graph.remove_edges_from([*nx.maximum_spanning_edges(graph, data=False)])
            spare |= {edge["at"] for _, _, edge in graph.edges(data=True)}
    return spare
