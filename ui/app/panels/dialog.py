"""The panel that slides over a screen. It stays open while an answer arrives behind it."""

from collections.abc import Callable

import streamlit as st

from tools.messages import Text
from ui.app.agenda import editor
from ui.app.components import clicks
from ui.app.panels import passages, reports, why
from ui.app.sources import details, versions
from ui.app.visit import explained, told

PANELS: dict[str, tuple[Text, Callable[..., None]]] = {
    "citation": (Text("Cited passage"), passages.citation),
    "cited": (Text("Cited passage"), passages.fragment),
    "item": (Text("Item of the agenda"), editor.edit),
    "new-item": (Text("Add an item"), editor.add),
    "fragment": (Text("Fragment"), passages.fragment),
    "source": (Text("Source"), details.draw),
    "version": (Text("Version"), versions.draw_version),
    "why": (Text("Why this answer"), why.draw),
    "report": (Text("Report"), reports.draw),
}


def draw() -> None:
    state = st.session_state
    for name in PANELS:
        if ids := clicks.clicked(name):
            state.panel = [name, *ids]
    if state.get("panel"):
        name, *ids = state.panel
        title, content = PANELS[name]

        @st.dialog(told(title), width="medium", position="right", on_dismiss=_close)
        def panel() -> None:
            with explained():
                content(*ids)

        panel()


def _close() -> None:
    st.session_state.panel = None
