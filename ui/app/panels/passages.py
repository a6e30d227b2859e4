"""A passage in its context and, for a PDF, on its page."""

from collections.abc import Sequence
from contextlib import suppress

import htpy as h
import streamlit as st

from tools.citations.passages import describe
from tools.context.unstored import WEB
from tools.errors import NotFound
from tools.result import Evidence
from tools.text.asides import is_aside
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, notice, quiet
from ui.app.components.widgets import page_start
from ui.app.visit import explained, language, legajo, t
from ui.app.wording import day, name_of

FRAGMENTS_SHOWN = 60
SHARE_STILL_THERE = 0.7


def citation(turn: str, number: str) -> None:
    evidence = legajo().threads.turn(turn).result.evidence[int(number) - 1 :]
    if not evidence:
        raise NotFound("Its source is gone. Ask again.")
    (_rows if evidence[0].query else _show)(evidence[0])


def fragment(fragment_id: str) -> None:
    _show(next(piece for piece in legajo().sources.around(fragment_id) if piece.fragment == fragment_id))


def whereabouts(piece: Evidence) -> str:
    """A passage's date, collection and page."""
    return describe(piece.model_copy(update={"title": ""}), language()).removeprefix(" · ")


def standing_badge(piece: Evidence) -> h.Node:
    """A badge such as "In force" or "Earlier", if the passage has a standing."""
    return piece.standing and badge(
        name_of(piece.standing), "good" if piece.standing == "current" else "warn"
    )


def _rows(piece: Evidence) -> None:
    """Show a cited query's rows, as the model was given them."""
    heads, *rows = (line.split(" | ") for line in piece.text.split("\n"))
    table = h.table[
        h.thead[h.tr[[h.th[head] for head in heads]]],
        h.tbody[[h.tr[[h.td[cell] for cell in row]] for row in rows]],
    ]
    safe.show(
        h.h3[piece.title], quiet(whereabouts(piece)), h.div(".answer")[table, h.pre[h.code[piece.query]]]
    )


def _show(piece: Evidence) -> None:
    stored = piece.collection in legajo().scope.readable and not (piece.url and piece.collection == WEB)
    whole = stored and clicks.button("link", "source", piece.source)[t("See the source")]
    older = t("It is from an earlier version of this source.")
    safe.show(
        h.h3[piece.title, " ", standing_badge(piece)],
        quiet(whereabouts(piece), piece.url and safe.link(piece.url), whole),
        piece.superseded and notice(older),
        reading(_in_context(piece) if stored else [piece], piece),
    )
    if stored and piece.page and (piece.file or "").lower().endswith(".pdf"):
        with explained(), st.container(key="pdf-page"):
            page = t("Page {page}", page=piece.page)
            st.image(legajo().sources.page_image(piece), page, width="stretch", alt=page)


def _in_context(piece: Evidence) -> Sequence[Evidence]:
    """The passage with its neighbours, or alone if its fragment no longer holds the cited text.

    A source that has been read again is split differently, so an old fragment id may now name other text.
    """
    legajo().sources.get(piece.source)
    with suppress(NotFound):
        around = legajo().sources.around(piece.fragment)
        cited, there = set(piece.text.split()), next(one for one in around if one.fragment == piece.fragment)
        if len(cited.intersection(there.text.split())) >= SHARE_STILL_THERE * len(cited):
            return around
    return [piece]


def paged_reading(key: str, fragments: Sequence[Evidence]) -> None:
    start = page_start(key, len(fragments), FRAGMENTS_SHOWN)
    safe.show(reading(fragments[start : start + FRAGMENTS_SHOWN]))


def reading(pieces: Sequence[Evidence], cited: Evidence | None = None) -> h.Element:
    """Fragments that follow each other, with each heading and day once, and the cited passage marked."""
    sections, above = [], None
    has_days = len({piece.date for piece in pieces}) > 1
    for piece in pieces:
        heading, text = _headed(piece)
        heading = day(piece.date) if has_days else heading
        title = heading not in ("", above, piece.title) and h.h4[heading]
        above = heading
        if cited and cited.fragment == piece.fragment:
            passage = _headed(cited)[1]
            before, found, after = text.partition(passage)
            sections.append(
                h.section[title, h.p[(before, h.mark[found], after) if found else h.mark[passage]]]
            )
        else:
            sections.append(h.section(class_={"around": bool(cited)})[title, h.p[_lines(text)]])
    return h.div(".reading")[sections]


def _lines(text: str) -> list[h.Node]:
    return [h.span(".aside")[line] if is_aside(line) else line for line in text.splitlines(keepends=True)]


def _headed(piece: Evidence) -> tuple[str, str]:
    heading = (piece.heading or "").split(" · ")[-1]
    return heading, piece.text.removeprefix(f"{heading}\n")
