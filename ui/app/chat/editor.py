"""The thread's draft, beside the chat: its text, warnings, citations, versions and exports."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import htpy as h
import streamlit as st

from legajo.drafts import CheckedDraft
from tools.drafts.conversations import mail_to_answer
from tools.drafts.versions import DraftVersion
from tools.errors import LegajoError
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, notice, quiet
from ui.app.components.widgets import MOST_CHOICES, confirmed, download
from ui.app.panels.passages import whereabouts
from ui.app.visit import complain, done, explained, legajo, t, told
from ui.app.wording import collection_name, count, moment

SCRIPT = files(__package__).joinpath("editor.js").read_text()
STYLE = Path(__file__).with_name("editor.css")
BOX = "draft-text"


def save_typed_text() -> None:
    """Save the edit that the browser last reported, once. Call it before a message is sent."""
    state = st.session_state
    edit = (state.get(BOX) or {}).get("edit")
    if not edit or edit["id"] == state.get("draft_saved", {}).get("id"):
        return
    try:
        draft = legajo().drafts.edit(edit["draft"], edit["text"], base=edit["base"], subject=edit["subject"])
    except LegajoError as error:
        state.draft_saved, state.draft_refused = {"id": edit["id"]}, (edit["draft"], error.text)
    else:
        # What is typed next begins from the text as it was saved, before any merge.
        same = (one.number for one in reversed(draft.versions) if one.text.split() == edit["text"].split())
        typed = next(same, draft.current.merges[-1] if draft.current.merges else draft.current.number)
        state.draft_saved, state.draft_refused = {"id": edit["id"], "version": typed}, None


def draw(thread: str | None) -> bool:
    """Draw the thread's current draft, if it has one that is not hidden. Returns whether it has one."""
    draft = legajo().drafts.current(thread) if thread else None
    if draft and st.session_state.get("draft_hidden") != (draft.id, draft.current.number):
        with st.container(key="draft", gap="xsmall"):
            st.html(STYLE)
            _heading(draft)
            _actions(draft)
            _text_box(draft)
            _remarks(draft)
            _citations(draft.current)
    return draft is not None


def _heading(draft: CheckedDraft) -> None:
    def hide() -> None:
        st.session_state.draft_hidden = draft.id, draft.current.number

    matter = collection_name(draft.collection) if draft.collection else t("No matter")
    warned = bool(draft.warnings) and badge(count(len(draft.warnings), t("warning|warnings")), "warn")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        safe.show(
            h.div[h.b[t("Draft", context="noun")], " ", warned], quiet(matter, _described(draft.current))
        )
        st.button(t("Hide"), icon=":material/close:", type="tertiary", on_click=hide, key="hide-draft")


def _described(version: DraftVersion) -> str:
    if version.merges:
        return t("Version {number}, merged", number=version.number)
    if version.author == "model":
        return t("Version {number}, by the model", number=version.number)
    return t("Version {number}, by you", number=version.number)


def _text_box(draft: CheckedDraft) -> None:
    version = draft.current
    words = {"subject": t("Subject", context="mail"), "text": t("The draft's text"), "save": t("Save")}
    words |= {"saved": t("Saved."), "unsaved": t("Not saved yet"), "discard": t("Discard")}
    data = {"draft": draft.id, "version": version.number, "text": version.text, "subject": version.subject}
    box = st.components.v2.component("draft_text", js=SCRIPT, isolate_styles=False)
    saved = st.session_state.get("draft_saved")
    box(key=BOX, data=data | {"words": words, "saved": saved}, on_edit_change=lambda: None)


def _remarks(draft: CheckedDraft) -> None:
    if (refused := st.session_state.get("draft_refused")) and refused[0] == draft.id:
        complain(told(refused[1]))
    safe.show([notice(told(one), "plain") for one in draft.notices], _warnings(draft))


