"""The Drafts menu above the input box: start one by hand, open an earlier one, and set the Word template."""

import uuid

import htpy as h
import streamlit as st

from ui.app import safe
from ui.app.components.html_pieces import quiet
from ui.app.visit import done, explained, legajo, t
from ui.app.wording import collection_name, moment

MOST_LISTED = 50


def draw() -> None:
    # Each choice changes the popover's key, which closes it.
    key = f"drafts-{st.session_state.setdefault('drafts_opened', 0)}"
    menu = st.popover(t("Drafts"), icon=":material/edit_note:", key=key, on_change="rerun")
    with menu, st.container(width=320, height=380, border=False, gap="xsmall"), explained():
        if menu.open:
            _drafts()
            if legajo().scope.admin:
                _template()


def _drafts() -> None:
    drafts = legajo().drafts
    if st.button(t("New draft"), icon=":material/add:"):
        thread = st.query_params.get("thread") or str(uuid.uuid4())
        drafts.new(thread=thread)
        _open(thread)
    for draft in drafts.list(limit=MOST_LISTED):
        if st.button(
            safe.label(draft.title or t("Untitled")),
            type="tertiary",
            size="small",
            icon=":material/description:",
            key=f"open-draft-{draft.id}",
        ):
            _open(drafts.resume(draft.id))
        safe.show(
            quiet(
                draft.collection and collection_name(draft.collection),
                moment(draft.current.at),
            )
        )


def _open(thread: str) -> None:
    st.query_params["thread"] = thread
    st.session_state.drafts_opened += 1
    st.session_state.draft_hidden = None
    st.rerun()


def _template() -> None:
    drafts, name = legajo().drafts, legajo().drafts.template()
    with st.expander(t("Word template")):
        safe.show(
            name and h.b[name],
            quiet(
                t(
                    "A draft goes in place of a paragraph that says {placeholder}, or else after the body.",
                    placeholder="{{text}}",
                )
            ),
        )
        file = st.file_uploader(
            t("Word template"), ["docx"], key=f"template-{name}", label_visibility="collapsed"
        )
        if file and st.button(t("Use this template"), type="primary"):
            drafts.set_template(file.name, file.getvalue())
            done()
        if name and st.button(t("Stop using it")):
            drafts.remove_template()
            done()
