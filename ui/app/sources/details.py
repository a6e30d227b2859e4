"""One source: reading it, correcting it, attaching it and removing it."""

from functools import partial

import htpy as h
import streamlit as st

from tools.dates.spelling import spell_window
from tools.library.catalogue import Source
from tools.library.corrections import Correction
from ui.app import clicks, safe
from ui.app.passages import reading
from ui.app.pieces import notice, quiet
from ui.app.sources.screen import length
from ui.app.visit import done, explained, language, legajo, t
from ui.app.widgets import (
    MOST_CHOICES,
    choose_collection,
    confirmed,
    date_input,
    download,
    editable_collections,
    page_start,
    tabs,
)
from ui.app.wording import collection_name, day, name_of

FRAGMENTS_SHOWN = 60


def draw(source_id: str) -> None:
    sources = legajo().sources
    source = sources.get(source_id)
    parent = source.attached_to and sources.get(source.attached_to)
    safe.show(
        h.h3[source.title],
        quiet(
            name_of(source.kind),
            day(source.date, source.precision),
            collection_name(source.collection),
            length(source),
            source.file,
        ),
        parent
        and quiet(
            (t("Adjunto a ", "Attached to "), clicks.button("link", "source", parent.id)[parent.title])
        ),
        map(notice, source.unread),
    )
    editable = source.collection in legajo().scope.editable
    with st.container(horizontal=True, gap="xsmall"):
        name = source.file.rpartition("/")[2]
        download(
            t("Descargar el original", "Download the original"),
            name,
            lambda: sources.original(source.id)[1],
            "original",
        )
        gone = t(
            "Se borra de todos los índices, y de las respuestas que la citaron.",
            "It is erased from every index, and from the answers that cited it.",
        )
        if editable and confirmed(t("Eliminar", "Remove"), gone, source.id):
            sources.remove([source.id])
            st.session_state.panel = None
            done(t("Fuente eliminada.", "Source removed."))
    correct = {t("Corregir", "Correct"): partial(_correct, source)} if editable else {}
    tabs(f"details-{source.id}", {t("Texto", "Text"): partial(_read, source), **correct})


def _read(source: Source) -> None:
    fragments = legajo().sources.read(source.id)
    start = page_start(f"part-{source.id}", len(fragments), FRAGMENTS_SHOWN)
    safe.show(reading(fragments[start : start + FRAGMENTS_SHOWN]))


def _correct(source: Source) -> None:
    sources = legajo().sources
    period = spell_window(source.period, language()) if source.period else ""
    with st.form(f"correct-{source.model_dump_json()}", border=False):
        given: dict[str, object] = {
            "title": st.text_input(t("Título", "Title"), source.title),
            "date": date_input(t("Fecha", "Date"), source.date),
        }
        typed = st.text_input(
            t("Periodo que cubre", "Period that it covers"), period, placeholder="2024, Q2 2025"
        )
        choices = list(dict.fromkeys([source.collection, *editable_collections()]))
        given["collection"] = choose_collection(f"move-{source.id}", choices)
        if source.kind == "document":
            present = [sources.get(source.attached_to)] if source.attached_to else []
            parents = {"": t("Ninguna", "None")} | {
                other.id: f"{other.title} · {day(other.date)}"
                for other in [*sources.latest(MOST_CHOICES, collections=[source.collection]), *present]
                if other.kind == "conversation"
            }
            given["attached_to"] = (
                st.selectbox(
                    t("Adjunto a la conversación", "Attached to the conversation"),
                    parents,
                    [*parents].index(source.attached_to) if source.attached_to in parents else 0,
                    format_func=parents.__getitem__,
                )
                or None
            )
        if st.form_submit_button(t("Guardar", "Save"), type="primary"):
            with explained():
                if typed != period:
                    sources.correct_as_typed(source.id, period=typed.strip() or "none")
                if changes := {
                    name: value for name, value in given.items() if value != getattr(source, name)
                }:
                    sources.correct(source.id, Correction.model_validate(changes))
                done()
