"""The context graph: by source, by fragment, around one source, and in figures."""

import datetime as dt

import htpy as h
import streamlit as st

from tools.context.links.pictures import Node, Picture
from tools.context.tuning import GraphSettings
from tools.result import Window
from tools.task import Filters
from ui.app import clicks, pictures, safe
from ui.app.pieces import empty, figures, heading, quiet, table
from ui.app.settings import sections
from ui.app.visit import legajo, t
from ui.app.widgets import MOST_CHOICES, date_input, limit_to_collections, tabs
from ui.app.wording import collection_name, day, name_of, number


def draw() -> None:
    purpose = t(
        "Cómo se relacionan tus fuentes. Por estos enlaces una pregunta llega a lo que no nombra.",
        "How your sources hang together. Along these links a question reaches what it does not name.",
    )
    heading(t("Grafo", "Graph"), purpose)
    views = {
        t("Por fuente", "By source"): _by_source,
        t("Todos los fragmentos", "All fragments"): _fragments,
        t("Una fuente", "One source"): _one_source,
        t("Estadísticas", "Statistics"): _statistics,
    }
    if legajo().scope.admin:
        views[t("Parámetros", "Parameters")] = _parameters
    tabs("graph-tab", views)


def _limits() -> tuple[Window | None, Filters]:
    left, middle, right = st.columns([1, 1, 2])
    with left:
        first = date_input(t("Desde", "From"), None, key="graph-from", persist_state="session")
    with middle:
        last = date_input(t("Hasta", "To"), None, key="graph-to", persist_state="session")
    with right:
        collections = limit_to_collections("graph-collections")
    end = last + dt.timedelta(1) if last and last < dt.date.max else None
    return Window(start=first, end=end) if first or end else None, Filters(collections=collections)


def _by_source() -> None:
    picture = legajo().context_graph.by_source(*_limits())
    key = t(
        "Cuanto más gruesa la línea, más enlaces entre sus fragmentos.",
        "The thicker a line, the more links between their fragments.",
    )
    _show(picture, "sources", key)


def _fragments() -> None:
    _show(legajo().context_graph.fragments(*_limits()), "fragments")


def _one_source() -> None:
    window, filters = _limits()
    left, right = st.columns([1, 3])
    title = left.text_input(t("El título contiene", "Title contains"))
    titles = {
        source.id: f"{source.title} · {day(source.date, source.precision)}"
        for source in legajo().sources.latest(MOST_CHOICES, title.strip(), filters.collections)
    }
    nothing = t("Ninguna coincide", "None matches")
    chosen = right.selectbox(
        t("Fuente", "Source"), titles, format_func=titles.__getitem__, placeholder=nothing
    )
    picture = legajo().context_graph.of_source(chosen, window) if chosen else Picture()
    own, other = t("Esta fuente", "This source"), t("Otras fuentes", "Other sources")
    _show(
        picture,
        f"around-{chosen}",
        groups={node.id: own if node.source == chosen else other for node in picture.nodes},
    )


def _show(picture: Picture, key: str, legend: str = "", groups: dict[str, str] | None = None) -> None:
    if not picture.nodes:
        _nothing()
        return

    def group(node: Node) -> str:
        if groups:
            return groups[node.id]
        return name_of(node.kind) if node.fragment else collection_name(node.collection or "")

    shown, total = number(len(picture.nodes)), number(picture.total)
    part = picture.total > len(picture.nodes) and t(
        f"Se muestran {shown} de {total}. Acota las fechas o las colecciones para ver otros.",
        f"Showing {shown} of {total}. Narrow the dates or the collections to see others.",
    )
    with st.container(border=True):
        pictures.network(picture, group, f"graph-{key}")
    how = t(
        "Pulsa un nodo para abrirlo, y usa la rueda para acercarte.",
        "Click a node to open it, and scroll to zoom.",
    )
    safe.show(quiet(f"{part or ''} {legend} {how}"))


def _nothing() -> None:
    next_step = t(
        "Añade fuentes, o amplía las fechas y las colecciones.",
        "Add sources, or widen the dates and the collections.",
    )
    empty("hub", t("No hay nada que dibujar", "Nothing to draw"), next_step)


def _statistics() -> None:
    found = legajo().context_graph.statistics(*_limits())
    if not found.nodes:
        _nothing()
        return
    measured = number(found.measured)
    sample = found.measured < found.nodes and t(
        f"Los enlaces y lo que sigue se miden en los {measured} fragmentos más recientes.",
        f"Links, and all that follows, are measured on the {measured} most recent fragments.",
    )
    totals = {
        t("Fuentes", "Sources"): number(found.sources),
        t("Fragmentos", "Fragments"): number(found.nodes),
        t("Enlaces", "Links"): number(found.edges),
        t("Densidad", "Density"): number(found.density, 4),
        t("Componentes", "Components"): number(found.components),
    }
    safe.show(figures(totals), quiet(sample))
    left, right = st.columns([1, 2], gap="large")
    most = max(found.types.values())
    types = [
        [name_of(kind), h.div(".bar", style=f"width: {100 * many / most:.0f}%"), number(many)]
        for kind, many in found.types.items()
    ]
    central: list[list[h.Node]] = [
        [
            (clicks.button("link", "fragment", node.id)[node.label], h.div(".quiet.clipped")[node.text]),
            number(node.size, 2),
        ]
        for node in found.central
    ]
    with left:
        safe.show(table([t("Tipo", "Type"), "", ""], types))
    with right:
        safe.show(
            table(
                [t("Los fragmentos más centrales", "The most central fragments"), t("Peso", "Weight")],
                central,
            )
        )


def _parameters() -> None:
    # The form comes first, as counting the links of a large workspace takes a while.
    above = st.container()
    sections.edit(GraphSettings, t("Guardar y enlazar de nuevo", "Save and relink"))
    found = legajo().context_graph.statistics(None, Filters())
    now = t(
        f"Con estos valores hay {number(found.edges)} enlaces entre {number(found.measured)} fragmentos."
        " Al guardar se enlazan de nuevo al momento, sin volver a indexar.",
        f"With these values there are {number(found.edges)} links among {number(found.measured)} fragments."
        " Saving relinks them at once, and indexes nothing again.",
    )
    with above:
        safe.show(quiet(now))
