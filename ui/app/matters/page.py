"""One matter's page. Everything on it is stored, so opening it calls no model."""

import datetime as dt
from collections.abc import Callable
from functools import partial

import htpy as h
import streamlit as st

from tools.matters.brief import Brief
from ui.app import safe
from ui.app.agenda import screen as agenda
from ui.app.components import clicks
from ui.app.components.html_pieces import icon
from ui.app.components.widgets import tabs
from ui.app.matters import brief as brief_view
from ui.app.matters import links, news, pinned_chat, record, updates
from ui.app.visit import explained, legajo, t
from ui.app.wording import collection_name


def draw(typed: str) -> None:
    safe.show(clicks.button("link back", "matter")[icon("arrow_back"), " ", t("All matters")])
    collection = legajo().matters.named(typed)
    looked = _last_looked(collection)
    safe.show(h.header[h.h1[collection_name(collection)]])
    left, right = st.container(key="matter").columns([11, 9], gap="large")
    with left, explained():
        _brief(updates.draw(collection), looked)
    views: dict[str, Callable[[str], None]] = {
        t("Timeline"): record.timeline,
        t("Agenda"): partial(agenda.of_matter, looked=looked),
        t("Sources"): record.sources,
        t("Chat"): pinned_chat.draw,
    }
    with right:
        tabs(f"matter-{collection}", {label: partial(view, collection) for label, view in views.items()})


def _last_looked(collection: str) -> dt.datetime | None:
    """The visit is noted once for each opening, so that the news outlasts redraws."""
    state = st.session_state
    if state.get(links.OPENED, (None,))[0] != collection:
        state[links.OPENED] = collection, legajo().matters.visit(collection)
    looked: dt.datetime | None = state[links.OPENED][1]
    return looked


def _brief(brief: Brief, looked: dt.datetime | None) -> None:
    safe.show(looked and news.since(brief, looked), brief_view.written(brief))
    if not brief.lines:
        record.activity(brief.collection)
        record.people(brief.collection)
