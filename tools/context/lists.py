"""Choosing every conversation and document that a list asks for, however many there are."""

import numpy as np

from tools.context.corpus import Mask, Scores
from tools.context.evidence import Pick, whole_fragment
from tools.context.facts import Choice
from tools.context.signals import Signals


def choose_list(signals: Signals) -> Choice:
    corpus, view, wording = signals.corpus, signals.view, signals.question.wording
    items = corpus.items
    scores = items.best(np.where(view.rows, signals.direct, -np.inf))
    chosen = view.rows[items.starts]
    if wording.topic:
        chosen &= scores > 0.8 * scores.max()
    for _, rows in signals.question.identifiers:
        chosen &= np.isin(np.arange(len(items)), items.of[rows])
    if wording.window:
        chosen &= items.best(view.dated_in(wording.window))
    best = [rows[np.argmax(signals.direct[rows])] for rows in map(items.rows, np.flatnonzero(chosen))]
    best.sort(key=lambda row: corpus.day[row])
    return Choice(
        [whole_fragment(corpus, corpus.fragments.of[row], 1.0) for row in best], [], float(bool(best))
    )
