"""The input box, with the choice of agent and the filters above it."""

from typing import Any

import streamlit as st

from tools.readers.reading import SUFFIXES
from tools.task import Filters
from ui.app import clicks
from ui.app.chat import asking
from ui.app.visit import explained, language, legajo, t
from ui.app.widgets import MOST_CHOICES, limit_to_collections

AUTOMATIC = ""
FILTERS = ("collections", "sources", "title", "year", "person")
KEPT: dict[str, Any] = {"persist_state": "session"}


def draw() -> None:
    state = st.session_state
    with st.bottom:
        if "recording" in state:
            _dictate()
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="choices"):
            options = _choices()
        typed = st.chat_input(
            t("Pregunta, pide un informe o rellena un formulario", "Ask, request a report or fill in a form"),
            key="message",
            accept_file="multiple",
            file_type=sorted(SUFFIXES),
            accept_audio=True,
        )
    if said := clicks.clicked("say"):
        asking.send(said[0], **options)
    elif typed:
        files = [*state.pop("files", []), *((file.name, file.getvalue()) for file in typed.files)]
        if typed.audio:
            state.files, state.recording = files, (typed.text, typed.audio.getvalue())
            st.rerun()
        if message := typed.text.strip() or (files and t("Resume este documento", "Summarise this document")):
            asking.send(str(message), files, **options)


def _dictate() -> None:
    """What was heard goes into the box, not to the assistant: a misheard "yes" must approve nothing."""
    typed, recording = st.session_state.recording
    with explained(), st.spinner(t("Transcribiendo…", "Transcribing…")):
        st.session_state.message = typed
        st.session_state.message = f"{typed} {legajo().sources.transcribe(recording)}".strip()
    del st.session_state.recording


def _choices() -> dict[str, Any]:
    agents = {AUTOMATIC: t("Agente automático", "Automatic agent")} | legajo().chat.agents(language())
    quiet: dict[str, Any] = {"label_visibility": "collapsed", "width": 190, "filter_mode": None, **KEPT}
    agent = st.selectbox(t("Agente", "Agent"), agents, format_func=agents.__getitem__, key="agent", **quiet)
    outline = None
    if agent == "web":
        outlines = [outline.name for outline in legajo().reports.outlines(language())]
        brief = t("Sin esquema", "No outline")
        outline = st.selectbox(
            t("Esquema", "Outline"), outlines, None, placeholder=brief, key="outline", **quiet
        )
    chosen = {name: value for name in FILTERS if (value := st.session_state.get(_key(name)))}
    label = t("Filtros", "Filters") + (f" ({len(chosen)})" if chosen else "")
    kind: Any = "primary" if chosen else "secondary"
    popover = st.popover(label, icon=":material/filter_list:", key="filters", type=kind, on_change="rerun")
    # Its size is fixed, or it would open downwards while it is still empty.
    with popover, st.container(width=320, height=440, border=False, gap="xsmall"):
        if popover.open:
            _filters()
    return {"agent": agent or None, "outline": outline, "filters": Filters(**chosen)}


def _filters() -> None:
    titles = {source.id: source.title for source in legajo().sources.latest(MOST_CHOICES)}
    limit_to_collections(_key("collections"))
    st.multiselect(
        t("Fuentes", "Sources"),
        titles,
        format_func=titles.__getitem__,
        placeholder=t("Todas", "All"),
        key=_key("sources"),
        **KEPT,
    )
    st.text_input(t("El título contiene", "Title contains"), key=_key("title"), **KEPT)
    st.text_input(t("Persona", "Person"), key=_key("person"), **KEPT)
    st.number_input(t("Año", "Year"), 1000, 9998, None, key=_key("year"), **KEPT)
    st.button(t("Quitar los filtros", "Clear the filters"), on_click=clear_filters, type="tertiary")


def clear_filters() -> None:
    st.session_state.filters_cleared = st.session_state.get("filters_cleared", 0) + 1


def _key(name: str) -> str:
    """New keys empty the widgets, whatever the browser still holds for the old ones."""
    return f"filter-{name}-{st.session_state.get('filters_cleared', 0)}"
