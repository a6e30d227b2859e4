"""A review table's rows as HTML. A citation opens its passage."""

from collections.abc import Sequence

import htpy as h

from tools.reviews.cells import quotation
from tools.reviews.table import LABELS, Cell, Row
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, quiet
from ui.app.visit import t, told
from ui.app.wording import day


def grid(columns: Sequence[str], rows: Sequence[Row]) -> h.Element:
    heads = h.tr[[h.th(scope="col")[name] for name in (t("Document"), *columns)]]
    body = [
        h.tr[_document(row), [h.td(data_column=one.column)[_cell(one)] for one in row.cells]] for row in rows
    ]
    return h.div(".review", tabindex="0")[h.table[h.thead[heads], h.tbody[body]]]


def _document(row: Row) -> h.Element:
    return h.th(scope="row")[
        clicks.button("link", "source", row.source)[row.title],
        quiet(day(row.date)) if row.date else None,
        bool(row.read_with) and h.div(".quiet.clipped")[t("Read with"), ": ", "; ".join(row.read_with)],
    ]


def _cell(cell: Cell) -> h.Node:
    def cite(number: int) -> h.Node:
        if not 0 < number <= len(cell.evidence):
            return None
        piece = cell.evidence[number - 1]
        named = {"title": piece.title, "aria-label": t("Citation {number}", number=number)}
        return clicks.button("cite", "fragment", piece.fragment, **named)[number]

    outdated = cell.outdated and h.div[badge(t("out of date"), "warn")]
    if cell.status == "empty":
        return quiet("—")
    if cell.status == "answered":
        return [outdated, safe.markdown(cell.answer, cite)]
    if cell.status in ("not_stated", "not_found"):
        return [outdated, quiet(told(LABELS[cell.status]))]
    return [
        outdated,
        badge(told(LABELS[cell.status]), "warn" if cell.status == "unverified" else ""),
        [
            h.p(".quoted")[cite(at), " ", quotation(piece, cell.column)]
            for at, piece in enumerate(cell.evidence, 1)
        ],
    ]
