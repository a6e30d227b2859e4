"""Reading an answer aloud. The browser does it all, with a voice of the device's own."""

from importlib.resources import files

import htpy as h
import streamlit as st

from tools.storage.threads import PastTurn
from ui.app.components.html_pieces import icon
from ui.app.visit import language, t

SCRIPT = files(__package__).joinpath("speech.js").read_text()


def listen() -> None:
    """Add the script that the buttons need, with its words."""
    words = {
        "start": t("Read aloud"),
        "stop": t("Stop reading"),
        "failed": t("This device's voice could not read the answer."),
        "missing": {
            "en": t(
                "This device has no English voice, and online voices are never used. Add one in your"
                " system's speech settings."
            ),
            "es": t(
                "This device has no Spanish voice, and online voices are never used. Add one in your"
                " system's speech settings."
            ),
        },
    }
    st.components.v2.component("speech", js=SCRIPT)(key="speech", data=words)


def button(turn: PastTurn) -> h.Element:
    label, spoken = t("Read aloud"), turn.result.language or language()
    return h.button(
        ".thumb", type="button", title=label, aria_label=label, data_speak=turn.id, data_language=spoken
    )[icon("volume_up")]
