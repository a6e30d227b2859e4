"""Streamlit's widgets, as the screens use them."""

import datetime as dt
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import htpy as h
import streamlit as st

from tools.errors import NotAllowed
from tools.scope import DEFAULT_COLLECTION
from ui.app import safe
from ui.app.components.html_pieces import quiet, table
from ui.app.streamlit_internals import Container
from ui.app.visit import LANGUAGES, language, legajo, t
from ui.app.wording import collection_name, date_format, number

T = TypeVar("T")
PAGE = 25
MOST_CHOICES = 500
"""How many of the newest sources a list offers. The rest are reached by their titles."""


def tabs(key: str, drawn_by: Mapping[str, Callable[[], None]]) -> None:
    """Draw tabs by their labels, running only the open tab's function."""
    opened = st.tabs([*drawn_by], key=key, on_change="rerun")
    for tab, draw in zip(opened, drawn_by.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def grid(count: int, across: int, **options: Any) -> list[Container]:
    """`count` containers, in rows of `across`."""
    return [place for _ in range(0, count, across) for place in st.columns(across, **options)][:count]


def page_start(key: str, total: int, size: int = PAGE) -> int:
    """The index of the current page's first item. Draws the page buttons, if there are several pages."""
    if total <= size:
        return 0
    with st.container(horizontal=True, vertical_alignment="center"):
        start = (st.pagination(math.ceil(total / size), key=key, width=340) - 1) * size
        span = f"{number(start + 1)}–{number(min(start + size, total))}"
        safe.show(quiet(t("{span} of {total}", span=span, total=number(total))))
    return start


def paged(key: str, items: Sequence[T], columns: Sequence[str], row: Callable[[T], Sequence[h.Node]]) -> None:
    listing, start = st.container(), page_start(key, len(items))
    with listing:
        safe.show(table(columns, map(row, items[start : start + PAGE])))


def confirmed(action: str, consequence: str, key: str) -> bool:
    """Draw a button for what cannot be undone. Returns whether a second press confirmed it."""
    with st.popover(action, icon=":material/delete:", key=f"ask-{key}", size="small"):
        st.text(consequence)
        return st.button(t("Yes, go ahead"), type="primary", key=f"sure-{key}")


def download(label: str, name: str, data: Callable[[], bytes | str], key: str) -> None:
    """A download button. `data` runs on the click, in a thread that cannot call `legajo()` or `t`."""
    visitor, could_read = legajo(), legajo().scope.readable

    def make() -> bytes | str:
        # `data` may hold what was read when the button was drawn, so check that no access was lost since.
        if not visitor.scope.readable >= could_read:
            raise NotAllowed("Your access has changed since this page was drawn. Load it again.")
        return data()

    st.download_button(
        label, make, name, key=key, icon=":material/download:", on_click="ignore", size="small"
    )


def date_input(label: str, value: dt.date | None, **options: Any) -> dt.date | None:
    """A date field for any year. Streamlit's own stops ten years either side of today."""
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
    """Draw a choice of collection, and return it. An administrator may type a new one."""
    choices = choices or editable_collections()
    return (
        st.selectbox(
            t("Collection"),
            choices,
            choices.index(current) if current in choices else 0,
            format_func=collection_name,
            accept_new_options=legajo().scope.admin,
            key=key,
        )
        or choices[0]
    )


def limit_to_collections(key: str) -> list[str]:
    """Draw a filter by collections. The choice lasts while other screens are open."""
    return st.multiselect(
        t("Collections"),
        sorted(legajo().scope.readable),
        format_func=collection_name,
        placeholder=t("All"),
        key=key,
        persist_state="session",
    )


def language_switch() -> None:
    def choose() -> None:
        st.session_state.language = st.session_state.language_chosen = st.session_state["language-switch"]

    st.segmented_control(
        t("Language"),
        LANGUAGES,
        default=language(),
        required=True,
        format_func=str.upper,
        key="language-switch",
        on_change=choose,
        label_visibility="collapsed",
        size="small",
    )
