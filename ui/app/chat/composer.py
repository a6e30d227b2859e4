"""The input box, with the choice of agent and the filters above it."""

import uuid
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import streamlit as st

from tools.readers.reading import SUFFIXES
from tools.task import Filters
from ui.app.chat import draft_menu, turn_jobs
from ui.app.components import clicks
from ui.app.components.widgets import MOST_CHOICES, limit_to_collections
from ui.app.visit import explained, language, legajo, t

SCRIPT = files(__package__).joinpath("unsent.js").read_text()
AUTOMATIC = ""
BOX = "message"
FILTERS = ("collections", "sources", "title", "year", "person")
KEPT: dict[str, Any] = {"persist_state": "session"}


def draw() -> None:
    state = st.session_state
    if st.query_params.get("thread"):
        start_afresh()
    with st.bottom:
        if "recording" in state:
            _dictate()
        choices = st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="choices")
        typed = st.chat_input(
            t("Ask, request a report or fill in a form"),
            key=BOX,
            accept_file="multiple",
            file_type=sorted(SUFFIXES),
            accept_audio=True,
        )
    if said := clicks.clicked("say"):
        _send(said[0])
    elif typed:
        files = [*state.pop("files", []), *((file.name, file.getvalue()) for file in typed.files)]
        if typed.audio:
            state.files, state.recording = files, (typed.text, typed.audio.getvalue())
            st.rerun()
        if message := typed.text.strip() or (files and t("Summarise this document")):
            _send(str(message), files)
    with choices:
        _choices()
        draft_menu.draw()


def keep_unsent(refused: Mapping[str, str]) -> None:
    """Keep unsent text across screens, and put each `refused` message (by its id) back in the box once."""
    data = {"owner": legajo().user, "refused": refused}
    st.components.v2.component("unsent", js=SCRIPT)(key="unsent", data=data)


def clear_filters() -> None:
    _own_keys()["filters"] = _new_key()


def start_afresh() -> None:
    """Forget the agent, outline and filters that were chosen for the next new thread."""
    st.session_state.get("choices_by_thread", {}).pop(None, None)


def _send(message: str, files: Sequence[tuple[str, bytes]] = ()) -> None:
    state, own = st.session_state, _own_keys()
    agent = state.get(_key("agent")) or None
    outline = state.get(_key("outline")) if agent == "web" else None
    turn_jobs.send(message, files, agent=agent, outline=outline, filters=Filters(**_chosen_filters()))
    state.choices_by_thread[st.query_params["thread"]] = own
    if outline:
        # Reset the agent and outline: the next message is about this report, and must not start another.
        own["agent"] = _new_key()


def _dictate() -> None:
    """Transcribe the recording into the box. It is not sent: a misheard "yes" must approve nothing."""
    typed, recording = st.session_state.recording
    with explained(), st.spinner(t("Transcribing…")):
        st.session_state[BOX] = typed
        st.session_state[BOX] = f"{typed} {legajo().sources.transcribe(recording)}".strip()
    del st.session_state.recording


def _choices() -> None:
    agents = {AUTOMATIC: t("Automatic agent")} | legajo().chat.agents(language())
    quiet: dict[str, Any] = {"label_visibility": "collapsed", "width": 190, "filter_mode": None, **KEPT}
    name = agents.__getitem__
    if st.selectbox(t("Agent"), agents, format_func=name, key=_key("agent"), **quiet) == "web":
        outlines = [outline.name for outline in legajo().reports.outlines(language())]
        brief = t("No outline")
        st.selectbox(t("Outline"), outlines, None, placeholder=brief, key=_key("outline"), **quiet)
    chosen = _chosen_filters()
    label = t("Filters") + (f" ({len(chosen)})" if chosen else "")
    kind: Any = "primary" if chosen else "secondary"
    popover = st.popover(label, icon=":material/filter_list:", key="filters", type=kind, on_change="rerun")
    # Its size is fixed, or it would open downwards while it is still empty.
    with popover, st.container(width=320, height=440, border=False, gap="xsmall"):
        if popover.open:
            _filters()


def _chosen_filters() -> dict[str, Any]:
    return {name: value for name in FILTERS if (value := st.session_state.get(_key(name)))}


def _filters() -> None:
    titles = {source.id: source.title for source in legajo().sources.latest(MOST_CHOICES)}
    limit_to_collections(_key("collections"))
    st.multiselect(
        t("Sources"),
        titles,
        format_func=titles.__getitem__,
        placeholder=t("All"),
        key=_key("sources"),
        **KEPT,
    )
    st.text_input(t("Title contains"), key=_key("title"), **KEPT)
    st.text_input(t("Person"), key=_key("person"), **KEPT)
    st.number_input(t("Year"), 1000, 9998, None, key=_key("year"), **KEPT)
    st.button(t("Clear the filters"), on_click=clear_filters, type="tertiary")


def _key(name: str) -> str:
    return f"{name}-{_own_keys()['filters' if name in FILTERS else 'agent']}"


def _own_keys() -> dict[str, str]:
    """The suffixes of this thread's widget keys, so that each thread has its own choices.

    A new suffix empties the widgets, whatever the browser holds under the old keys.
    """
    by_thread: dict[str | None, dict[str, str]] = st.session_state.setdefault("choices_by_thread", {})
    return by_thread.setdefault(st.query_params.get("thread"), {"agent": _new_key(), "filters": _new_key()})


def _new_key() -> str:
    return uuid.uuid4().hex
