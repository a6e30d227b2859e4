"""Which conversations and documents are on a topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.vectors import Scores
from tools.context.links.edges import similarity_edges
from tools.context.links.spreading import Arrival
from tools.context.scoring.likeness import MUCH_ALIKE
from tools.context.scoring.signals import Signals
from tools.models.embedder import Embedder
from tools.models.reranker import Reranker

LEAST_TOPIC, SURE_TOPIC = 0.22, 0.38
LEAST_IF_UNRIVALLED = 0.19
# Shares of the best score. A source that holds every word of the topic can be further behind.
NEAR_THE_BEST, WITH_EVERY_WORD, WORTH_READING = 0.85, 0.6, 0.6
EVERY_WORD = 0.85
EVEN_COSINE, WEIGHT_OF_COSINE = 0.3, 0.5
# A topic is no question, so the cross-encoder's log odds are low even for a text that is on it.
EVEN_ODDS, WEIGHT_OF_ODDS = -5.0, 0.015
MOST_READ, MOST_GROUPED, CHARACTERS_READ = 4, 60, 500
CLEAR_GAP = 0.08
PURE_ENOUGH = 0.95
SAME_MATTER = 0.7
MOST_FOLLOWED = 200


class ScoringModels(NamedTuple):
    embedder: Embedder
    reranker: Callable[[], Reranker | None]
    """Loads the reranker, which is needed only when a topic is in doubt."""


def topic_scores(signals: Signals) -> Scores:
    """For each item, about 0 to 1: how far its best page, or its day of talk, is on the topic."""
    corpus, match = signals.corpus, signals.match
    sections, likeness = corpus.sections, match.likeness
    version = corpus.wholes.of[sections.starts]
    held = likeness.held(sections)
    words = 0.11 * held + 0.24 * likeness.dwelt_on(sections) + 0.06 * likeness.in_titles()[version]
    by_words_alone = ~corpus.embedded[version] | (match.vector is None)
    return _by_item(words + np.where(by_words_alone, 0.3 * held, _meaning(signals)), signals)


def is_titled(signals: Signals) -> bool:
    """Whether some source's title holds much of the topic."""
    return bool(signals.match.likeness.in_titles().max() >= MUCH_ALIKE)


def read_closely(scores: Scores, signals: Signals, models: ScoringModels) -> Scores:
    """The scores, adjusted by embedding and reranking an excerpt from each leading group as one text.

    The stored vectors are of single messages and passages, and their mean says far less of a source's topic.
    """
    best, vector = float(scores.max()), signals.match.vector
    close = np.argsort(-scores, kind="stable")[:MOST_GROUPED]
    groups = _groups(close[scores[close] > max(WORTH_READING * best, 0)], signals)[:MOST_READ]
    if not groups or vector is None or (len(groups) == 1 and best >= SURE_TOPIC):
        return scores
    texts = [_excerpt(group[0], signals) for group in groups]
    changes = WEIGHT_OF_COSINE * (models.embedder.embed_again(texts, query=False) @ vector - EVEN_COSINE)
    if reranker := models.reranker():
        changes += WEIGHT_OF_ODDS * (reranker.scores(signals.question.meaning, texts) - EVEN_ODDS)
    # An item that was not read is taken to be no better than the worst that was.
    of_items = np.full(len(scores), changes.min(), np.float32)
    for group, change in zip(groups, changes, strict=True):
        of_items[group] = change
    return np.where(scores > 0, (scores + of_items).clip(0.01), 0)


def on_topic(scores: Scores, signals: Signals) -> tuple[Mask, dict[int, Arrival]]:
    """The items that score near the best, and those that a strong edge joins to one, with their paths."""
    corpus, items, best = signals.corpus, signals.corpus.items, float(scores.max())
    held = np.maximum.reduceat(signals.match.likeness.held(corpus.sections), corpus.sections.of[items.starts])
    chosen = (held >= EVERY_WORD) & (scores > WITH_EVERY_WORD * best)
    # A title that holds the whole topic is enough, however many items score better.
    chosen |= (signals.match.likeness.in_titles()[corpus.wholes.of[items.starts]] >= EVERY_WORD) & (
        scores > 0
    )
    searched = scores[signals.view.rows[items.starts]]
    if best >= LEAST_TOPIC or _stands_out(best, searched):
        chosen |= scores >= min(NEAR_THE_BEST * best, _lowest_leading_score(searched))
    chosen |= _in_the_other_language(chosen, scores > 0, signals)
    senders: dict[int, Arrival] = {}
    for start, end in _same_matter(chosen[items.of], signals):
        if not chosen[item := int(items.of[end])] and scores[item] > WITH_EVERY_WORD * best:
            chosen[item], senders[item] = True, Arrival(0.0, (start, end), ("similarity",))
    return chosen, senders


