"""Choosing the few passages that answer a question of fact, or none."""

import numpy as np

from tools.context.analysis import COUNTED_PERIOD
from tools.context.choice import Choice, knowing
from tools.context.corpus import Mask
from tools.context.evidence import Pick, whole_fragment
from tools.context.ranking import Ranking, facets, own_scores, rank
from tools.context.signals import Signals
from tools.context.terms import Rows
from tools.timeline.periods import asks_for_deadlines

MOST_FRAGMENTS = 6
LEAST_ACTIVATION = 0.08
LEAST_STRENGTH = 0.3
SOMEONE_ELSES_BY = 0.25
MOST_PERIODS = 5


def choose_facts(signals: Signals, asked: Signals) -> Choice:
    """`asked` is the user's own question, whose names bind any other wording of it."""
    if not signals.match.settings.prune:
        ranking = rank(signals)
        return Choice(_picks(signals, ranking, [*ranking.seeds, *ranking.arrivals]), [], 1.0, ranking.seeds)
    ranking = rank(signals, _about_what_is_named(asked))
    found = strength(signals, ranking.rows[:3])
    if found < LEAST_STRENGTH or is_about_someone_else(signals):
        ranking = rank(signals)
        return Choice([], _picks(signals, ranking, list(ranking.rows[:1])), min(found, LEAST_STRENGTH))
    strong = ranking.rows[ranking.activation >= LEAST_ACTIVATION * ranking.activation[0]]
    picks = _picks(signals, ranking, list(strong))[:MOST_FRAGMENTS]
    for versions in facets(signals):
        picks += _picks(
            signals, ranking, list(ranking.rows[versions[signals.corpus.wholes.of[ranking.rows]]][:1])
        )
    if asks_for_deadlines(signals.question.wording.text):
        picks += _picks(signals, ranking, list(_counted_periods(signals, ranking, picks)))
    return Choice(list({pick.first: pick for pick in picks}.values()), [], found, ranking.seeds)


def _picks(signals: Signals, ranking: Ranking, rows: list[int]) -> list[Pick]:
    """The fragments of these rows, once each: a message alone seldom makes sense."""
    activation = dict(zip(ranking.rows.tolist(), ranking.activation.tolist(), strict=True))
    picks: dict[int, Pick] = {}
    for row in rows:
        fragment = int(signals.corpus.fragments.of[row])
        path = ranking.arrivals[row].path if row in ranking.arrivals else ()
        picks.setdefault(fragment, whole_fragment(signals.corpus, fragment, activation[row], path))
    return list(picks.values())


def _about_what_is_named(signals: Signals) -> Mask:
    """An answer starts from a source that holds the question's identifier, and knows one of its names."""
    corpus, question = signals.corpus, signals.question
    versions = signals.view.versions.copy()
    if cited := [rows for identifier, rows in question.identifiers if identifier.kind != "amount"]:
        versions &= np.isin(np.arange(len(versions)), corpus.wholes.of[np.concatenate(cited)])
    if question.proper_names:
        versions &= np.any(
            [knowing(name, signals.view, corpus.wholes) for name in question.proper_names], axis=0
        )
    return np.asarray(versions[corpus.wholes.of])


def strength(signals: Signals, rows: Rows) -> float:
    """From 0 to 1: the better of how near the best passages are in meaning and how many terms they hold."""
    if not len(rows):
        return 0.0
    return max(coverage(signals, rows), float(signals.match.cosines[rows].max()))


def coverage(signals: Signals, rows: Rows) -> float:
    """The largest share of the question's terms, by rarity, in one of these passages and around it."""
    corpus, likeness = signals.corpus, signals.match.likeness
    if not signals.question.terms:
        return 1.0
    inside, around = (likeness.held(level)[level.of[rows]] for level in (corpus.fragments, corpus.sections))
    return float((inside + around).max() / 2)


def someone_elses_lead(signals: Signals) -> float:
    """Log odds that the answer is what another person in their conversations says of themselves."""
    corpus, rows = signals.corpus, signals.pool
    if sum(bool(name.speakers) for name in signals.question.names) != 1:
        return -np.inf
    present = np.isin(corpus.sections.of[rows], corpus.sections.of[signals.spoken])
    knows_them = signals.named[corpus.wholes.of[rows]] > 0
    theirs = signals.spoken[rows] | (~corpus.is_message[rows] & knows_them)
    others = ~theirs & present & signals.of_oneself[rows]
    if not others.any() or not theirs.any():
        return -np.inf
    scores = own_scores(signals, rows, leaving_out=("speaker", "of_oneself")) + 1.5 * signals.of_oneself[rows]
    return float(np.logaddexp.reduce(scores[others]) - np.logaddexp.reduce(scores[theirs]))


def is_about_someone_else(signals: Signals) -> bool:
    return someone_elses_lead(signals) > SOMEONE_ELSES_BY


def _counted_periods(signals: Signals, ranking: Ranking, picks: list[Pick]) -> Rows:
    """Periods that run from an event, in the sources that the answer rests on."""
    wholes = signals.corpus.wholes.of
    counted = np.isin(ranking.rows, signals.view.find((COUNTED_PERIOD,)))
    return ranking.rows[counted & np.isin(wholes[ranking.rows], wholes[[pick.first for pick in picks]])][
        :MOST_PERIODS
    ]
