"""Asking about one matter. The question is taken to the chat, in a thread that is pinned to the matter."""

import htpy as h
import streamlit as st

from ui.app import safe
from ui.app.chat.screen import title_of
from ui.app.components import clicks
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import quiet
from ui.app.matters import links
from ui.app.visit import complain, legajo, t
from ui.app.wording import moment

THREADS_SEARCHED, THREADS_SHOWN = 300, 10
NEW = ""


def draw(collection: str) -> None:
    threads = legajo().threads
    pinned = [one for one in threads.list(THREADS_SEARCHED) if one.collection == collection][:THREADS_SHOWN]
    titles = {NEW: t("A new thread")} | {thread.id: title_of(thread) for thread in pinned}
    edits = Edits(f"question-{collection}", {"question": ""})
    hint = t("The answer opens in the chat, in a thread that is pinned to this matter.")
    question = st.text_area(t("Ask about this matter"), placeholder=hint, **edits.field("question")) or ""
    chosen = st.selectbox(t("Ask in"), titles, format_func=titles.__getitem__) if pinned else NEW
    if edits.submitted(t("Ask")):
        if question.strip():
            thread = chosen or threads.start(collection)
            edits.clear()
            links.ask_in_chat(thread, question.strip())
        complain(t("Write a question first."))
    listed = [
        h.div(".passage")[clicks.button("link", "thread", one.id)[titles[one.id]], quiet(moment(one.updated))]
        for one in pinned
    ]
    safe.show(bool(listed) and h.h4[t("Your threads on this matter")], listed)
