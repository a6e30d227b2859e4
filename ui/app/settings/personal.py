"""What each user keeps for themselves: outlines for reports, and notes to remember."""

import htpy as h
import streamlit as st

from ui.app import safe
from ui.app.pieces import empty, quiet
from ui.app.visit import done, explained, language, legajo, t
from ui.app.widgets import confirmed
from ui.app.wording import moment


def outlines() -> None:
    reports = legajo().reports
    how = t(
        "Un informe web sigue un esquema. Escribe una sección por línea: «Título: qué debe cubrir».",
        'A web report follows an outline. Write one section a line: "Heading: what it should cover".',
    )
    safe.show(quiet(how))
    kept = reports.outlines(language())
    for outline in kept:
        with st.expander(safe.label(outline.name)):
            _outline(outline.name, "\n".join(section.line for section in outline.sections), outline.name)
            gone = t("El esquema se borra para siempre.", "The outline is deleted for good.")
            if not outline.bundled and confirmed(t("Borrar", "Delete"), gone, f"outline-{outline.name}"):
                reports.delete_outline(outline.name)
                done(t("Esquema borrado.", "Outline deleted."))
    with st.expander(t("Nuevo esquema", "New outline"), icon=":material/add:"):
        _outline("", "", f"new {len(kept)}")


def _outline(name: str, lines: str, key: str) -> None:
    with st.form(f"outline-{key}-{hash(lines)}", border=False):
        name = st.text_input(t("Nombre", "Name"), name)
        lines = st.text_area(t("Secciones", "Sections"), lines, height=200)
        if st.form_submit_button(t("Guardar", "Save"), type="primary"):
            with explained():
                legajo().reports.save_outline(name, lines)
                done()


def memory() -> None:
    notes = legajo().memory
    if not (kept := notes.list()):
        next_step = t(
            "Di «recuerda que…» en el chat, o escríbelo aquí. Solo lo ves tú.",
            'Say "remember that…" in the chat, or write it here. Only you see it.',
        )
        empty("bookmark", t("Aún no recuerdo nada de ti", "Nothing is remembered about you"), next_step)
    for note in kept:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            safe.show(h.div[note.text], quiet(moment(note.at)))
            if st.button(t("Olvidar", "Forget"), key=f"forget-{note.id}", size="small"):
                notes.erase(note.id)
                done(t("Olvidado.", "Forgotten."))
    with (
        st.form("note", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        example = t("Prefiero las respuestas breves", "I prefer short answers")
        text = st.text_input(t("Algo que recordar", "Something to remember"), placeholder=example)
        if st.form_submit_button(t("Recordar", "Remember")):
            with explained():
                notes.add(text)
                done()
