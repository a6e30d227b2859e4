"""What surrounds every screen: sign-in, the sidebar, and the panel that may be open."""

import logging
from pathlib import Path

import htpy as h
import streamlit as st

from graph.demo.firm import is_demo
from tools.errors import LegajoError
from tools.scope import LOCAL_USER
from ui.app import activity, clicks, graph_views, panels, people, safe
from ui.app.chat import composer
from ui.app.chat import screen as chat
from ui.app.host import Host
from ui.app.jobs import unexpected
from ui.app.pieces import badge, quiet
from ui.app.settings import screen as settings
from ui.app.signing_in import identify, sign_out
from ui.app.sources import screen as sources
from ui.app.visit import complain, explained, language, legajo, t

HERE = Path(__file__).parent
LANGUAGES = ("es", "en")
THREADS_SHOWN = 30

log = logging.getLogger(__name__)


def draw(host: Host) -> None:
    st.set_page_config("Legajo", str(HERE / "mark.svg"), layout="wide", initial_sidebar_state="auto")
    st.html(HERE / "style.css")
    state = st.session_state
    if "language" not in state:
        kept = st.context.cookies.get("legajo-language")
        state.language = kept if kept in LANGUAGES else host.legajo.services.region.language
    screens = _screens()
    screen = st.navigation(screens, position="hidden")
    clicks.listen()
    if (visitor := identify(host)) is None:
        return
    state.legajo, state.chat_screen = visitor, screens[0]
    if state.get("screen") != screen.url_path:
        state.screen, state.panel = screen.url_path, None
    if (thread := clicks.clicked("thread")) is not None:
        state.click = state.panel = None
        st.switch_page(screens[0], query_params={"thread": thread[0]} if thread else {})
    if news := state.pop("news", None):
        st.toast(safe.label(news), icon=":material/check:")
    with st.container(key="screen" if screen.url_path else "chat"):
        try:
            with explained():
                screen.run()
        except Exception as error:
            # The sidebar is still drawn, as it is the way out.
            log.exception("A screen of the app failed.")
            explain(error)
    with st.sidebar:
        _sidebar(host, screens if visitor.scope.admin else screens[:-1])
    panels.draw()


def explain(error: Exception) -> bool:
    """For whatever no screen caught. Streamlit logs it."""
    complain(str(error) if isinstance(error, LegajoError) else unexpected())
    return True


def _screens() -> list[st.Page]:
    listed = [
        (chat.draw, "chat", "Chat", "forum"),
        (sources.draw, "sources", t("Fuentes", "Sources"), "folder_open"),
        (graph_views.draw, "graph", t("Grafo", "Graph"), "hub"),
        (activity.draw, "activity", t("Actividad", "Activity"), "history"),
        (settings.draw, "settings", t("Ajustes", "Settings"), "tune"),
        (people.draw, "people", t("Personas", "People"), "group"),
    ]
    return [
        st.Page(screen, title=title, icon=f":material/{icon}:", url_path=path, default=path == "chat")
        for screen, path, title, icon in listed
    ]


def _sidebar(host: Host, screens: list[st.Page]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        safe.show(h.div(".brand")["Legajo"])
        st.segmented_control(
            t("Idioma", "Language"),
            LANGUAGES,
            default=language(),
            required=True,
            format_func=str.upper,
            key="language-switch",
            on_change=_choose_language,
            label_visibility="collapsed",
            size="small",
        )
    with st.container(gap="xxsmall"):
        for screen in screens:
            st.page_link(screen, width="stretch")
    if legajo().user == LOCAL_USER:
        _demo(host)
    else:
        me = legajo().accounts.me()
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            safe.show(quiet(me.full_name or me.name))
            st.button(t("Cerrar sesión", "Sign out"), on_click=sign_out, size="small")
    _threads()


def _choose_language() -> None:
    st.session_state.language = st.session_state.language_chosen = st.session_state["language-switch"]


def _demo(host: Host) -> None:
    if is_demo(legajo()):
        with st.container(border=True, gap="xsmall"):
            about = t("Albarracín & Reed es una firma inventada.", "Albarracín & Reed is an invented firm.")
            safe.show(h.div(".quiet")[badge("Demo", "warn"), " ", about])
            switch = st.button(t("Abrir mi propio espacio", "Open my own workspace"), size="small")
    else:
        switch = host.came_from_demo and st.button(t("Volver a la demo", "Back to the demo"), size="small")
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
            h.div[h.span[t("Conversaciones", "Threads")], clicks.button("link", "thread")[t("Nueva", "New")]],
            listed or quiet(t("Las que empieces aparecerán aquí.", "Those you begin will be listed here.")),
            len(threads) > most and clicks.button("link", "more-threads")[t("Ver más", "Show more")],
        ]
    )
