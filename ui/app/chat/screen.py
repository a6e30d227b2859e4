"""The chat: a thread's turns, the one being answered, and the input box."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import htpy as h
import streamlit as st

from legajo.demo.firm import EXAMPLES, is_demo
from legajo.threads import Thread
from tools.errors import NotFound
from tools.models.setup import what_a_model_adds
from tools.scope import private_collection
from tools.storage.threads import PastTurn
from tools.task import BUTTONS
from ui.app import safe
from ui.app.agenda import today
from ui.app.chat import answer, card_state, cards, composer, editor, trace, turn_jobs
from ui.app.components import clicks
from ui.app.components.html_pieces import notice, quiet
from ui.app.components.widgets import MOST_CHOICES, confirmed, download
from ui.app.visit import done, explained, language, legajo, t, told
from ui.app.wording import agent_names, collection_name, moment, number

TURNS_AT_FIRST = 20
EARLIER_TURNS = 50
LIVE_STEPS = 12
REDRAW_SECONDS = 0.2


def draw() -> None:
    if rating := clicks.clicked("rate"):
        legajo().threads.rate(rating[0], helpful=rating[1] == "1")
    editor.save_typed_text()
    composer.draw()
    thread = st.query_params.get("thread")
    # Read once, before the turns: a job that ends in between is then drawn live once more, and not missed.
    jobs = [(job, job.running) for job in turn_jobs.of_thread(thread)]
    refused = [job.state for job, running in jobs if not running and job.error and job.state.typed]
    with st.bottom:
        composer.keep_unsent({one.id: one.message for one in refused})
    has_a_draft = editor.draw(thread)
    if not thread:
        return _welcome()
    described = _described(thread)
    running = any(running for _, running in jobs) or bool(described and described.running)
    hidden = _hidden_turns(described) if described else 0
    turns = legajo().threads.turns(thread, described.turns - hidden if described and hidden else None)
    unanswered = described.unanswered if described and not running else None
    if not (turns or jobs or running or unanswered or has_a_draft):
        return _welcome()
    if described and (turns or unanswered):
        _heading(described)
    if hidden:
        earlier = t("Show earlier messages")
        safe.show(clicks.button("link", "earlier-turns")[f"{earlier} ({number(hidden)})"])
    if not (turns or jobs or running or unanswered):
        safe.show(quiet(t("Write in the draft. With a model, you can also ask here for changes to it.")))
    _history(turns)
    for job in (job for job, running in jobs if not running):
        if job.error:
            safe.show(answer.bubble(job.state.message, job.state.files), notice(told(job.error), "bad"))
        elif job.state.unread:
            safe.show([notice(told(line)) for line in job.state.unread])
        else:
            job.state.events.clear()
    if unanswered:
        _unanswered(unanswered)
    if running:
        card_state.remember(None)
        with st.container(key="live"):
            _live(thread, sum(running for _, running in jobs))
    elif turns and turns[-1].result.pending:
        with explained():
            cards.draw(turns[-1].result.pending)
    else:
        card_state.remember(None)
    return None


def title_of(thread: Thread) -> str:
    """A thread's title, with a stand-in if its first message is not stored yet or is withheld."""
    if thread.withheld:
        withheld = t("First message withheld")
        return f"{withheld} · {moment(thread.updated)}"
    begun = (job.state.message for job in turn_jobs.of_thread(thread.id))
    return thread.title if thread.title != "…" else next(begun, "") or t("Untitled")


def _heading(thread: Thread) -> None:
    threads = legajo().threads
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        safe.show(
            h.div(".thread-title")[
                quiet(title_of(thread), thread.collection and collection_name(thread.collection))
            ]
        )
        with st.popover(t("Options"), type="tertiary", size="small"), explained():
            with st.form(f"name-{thread.id}-{thread.title}", border=False):
                name = st.text_input(t("Name"), "" if thread.withheld else thread.title)
                if st.form_submit_button(t("Rename")):
                    threads.rename(thread.id, name)
                    done()
            download(t("Download"), "legajo.md", partial(threads.export, thread.id), "transcript")
            gone = t("The thread is deleted for good.")
            if confirmed(t("Delete"), gone, thread.id):
                threads.delete(thread.id)
                turn_jobs.of_thread(thread.id).clear()
                st.query_params.clear()
                done(t("Thread deleted."))


