"""The Mail to file tab: the threads that stayed private, their suggested matters, and the rules."""

import htpy as h
import streamlit as st

from tools.filing.rules import RuleKind
from tools.filing.suggestions import Reason, Unfiled
from tools.messages import Text
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import empty, icon, quiet
from ui.app.components.widgets import editable_collections, page_start
from ui.app.visit import done, explained, legajo, t, told
from ui.app.wording import collection_name, count, moment

PAGE = 10
PEOPLE_SHOWN = 6
REASONS: dict[Reason, Text] = {
    "thread": Text("Suggested because the matter has this thread."),
    "rule": Text("Suggested by a rule of yours."),
    "correspondents": Text("Suggested because the matter has mail with these people."),
    "subject": Text("Suggested because the matter mentions its subject."),
}


def draw() -> None:
    filing, matters = legajo().filing, editable_collections()
    with st.expander(t("Rules"), icon=":material/rule:", key="filing-rules"):
        _rules(matters)
    if not (total := filing.waiting(count=0)[1]):
        advice = t("Mail that no folder, thread or rule files waits here. Connect a mailbox in Connectors.")
        empty("mark_email_read", t("No mail to file"), advice)
        return
    safe.show(
        quiet(t("Only you can read this mail. Filing a thread shows all of it to the matter's readers."))
    )
    listing = st.container()
    threads, _ = filing.waiting(page_start("filing-page", total, PAGE), PAGE)
    for thread in threads:
        with listing, st.container(border=True, key=f"unfiled-{thread.id}"), explained():
            _thread(thread, matters)


def _thread(thread: Unfiled, matters: list[str]) -> None:
    filing, key, people = legajo().filing, f"filing-{thread.id}", thread.correspondents
    safe.show(
        h.div(".titled")[icon("mail"), clicks.button("link", "source", thread.id)[h.b[thread.subject]]],
        quiet(
            h.span(style="overflow-wrap: anywhere")[", ".join(people[:PEOPLE_SHOWN])],
            len(people) > PEOPLE_SHOWN and t("And {count} more.", count=len(people) - PEOPLE_SHOWN),
            moment(thread.last),
            count(thread.mails, t("mail|mails")),
            bool(thread.attachments) and count(thread.attachments, t("attachment|attachments")),
        ),
        h.div(style="overflow-wrap: anywhere")[thread.opening],
        thread.reason and quiet(told(REASONS[thread.reason])),
    )

    def file(matter: str, rule: str | None = None) -> None:
        filing.file(thread.id, matter, ("correspondent", rule) if rule else None)
        done(t("Filed in {matter}.", matter=collection_name(matter)))

    with st.container(horizontal=True, gap="xsmall"):
        if thread.suggested:
            label = t("File in {matter}", matter=safe.label(collection_name(thread.suggested)))
            if st.button(label, type="primary", key=f"{key}-suggested", size="small"):
                file(thread.suggested)
        if matters:
            with st.popover(t("Choose a matter"), key=f"{key}-other", size="small"):
                matter = _matter(f"{key}-matter", matters, thread.suggested)
                rule = st.selectbox(
                    t("From now on, also file the mail with"),
                    people,
                    None,
                    placeholder=t("Nobody"),
                    key=f"{key}-rule",
                )
                if (
                    st.button(t("File the thread"), type="primary", disabled=not matter, key=f"{key}-file")
                    and matter
                ):
                    file(matter, rule)
        if st.button(t("Keep private"), key=f"{key}-keep", size="small"):
            filing.keep_private(thread.id)
            done()


def _rules(matters: list[str]) -> None:
    filing = legajo().filing
    kinds: dict[RuleKind, str] = {
        "correspondent": t("Address or domain"),
        "subject": t("Text in the subject"),
    }
    for rule in filing.rules():
        with st.container(horizontal=True, vertical_alignment="center"):
            safe.show(h.b[rule.text], " → ", collection_name(rule.collection), quiet(kinds[rule.kind]))
            if st.button(t("Remove"), icon=":material/delete:", key=f"rule-{rule.id}", size="small"):
                with explained():
                    filing.remove_rule(rule.id)
                    done()
    key = f"new-rule-{st.session_state.setdefault('rules-added', 0)}"
    with st.form(key, border=False):
        first, second, third = st.columns(3)
        kind = first.selectbox(t("File by"), [*kinds], format_func=kinds.__getitem__, key=f"{key}-kind")
        text = second.text_input(t("Text to match"), placeholder="acme.com", key=f"{key}-text")
        with third:
            matter = _matter(f"{key}-matter", matters)
        safe.show(
            quiet(t("A rule files the mail that comes from now on. If two disagree, the mail waits here."))
        )
        if st.form_submit_button(t("Add the rule")):
            with explained():
                filing.add_rule(kind, text, matter or "")
                st.session_state["rules-added"] += 1
                done()


def _matter(key: str, matters: list[str], current: str | None = None) -> str | None:
    return st.selectbox(
        t("Matter"),
        matters,
        matters.index(current) if current in matters else None,
        format_func=collection_name,
        placeholder=t("Choose a matter"),
        key=key,
    )
