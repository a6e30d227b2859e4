"""Which of the passages behind the best one are on the same point."""

import numpy as np

from tools.context.arrays.terms import Mask
from tools.context.scoring.ranking import Ranking
from tools.context.scoring.reranking import verdicts_on
from tools.context.scoring.signals import Signals
from tools.models.reranker import Reranker

# These leave no doubt of what they join. The others may have no more in common than a person or a file.
TIGHT = {"amendment", "attachment"}
# Its cosine with the question, plus that with the passage that it was reached from.
LEAST_LIKENESS = 0.48
# A short reply repeats nothing of the subject: "ok, let's make it the 21st".
SHORT, LEAST_IF_SHORT = 25, 0.3
# In the reranker's log odds.
UNLIKELY, LIKELY, CLEAR, FAR_BEHIND = -6.0, -2.0, 1.0, 7.0


def is_on_the_point(
    row: int, ranking: Ranking, named: Mask, signals: Signals, reranker: Reranker | None
) -> bool:
    """`named` are the rows that know of the question's names."""
    corpus, verdicts = signals.corpus, ranking.verdicts
    way = ranking.arrivals.get(row)
    if not way or TIGHT.issuperset(way.via):
        best = max(verdicts.values(), default=-np.inf)
        return row in ranking.reached or best < CLEAR or verdicts.get(row, best) > best - FAR_BEHIND
    # What only resembles the answer, and lacks the name, is the same thing said of somebody else.
    if "similarity" in way.via and not named[row]:
        return False
    to_its_start = corpus.vectors.cosine(way.path[0], row)
    is_alike = signals.match.cosines[row] + to_its_start >= LEAST_LIKENESS
    is_short_reply = way.via == ("reply",) and corpus.passages.words[row] <= SHORT
    is_alike |= is_short_reply and to_its_start >= LEAST_IF_SHORT
    is_alike |= way.via == ("same_people",) and not corpus.is_message[list(way.path)].any()  # An addendum.
    if not reranker or (is_alike and {"reply", *TIGHT}.issuperset(way.via)):
        return bool(is_alike)
    texts = list(corpus.texts(np.array([row])).values())
    least = UNLIKELY if is_alike else LIKELY
    return bool((verdicts_on(signals.question, texts, row, corpus, reranker) >= least).any())
