"""The Agenda screen: who owes what by when, across matters. A matter's page shows its own part."""

import datetime as dt

import htpy as h
import streamlit as st

from tools.matters.agenda import Item
from tools.matters.overview import Period
from tools.messages import Text
from ui.app import safe
from ui.app.agenda import items
from ui.app.components.html_pieces import empty, heading, quiet
from ui.app.components.widgets import download, editable_collections, page_start
from ui.app.visit import legajo, t, told
from ui.app.wording import collection_name, number

ITEMS_A_PAGE = 10
"""Each period has its own pages, so that a long list of overdue items cannot hide today's."""
PERIODS: dict[Period, Text] = {
    "overdue": Text("Overdue"),
    "today": Text("Today"),
    "week": Text("This week"),
    "later": Text("Later", context="agenda"),
    "past": Text("Past"),
}


def draw() -> None:
    heading(t("Agenda"), t("Who owes what by when, across your matters."))
    with st.container(horizontal=True, vertical_alignment="center"):
        collection = st.selectbox(
            t("Matter"),
            sorted(legajo().scope.readable),
            None,
            format_func=collection_name,
            placeholder=t("All matters"),
            label_visibility="collapsed",
            key="agenda-matter",
            persist_state="page",
            width=220,
        )
        everything = _controls(collection)
    _periods(collection, everything, None, names_matter=True)


def of_matter(collection: str, looked: dt.datetime | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        everything = _controls(collection)
    _periods(collection, everything, looked, names_matter=False)


def _controls(collection: str | None) -> bool:
    """Returns whether the items that are over are wanted too."""
    agenda = legajo().agenda
    can_add = collection in legajo().scope.editable if collection else editable_collections()
    if can_add and st.button(t("Add an item"), icon=":material/add:", size="small"):
        st.session_state.panel = ["new-item", collection or ""]
    download(t("Calendar (.ics)"), "legajo.ics", lambda: agenda.calendar(collection), "calendar")
    return st.toggle(t("Show done, moved and cancelled"), key="agenda-everything", persist_state="page")


def _periods(
    collection: str | None, everything: bool, looked: dt.datetime | None, names_matter: bool
) -> None:
    periods = legajo().overview.agenda(collection, everything)
    if not periods:
        whence = t("Deadlines and commitments appear here as they are found in the sources.")
        empty("event_available", t("Nothing is due"), whence)
    for period, listed in periods.items():
        with st.container(gap="xsmall", key=f"period-{period}"):
            _period(period, listed, f"{collection}-{everything}", looked, names_matter)
    if any(item.status == "unconfirmed" for listed in periods.values() for item in listed):
        safe.show(quiet(t("An unconfirmed item is a date that nobody has checked. Open its citation first.")))


def _period(
    period: Period, listed: list[Item], key: str, looked: dt.datetime | None, names_matter: bool
) -> None:
    overview, editable = legajo().overview, legajo().scope.editable
    listing, start = st.container(), page_start(f"agenda-{period}-{key}", len(listed), ITEMS_A_PAGE)
    shown = overview.with_evidence(listed[start : start + ITEMS_A_PAGE])
    new = overview.new_among(shown, looked)
    rows = [
        items.row(item, item.collection in editable, is_new=item in new, names_matter=names_matter)
        for item in shown
    ]
    with listing:
        safe.show(
            h.h3(".period")[told(PERIODS[period]), " ", h.small[number(len(listed))]], h.ul(".agenda")[rows]
        )
