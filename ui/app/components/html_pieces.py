"""The small pieces of HTML that every screen is made of."""

from collections.abc import Iterable, Sequence

import htpy as h

from ui.app import safe


def icon(name: str) -> h.Element:
    return h.span(".icon", aria_hidden="true", translate="no")[name]


def badge(text: str, tone: str = "") -> h.Element:
    """`tone` is good, warn or bad."""
    return h.span(class_=["badge", tone])[text]


def quiet(*parts: h.Node) -> h.Element:
    """A line of grey text, with its parts separated by dots. Empty parts are left out."""
    return h.div(".quiet")[[(" · " if at else "", part) for at, part in enumerate(filter(None, parts))]]


def notice(text: h.Node, tone: str = "warn") -> h.Element:
    return h.div(class_=["notice", tone])[icon("check_circle" if tone == "good" else "info"), h.span[text]]


def table(columns: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Element:
    """A table. In a narrow window a wide row is stacked, and each cell then shows its column's name."""
    body = [
        h.tr[[h.td(data_column=name)[cell] for name, cell in zip(columns, row, strict=True)]] for row in rows
    ]
    return h.div(".listing")[h.table[h.thead[h.tr[[h.th[name] for name in columns]]], h.tbody[body]]]


def figures(values: dict[str, str]) -> h.Element:
    return h.dl(".figures")[[h.div[h.dt[name], h.dd[value]] for name, value in values.items()]]


def heading(title: str, purpose: str) -> None:
    safe.show(h.header[h.h1[title], h.p[purpose]])


def empty(symbol: str, title: str, next_step: str) -> None:
    """Draw the placeholder for a list with nothing in it."""
    safe.show(h.div(".empty")[icon(symbol), h.h3[title], h.p[next_step]])
