"""A matter's brief as the page shows it, with its changes as a table."""

import datetime as dt

import htpy as h

from tools.citations.numbering import cited
from tools.matters.brief import CHANGES, Brief
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import table
from ui.app.matters.citations import citing, workings
from ui.app.visit import language, t, told
from ui.app.wording import day


def written(brief: Brief) -> h.Node:
    if not brief.lines:
        return None
    # The lines stay in the sources' language, and the headings follow the screen's.
    prose = {"lines": [line for line in brief.lines if not line.change], "language": language()}
    return h.div(".answer.brief")[
        safe.markdown(brief.model_copy(update=prose).as_result().answer, citing(brief.evidence)),
        _changes(brief),
        workings([working for line in brief.lines for working in line.workings]),
    ]


def _changes(brief: Brief) -> h.Node:
    cite, titles = citing(brief.evidence), {piece.source: piece.title for piece in brief.evidence}
    changes = [(line.change, line.text) for line in brief.lines if line.change]
    rows = []
    for change, text in sorted(changes, key=lambda pair: pair[0].day or dt.date.min):
        before, _, after = text.rpartition(" → ")
        rows.append(
            [
                change.subject,
                (change.old, " ", map(cite, cited(before))),
                (change.new, " ", map(cite, cited(after))),
                day(change.day),
                clicks.button("link", "source", change.source)[titles.get(change.source)],
            ]
        )
    columns = [t("What"), t("Old value"), t("New value"), t("Date"), t("Source")]
    return bool(rows) and (h.h3[told(CHANGES)], h.div(".changes")[table(columns, rows)])
