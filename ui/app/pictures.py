"""Graphs and charts, as ECharts draws them."""

import textwrap
from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

from tools.context.pictures import QUESTION, Node, Picture
from tools.result import Chart, SqlPart
from ui.app import safe
from ui.app.visit import t
from ui.app.wording import day, name_of, number

LINE = "#8d8880"
MOST_LABELS = 40
MOST_POINTS = 2000


def network(picture: Picture, group: Callable[[Node], str], key: str) -> None:
    """A link's width is its weight. A click opens the fragment or the source."""
    heaviest = max((link.weight for link in picture.links), default=1) or 1
    largest = max(node.size for node in picture.nodes) or 1
    base = 9 if len(picture.nodes) > MOST_LABELS else 14
    nodes = [
        _node(node, group(node)) | {"symbolSize": base + base * (node.size / largest) ** 0.5}
        for node in picture.nodes
    ]
    links = [
        {
            "source": link.source,
            "target": link.target,
            "lineStyle": {"width": 0.6 + 3 * link.weight / heaviest},
            "tooltip": {
                "formatter": f"{name_of(link.kind)}: {number(link.weight, 2 * bool(link.weight % 1))}"
            },
        }
        for link in picture.links
    ]
    series = {
        "data": [node | {"x": node["x"] * 1000, "y": node["y"] * 520} for node in nodes],
        "links": links,
        "roam": True,
        "label": {"show": True, "position": "bottom", "width": 130, "overflow": "truncate", "fontSize": 11},
        "labelLayout": {"hideOverlap": True},
        "emphasis": {"focus": "adjacency"},
        "lineStyle": {"color": LINE, "opacity": 0.4},
        **{"left": 70, "right": 70, "top": 30, "bottom": 80},
    }
    _draw(picture, series, key, 580)


def tree(picture: Picture, key: str) -> None:
    """The question on the left, and a column for each step away from it."""
    children: dict[str, list[str]] = {}
    for link in sorted(picture.links, key=lambda link: -link.weight):
        children.setdefault(link.source, []).append(link.target)
    rows: dict[str, float] = {}
    leaves = Counter[str]()

    def place(node: str) -> float:
        below = [place(child) for child in children.get(node, [])]
        rows[node] = sum(below) / len(below) if below else leaves.total()
        leaves[node] += not below
        return rows[node]

    place(QUESTION)
    nodes = [
        _node(node, name_of(node.kind)) | {"x": node.y * 240, "y": rows[node.id] * 64, "symbolSize": 16}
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
        "label": {"show": True, "position": "bottom", "width": 170, "overflow": "truncate", "fontSize": 12},
        "edgeLabel": {"show": True, "fontSize": 11},
        "edgeSymbol": ["none", "arrow"],
        "edgeSymbolSize": 7,
        "lineStyle": {"color": LINE, "opacity": 0.8, "width": 1.3},
        **{"left": 90, "right": 90, "top": 24, "bottom": 76},
    }
    _draw(picture, series, key, 110 + 64 * max(leaves.total() - 1, 1))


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


def _node(node: Node, group: str) -> dict[str, Any]:
    about = [textwrap.fill(node.label, 50), day(node.date) if node.id != QUESTION else ""]
    tooltip = "\n".join(filter(None, [*about, textwrap.fill(node.text, 50)]))
    return {
        "id": node.id,
        "name": safe.in_chart(node.label),
        "category": safe.in_chart(group),
        "x": node.x,
        "y": node.y,
        "tooltip": {"formatter": safe.in_chart(tooltip)},
    }


def _draw(picture: Picture, series: dict[str, Any], key: str, height: int) -> None:
    groups = [{"name": name} for name in dict.fromkeys(node["category"] for node in series["data"])]
    graph = {"type": "graph", "layout": "none", "selectedMode": "single", "categories": groups, **series}
    spec = {"legend": {"type": "scroll", "bottom": 0, "icon": "circle"}, "series": [graph]}
    described = t("Grafo. Pulsa un nodo para abrirlo.", "A graph. Click a node to open it.")
    state = safe.chart(spec, key=key, height=height, on_select="rerun", alt=described)
    chosen = [one["data_indices"][0] for one in state.selection.selected if one["data_type"] != "edge"]
    # A selection lasts, so only a change in it is a click.
    changed, st.session_state[f"{key}-was"] = chosen != st.session_state.get(f"{key}-was"), chosen
    if changed and chosen and chosen[0] < len(picture.nodes) and (node := picture.nodes[chosen[0]]).source:
        st.session_state.panel = ["fragment", node.fragment] if node.fragment else ["source", node.source]
        st.rerun()
