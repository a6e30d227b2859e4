"""The form that corrects, attaches and moves a source. One Save stores all of it, or none."""

from collections import Counter
from contextlib import suppress
from typing import Any

import streamlit as st

from tools.errors import NotFound
from tools.language.dates.spelling import spell_window
from tools.library.catalogue import Source
from tools.library.corrections import Correction
from ui.app import safe
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import quiet
from ui.app.components.widgets import MOST_CHOICES, date_input, editable_collections
from ui.app.sources.uploads import collection_field
from ui.app.visit import complain, done, explained, language, legajo, t
from ui.app.wording import collection_name, day


def draw(source: Source) -> None:
    stored = {
        "title": source.title,
        "date": source.date,
        "period": spell_window(source.period, language()) if source.period else "",
        "collection": source.collection,
        "attached_to": source.attached_to or "",
    }
    edits = Edits(f"correct-{source.id}", stored)
    st.text_input(t("Title"), **edits.field("title"))
    date_input(t("Date"), **edits.field("date"))
    # A transcript's times are only how far into the recording they are.
    if len({time[:10] for time in (source.first, source.last) if time and "T" in time}) > 1:
        moved = t("It is the day of the first message. If you change it, the others move by as many days.")
        safe.show(quiet(moved))
    st.text_input(
        t("Period that it covers"),
        placeholder=t("2024, Q2 2025"),
        **edits.field("period"),
    )
    homes = dict.fromkeys([edits.first("collection"), source.collection, *editable_collections()])
    home = collection_field(edits, [*homes], redraws=True)
    parent = _parent(source, home, edits) if source.kind == "document" or source.attached_to else None
    saved = edits.saved()
    if saved and parent and parent.collection != home:
        where = collection_name(home)
        complain(
            t(
                'Nothing was saved: "{title}" is not in {where}, and an attachment stays with its'
                " conversation. Choose another or none, or move the conversation.",
                title=parent.title,
                where=where,
            )
        )
    elif saved:
        with explained():
            _save(source, edits.changes(), home)
            edits.clear()
            done()


def _parent(source: Source, home: str, edits: Edits) -> Source | None:
    """Draw the choice of conversation to attach the source to, among those of the collection `home`."""
    sources = legajo().sources
    first, chosen = edits.first("attached_to"), edits["attached_to"]
    offered = sources.latest(MOST_CHOICES, collections=[home]) if source.kind == "document" else []
    parents = {one.id: one for one in offered if one.kind == "conversation"}
    for held in {first, chosen} - {"", *parents}:
        with suppress(NotFound):
            parents[held] = sources.get(held)
    names = {"": t("None", context="feminine")} | {
        one.id: f"{one.title} · {day(one.date)}" for one in parents.values()
    }
    # Streamlit tells options apart by their labels.
    alike = Counter(names.values())
    names = {key: f"{name} · {key}" if alike[name] > 1 else name for key, name in names.items()}
    label = t("Attached to the conversation")
    return parents.get(
        st.selectbox(label, format_func=names.__getitem__, **edits.choice("attached_to", names))
    )


def _save(source: Source, changes: dict[str, Any], home: str) -> None:
    sources = legajo().sources
    if "period" in changes:
        changes["period"] = sources.window(changes["period"]) if changes["period"].strip() else None
    if "attached_to" in changes:
        changes["attached_to"] = changes["attached_to"] or None
    if "collection" in changes:
        changes["collection"] = home
    if changes:
        sources.correct(source.id, Correction.model_validate(changes))