def best_rows(signals: Signals, among: Mask) -> Rows:
    """One row for each item `among` these rows: its best match, or its opening if there is no topic."""
    rows = np.flatnonzero(among)
    fit = signals.direct[rows] + 10 * signals.match.presence(signals.match.identifier_hits)[rows]
    rows = rows[np.argsort(-fit, kind="stable")]
    return rows[np.unique(signals.corpus.items.of[rows], return_index=True)[1]]


def _meaning(signals: Signals) -> Scores:
    """For each section: the part of its score that is the same in either language."""
    corpus, match = signals.corpus, signals.match
    whole = match.section_cosines
    # A title such as "Chat with Ana" says nothing, and must not count against what is under it.
    title = np.maximum(match.title_cosines[corpus.wholes.of[corpus.sections.starts]], 0.6 * whole)
    return np.asarray(0.16 * corpus.sections.best(match.cosines) + 0.22 * whole + 0.21 * title)


def _by_item(of_sections: Scores, signals: Signals) -> Scores:
    corpus = signals.corpus
    return corpus.items.best(np.where(signals.view.rows, of_sections[corpus.sections.of], 0))


def _groups(ranked: Rows, signals: Signals) -> list[list[int]]:
    """Items that strong edges join, directly or not. The groups and their members stay in order."""
    group_of = {item: {item} for item in ranked.tolist()}
    for start, end in _same_matter(np.isin(signals.corpus.items.of, ranked), signals):
        if (item := int(signals.corpus.items.of[end])) in group_of:
            joined = group_of[item] | group_of[int(signals.corpus.items.of[start])]
            group_of |= dict.fromkeys(joined, joined)
    groups: dict[int, list[int]] = {}
    for item, group in group_of.items():
        groups.setdefault(min(group), []).append(item)
    return list(groups.values())


def _same_matter(among: Mask, signals: Signals) -> list[tuple[int, int]]:
    """The strong edges from these items' best matches: the rows that each starts and ends at."""
    corpus, settings = signals.corpus, signals.match.settings
    if not (settings.uses("similarity") and settings.steps):
        return []
    seeds = best_rows(signals, among & signals.view.rows)[:MOST_FOLLOWED]
    return [
        (int(corpus.fragments.starts[edge.fragment]), int(edge.rows[0]))
        for edge in similarity_edges(corpus.fragments.of[seeds].tolist(), signals.view, settings)
        if edge.weight >= SAME_MATTER
    ]


def _excerpt(item: int, signals: Signals) -> str:
    """An item's title, and its text from where the best match is."""
    corpus = signals.corpus
    (row,) = best_rows(signals, (corpus.items.of == item) & signals.view.rows)
    fragment = int(corpus.fragments.of[row])
    text = "".join(one.text for one in corpus.read([fragment]).values())
    start = min(corpus.column["start"][row], max(len(text) - CHARACTERS_READ, 0))
    return f"{corpus.version_of(row).source.title}. {text[start : start + CHARACTERS_READ]}"


def _stands_out(best: float, scores: Scores) -> bool:
    """A topic asked in the other language scores low everywhere, but far higher in its own sources."""
    others = scores[scores < NEAR_THE_BEST * best]
    return best >= LEAST_IF_UNRIVALLED and len(others) > 0 and bool(others.max() < best / 2)


def _in_the_other_language(chosen: Mask, eligible: Mask, signals: Signals) -> Mask:
    """The items on the topic that are in the other language, and so share no words with the question.

    The items chosen in the question's own language show how near in meaning is near enough.
    """
    foreign = signals.match.foreign[signals.corpus.items.starts]
    native, foreign = np.flatnonzero(eligible & ~foreign), eligible & foreign
    if not foreign.any() or signals.match.vector is None:
        return np.zeros_like(chosen)
    meaning = _by_item(_meaning(signals), signals)
    native = native[np.argsort(-meaning[native])]
    is_pure = chosen[native] & (chosen[native].cumsum() >= PURE_ENOUGH * np.arange(1, len(native) + 1))
    if not is_pure.any():
        return np.zeros_like(chosen)
    # The bar is halfway from the last of those chosen to the first that is off the topic.
    last = np.flatnonzero(is_pure)[-1]
    return np.asarray(foreign & (meaning >= meaning[native[last : last + 2]].mean()))


def _lowest_leading_score(scores: Scores) -> float:
    """The lowest score of a group at the top that is further from the rest than its members are apart."""
    ordered = np.sort(scores)[::-1]
    gaps = ordered[:-1] - ordered[1:]
    apart = np.flatnonzero((gaps >= CLEAR_GAP) & (gaps > ordered[0] - ordered[:-1]))
    return float(ordered[apart[-1] if len(apart) else 0])
