"""Sources: what the workspace holds, and searching it."""

import datetime as dt

import htpy as h
import streamlit as st

from tools.library.catalogue import Source
from tools.task import Filters
from tools.text.words import fold
from ui.app import clicks, safe
from ui.app.passages import whereabouts
from ui.app.pieces import badge, empty, heading, icon, notice, paged, quiet, tabs
from ui.app.sources import adding
from ui.app.visit import legajo, t
from ui.app.wording import collection_name, count, day

PASSAGES_SHOWN = 8


def draw() -> None:
    purpose = t(
        "Los documentos y conversaciones en que se basan las respuestas.",
        "The documents and conversations that answers rest on.",
    )
    heading(t("Fuentes", "Sources"), purpose)
    with st.container():
        adding.progress()
    tabs(
        "sources-tab",
        {
            t("Biblioteca", "Library"): _library,
            t("Subir archivos", "Upload files"): adding.upload,
            t("Escribir una conversación", "Write a conversation"): adding.write,
        },
    )


def _library() -> None:
    if not (sources := legajo().sources.list()):
        begin = t(
            "Sube contratos, actas, correos o chats, o pega una conversación, en las pestañas de arriba.",
            "Upload contracts, minutes, emails or chats, or paste a conversation, in the tabs above.",
        )
        empty("folder_open", t("Aún no hay fuentes", "No sources yet"), begin)
        return
    left, right = st.columns([3, 1])
    hint = t("Busca en títulos y en el texto, y pulsa Intro", "Search titles and text, and press Enter")
    query = left.text_input(
        t("Buscar", "Search"), placeholder=hint, icon=":material/search:", label_visibility="collapsed"
    ).strip()
    collection = right.selectbox(
        t("Colección", "Collection"),
        sorted({source.collection for source in sources}),
        None,
        format_func=collection_name,
        placeholder=t("Todas las colecciones", "All collections"),
        label_visibility="collapsed",
    )
    shown = [
        source
        for source in sources
        if collection in (None, source.collection) and fold(query) in fold(f"{source.title} {source.file}")
    ]
    if shown:
        shown.sort(key=lambda source: source.date or dt.date.max, reverse=True)
        columns = [
            t("Título", "Title"),
            t("Fecha", "Date"),
            t("Colección", "Collection"),
            t("Extensión", "Length"),
        ]
        paged("sources-page", shown, columns, _row)
    if query:
        _passages(query, collection)


def length(source: Source) -> str:
    if source.messages:
        return count(source.messages, "mensaje|mensajes", "message|messages")
    if source.pages:
        return count(source.pages, "página|páginas", "page|pages")
    return count(source.fragments, "fragmento|fragmentos", "fragment|fragments")


def _row(source: Source) -> list[h.Node]:
    symbol = (
        "forum" if source.kind == "conversation" else "attach_file" if source.attached_to else "description"
    )
    unread = bool(source.unread) and badge(t("Leída en parte", "Partly read"), "warn")
    title = h.span(".titled")[
        icon(symbol), h.span[clicks.button("link", "source", source.id)[source.title], " ", unread]
    ]
    return [title, day(source.date, source.precision), collection_name(source.collection), length(source)]


def _passages(query: str, collection: str | None) -> None:
    found = legajo().sources.search(query, filters=Filters(collections=[collection] if collection else []))
    passages = [
        h.div(".passage")[
            clicks.button("link", "fragment", piece.fragment)[piece.title],
            quiet(whereabouts(piece)),
            h.p[piece.text],
        ]
        for piece in found.evidence[:PASSAGES_SHOWN]
    ]
    nothing = quiet(
        t("Ningún pasaje coincide. Prueba con otras palabras.", "No passage matches. Try other words.")
    )
    safe.show(
        h.h4[t("Los pasajes más cercanos", "The closest passages")],
        map(notice, found.notices),
        passages or nothing,
    )
