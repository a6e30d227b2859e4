"""The answer tree and a query's chart, and the node buttons and link styles that the graph shares."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, get_args
from zlib import crc32

import htpy as h

from tools.context.pictures.shapes import QUESTION, Link, Node, Picture
from tools.context.settings import EdgeKind
from tools.result import Chart, SqlPart
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import quiet
from ui.app.visit import t
from ui.app.wording import database_name, name_of, number

MOST_POINTS = 2000
STROKES = 9
"""How many link styles style.css has. The first two are the quietest, for the commonest kinds."""
KINDS = [*dict.fromkeys(["similarity", "sequence", *get_args(EdgeKind)])]


def stroke(kind: str) -> str:
    """The CSS class for a kind of link, which is the same in every picture."""
    at = KINDS.index(kind) if kind in KINDS else 2 + crc32(kind.encode()) % (STROKES - 2)
    return f"stroke-{at % STROKES}"


def swatch(kind: str) -> h.Element:
    return h.i(class_=["swatch", stroke(kind)])


def kind_name(kind: str) -> str:
    return name_of(kind).replace("_", " ").capitalize()


def node_button(classes: str, node: Node, /, **attributes: str) -> h.Element:
    """A button that opens the node's fragment or source in a panel."""
    panel = "fragment" if node.fragment else "source"
    return clicks.button(classes, panel, node.fragment or node.source or "", **attributes)


def tree(picture: Picture, title: Callable[[Node], h.Node]) -> h.Element:
    """The answer tree: the question at the top, and under each passage the passages that it led to."""
    nodes = {node.id: node for node in picture.nodes}
    leaving = defaultdict(list)
    for link in sorted(picture.links, key=lambda link: -link.weight):
        leaving[link.source].append(link)
    heaviest = max(link.weight for link in picture.links) or 1

    def branch(link: Link) -> h.Element:
        node = nodes[link.target]
        # "spread" names no kind: the edge that led here may be gone, if the graph's parameters changed.
        unnamed = {"match": name_of("seed"), "spread": name_of("evidence")}
        how = quiet(unnamed.get(link.kind) or kind_name(link.kind), node.kind == "step" and name_of("step"))
        bar = h.div(".bar", style=f"width: {100 * max(link.weight, 0) / heaviest:.0f}%")
        weight = node.kind != "step" and h.div(".weight")[number(link.weight, 2), bar]
        return h.li(class_=link.kind not in unnamed and stroke(link.kind))[
            h.div[h.div[title(node), how], weight], branches(node.id)
        ]

    def branches(parent: str) -> h.Node:
        return bool(leaving[parent]) and h.ul[map(branch, leaving[parent])]

    return h.div(".tree")[h.div(".clipped")[nodes[QUESTION].label], branches(QUESTION)]


def rows_chart(part: SqlPart, chart: Chart, key: str) -> None:
    def column(name: str) -> list[Any]:
        at = part.columns.index(name)
        return [row[at] for row in part.rows[:MOST_POINTS]]

    series = [
        {"type": chart.kind, "name": safe.in_chart(name), "barMaxWidth": 48}
        | {"data": [None if value is None else float(value) for value in column(name)]}
        for name in chart.y
    ]
    labels = [safe.in_chart("—" if value is None else str(value)) for value in column(chart.x)]
    save = {
        "saveAsImage": {
            "title": t("Download the chart"),
            "name": database_name(part.database),
        }
    }
    spec = {
        "tooltip": {"trigger": "axis"},
        "toolbox": {"feature": save, "top": 24},
        "legend": {"show": len(series) > 1},
        "xAxis": {"type": "category", "data": labels, "axisLabel": {"width": 120, "overflow": "truncate"}},
        "yAxis": {"type": "value", "name": series[0]["name"] if len(series) == 1 else ""},
        "series": series,
    }
    safe.chart(spec, key=key, height=280)
