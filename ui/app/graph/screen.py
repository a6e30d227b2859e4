"""The Graph screen: the context graph by source, by fragment, around one source, and in figures."""

import datetime as dt
from collections.abc import Callable
from functools import partial

import htpy as h
import streamlit as st

from tools.context.pictures.shapes import Path, Picture
from tools.context.settings import GraphSettings
from tools.result import Window
from tools.task import Filters
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import empty, figures, heading, quiet, table
from ui.app.components.widgets import MOST_CHOICES, date_input, limit_to_collections, tabs
from ui.app.graph import pictures
from ui.app.graph.drawing import Drawing
from ui.app.graph.layout import Columns
from ui.app.settings import sections
from ui.app.visit import legajo, t
from ui.app.wording import day, name_of, number


def draw() -> None:
    purpose = t("When each matter was active, and what links to what.")
    heading(t("Graph"), purpose)
    views = {
        t("By source"): _by_source,
        t("All fragments"): _fragments,
        t("One source"): _one_source,
        t("Statistics"): _statistics,
    }
    if legajo().scope.admin:
        views[t("Parameters")] = _parameters
    tabs("graph-tab", views)


def _limits() -> tuple[Window | None, Filters]:
    with st.container(horizontal=True, key="graph-limits"):
        first = date_input(t("From"), None, key="graph-from", persist_state="session")
        last = date_input(t("To"), None, key="graph-to", persist_state="session")
        collections = limit_to_collections("graph-collections")
    end = last + dt.timedelta(1) if last and last < dt.date.max else None
    return Window(start=first, end=end) if first or end else None, Filters(collections=collections)


def _by_source() -> None:
    _show("sources", partial(legajo().context_graph.by_source, *_limits()))


def _fragments() -> None:
    _show("fragments", partial(legajo().context_graph.fragments, *_limits()))


def _one_source() -> None:
    window, filters = _limits()
    left, right = st.columns([1, 3])
    title = left.text_input(t("Title contains"))
    titles = {
        source.id: f"{source.title} · {day(source.date, source.precision)}"
        for source in legajo().sources.latest(MOST_CHOICES, title.strip(), filters.collections)
    }
    nothing = t("None matches")
    chosen = right.selectbox(t("Source"), titles, format_func=titles.__getitem__, placeholder=nothing)

    def around(path: Path, page: int, across: int) -> Picture:
        page = page if path == (f"around:{chosen}",) else 0
        return legajo().context_graph.of_source(chosen, window, page, across) if chosen else Picture()

    _show("around", around)


def _show(view: str, find: Callable[[Path, int, int], Picture]) -> None:
    """Apply any click, and draw the picture that `find` gives.

    A click names the place to show or the kind to hide, and toggles nothing, so a double click does no harm.
    """
    state, width = st.session_state, safe.drawing_width()
    match clicks.clicked("graph-part"):
        case [tab, turned_to, *steps] if tab == view and turned_to.isdecimal():
            state[f"graph-place-{view}"] = tuple(steps), int(turned_to)
    hidden = state.setdefault("graph-hidden", set())
    match clicks.clicked("graph-kind"):
        case [kind, action]:
            (hidden.add if action == "hide" else hidden.discard)(kind)
    path, page = state.get(f"graph-place-{view}", ((), 0))
    picture = find(path, page, Columns(width).across)
    if not picture.lanes:
        # Rows leave less room for dates than lanes do.
        picture = find(path, page, Columns(width, lanes=False).across)
    if picture.nodes:
        safe.drawing(Drawing(picture, view, width, hidden).whole(), f"graph-{view}", repr((path, page)))
    else:
        _nothing()


def _nothing() -> None:
    next_step = t("Add sources, or widen the dates and the collections.")
    empty("hub", t("Nothing to draw"), next_step)


def _statistics() -> None:
    found = legajo().context_graph.statistics(*_limits())
    if not found.nodes:
        _nothing()
        return
    measured = number(found.measured)
    sample = found.measured < found.nodes and t(
        "Links, and all that follows, are measured on the {measured} most recent fragments.",
        measured=measured,
    )
    totals = {
        t("Sources"): number(found.sources),
        t("Fragments"): number(found.nodes),
        t("Links"): number(found.edges),
        t("Density"): number(found.density, 4),
        t("Components"): number(found.components),
    }
    safe.show(figures(totals), quiet(sample))
    left, right = st.columns([1, 2], gap="large")
    central: list[list[h.Node]] = [
        [
            (clicks.button("link", "fragment", node.id)[node.label], h.div(".quiet.clipped")[node.text]),
            number(node.weight, 2),
        ]
        for node in found.central
    ]
    with left:
        kinds = {pictures.kind_name(kind): many for kind, many in found.kinds.items()}
        safe.show(_bars(t("Kind of link"), kinds))
        types = {name_of(kind): many for kind, many in found.types.items()}
        safe.show(_bars(t("Type of fragment"), types))
    with right:
        safe.show(
            table(
                [t("The most central fragments"), t("Weight")],
                central,
            )
        )


def _bars(title: str, counts: dict[str, int]) -> h.Node:
    rows: list[list[h.Node]] = [
        [name, h.div(".bar", style=f"width: {100 * many / max(counts.values()):.0f}%"), number(many)]
        for name, many in counts.items()
    ]
    return bool(rows) and table([title, "", ""], rows)


def _parameters() -> None:
    # The form comes first, as counting the links of a large workspace takes a while.
    above = st.container()
    sections.edit(GraphSettings, t("Save and relink"))
    found = legajo().context_graph.statistics(None, Filters())
    now = t(
        "With these values there are {edges} links among {measured} fragments. Saving relinks them at once,"
        " and indexes nothing again.",
        edges=number(found.edges),
        measured=number(found.measured),
    )
    with above:
        safe.show(quiet(now))
