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
        restored = st.button(t("Restore the standard entries"), type="tertiary")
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
        'It joins the words that people ask with to those that documents use. One entry a line: "term,'
        ' synonym = related term".'
    )
    safe.show(quiet(how))
    st.text_area(t("Your own entries"), height=180, **edits.field(f"{OWN}.text"))


def _packs(edits: Edits, stored: Glossary) -> None:
    safe.show(h.h4[t("Packs of terms")])
    how = t(
        "Switch off those that you do not use. An entry that you change or add in a pack becomes your own."
    )
    safe.show(quiet(how))
    for name, whole in packs().items():
        switch, entries = st.columns([1, 4])
        switch.checkbox(name_of(name), **edits.field(name))
        kept, total = number(len(stored.part(name))), number(len(whole))
        with entries.expander(t("{kept} of {total} entries", kept=kept, total=total)):
            label = t("Entries: {name}", name=name_of(name))
            st.text_area(label, height=260, label_visibility="collapsed", **edits.field(f"{name}.text"))


def _restore() -> str:
    own = number(len(legajo().configuration.restore_glossary().own))
    return t("The standard entries are back. Entries of your own that were kept: {own}.", own=own)
