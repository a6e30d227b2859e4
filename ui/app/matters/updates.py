"""How current a matter's brief is, and an editor's two ways to bring it up to date."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field

import htpy as h
import streamlit as st

from tools.matters.brief import Brief
from tools.matters.overview import BriefState
from tools.stopping import Stopped
from ui.app import jobs, safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, notice, quiet
from ui.app.visit import explained, legajo, t, told
from ui.app.wording import count, moment, number

OWN_SECONDS, OTHERS_SECONDS = 0.5, 2.0
"""How often the page looks at the user's own update, and at one by the worker or a colleague."""


@dataclass
class Update:
    read: int = 0
    total: int = 0
    stop: threading.Event = field(default_factory=threading.Event)

    def note(self, read: int, total: int) -> None:
        self.read, self.total = read, total


def draw(collection: str) -> Brief:
    """Returns the brief whose state it drew."""
    # Both are read before the brief, so that an update which ends in between causes one more redraw.
    job = next(reversed(_jobs(collection)), None)
    running, state = bool(job and job.running), legajo().overview.brief_state(collection)
    brief, has_model = legajo().matters.brief(collection), bool(legajo().configuration.model_name())
    can_edit = collection in legajo().scope.editable
    with st.container(border=True, gap="xsmall", key="upkeep"):
        safe.show(
            _standing(brief, running),
            not running and _outcome(brief, job),
            not brief.written and _what_it_adds(has_model, can_edit),
        )
        if can_edit and (has_model or brief.keep_current):
            with explained():
                _controls(brief, can_start=has_model and not (running or brief.is_updating))
        if job and running:
            _progress(collection, job)
        elif brief.is_updating or (brief.keep_current and brief.unread and has_model):
            _watch(collection, state)
    return brief


def _jobs(collection: str) -> list[jobs.Job[Update]]:
    return jobs.jobs(f"brief {collection}")


def _standing(brief: Brief, running: bool) -> h.Element:
    if running or brief.is_updating:
        state: h.Node = badge(t("Being updated"), "warn")
    elif brief.written and brief.unread:
        state = badge(t("Behind by {sources}", sources=count(brief.unread, t("source|sources"))), "warn")
    else:
        state = brief.written and not brief.failure and badge(t("Up to date"), "good")
    dated = t("Brief of {moment}", moment=moment(brief.written)) if brief.written else t("No brief yet")
    return h.div(".badges")[h.b[dated], state]


def _outcome(brief: Brief, job: jobs.Job[Update] | None) -> h.Node:
    """Why the last update did not finish. A job's own error counts only while the brief is still behind."""
    if brief.is_updating:
        return None
    if failure := brief.failure or (job and brief.unread and job.error):
        kept = brief.written and t("This is the last good brief.")
        return notice([t("The last update failed."), " ", told(failure), " ", kept], "bad")
    if job and job.state.stop.is_set() and brief.unread:
        return quiet(t("Stopped. What was read is kept, and is not sent again."))
    return None


def _what_it_adds(has_model: bool, can_edit: bool) -> h.Element:
    adds = t(
        "A language model would write a cited brief here: who is who, where it stands, the money, what is"
        " open and the terms in force. It would also follow who owes what by when."
    )
    if has_model:
        way: h.Node = not can_edit and t("An editor of this matter can have it written.")
    elif legajo().scope.admin:
        way = clicks.button("link", "setup")[t("Choose a model")]
    else:
        way = t("An administrator can choose one.")
    return h.div(".quiet")[adds, " ", way]


def _controls(brief: Brief, can_start: bool) -> None:
    collection, matters = brief.collection, legajo().matters
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(t("Update now"), icon=":material/refresh:", size="small", disabled=not can_start)
        # The stored value is in the key, so that the switch follows a colleague's change.
        on = st.toggle(t("Keep current"), brief.keep_current, key=f"keep-{brief.keep_current}-{collection}")
    when = t("While “Keep current” is on, each new source is sent as it arrives.")
    safe.show(h.div(".quiet")[told(matters.what_is_sent(collection)), " ", when])
    if on != brief.keep_current:
        matters.keep_current(collection, on)
        st.rerun()
    if pressed and can_start:
        update = Update()

        def work() -> None:
            with suppress(Stopped):
                matters.refresh(collection, update.note, update.stop)

        jobs.start(f"brief {collection}", update, work)
        st.rerun()


@st.fragment(run_every=OWN_SECONDS)
def _progress(collection: str, job: jobs.Job[Update]) -> None:
    if not job.running:
        # The user is about to see what the update wrote, so it is not news at the next opening.
        with explained():
            legajo().matters.visit(collection)
        st.rerun()
    read, total = job.state.read, job.state.total
    if not total:
        doing = t("Reading the sources")
    elif read < total:
        doing = t("Sources read: {read} of {total}", read=number(read), total=number(total))
    else:
        doing = t("Writing the brief")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(read / (total + 1), doing)
        if st.button(t("Stop"), icon=":material/stop_circle:", size="small", key="stop-update"):
            job.state.stop.set()


@st.fragment(run_every=OTHERS_SECONDS)
def _watch(collection: str, drawn: BriefState) -> None:
    if collection not in legajo().scope.readable or legajo().overview.brief_state(collection) != drawn:
        st.rerun()
