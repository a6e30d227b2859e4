"""A passage in its context and, for a PDF, on its page."""

import htpy as h
import streamlit as st

from tools.citations.passages import describe
from tools.errors import NotFound
from tools.result import Evidence
from tools.storage.threads import PastTurn
from ui.app import clicks, safe
from ui.app.pieces import badge, notice, quiet
from ui.app.visit import explained, language, legajo, t
from ui.app.wording import name_of


def find_turn(thread: str, turn: str) -> PastTurn:
    for past in legajo().threads.turns(thread):
        if past.id == turn:
            return past
    raise NotFound(t("Esa respuesta ya no existe. Elige otra.", "That answer is gone. Choose another."))


def citation(thread: str, turn: str, number: str) -> None:
    evidence = find_turn(thread, turn).result.evidence[int(number) - 1 :]
    if not evidence:
        raise NotFound(t("Su fuente se ha eliminado. Pregunta de nuevo.", "Its source is gone. Ask again."))
    _show(evidence[0])


def fragment(fragment_id: str) -> None:
    _show(next(piece for piece in legajo().sources.around(fragment_id) if piece.fragment == fragment_id))


def whereabouts(piece: Evidence) -> str:
    """Its date, collection and page."""
    return describe(piece.model_copy(update={"title": ""}), language()).removeprefix(" · ")


def standing(piece: Evidence) -> h.Node:
    return piece.standing and badge(
        name_of(piece.standing), "good" if piece.standing == "current" else "warn"
    )


def _show(piece: Evidence) -> None:
    stored = piece.collection in legajo().scope.readable
    whole = stored and clicks.button("link", "source", piece.source)[t("Ver la fuente", "See the source")]
    older = t(
        "Procede de una versión anterior de esta fuente.", "It is from an earlier version of this source."
    )
    safe.show(
        h.h3[piece.title, " ", standing(piece)],
        quiet(whereabouts(piece), piece.url and safe.link(piece.url), whole),
        piece.superseded and notice(older),
        h.div(".reading")[
            [
                _marked(near, piece)
                for near in (legajo().sources.around(piece.fragment) if stored else [piece])
            ]
        ],
    )
    if stored and piece.page and (piece.file or "").lower().endswith(".pdf"):
        with explained(), st.container(key="pdf-page"):
            page = t(f"Página {piece.page}", f"Page {piece.page}")
            st.image(legajo().sources.page_image(piece), page, width="stretch", alt=page)


def _marked(near: Evidence, cited: Evidence) -> h.Node:
    title = near.heading and h.h4[near.heading.split(" · ")[-1]]
    if near.fragment != cited.fragment:
        return h.section(".around")[title, h.p[near.text]]
    before, found, after = near.text.partition(cited.text)
    # Evidence may be messages that are not next to each other, or run on into the next fragment.
    lines = {line.strip() for line in cited.text.splitlines()}
    by_line = [h.mark[line] if line.strip() in lines else line for line in near.text.splitlines(True)]
    if not found and not lines & {line.strip() for line in near.text.splitlines() if line.strip()}:
        return h.section[title, h.p[h.mark[cited.text]]]
    return h.section[title, h.p[(before, h.mark[found], after) if found else by_line]]
