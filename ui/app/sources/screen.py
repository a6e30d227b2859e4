"""The Sources screen: listing and searching what the workspace holds."""

import htpy as h
import streamlit as st

from tools.library.catalogue import Source
from tools.task import Filters
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, empty, heading, icon, notice, quiet, table
from ui.app.components.widgets import PAGE, page_start, tabs
from ui.app.panels.passages import whereabouts
from ui.app.sources import filing, uploads
from ui.app.visit import legajo, t
from ui.app.wording import collection_name, count, day

PASSAGES_SHOWN = 8


def draw() -> None:
    purpose = t("The documents and conversations that answers rest on.")
    heading(t("Sources"), purpose)
    above = st.container()
    tabs(
        "sources-tab",
        {
            t("Library"): _library,
            t("Upload files"): uploads.upload,
            t("Write a conversation"): uploads.write,
            t("Mail to file"): filing.draw,
        },
    )
    # The progress is drawn last, as it waits for a workspace that is still loading.
    with above:
        uploads.progress()


def _library() -> None:
    sources = legajo().sources
    if not sources.latest(1):
        begin = t("Upload contracts, minutes, emails or chats, or paste a conversation, in the tabs above.")
        empty("folder_open", t("No sources yet"), begin)
        return
    left, right = st.columns([3, 1])
    hint = t("Search titles and text, and press Enter")
    query = left.text_input(
        t("Search"),
        placeholder=hint,
        icon=":material/search:",
        label_visibility="collapsed",
        key="sources-search",
        persist_state="page",
    ).strip()
    collection = right.selectbox(
        t("Collection"),
        sorted(legajo().scope.readable),
        None,
        format_func=collection_name,
        placeholder=t("All collections"),
        label_visibility="collapsed",
        key="sources-collection",
        persist_state="page",
    )
    among = [collection] if collection else []
    shown, total = sources.page(0, PAGE, query, among)
    listing = st.container()
    if start := page_start(f"sources-{collection}-{query}", total):
        shown, _ = sources.page(start, PAGE, query, among)
    if shown:
        columns = [
            t("Title"),
            t("Date"),
            t("Collection"),
            t("Length"),
        ]
        with listing:
            safe.show(table(columns, map(_row, shown)))
    if query:
        _passages(query, among, bool(total))
    elif not total:
        safe.show(quiet(t("This collection has no sources yet.")))


def length(source: Source) -> str:
    if source.messages:
        return count(source.messages, t("message|messages"))
    if source.pages:
        return count(source.pages, t("page|pages"))
    return count(source.fragments, t("fragment|fragments"))


def _row(source: Source) -> list[h.Node]:
    symbol = (
        "forum" if source.kind == "conversation" else "attach_file" if source.attached_to else "description"
    )
    unread = bool(source.unread) and badge(t("Partly read"), "warn")
    missing = source.missing and [" ", badge(t("Missing"), "warn")]
    title = h.span(".titled")[
        icon(symbol), h.span[clicks.button("link", "source", source.id)[source.title], " ", unread, missing]
    ]
    return [title, day(source.date, source.precision), collection_name(source.collection), length(source)]


def _passages(query: str, collections: list[str], has_titles: bool) -> None:
    found = legajo().sources.matches(query, filters=Filters(collections=collections))
    passages = [
        h.div(".passage")[
            clicks.button("link", "fragment", piece.fragment)[piece.title],
            quiet(whereabouts(piece)),
            h.p[piece.text],
        ]
        for piece in found.evidence[:PASSAGES_SHOWN]
    ]
    safe.show(
        bool(passages) and h.h4[t("Matching passages")],
        map(notice, found.notices),
        passages,
    )
    if not (passages or has_titles):
        advice = t("Try other words, or all collections.") if collections else t("Try other words.")
        empty("search_off", t("Nothing matches your search"), advice)
