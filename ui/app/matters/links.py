"""The ways to a matter's page and to the agenda, and from a matter to its pinned chat."""

from collections.abc import Sequence
from typing import NoReturn

import htpy as h
import streamlit as st

from ui.app.chat import card_state, turn_jobs
from ui.app.components import clicks
from ui.app.wording import collection_name

OPENED = "opened_matter"
"""The key in the session of the matter whose page is open, with when its user had last looked."""


def to_matter(collection: str) -> h.Element:
    return clicks.button("link", "matter", collection)[collection_name(collection)]


def ask_in_chat(thread: str, question: str) -> NoReturn:
    st.session_state.question_to_take = thread, question
    st.rerun()


def follow(screens: Sequence[st.Page], current: st.Page) -> None:
    """Go where this run's click leads. It runs before any screen is drawn."""
    state, pages = st.session_state, {page.url_path: page for page in screens}
    if current.url_path != "matters" or not st.query_params.get("matter"):
        state.pop(OPENED, None)
    if (named := clicks.clicked("matter")) is not None:
        state.click = state.panel = None
        st.switch_page(pages["matters"], query_params={"matter": named[0]} if named else {})
    if clicks.clicked("agenda") is not None:
        state.click = None
        st.switch_page(pages["agenda"])
    if taken := state.get("question_to_take"):
        thread, question = taken
        if current.url_path or st.query_params.get("thread") != thread:
            st.switch_page(screens[0], query_params={"thread": thread})
        del state.question_to_take
        # The question was typed with no card in sight, so a "yes" in it must approve none.
        card_state.remember(None)
        turn_jobs.send(question)
