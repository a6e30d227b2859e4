"""Filling a search's word budget with the text that is likeliest, per word, to hold the answer."""

from typing import NamedTuple

import numpy as np

from tools.context.arrays.vectors import Scores
from tools.context.evidence import Pick
from tools.context.scoring.ranking import rank
from tools.context.scoring.reranking import verdicts_on
from tools.context.scoring.signals import Signals
from tools.language.sentences import split_sentences
from tools.models.reranker import Reranker

# A further passage of a page that is already listed adds less than a new page does.
SAME_PAGE, WORDS_OF_A_PAGE = 0.3, 150
# The best passages over LONG words are divided into parts of at least SHORTEST_PART.
MOST_DIVIDED, LONG, SHORTEST_PART, WEIGHT_OF_VERDICT = 12, 80, 24, 0.4
OVERHEAD, LENGTH_MATTERS = 5, 0.7


class _Excerpt(NamedTuple):
    place: int
    """Its passage's place in the ranking."""
    words: int
    worth: float
    span: tuple[int, int] | None = None


def fill_budget(signals: Signals, words: int, reranker: Reranker | None) -> list[Pick]:
    corpus, ranking = signals.corpus, rank(signals, reranker=reranker)
    if not len(ranking.rows):
        return []
    rows, sizes = ranking.rows, corpus.passages.words[ranking.rows]
    repeats = np.ones(len(rows), bool)
    repeats[np.unique(corpus.sections.of[rows], return_index=True)[1]] = False
    of_pages = np.where(repeats, 1 / SAME_PAGE, 1) * _cost(WORDS_OF_A_PAGE)
    worth = ranking.activation / np.where(corpus.in_report[rows], of_pages, _cost(sizes))
    order = np.argsort(-worth, kind="stable")
    fitting = order[: sizes[order].cumsum().searchsorted(words, side="right") + 1].tolist()
    parts, divided = [], 0
    for at in sorted({*fitting, *range(len(rows))[:MOST_DIVIDED]}):
        row = rows.item(at)
        is_divisible = sizes[at] > LONG and not (corpus.in_report[row] or corpus.column["is_table"][row])
        if reranker and is_divisible and divided < MOST_DIVIDED:
            parts += _divided(at, row, ranking.activation.item(at), signals, reranker)
            divided += 1
        else:
            parts.append(_Excerpt(at, int(sizes[at]), worth.item(at)))

    parts = _best_first(parts)
    kept = parts[: max(1, int(np.cumsum([part.words for part in parts]).searchsorted(words, side="right")))]
    best = max(part.worth for part in kept)
    picks: list[Pick] = []
    for part in _rejoined(kept):
        row, score = rows.item(part.place), part.worth / best if picks else 1.0
        picks.append(Pick(row, row, score, ranking.arrivals.get(row), span=part.span))
    return picks


def _cost(words: Scores | int) -> Scores:
    return np.asarray((words + OVERHEAD) ** LENGTH_MATTERS)


def _divided(place: int, row: int, activation: float, signals: Signals, reranker: Reranker) -> list[_Excerpt]:
    """A long passage cut into runs of sentences, which share its activation by the reranker's verdicts."""
    text = "".join(signals.corpus.texts(np.array([row])).values())
    cuts = [0]
    for sentence in split_sentences(text):
        before, after = len(text[cuts[-1] : sentence.start].split()), len(text[sentence.start :].split())
        if before >= SHORTEST_PART and after >= SHORTEST_PART // 2:
            cuts.append(sentence.start)
    spans = list(zip(cuts, [*cuts[1:], len(text)], strict=True))
    texts = [text[start:end] for start, end in spans]
    odds = np.exp(WEIGHT_OF_VERDICT * verdicts_on(signals.question, texts, row, signals.corpus, reranker))
    return [
        _Excerpt(place, len(one.split()), float(activation * share / _cost(len(one.split()))), span)
        for one, span, share in zip(texts, spans, odds / odds.sum(), strict=True)
    ]


def _best_first(parts: list[_Excerpt]) -> list[_Excerpt]:
    """The parts by worth, except that the best match leads whatever its length."""
    lead = max((part for part in parts if not part.place), key=lambda part: part.worth)
    return sorted(parts, key=lambda part: (part != lead, -part.worth))


def _rejoined(parts: list[_Excerpt]) -> list[_Excerpt]:
    """Parts that touch become one, where the better of them stood."""
    joined: list[_Excerpt] = []
    for part in sorted(parts, key=lambda part: (part.place, part.span)):
        last = joined[-1] if joined else part
        if last.place == part.place and last.span and part.span and last.span[1] == part.span[0]:
            joined[-1] = _Excerpt(
                part.place, last.words + part.words, max(last.worth, part.worth), (last.span[0], part.span[1])
            )
        else:
            joined.append(part)
    return _best_first(joined)
