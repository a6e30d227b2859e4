"""Whether the best passages answer the question at all."""

from typing import Literal, NamedTuple

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.vectors import Scores
from tools.context.pruning.gaps import unknown_names
from tools.context.scoring.ranking import Ranking, own_scores
from tools.context.scoring.reranking import best_sentence
from tools.context.scoring.signals import Signals
from tools.language import clauses
from tools.models.reranker import Reranker

BEST, AROUND_THE_BEST, SHORTEST_PARAGRAPH = 5, 10, 50
# All in log odds. The reranker was trained on prose, and underrates messages, clauses and tables.
CERTAIN, SURE, LEAST_IN_PROSE, LEAST_UNHEDGED, LEAST_NEAR, LEAST = 10.0, 3.0, -1.0, -2.5, -5.0, -7.0
WEIGHT_OF_LEAD, LONGEST_LEAD, WEIGHT_OF_WORDS, FOR_A_STRANGER = 0.5, 4.0, 6.0, -3.0
EVEN_STRENGTH, WEIGHT_OF_STRENGTH = 0.41, 40.0
UNRELATED, WEIGHT_OF_DISTANCE = 0.2, 30.0
FEW_WORDS, EVERY_WORD = 3, 0.95
SOMEONE_ELSES_BY, WEIGHT_OF_VERDICTS, UNREAD = -0.3, 0.1, -10.0


class Confidence(NamedTuple):
    odds: float
    outcome: Literal["answer", "hedge", "near", "nothing"]
    """"hedge" answers with a warning. "near" gives no answer, but a passage that is worth a look."""

    @property
    def chance(self) -> float:
        return float(1 / (1 + np.exp(-self.odds / SURE)))


def confidence(signals: Signals, ranking: Ranking, reranker: Reranker | None) -> Confidence:
    question, rows = signals.question, ranking.rows
    if not len(rows) or _someone_elses_lead(signals, ranking.verdicts) > SOMEONE_ELSES_BY:
        return Confidence(LEAST, "nothing")
    if ranking.numbered or all(term.word.filler for term in question.terms):
        return Confidence(CERTAIN, "answer")
    is_prose = _is_prose(signals, rows)
    if reranker and ranking.verdicts and not signals.corpus.in_report[rows[0]]:
        odds = _by_the_reranker(signals, ranking, reranker if is_prose else None)
    else:
        odds = WEIGHT_OF_STRENGTH * (float(strength(signals, rows[:BEST]).max()) - EVEN_STRENGTH)
    if unknown_names(signals, int(rows[0])):
        # In a short question, the name is what is being asked about.
        is_incidental = len(question.terms) > FEW_WORDS or signals.match.foreign[rows[0]]
        odds += FOR_A_STRANGER
        return Confidence(odds, "answer" if is_incidental and odds >= LEAST_IN_PROSE else "nothing")
    has_every_word = _held(signals, rows[:1]) >= EVERY_WORD
    if is_prose and odds < LEAST_IN_PROSE and not has_every_word:
        return Confidence(odds, "near" if odds >= LEAST_NEAR else "nothing")
    if odds < LEAST and not has_every_word:
        return Confidence(odds, "nothing")
    return Confidence(odds, "answer" if odds >= LEAST_UNHEDGED else "hedge")


def strength(signals: Signals, rows: Rows) -> Scores:
    """How well each passage matches, from 0 to 1, by its words and its cosine, with no reranker."""
    corpus, match = signals.corpus, signals.match
    if all(term.word.filler for term in signals.question.terms):
        return np.ones(len(rows), np.float32)
    inside, around = (
        match.likeness.held(level)[level.of[rows]] for level in (corpus.fragments, corpus.sections)
    )
    covered = 0.7 * inside + 0.3 * around
    has_vector = corpus.embedded[corpus.wholes.of[rows]] & (match.vector is not None)
    return np.asarray(
        np.where(has_vector, 0.4 * covered + 0.6 * match.cosines[rows], 0.8 * covered), np.float32
    )


def _held(signals: Signals, rows: Rows) -> float:
    """The largest share of the question's words that one of these passages' fragments holds, from 0 to 1."""
    fragments = signals.corpus.fragments
    return float(signals.match.likeness.held(fragments)[fragments.of[rows]].max())


def _is_prose(signals: Signals, rows: Rows) -> bool:
    corpus, best = signals.corpus, rows[0]
    return not (
        corpus.is_message[rows[:AROUND_THE_BEST]].any()
        or corpus.in_report[best]
        or corpus.column["is_table"][best]
        or np.median(corpus.passages.words[rows[:BEST]]) < SHORTEST_PARAGRAPH
        or any(len(found) for _, found in signals.question.identifiers)
        or any(map(clauses.set_out, corpus.texts(rows[:BEST]).values()))
    )


def _by_the_reranker(signals: Signals, ranking: Ranking, closely: Reranker | None) -> float:
    """Log odds from the reranker's best verdict, its lead over the next, and the question's words found.

    With the reranker `closely`, a doubtful best passage is also read sentence by sentence.
    """
    corpus = signals.corpus
    best, *others = sorted(ranking.verdicts.values(), reverse=True)
    rest = WEIGHT_OF_LEAD * min(best - max(others, default=best), LONGEST_LEAD)
    rest += WEIGHT_OF_WORDS * (_held(signals, ranking.rows[:BEST]) - 0.5)
    if signals.match.vector is not None and corpus.is_indexed:
        rest += WEIGHT_OF_DISTANCE * min(signals.match.cosines[ranking.rows[:BEST]].max() - UNRELATED, 0)
    if closely and best + rest < SURE:
        best = (best + best_sentence(signals.question, int(ranking.rows[0]), corpus, closely)) / 2
    return float(best + rest)


def _someone_elses_lead(signals: Signals, verdicts: dict[int, float]) -> float:
    """Log odds that the best match is what someone other than the person named says of themselves."""
    corpus, rows = signals.corpus, signals.pool
    if sum(bool(name.speakers) for name in signals.question.names) != 1:
        return -np.inf
    present = np.isin(corpus.sections.of[rows], corpus.sections.of[signals.spoken])
    knows_them = signals.named[corpus.wholes.of[rows]] > 0
    theirs = signals.spoken[rows] | (~corpus.is_message[rows] & knows_them)
    others = ~theirs & present & signals.of_oneself[rows]
    if not others.any() or not theirs.any():
        return -np.inf
    scores = own_scores(signals, leaving_out=("speaker", "of_oneself")) + 1.5 * signals.of_oneself[rows]
    read = np.array([verdicts.get(row, UNREAD) for row in rows.tolist()])
    lead = np.logaddexp.reduce(scores[others]) - np.logaddexp.reduce(scores[theirs])
    return float(lead + WEIGHT_OF_VERDICTS * (read[others].max() - read[theirs].max()))
