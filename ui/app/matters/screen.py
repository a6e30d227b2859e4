"""The Matters screen: the user's matters, or the page of the one that the address names."""

import htpy as h
import streamlit as st

from tools.language.words import fold
from tools.matters.overview import Matter
from ui.app import safe
from ui.app.agenda import items
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, empty, heading, quiet
from ui.app.components.widgets import page_start
from ui.app.matters import news, page
from ui.app.visit import legajo, t
from ui.app.wording import collection_name, count

MATTERS_A_PAGE = 24


def draw() -> None:
    if typed := st.query_params.get("matter"):
        page.draw(typed)
        return
    heading(t("Matters"), t("Where each one stands, what is new in it, and what is due next."))
    matters = legajo().overview.matters()
    if not matters:
        begin = t("A matter is a collection of sources. Add files to one in Sources.")
        empty("work", t("No matters yet"), begin)
        return
    wanted = fold(_search()) if len(matters) > MATTERS_A_PAGE else ""
    matters = [matter for matter in matters if wanted in fold(collection_name(matter.collection))]
    listing, start = st.container(), page_start(f"matters-{wanted}", len(matters), MATTERS_A_PAGE)
    with listing:
        if matters:
            safe.show(h.div(".matters")[map(_card, matters[start : start + MATTERS_A_PAGE])])
        else:
            empty("search_off", t("Nothing matches your search"), t("Try other words."))


def _search() -> str:
    return st.text_input(
        t("Search"),
        placeholder=t("Search"),
        icon=":material/search:",
        label_visibility="collapsed",
        key="matters-search",
    ).strip()


def _card(matter: Matter) -> h.Element:
    today = legajo().local_time().date()
    ahead = [item for item in matter.pending if item.due >= today]
    overdue = len(matter.pending) - len(ahead)
    upcoming = [
        (quiet(t("Next due"), items.when(item), items.status_badge(item)), h.div(".clipped")[item.what])
        for item in ahead[:1]
    ]
    return h.article[
        h.h3[clicks.button("", "matter", matter.collection)[collection_name(matter.collection)]],
        h.div(".badges")[
            quiet(count(matter.sources, t("source|sources"))),
            [badge(words, "good") for words in news.in_brief(matter)],
            bool(overdue) and badge(count(overdue, t("overdue|overdue")), "bad"),
        ],
        upcoming or quiet(t("Nothing is coming up.")),
    ]
