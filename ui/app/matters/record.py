"""A matter's record: its timeline, its sources, its latest activity and who wrote."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import htpy as h
import streamlit as st

from tools.library.catalogue import Source
from tools.matters.facts import Fact
from tools.matters.overview import Activity
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import icon, quiet, table
from ui.app.components.widgets import page_start
from ui.app.matters.citations import citation
from ui.app.sources.screen import length
from ui.app.visit import legajo, t
from ui.app.wording import day, name_of, number

T = TypeVar("T")
A_PAGE, ACTIVITY_SHOWN, PEOPLE_A_PAGE = 15, 4, 10


def timeline(collection: str) -> None:
    """The events that a model read or, while there are none, the sources by date."""
    events = partial(legajo().overview.events, collection)
    if events(0, 0)[1]:
        safe.show(quiet(t("Events in the sources that a model has read, by the day each was reported.")))
        _paged(f"events-{collection}", events, lambda some: h.ol(".timeline")[map(_event, some)])
        return
    dated = partial(legajo().sources.page, collections=[collection], undated_first=False)
    if not _paged(f"dated-{collection}", dated, lambda some: h.ol(".timeline")[map(_dated, some)]):
        safe.show(quiet(t("This collection has no sources yet.")))


def sources(collection: str) -> None:
    wanted = st.text_input(
        t("Title contains"),
        placeholder=t("Title contains"),
        icon=":material/search:",
        label_visibility="collapsed",
        key=f"titled-{collection}",
    ).strip()
    found = partial(legajo().sources.page, text=wanted, collections=[collection])
    if not _paged(f"listed-{collection}-{wanted}", found, lambda some: map(_listed, some)):
        nothing = t("Nothing matches your search") if wanted else t("This collection has no sources yet.")
        safe.show(quiet(nothing))


def activity(collection: str) -> None:
    if latest := legajo().overview.latest_activity(collection, ACTIVITY_SHOWN):
        safe.show(h.h3[t("Latest activity")], map(_happened, latest))


def people(collection: str) -> None:
    if not (writers := legajo().overview.writers(collection)):
        return
    listing, start = st.container(), page_start(f"writers-{collection}", len(writers), PEOPLE_A_PAGE)
    rows = [(one.name, number(one.messages), day(one.last)) for one in writers[start : start + PEOPLE_A_PAGE]]
    with listing:
        safe.show(h.h3[t("Who has written")], table([t("Person"), t("Messages"), t("Last wrote")], rows))


def _paged(
    key: str, read: Callable[[int, int], tuple[Sequence[T], int]], drawn: Callable[[Sequence[T]], h.Node]
) -> int:
    """Draw a list of which only one page is read. Returns its length."""
    shown, total = read(0, A_PAGE)
    listing = st.container()
    if start := page_start(key, total, A_PAGE):
        shown, _ = read(start, A_PAGE)
    with listing:
        safe.show(drawn(shown))
    return total


def _event(fact: Fact) -> h.Element:
    cites = [citation(at, fragment, fact.title) for at, fragment in enumerate(fact.fragments, 1)]
    return h.li[h.time[day(fact.said)], h.div[fact.text, " ", cites, quiet(fact.title)]]


def _dated(source: Source) -> h.Element:
    about = quiet(name_of(source.kind), length(source))
    return h.li[h.time[day(source.date, source.precision)], h.div[_title(source), about]]


def _listed(source: Source) -> h.Element:
    symbol = icon("forum" if source.kind == "conversation" else "description")
    about = quiet(day(source.date, source.precision), length(source))
    return h.div(".passage.titled")[symbol, h.div[_title(source), about]]


def _happened(latest: Activity) -> h.Element:
    source = latest.source
    about = quiet(day(latest.day, source.precision), latest.speaker or name_of(source.kind))
    return h.div(".passage")[_title(source), about, latest.text and h.p[latest.text]]


def _title(source: Source) -> h.Element:
    return clicks.button("link", "source", source.id)[source.title]
