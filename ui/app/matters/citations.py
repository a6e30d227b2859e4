"""Citations and workings outside a thread. A citation names its fragment, since there is no turn to name."""

from collections.abc import Sequence

import htpy as h

from tools.result import Evidence, Working
from ui.app import safe
from ui.app.components import clicks
from ui.app.visit import t


def citation(number: int, fragment: str, title: str) -> h.Element:
    named = {"title": title, "aria-label": t("Citation {number}", number=number)}
    return clicks.button("cite", "cited", fragment, **named)[number]


def citing(evidence: Sequence[Evidence]) -> safe.Cite:
    def cite(number: int) -> h.Node:
        if not 0 < number <= len(evidence):
            return None
        return citation(number, evidence[number - 1].fragment, evidence[number - 1].title)

    return cite


def workings(worked: Sequence[Working]) -> h.Node:
    listed = [h.li[h.span[h.b[working.result], " = ", working.steps]] for working in worked]
    return bool(listed) and h.details(".sources")[h.summary[t("How it was worked out")], h.ul[listed]]