def _warnings(draft: CheckedDraft) -> h.Node:
    return [
        notice(
            [
                told(one.text),
                " ",
                one.source and clicks.button("link", "source", one.source)[t("See the source")],
            ]
        )
        for one in draft.warnings
    ]


def _citations(version: DraftVersion) -> None:
    listed = [
        h.li[
            h.span[f"[{number}]"],
            h.span[
                piece.title
                if piece.query or piece.source == piece.url
                else clicks.button("link", "fragment", piece.fragment)[piece.title],
                " ",
                h.small[whereabouts(piece) or piece.url],
            ],
        ]
        for number, piece in version.citations.items()
    ]
    if listed:
        safe.show(
            h.details(".sources", open=True)[
                h.summary[t("Citations, which no export includes")], h.ul[listed]
            ]
        )


def _actions(draft: CheckedDraft) -> None:
    menus: dict[str, tuple[str, str, Callable[[CheckedDraft], None]]] = {
        "export": (t("Export"), "download", _export),
        "details": (t("Matter and recipient"), "person", _details),
        "versions": (t("Versions"), "history", _versions),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for name, (label, icon, content) in menus.items():
            menu = st.popover(
                label, icon=f":material/{icon}:", key=f"draft-{name}", on_change="rerun", size="small"
            )
            # Its size is fixed, or it would open downwards while it is still empty.
            with menu, st.container(width=320, height=330, border=False, gap="xsmall"), explained():
                if menu.open:
                    content(draft)


def _export(draft: CheckedDraft) -> None:
    drafts = legajo().drafts

    def made(kind: Any) -> bytes:
        return drafts.export(draft.id, kind).data

    mail = drafts.export(draft.id, "eml")
    with st.container(horizontal=True, gap="xsmall"):
        download("Word", str(Path(mail.name).with_suffix(".docx")), partial(made, "docx"), "draft-docx")
        download(t("Unsent mail (.eml)"), mail.name, partial(made, "eml"), "draft-eml")
    safe.show([quiet(told(one)) for one in mail.notices], _warnings(draft))


def _details(draft: CheckedDraft) -> None:
    drafts = legajo().drafts
    mails = drafts.mails(draft.id)
    named = {one.id: f"{one.time[:10]} · {one.sender} · {one.subject}" for one in mails[:MOST_CHOICES]}
    usual = mail_to_answer(draft.model_copy(update={"reply_to": None}), mails)
    replies = {"": t("By default: {mail}", mail=usual.sender) if usual else t("No mail")} | named
    matters = {"": t("No matter")} | {name: collection_name(name) for name in sorted(legajo().scope.readable)}
    with st.form(f"draft-details-{draft.id}", border=False):
        matter = _choice(t("Matter"), matters, draft.collection)
        recipient = st.text_input(t("Recipient"), draft.recipient or "")
        reply_to = _choice(t("In reply to"), replies, draft.reply_to)
        if st.form_submit_button(t("Save"), type="primary"):
            drafts.change(draft.id, collection=matter, recipient=recipient, reply_to=reply_to)
            done()


def _choice(label: str, names: dict[str, str], chosen: str | None) -> str:
    return st.selectbox(label, names, [*names].index(chosen) if chosen in names else 0, names.__getitem__)


def _versions(draft: CheckedDraft) -> None:
    versions = {one.number: one for one in reversed(draft.versions)}
    names = {number: _described(one) for number, one in versions.items()}
    chosen = versions[
        st.selectbox(t("Version"), names, format_func=names.__getitem__, label_visibility="collapsed")
    ]
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("Restore this version"), disabled=chosen.number == draft.current.number, size="small"):
            legajo().drafts.restore(draft.id, chosen.number)
            done()
        if confirmed(t("Delete"), t("The draft and all its versions are deleted for good."), draft.id):
            legajo().drafts.delete(draft.id)
            done(t("Draft deleted."))
    safe.show(quiet(moment(chosen.at), chosen.subject), h.div(".draft-version")[chosen.text])
