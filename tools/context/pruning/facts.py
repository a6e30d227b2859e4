"""Choosing the few passages that answer a question of fact, and what came later on the same point."""

from itertools import islice

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.evidence import Pick
from tools.context.pruning.confidence import confidence
from tools.context.pruning.selection import Selection, holding_name
from tools.context.question.terms import QuestionName
from tools.context.scoring.facets import facets
from tools.context.scoring.ranking import Ranking, rank
from tools.context.scoring.reranking import verdicts_on
from tools.context.scoring.signals import Signals
from tools.library.fragments.analysis import COUNTED_PERIOD
from tools.models.reranker import Reranker

# Edges whose ends are surely related. The ends of others may share no more than a person or a file.
TIGHT = {"amendment", "attachment", "update"}
# The least sum of a reached passage's cosines with the question and with the seed that it was reached from.
LEAST_LIKENESS = 0.48
# A short reply repeats nothing of the subject: "ok, let's make it the 21st".
SHORT, LEAST_IF_SHORT = 25, 0.3
# In the reranker's log odds.
UNLIKELY, LIKELY, CLEAR, FAR_BEHIND = -6.0, -2.0, 1.0, 7.0

MOST_PASSAGES, MOST_AMENDMENTS, MOST_CHAINED, MOST_PERIODS = 9, 3, 4, 5
LEAST_SHARE, MOST_WEIGHED = 0.04, 14
ABOUT = 0.3


def choose_facts(signals: Signals, reranker: Reranker | None) -> Selection:
    if not signals.match.settings.prune:
        ranking = rank(signals)
        return Selection(
            _picks(signals, ranking, [*ranking.seeds, *ranking.arrivals]), [], 1.0, ranking.seeds
        )
    named = _about_what_is_named(signals)
    ranking = rank(signals, named, reranker)
    sure = confidence(signals, ranking, reranker)
    if sure.outcome == "near":
        return Selection([], _picks(signals, ranking, ranking.rows[:1].tolist()), sure.chance, doubtful=True)
    if sure.outcome == "nothing":
        nearest = rank(signals)
        return Selection([], _picks(signals, nearest, nearest.rows[:1].tolist()), sure.chance)
    best = ranking.seeds[0]
    rest = ranking.rows[(ranking.activation >= LEAST_SHARE) & (ranking.rows != best)][:MOST_WEIGHED].tolist()
    on_the_point = (
        row
        for row in rest
        if signals.query.hints.story or _is_on_the_point(row, ranking, named, signals, reranker)
    )
    rows = [best, *islice(on_the_point, MOST_PASSAGES - 1)]
    rows += _amendments(ranking, rows[:1])
    rows += _chained(signals, ranking, rows)[:MOST_CHAINED]
    for versions in facets(signals):
        rows += ranking.rows[versions[signals.corpus.wholes.of[ranking.rows]]][:1].tolist()
    if signals.question.wording.hints.deadlines:
        rows += _counted_periods(signals, ranking, rows).tolist()
    picks = _picks(signals, ranking, list(dict.fromkeys(rows)))
    return Selection(picks, [], sure.chance, ranking.seeds, doubtful=sure.outcome == "hedge")


def _is_on_the_point(
    row: int, ranking: Ranking, named: Mask, signals: Signals, reranker: Reranker | None
) -> bool:
    """Whether a passage belongs beside the best one. `named` are the rows that know the question's names."""
    corpus, verdicts = signals.corpus, ranking.verdicts
    way = ranking.arrivals.get(row)
    if not way or TIGHT.issuperset(way.via):
        best = max(verdicts.values(), default=-np.inf)
        return row in ranking.reached or best < CLEAR or verdicts.get(row, best) > best - FAR_BEHIND
    # A passage that only resembles the answer, and lacks the name, says the same of somebody else.
    if "similarity" in way.via and not named[row]:
        return False
    to_its_start = corpus.cosine(way.path[0], row)
    is_alike = signals.match.cosines[row] + to_its_start >= LEAST_LIKENESS
    is_short_reply = way.via == ("reply",) and corpus.passages.words[row] <= SHORT
    is_alike |= is_short_reply and to_its_start >= LEAST_IF_SHORT
    is_alike |= way.via == ("same_people",) and not corpus.is_message[list(way.path)].any()  # An addendum.
    if not reranker or (is_alike and {"reply", *TIGHT}.issuperset(way.via)):
        return bool(is_alike)
    texts = list(corpus.texts(np.array([row])).values())
    least = UNLIKELY if is_alike else LIKELY
    return bool((verdicts_on(signals.question, texts, row, corpus, reranker) >= least).any())