def _unanswered(message: str) -> None:
    """Show a message that got no answer, with a link to send it again.

    A button's press gets no link: its card is still below.
    """
    stopped = t("Legajo was stopped before it answered this message.")
    again = clicks.button("link", "say", message)[t("Send it again")]
    safe.show(answer.bubble(message), notice([stopped, " ", message not in BUTTONS.values() and again]))


def _described(thread: str) -> Thread | None:
    try:
        return legajo().threads.get(thread)
    except NotFound:
        return None


def _hidden_turns(thread: Thread) -> int:
    """How many early turns to fold away. It is fixed on opening, so a new answer moves nothing."""
    opened, hidden = st.session_state.get("opened_thread", ("", 0))
    hidden = min(hidden if opened == thread.id else thread.turns, thread.turns - TURNS_AT_FIRST)
    if clicks.clicked("earlier-turns") is not None:
        hidden -= EARLIER_TURNS
    st.session_state.opened_thread = thread.id, hidden
    return max(int(hidden), 0)


def _history(turns: Sequence[PastTurn]) -> None:
    names, files = agent_names(), {}
    if any(turn.attached for turn in turns):
        private = legajo().sources.latest(MOST_CHOICES, collections=[private_collection(legajo().user)])
        files = {source.id: source.file for source in private}
    for at, turn in enumerate(turns):
        new = turn.attached if not at or turn.attached != turns[at - 1].attached else []
        attached = list(dict.fromkeys(files[source] for source in new if source in files))
        answer.draw(turn, names, attached, age=len(turns) - 1 - at)


@st.fragment(run_every=REDRAW_SECONDS)
def _live(thread: str, expected: int) -> None:
    running = [job.state for job in turn_jobs.of_thread(thread) if job.running]
    described = None if running else _described(thread)
    if len(running) != expected or not (running or (described and described.running)):
        st.rerun()
    if described:
        safe.show(answer.bubble(described.unanswered or ""))
        elsewhere = t("Being answered in another channel")
        _working(elsewhere, partial(legajo().chat.stop, thread), "stop")
    for state in running:
        events = [*state.events]
        reading = state.files and not events
        doing = t("Reading the files") if reading else t("Working")
        safe.show(answer.bubble(state.message, state.files))
        _working(
            f"{doing} · {number(time.monotonic() - state.began, 1)} s", state.stop.set, f"stop-{state.began}"
        )
        draft = trace.draft(events)
        unchecked = t("A draft: its citations are not checked yet.")
        safe.show(
            trace.sections(events),
            trace.steps([event for event in events if event.kind == "step"][-LIVE_STEPS:], agent_names()),
            draft and (h.div(".answer.draft")[safe.markdown(draft)], quiet(unchecked)),
        )


def _working(doing: str, stop: Callable[[], object], key: str) -> None:
    """The progress line and Stop button. They go above the growing steps, so that the button stays put."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        safe.show(h.div(".working")[doing])
        if st.button(t("Stop"), icon=":material/stop_circle:", size="small", key=key):
            stop()


def _welcome() -> None:
    st.session_state.pop("opened_thread", None)
    card_state.remember(None)
    sources = legajo().sources.latest(2)
    purpose = t(
        "I answer from your documents and conversations, with citations. I query your databases, research"
        " the web and fill in forms. When I don't know, I say so."
    )
    begin = t("There is nothing to ask about yet. Add files in Sources, or attach one to your message.")
    if not legajo().scope.admin:
        begin += " " + t("An administrator can give you access to the firm's matters.")
    way_there = (
        clicks.button("link", "setup")[t("Choose a model")]
        if legajo().scope.admin
        else t("An administrator can choose one.")
    )
    examples = _examples([source.title for source in sources])
    safe.show(
        h.div(".welcome")[
            h.header[h.h1[t("What do you need to know?")], h.p[purpose]],
            today.summary(),
            not sources and notice(begin, "plain"),
            h.div(".examples")[[clicks.button("", "say", example)[example] for example in examples]],
            not legajo().configuration.model_name()
            and h.div(".quiet")[what_a_model_adds(language()), " ", way_there],
        ]
    )


def _examples(titles: list[str]) -> list[str]:
    if titles and is_demo(legajo()):
        by_severity = t("How many findings are there by severity?")
        return [*EXAMPLES[language()], by_severity, t("I'd like to request leave")]
    return [
        *(t('Summarise "{title}"', title=title) for title in titles),
        *(query.template.question for query in legajo().databases.queries()[:2]),
        t("What can you do?"),
        t("Which kinds of file can I add?"),
    ]
