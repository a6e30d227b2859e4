"""Graphs and charts, as ECharts draws them."""

import itertools
import textwrap
from collections.abc import Callable
from typing import Any

import streamlit as st

from tools.context.links.pictures import QUESTION, Node, Picture
from tools.result import Chart, SqlPart
from ui.app import safe
from ui.app.layout import arrange
from ui.app.visit import t
from ui.app.wording import count, day, name_of, number

LINE = "#8d8880"
LABEL = {"show": True, "position": "bottom", "distance": 3, "lineHeight": 14}
FEW_NODES = 60
MOST_POINTS = 2000


def network(picture: Picture, group: Callable[[Node], str], key: str) -> None:
    """A link's width is its weight. A click opens the fragment or the source."""
    heaviest = max((link.weight for link in picture.links), default=1) or 1
    largest = max(node.size for node in picture.nodes) or 1
    base, lines = (6, 1) if len(picture.nodes) > FEW_NODES else (9, 2)
    places = arrange(picture)
    # A source's fragments share its title, which is written once.
    named = {node.source: node.id for node in reversed(picture.nodes)}
    nodes = [
        _node(node, group(node))
        | {"value": places[node.id], "symbolSize": base + base * (node.size / largest) ** 0.5}
        | {"label": {"show": named[node.source] == node.id, "formatter": _short(node.label, 15, lines)}}
        for node in picture.nodes
    ]
    links = [
        {
            "source": link.source,
            "target": link.target,
            "lineStyle": {"width": 0.8 + 1.6 * link.weight / heaviest},
            "tooltip": {
                "formatter": f"{name_of(link.kind)}: {number(link.weight, 2 * bool(link.weight % 1))}"
            },
        }
        for link in picture.links
    ]
    series = {
        "data": nodes,
        "links": links,
        "label": LABEL | {"fontSize": 11},
        "labelLayout": {"hideOverlap": True},
        "emphasis": {"focus": "adjacency"},
        "lineStyle": {"color": LINE, "opacity": 0.6},
    }
    _draw(picture, series, key, 540, zoom=True)


def tree(picture: Picture, key: str) -> None:
    """The question on the left, and a column for each step away from it."""
    children: dict[str, list[str]] = {}
    for link in sorted(picture.links, key=lambda link: -link.weight):
        children.setdefault(link.source, []).append(link.target)
    rows: dict[str, float] = {}
    free_rows = itertools.count()

    def place(node: str) -> float:
        below = [place(child) for child in children.get(node, [])]
        rows[node] = sum(below) / len(below) if below else next(free_rows)
        return rows[node]

    place(QUESTION)
    leaves, depth = next(free_rows), max(node.y for node in picture.nodes)
    nodes = [
        _node(node, name_of(node.kind))
        | {
            "value": [node.y, rows[node.id]],
            "label": {"formatter": _short(node.label, int(min(100 / (depth + 1), 28)), 2)},
        }
        for node in picture.nodes
    ]
    weights = [
        {"source": link.source, "target": link.target, "label": {"formatter": number(link.weight, 2)}}
        | {"lineStyle": {"type": "solid" if link.kind == "match" else "dashed"}}
        for link in picture.links
    ]
    series = {
        "data": nodes,
        "links": weights,
        "symbolSize": 16,
        "label": LABEL | {"fontSize": 12},
        "edgeLabel": {"show": True, "fontSize": 12, "color": LINE, "textBorderWidth": 0},
        "edgeSymbol": ["none", "arrow"],
        "edgeSymbolSize": 7,
        "lineStyle": {"color": LINE, "opacity": 0.8, "width": 1.3},
    }
    _draw(picture, series, key, 50 + 66 * leaves)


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
    save = {"saveAsImage": {"title": t("Descargar el gráfico", "Download the chart"), "name": part.database}}
    spec = {
        "tooltip": {"trigger": "axis"},
        "toolbox": {"feature": save, "top": 24},
        "legend": {"show": len(series) > 1},
        "xAxis": {"type": "category", "data": labels, "axisLabel": {"width": 120, "overflow": "truncate"}},
        "yAxis": {"type": "value", "name": series[0]["name"] if len(series) == 1 else ""},
        "series": series,
    }
    safe.chart(spec, key=key, height=280)


def _short(label: str, width: int, lines: int) -> str:
    return safe.in_chart(textwrap.fill(label, width, max_lines=lines, placeholder="…"))


def _node(node: Node, group: str) -> dict[str, Any]:
    about = [textwrap.fill(node.label, 50), day(node.date) if node.id != QUESTION else ""]
    tooltip = "\n".join(filter(None, [*about, textwrap.fill(node.text, 50)]))
    return {
        "id": node.id,
        "name": safe.in_chart(node.label),
        "category": safe.in_chart(group),
        "tooltip": {"formatter": safe.in_chart(tooltip)},
    }


def _draw(picture: Picture, series: dict[str, Any], key: str, height: int, zoom: bool = False) -> None:
    """On hidden axes, so that it fills any width and its nodes stay round."""
    groups = [{"name": name} for name in sorted({node["category"] for node in series["data"]})]
    right, bottom = (max(node["value"][axis] for node in series["data"]) for axis in (0, 1))
    graph = {"type": "graph", "coordinateSystem": "cartesian2d", "selectedMode": "single"}
    spec = {
        "legend": {"type": "scroll", "bottom": 0, "icon": "circle", "itemGap": 18, "itemWidth": 12},
        "grid": {"left": 24, "right": 24, "top": 0, "bottom": 40},
        "xAxis": {"show": False, "min": -0.45, "max": right + 0.45},
        "yAxis": {"show": False, "min": -0.4, "max": bottom + 0.6, "inverse": True},
        "dataZoom": [
            {"type": "inside", f"{axis}AxisIndex": 0, "filterMode": "none"} for axis in "xy" if zoom
        ],
        "series": [graph | series | {"categories": groups}],
    }
    described = t("Grafo de ", "Graph of ") + count(len(picture.nodes), "nodo|nodos", "node|nodes")
    state = safe.chart(spec, key=key, height=height, on_select="rerun", alt=described)
    chosen = [one["data_indices"][0] for one in state.selection.selected if one["data_type"] != "edge"]
    # A selection lasts, so only a change in it is a click.
    changed, st.session_state[f"{key}-was"] = chosen != st.session_state.get(f"{key}-was"), chosen
    if changed and chosen and chosen[0] < len(picture.nodes) and (node := picture.nodes[chosen[0]]).source:
        st.session_state.panel = ["fragment", node.fragment] if node.fragment else ["source", node.source]
        st.rerun()
