"""The glossary: the firm's own entries, and the standard packs."""

import htpy as h
import streamlit as st

from tools.context.question.glossary import OWN, Glossary, packs
from ui.app import safe
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import quiet
from ui.app.visit import done, legajo, t
from ui.app.wording import name_of, number


def draw() -> None:
    configuration = legajo().configuration
    stored = configuration.get(Glossary)
    texts = {f"{part}.text": "\n".join(stored.part(part)) for part in (OWN, *packs())}
    edits = Edits("glossary", texts | {name: getattr(stored, name) for name in packs()})
    with st.container(key="glossary"):
        _own(edits)
        _packs(edits, stored)
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = edits.submitted()
        restored = st.button(
            t("Recuperar las entradas iniciales", "Restore the standard entries"), type="tertiary"
        )
        edits.reminder()
    if saved or restored:
        changes = edits.changes()
        configuration.edit_glossary(
            {
                key.removesuffix(".text"): (edits.seen(key), edits[key] or "")
                for key in texts
                if key in changes
            },
            **{name: changes[name] for name in packs() if name in changes},
        )
        edits.clear()
        done(_restore() if restored else "")


def _own(edits: Edits) -> None:
    how = t(
        "Une las palabras con que se pregunta y las que usan los documentos."
        " Una entrada por línea: «término, sinónimo = término relacionado».",
        "It joins the words that people ask with to those that documents use."
        ' One entry a line: "term, synonym = related term".',
    )
    safe.show(quiet(how))
    st.text_area(t("Entradas propias", "Your own entries"), height=180, **edits.field(f"{OWN}.text"))


def _packs(edits: Edits, stored: Glossary) -> None:
    safe.show(h.h4[t("Paquetes de términos", "Packs of terms")])
    how = t(
        "Desactiva los que no uses. Una entrada que cambies o añadas en un paquete pasa a las propias.",
        "Switch off those that you do not use. An entry that you change or add in a pack becomes your own.",
    )
    safe.show(quiet(how))
    for name, whole in packs().items():
        switch, entries = st.columns([1, 4])
        switch.checkbox(name_of(name), **edits.field(name))
        kept, total = number(len(stored.part(name))), number(len(whole))
        with entries.expander(t(f"{kept} de {total} entradas", f"{kept} of {total} entries")):
            label = t(f"Entradas: {name_of(name)}", f"Entries: {name_of(name)}")
            st.text_area(label, height=260, label_visibility="collapsed", **edits.field(f"{name}.text"))


def _restore() -> str:
    own = number(len(legajo().configuration.restore_glossary().own))
    return t(
        f"Las entradas iniciales están de nuevo. Entradas propias conservadas: {own}.",
        f"The standard entries are back. Entries of your own that were kept: {own}.",
    )
