"""Buttons inside HTML. A thread has hundreds of citations: as widgets they would be slow, and not inline.

A click is a name and some ids, sent by the browser, so the ids are always looked up as the user.
"""

import json
from importlib.resources import files

import htpy as h
import streamlit as st

from tools.storage.accounts import digest
from ui.app.visit import language, session

SCRIPT = files(__package__).joinpath("clicks.js").read_text()


def button(classes: str, *click: str | int, **attributes: str) -> h.Element:
    return h.button(attributes, class_=classes, type="button", data_click=json.dumps([*map(str, click)]))


def listen() -> None:
    """Add the script that reports clicks, and keep this run's click for `clicked`."""
    listener = st.components.v2.component("clicks", js=SCRIPT)
    data = {
        "language": language(),
        "chosen": "language_chosen" in st.session_state,
        "visit": digest(session())[:12],
    }
    st.session_state.click = listener(key="clicks", data=data, on_pressed_change=lambda: None).pressed


def clicked(name: str) -> list[str] | None:
    """The ids that the button carried, if this run began with a click of that name."""
    click = st.session_state.get("click")
    return [*map(str, click[1:])] if click and click[0] == name else None
