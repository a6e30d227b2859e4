"""A second opinion on the best passages, from a model that reads each one with the question."""

from typing import NamedTuple

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.growing import Rows
from tools.context.arrays.vectors import Scores
from tools.context.question.terms import Question
from tools.language.sentences import split_sentences
from tools.models.reranker import Reranker

LEAST_READ, MOST_READ, WORDS_READ = 6, 24, 1600
SHORT, LONGEST, MOST_SENTENCES = 40, 250, 12
# A verdict counts by its distance from the median verdict, and again by how far it exceeds LIKELY.
WEIGHT_OF_OWN, WEIGHT_OF_VERDICT, WEIGHT_OF_LIKELY, LIKELY = 0.6, 0.25, 0.3, -2.0


class Reranked(NamedTuple):
    scores: Scores
    verdicts: dict[int, float]
    """The model's log odds that each row that it read answers the question."""


def rerank(question: Question, rows: Rows, scores: Scores, corpus: Corpus, reranker: Reranker) -> Reranked:
    best = np.argsort(-scores, kind="stable")[:MOST_READ]
    best = best[~corpus.in_report[rows[best]]]  # The reranker misjudges a report's pages of tables.
    fitting = corpus.passages.words[rows[best]].clip(max=LONGEST).cumsum().searchsorted(WORDS_READ)
    best = best[: max(LEAST_READ, fitting)]
    texts = corpus.texts(rows[best])
    best = best[np.isin(rows[best], list(texts))]
    if not len(best):
        return Reranked(scores, {})
    read = rows[best].tolist()
    verdicts = np.concatenate([verdicts_on(question, [texts[row]], row, corpus, reranker) for row in read])
    opinion = np.zeros_like(scores)
    opinion[best] = WEIGHT_OF_VERDICT * (verdicts - np.median(verdicts))
    opinion[best] += WEIGHT_OF_LIKELY * (verdicts - LIKELY).clip(0)
    # A short opening scores for its title's words, which tell the document but not the place in it. Its lead
    # goes to the reranker's favourite in that document.
    version = corpus.wholes.of[rows[best]]
    is_heading = (rows[best] == corpus.wholes.starts[version]) & (corpus.passages.words[rows[best]] < SHORT)
    for at in np.flatnonzero(is_heading & ~corpus.is_message[rows[best]]):
        own = version == version[at]
        favourite = best[own][verdicts[own].argmax()]
        opinion[favourite] += WEIGHT_OF_OWN * max(scores[best[at]] - scores[favourite], 0)
    return Reranked(WEIGHT_OF_OWN * scores + opinion, dict(zip(read, verdicts.tolist(), strict=True)))


def best_sentence(question: Question, row: int, corpus: Corpus, reranker: Reranker) -> float:
    """The reranker's best verdict on a passage's sentences, since one can be lost in a long paragraph."""
    text = "".join(corpus.texts(np.array([row])).values())
    sentences = [text[one.start : one.end].strip() for one in split_sentences(text)][:MOST_SENTENCES]
    return float(verdicts_on(question, sentences or [text], row, corpus, reranker).max())


def verdicts_on(question: Question, parts: list[str], row: int, corpus: Corpus, reranker: Reranker) -> Scores:
    """The reranker's log odds that each of these parts of the passage at `row` answers the question."""
    asked = question.text if corpus.is_message[row] else question.point
    return reranker.scores(asked, [f"{corpus.version_of(row).source.title}. {part}" for part in parts])