def _picks(signals: Signals, ranking: Ranking, rows: list[int]) -> list[Pick]:
    """The fragments of these rows, once each: a message alone seldom makes sense."""
    fragments = signals.corpus.fragments
    activation = dict(zip(ranking.rows.tolist(), ranking.activation.tolist(), strict=True))
    picks: dict[int, Pick] = {}
    for place, row in enumerate(rows):
        arrival = ranking.arrivals.get(row)
        # A reply or amendment to a better passage is shown as such, however well it matches by itself.
        if (
            (way := ranking.reached.get(row))
            and way.kind in ("reply", "amendment", "update")
            and way.path[-2] in rows[:place]
        ):
            arrival = way
        at = fragments.of.item(row)
        pick = picks.get(at) or Pick(
            fragments.starts.item(at), fragments.ends.item(at) - 1, activation[row], arrival
        )
        picks[at] = pick._replace(matching=(*pick.matching, row))
    return list(picks.values())


def _amendments(ranking: Ranking, rows: list[int]) -> list[int]:
    """The passages that cite the clauses in `rows` by number, or update them. Those are never shown alone."""
    return [
        row
        for row in ranking.rows.tolist()
        if (way := ranking.reached.get(row))
        and (way.via == ("amendment",) or {*way.via} == {"update"})
        and way.path[0] in rows
    ][:MOST_AMENDMENTS]


def _about_what_is_named(signals: Signals) -> Mask:
    """Where an answer may start: the rows of sources with the question's identifier and one of its names."""
    corpus, question = signals.corpus, signals.question
    versions = signals.view.versions.copy()
    if cited := [rows for identifier, rows in question.identifiers if identifier.kind != "amount"]:
        versions &= np.isin(np.arange(len(versions)), corpus.wholes.of[np.concatenate(cited)])
    rows = versions[corpus.wholes.of]
    if question.proper_names:
        knows = np.any([_near(name, signals) for name in question.proper_names], axis=0)
        rows &= knows if knows.any() else True
    return np.asarray(rows)


def _near(name: QuestionName, signals: Signals) -> Mask:
    """The rows that know of a name. A long report that mentions it in passing counts on that page alone."""
    corpus, view = signals.corpus, signals.view
    throughout = holding_name(name, view, corpus.wholes)[corpus.wholes.of]
    throughout &= (name.about >= ABOUT)[corpus.wholes.of] | ~corpus.in_report
    return np.asarray(throughout | holding_name(name, view, corpus.sections)[corpus.sections.of])


def _chained(signals: Signals, ranking: Ranking, rows: list[int]) -> list[int]:
    """A row of each source linked to one that the question names, even if it shares no word with it."""
    wholes = signals.corpus.wholes.of
    held = set(wholes[rows].tolist())
    if signals.question.speakers or held.isdisjoint(signals.named_sources(exactly=True)):
        return []
    linked: dict[int, int] = {}
    for row in ranking.rows[ranking.activation >= signals.match.settings.floor].tolist():
        way = ranking.arrivals.get(row)
        if way and {*way.via} <= {"reference", "shared_identifier", "attachment"} and wholes[row] not in held:
            linked.setdefault(wholes[row], row)
    return list(linked.values())


def _counted_periods(signals: Signals, ranking: Ranking, rows: list[int]) -> Rows:
    """The passages with periods that run from an event, in the sources that the answer rests on."""
    wholes = signals.corpus.wholes.of
    counted = np.isin(ranking.rows, signals.view.find((COUNTED_PERIOD,)))
    return ranking.rows[counted & np.isin(wholes[ranking.rows], wholes[rows])][:MOST_PERIODS]
