"""The small pieces that every screen is made of."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import htpy as h
import streamlit as st

from tools.scope import DEFAULT_COLLECTION
from ui.app import safe
from ui.app.visit import legajo, t
from ui.app.wording import collection_name, date_format, number

T = TypeVar("T")
PAGE = 25
MOST_CHOICES = 500
"""A list of sources to choose from holds the newest, and the rest are reached by their titles."""


def icon(name: str) -> h.Element:
    return h.span(".icon", aria_hidden="true", translate="no")[name]


def badge(text: str, tone: str = "") -> h.Element:
    """`tone` is good, warn or bad."""
    return h.span(class_=["badge", tone])[text]


def quiet(*parts: h.Node) -> h.Element:
    return h.div(".quiet")[[(" · " if at else "", part) for at, part in enumerate(filter(None, parts))]]


def notice(text: str, tone: str = "warn") -> h.Element:
    return h.div(class_=["notice", tone])[icon("check_circle" if tone == "good" else "info"), h.span[text]]


def table(columns: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Element:
    head = h.thead[h.tr[[h.th[column] for column in columns]]]
    return h.div(".listing")[h.table[head, h.tbody[[h.tr[[h.td[cell] for cell in row]] for row in rows]]]]


def figures(values: dict[str, str]) -> h.Element:
    return h.dl(".figures")[[h.div[h.dt[name], h.dd[value]] for name, value in values.items()]]


def heading(title: str, purpose: str) -> None:
    safe.show(h.header[h.h1[title], h.p[purpose]])


def empty(symbol: str, title: str, next_step: str) -> None:
    safe.show(h.div(".empty")[icon(symbol), h.h3[title], h.p[next_step]])


def tabs(key: str, drawn_by: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is drawn."""
    opened = st.tabs([*drawn_by], key=key, on_change="rerun")
    for tab, draw in zip(opened, drawn_by.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def paged(key: str, items: Sequence[T], columns: Sequence[str], row: Callable[[T], Sequence[h.Node]]) -> None:
    listing, starts = st.container(), range(0, len(items), PAGE)
    start = 0
    if len(starts) > 1:
        of = t("de", "of")
        spans = {at: f"{at + 1}–{min(at + PAGE, len(items))} {of} {number(len(items))}" for at in starts}
        page = t("Página", "Page")
        start = st.selectbox(page, spans, format_func=spans.__getitem__, key=key, width=220)
    with listing:
        safe.show(table(columns, map(row, items[start : start + PAGE])))


def download(label: str, name: str, data: Callable[[], bytes | str], key: str) -> None:
    """The file is made when it is asked for, in a thread that has no visit."""
    st.download_button(
        label, data, name, key=key, icon=":material/download:", on_click="ignore", size="small"
    )


def date_input(label: str, value: dt.date | None, **options: Any) -> dt.date | None:
    """Streamlit's own stops ten years either side of today."""
    limits = {"min_value": dt.date.min.replace(year=1000), "max_value": dt.date.max}
    chosen: dt.date | None = st.date_input(label, value, format=date_format(), **limits, **options)  # type: ignore[call-overload]
    return chosen


def editable_collections() -> list[str]:
    scope = legajo().scope
    shared = {name for name in scope.editable if not name.startswith("~")}
    if scope.admin:
        shared.add(DEFAULT_COLLECTION)
    return sorted(shared, key=lambda name: (name != DEFAULT_COLLECTION, name))


def choose_collection(key: str, choices: Sequence[str] | None = None, current: str | None = None) -> str:
    """An administrator may type a new one."""
    choices = choices or editable_collections()
    return (
        st.selectbox(
            t("Colección", "Collection"),
            choices,
            choices.index(current) if current in choices else 0,
            format_func=collection_name,
            accept_new_options=legajo().scope.admin,
            key=key,
        )
        or choices[0]
    )
