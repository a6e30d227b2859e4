"""The sidebar: the screens, who is signed in, and their threads."""

import htpy as h
import streamlit as st

from legajo.demo.firm import is_demo
from tools.scope import LOCAL_USER
from ui.app import safe
from ui.app.chat import composer
from ui.app.chat import screen as chat
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, quiet
from ui.app.components.widgets import language_switch
from ui.app.host import Host
from ui.app.visit import explained, legajo, t

THREADS_SHOWN = 30


def draw(host: Host, screens: list[st.Page]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        safe.show(h.div(".brand")["Legajo"])
        language_switch()
    with st.container(gap="xxsmall"):
        for screen in screens:
            st.page_link(screen, width="stretch")
    if legajo().user == LOCAL_USER:
        _demo(host)
    else:
        me = legajo().accounts.me()
        leave = h.button(".link")[t("Sign out")]
        safe.show(h.form(".signed-in", action="sign-out")[quiet(me.full_name or me.name), leave])
    _threads()


def _demo(host: Host) -> None:
    if is_demo(legajo()):
        with st.container(border=True, gap="xsmall"):
            about = t("Albarracín & Reed is an invented firm.")
            safe.show(h.div(".quiet")[badge("Demo", "warn"), " ", about])
            switch = st.button(t("Open my own workspace"), size="small")
    else:
        switch = host.came_from_demo and st.button(t("Back to the demo"), size="small")
    if switch:
        with explained():
            host.switch()
            composer.clear_filters()
            st.query_params.clear()
            st.rerun()


def _threads() -> None:
    if clicks.clicked("more-threads") is not None:
        st.session_state.threads_shown = st.session_state.get("threads_shown", THREADS_SHOWN) * 3
    most, current = st.session_state.get("threads_shown", THREADS_SHOWN), st.query_params.get("thread")
    threads = legajo().threads.list(most + 1)
    listed = [
        clicks.button("on" if thread.id == current else "", "thread", thread.id, title=title)[title]
        for thread in threads[:most]
        for title in [chat.title_of(thread)]
    ]
    safe.show(
        h.nav(".threads")[
            h.div[h.span[t("Threads")], clicks.button("link", "thread")[t("New")]],
            listed or quiet(t("Those you begin will be listed here.")),
            len(threads) > most and clicks.button("link", "more-threads")[t("Show more")],
        ]
    )
