"""What each user keeps for themselves: outlines for reports, and notes to remember."""

import htpy as h
import streamlit as st

from tools.web.outlines import Outline
from ui.app import safe
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import empty, notice, quiet
from ui.app.components.widgets import confirmed
from ui.app.visit import done, explained, language, legajo, t
from ui.app.wording import moment


def outlines() -> None:
    reports = legajo().reports
    how = t('A web report follows an outline. Write one section a line: "Heading: what it should cover".')
    safe.show(quiet(how))
    for outline in reports.outlines(language()):
        edits = _edits_to(outline)
        with st.expander(safe.label(outline.name), bool(edits.changes()), key=f"outline {outline.name}"):
            _outline(outline, edits)
            gone = t("The outline is deleted for good.")
            if not outline.bundled and confirmed(t("Delete"), gone, f"outline-{outline.name}"):
                reports.delete_outline(outline.name)
                edits.clear()
                done(t("Outline deleted."))
    edits = _edits_to(blank := Outline(name="", sections=[]))
    title = t("New outline")
    with st.expander(title, bool(edits.changes()), icon=":material/add:", key="new-outline"):
        _outline(blank, edits)


def _edits_to(outline: Outline) -> Edits:
    return Edits(f"outline {outline.name}", {"name": outline.name, "lines": outline.text})


def _outline(stored: Outline, edits: Edits) -> None:
    """Saving under another outline's name takes a second press, with that outline in view."""
    reports = legajo().reports
    name = st.text_input(t("Name"), **edits.field("name"))
    lines = st.text_area(t("Sections"), height=200, **edits.field("lines"))
    save, other = edits.saved(), reports.outline_called(name, language())
    if other and other.name != stored.name:
        taken = t(
            "There is already an outline called “{name}”. Rename yours, or replace this one:", name=other.name
        )
        safe.show(notice(taken), h.pre[other.text])
        # Its key names the outline, so a press counts only for the one that was shown.
        save = st.button(t("Replace it"), key=f"replace {other.name} with {edits.name}")
    if save:
        with explained():
            reports.save_outline(name, lines)
            edits.clear()
            done()


def memory() -> None:
    notes = legajo().memory
    if not (kept := notes.list()):
        next_step = t('Say "remember that…" in the chat, or write it here. Only you see it.')
        empty("bookmark", t("Nothing is remembered about you"), next_step)
    for note in kept:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            safe.show(h.div[note.text], quiet(moment(note.at)))
            if st.button(t("Forget"), key=f"forget-{note.id}", size="small"):
                notes.erase(note.id)
                done(t("Forgotten."))
    edits, example = (
        Edits("note", {"text": ""}),
        t("I prefer short answers"),
    )
    text = st.text_input(t("Something to remember"), placeholder=example, **edits.field("text"))
    if edits.saved(t("Remember")):
        with explained():
            notes.add(text)
            edits.clear()
            done()
