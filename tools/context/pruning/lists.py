"""Choosing every conversation and document that a list or a chronology asks for."""

from dataclasses import replace

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import bounds
from tools.context.evidence import Pick, whole_fragment
from tools.context.links.spreading import Arrival, Spreader
from tools.context.pruning.selection import Selection, holding_name
from tools.context.pruning.topics import (
    LEAST_TOPIC,
    SURE_TOPIC,
    ScoringModels,
    best_rows,
    is_titled,
    on_topic,
    read_closely,
    topic_scores,
)
from tools.context.scoring.signals import Signals
from tools.context.settings import EdgeKind
from tools.library.fragments.analysis import ASKS, COUNTED_PERIOD

MAYBE_PERIOD, LIKELY_PERIOD = 0.2, 0.75
MOST_OUTSIDE = 3
MOST_TYPES_READ = 5000


def choose_list(signals: Signals, models: ScoringModels) -> Selection:
    """A passage of each item on the question's topic and in its window, by date.

    The topic is settled over the whole workspace first, so an empty window is never filled with strays.
    """
    corpus, view, question = signals.corpus, signals.view, signals.question
    items, wording = corpus.items, question.wording
    named = view.rows.copy()
    for name in question.proper_names:
        named &= holding_name(name, view, items)[items.of]
    for _, rows in question.identifiers:
        named &= np.isin(items.of, items.of[rows])
    chosen = items.best(named) > 0
    scores = np.ones(len(items), np.float32)
    senders: dict[int, Arrival] = {}
    # A client's chronology is all of its story, whichever part of it the question has in mind.
    if question.terms and not (wording.shape == "chronology" and question.proper_names):
        matches = np.where(chosen, topic_scores(signals), 0)
        if not _is_borne_out(matches, signals):
            # The supposed topic was only a way of asking for a list. Its names still count.
            for name in question.names:
                chosen &= holding_name(name, view, items)
            names = [term.word for name in question.names for term in name.terms]
            wording = question.wording = replace(wording, topic=names)
        else:
            scores = read_closely(matches, signals, models)
            matching, senders = on_topic(scores, signals)
            # An identifier is surer than the words around it, which may only spell it out.
            chosen = matching if matching.any() or not question.identifiers else chosen
    if wording.shape == "chronology" and chosen.any() and not chosen.all():
        for row, path in _linked_to(signals, view.rows & chosen[items.of]).items():
            if not chosen[item := int(items.of[row])]:
                chosen[item], scores[item], senders[item] = True, LEAST_TOPIC, path

    in_window = np.ones(len(corpus), bool)
    if wording.windows:
        in_window = np.any([_inside(signals, at) for at in range(len(wording.windows))], axis=0)
    wanted = view.rows & chosen[items.of]
    found = best_rows(signals, wanted & in_window)
    if wording.type and wording.shape == "list":
        # Types come from cue words, so where none is found, the sources asked about are still listed.
        typed = _of_type(signals, wanted & in_window)
        found = (
            typed if len(typed) or not (wording.windows or wording.topic or wording.identifiers) else found
        )
    if wording.shape == "chronology" or (len(found) and wording.hints.deadlines):
        found = sorted_union(found, _telling_of_time(signals, wanted & in_window))
    found = found[np.argsort(corpus.day[found], kind="stable")]

    def pick(row: int) -> Pick:
        item = int(items.of[row])
        return whole_fragment(corpus, corpus.fragments.of[row], scores[item], senders.get(item))

    if len(found):
        picks = {one.first: one for one in map(pick, found)}
        return Selection(list(picks.values()), [], min(1.0, 0.5 + float(scores[chosen].max()) / 2))
    if wanted.any() and wording.windows:
        return Selection(
            [], [pick(row) for row in _nearest_in_time(signals, best_rows(signals, wanted))], 0.5
        )
    nearest = best_rows(signals, view.rows & (items.of == np.argmax(scores)) & bool(question.terms))
    return Selection([], [pick(row) for row in nearest])


def _is_borne_out(matches: Scores, signals: Signals) -> bool:
    """Whether the sources confirm that there is a topic.

    The less the wording suggests one, the more is required: first a good match, and then a title too.
    """
    doubt = signals.question.wording.hints.period_only
    return bool(
        doubt <= MAYBE_PERIOD
        or (matches.max() >= SURE_TOPIC and (doubt <= LIKELY_PERIOD or is_titled(signals)))
    )


def _linked_to(signals: Signals, among: Mask) -> dict[int, Arrival]:
    """The rest of the same story: the rows that references, file numbers, attachments or changes reach."""
    seeds = dict.fromkeys(
        signals.corpus.fragments.starts[among[signals.corpus.fragments.starts]].tolist(), 1.0
    )
    loose: tuple[EdgeKind, ...] = ("similarity", "reply", "same_people")
    return Spreader(signals.view, signals.match.settings, signals.direct, without=loose).spread(seeds)


def _inside(signals: Signals, at: int) -> Mask:
    view, wording = signals.view, signals.question.wording
    # "After March but before June" is the span between, not two open ends.
    open_ended = any(None in (window.start, window.end) for window in wording.windows)
    window = wording.window if open_ended and wording.window else wording.windows[at]
    inside = view.dated_in(window) | (view.reports_on(window)[signals.corpus.wholes.of] & bool(wording.topic))
    return inside | (view.mentioning(window) if wording.hints.counts_mentions else False)


def _of_type(signals: Signals, among: Mask) -> Rows:
    """A row of each fragment of the type asked for."""
    corpus, wanted = signals.corpus, signals.question.wording.type
    # A fragment is stored as a question only if it ends in one, and most hold the reply too.
    rows = signals.view.find((ASKS,)) if wanted == "question" else np.zeros(0, np.intp)
    starts = corpus.fragments.starts[corpus.fragments.best(among)]
    latest = starts[np.argsort(corpus.day[starts], kind="stable")[-MOST_TYPES_READ:]]
    typed = [
        at for at, one in corpus.read(corpus.fragments.of[latest].tolist()).items() if one.type == wanted
    ]
    return sorted_union(corpus.fragments.starts[typed], rows[among[rows]])


def _telling_of_time(signals: Signals, among: Mask) -> Rows:
    """Passages that name a date or a period; in a long report, only on the pages that match."""
    corpus = signals.corpus
    rows = sorted_union(corpus.mentions[:, 0], signals.view.find((COUNTED_PERIOD,)))
    short = corpus.items.words[corpus.items.of[rows]] < 3000
    return rows[
        among[rows]
        & (short | (signals.match.likeness.held(corpus.fragments)[corpus.fragments.of[rows]] > 0.8))
    ]


def _nearest_in_time(signals: Signals, rows: Rows) -> Rows:
    window = signals.question.wording.window
    assert window is not None
    (start, end), days = bounds(window), signals.corpus.day[rows]
    return rows[np.argsort(np.maximum(start - days, days - end + 1), kind="stable")[:MOST_OUTSIDE]]
