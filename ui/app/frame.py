"""The script that Streamlit runs at each redraw: the visitor, the screen, the sidebar and any open panel."""

import logging
from pathlib import Path

import streamlit as st
import yaml

from legajo.demo.firm import is_demo
from tools.errors import LegajoError
from ui.app import safe, sidebar
from ui.app.activity import screen as activity
from ui.app.agenda import items as agenda_items
from ui.app.agenda import screen as agenda
from ui.app.chat import composer, speech, turn_jobs
from ui.app.chat import screen as chat
from ui.app.components import clicks
from ui.app.connectors import screen as connectors
from ui.app.graph import screen as graph
from ui.app.host import Host
from ui.app.jobs import UNEXPECTED
from ui.app.matters import links
from ui.app.matters import screen as matters
from ui.app.panels import dialog
from ui.app.people import screen as people
from ui.app.reviews import screen as reviews
from ui.app.settings import model
from ui.app.settings import screen as settings
from ui.app.sign_in.routes import identify
from ui.app.sources import screen as sources
from ui.app.visit import LANGUAGES, complain, explained, language, legajo, t, told

HERE = Path(__file__).parent
WORDS_SCRIPT = (HERE / "streamlit_words.js").read_text()
WORDS_TABLE = yaml.safe_load((HERE / "streamlit_words.yaml").read_bytes())
DRAWER_SCRIPT = (HERE / "drawer.js").read_text()

log = logging.getLogger(__name__)


def draw(host: Host) -> None:
    st.set_page_config("Legajo", str(HERE / "mark.svg"), layout="wide", initial_sidebar_state="auto")
    st.html(HERE / "style.css")
    st.html(HERE / "graph.css")
    st.html(HERE / "matters.css")
    state = st.session_state
    if "language" not in state:
        kept = st.context.cookies.get("legajo-language")
        state.language = kept if kept in LANGUAGES else host.legajo.region.language
    screens = _screens()
    screen = st.navigation(screens, position="hidden")
    clicks.listen()
    speech.listen()
    _translate_streamlit()
    st.components.v2.component("drawer", js=DRAWER_SCRIPT)(key="drawer")
    if (visitor := identify(host)) is None:
        return
    state.legajo, state.admin = visitor, visitor.scope.admin
    if state.get("screen") != screen.url_path:
        state.screen, state.panel = screen.url_path, None
    thread = clicks.clicked("thread")
    if report := clicks.clicked("resume"):
        thread = [turn_jobs.resume(report[0], st.query_params.get("thread"))]
    if thread is not None:
        state.click = state.panel = None
        composer.start_afresh()
        st.switch_page(screens[0], query_params={"thread": thread[0]} if thread else {})
    if clicks.clicked("setup") is not None:
        state.click = None
        st.switch_page(next(page for page in screens if page.url_path == "settings"))
    links.follow(screens, screen)
    agenda_items.act()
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
        sidebar.draw(host, screens if state.admin else screens[:-1])
    dialog.draw()


def explain(error: Exception) -> bool:
    """Show an error that no screen caught. Streamlit logs it."""
    complain(told(error.text if isinstance(error, LegajoError) else UNEXPECTED))
    return True


def _translate_streamlit() -> None:
    data = {"language": language(), "table": WORDS_TABLE}
    st.components.v2.component("words", js=WORDS_SCRIPT)(key="words", data=data)


def _home() -> None:
    # The demo opens on its chat, which says what a model would add.
    if legajo().configuration.needs_setup() and not is_demo(legajo()):
        model.first_screen()
    else:
        chat.draw()


def _screens() -> list[st.Page]:
    listed = [
        (_home, "chat", "Chat", "forum"),
        (matters.draw, "matters", t("Matters"), "work"),
        (agenda.draw, "agenda", t("Agenda"), "event"),
        (sources.draw, "sources", t("Sources"), "folder_open"),
        (connectors.draw, "connectors", t("Connectors"), "sync"),
        (reviews.draw, "reviews", t("Reviews"), "table_view"),
        (graph.draw, "graph", t("Graph"), "hub"),
        (activity.draw, "activity", t("Activity"), "history"),
        (settings.draw, "settings", t("Settings"), "tune"),
        (people.draw, "people", t("People"), "group"),
    ]
    return [
        st.Page(screen, title=title, icon=f":material/{icon}:", url_path=path, default=path == "chat")
        for screen, path, title, icon in listed
    ]
