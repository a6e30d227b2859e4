"""Ordering what a model should read: the matter that a message is about, and its best passages first.

Nothing is pruned for relevance here. The message that decides a question is often a later one that shares no
word with it, so a passage also earns its place by being near a good match, or on the same subject.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.growing import Rows
from tools.context.arrays.terms import highest
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.context.links.related_sources import same_subject
from tools.context.query import Query
from tools.context.scoring.ranking import Ranking

HALF_RANK = 6
"""The passage in this place counts half as much as the best."""
VOTERS, SEEDS, MOST_MATTERS = 16, 6, 3
LAST_MATTER = 0.4
"""The thread's vote, where the message's best passages have 1 between them."""
CLOSE = 0.25
"""A collection with this much of the winner's vote shares the budget."""
# What a passage is worth, where the best match is worth 1.
NEIGHBOUR, SAME_PAGE, SAME_DAY, SAME_SUBJECT = 0.5, 0.9, 0.5, 0.8
WHOLE_MATTER, ATTACHED = 1.0, 2.0
LEAST, LEAST_IN_A_REPORT, LEAST_ELSEWHERE = 0.06, 0.33, 0.3
SMALL_WORDS, SHORT_WORDS, LONG_WORDS = 300, 2000, 8000
SPREAD = 2


@dataclass(frozen=True)
class ThreadFocus:
    """What a thread has been about."""

    query: Query | None = None
    """The message together with those before it."""
    sources: Sequence[str] = ()
    """The ids of the sources that the thread's last answers cited."""
    attached: Sequence[str] = ()
    seen: Sequence[str] = ()
    """Fragments that the model has read, which take no more room."""


@dataclass(frozen=True)
class ReadingOrder:
    fragments: Rows
    """The most needed first."""
    worth: Scores
    matters: list[str]


def order_for_reading(
    view: View,
    rankings: Sequence[tuple[Ranking, float]],
    focus: ThreadFocus,
    lean: float,
    characters: int,
    dated: bool,
) -> ReadingOrder:
    """The fragments to read, a little over `characters`. Each ranking has a weight; `lean` is the thread's.

    A message that is not `dated` is taken to be about the present.
    """
    corpus = view.corpus
    version = corpus.wholes.of[corpus.fragments.starts]
    sizes = corpus.fragments.best(corpus.column["end"]) * view.rows[corpus.fragments.starts]
    seen = [at for one in focus.seen if (at := corpus.fragment_at(one)) is not None]
    sizes[seen] = 1
    fresh = np.ones(len(version), np.float32) if dated else view.freshness[version]
    placed = [(_placed(corpus, ranking, fresh), weight) for ranking, weight in rankings]
    direct = _fused(corpus, placed)
    followed, attached = (_versions(view, ids) for ids in (focus.sources, focus.attached))
    votes = _votes(corpus, direct, followed, lean)
    ahead = sorted(votes, key=lambda code: -votes[code])[:MOST_MATTERS]
    matters = [code for code in ahead if votes[code] >= CLOSE * votes[ahead[0]]]

    near = _with_surroundings(corpus, direct)
    near[(corpus.wholes.words[version] > LONG_WORDS) & (near < LEAST_IN_A_REPORT)] = 0
    worth = np.where(direct >= LEAST_ELSEWHERE, direct, 0)
    for code in matters:
        own = corpus.collection[version] == code
        if sizes[own].sum() <= characters:
            worth[own] = near[own] + (WHOLE_MATTER if code == ahead[0] else LEAST)
        else:
            own_followed = followed[corpus.collection[followed] == code]
            subject = _subject(view, direct * own, own_followed, lean, sizes * own, characters)
            worth[own] = (near + SAME_SUBJECT * subject * fresh * votes[code] / votes[ahead[0]])[own]
    # Each wording's best match leads, or it could drown among the many that resemble each other.
    for found, _ in placed:
        worth[found[:1]] = worth.max()
    is_attached = np.isin(version, attached)
    worth[is_attached] += near[is_attached] + (ATTACHED if sizes[is_attached].sum() <= characters else LEAST)
    kept = _best(np.where((sizes > 0) & (worth >= LEAST), worth, 0), characters + 1)
    kept = kept[: int(sizes[kept].cumsum().searchsorted(characters)) + 1]
    names = list(corpus.collections)
    return ReadingOrder(kept, worth[kept], [names[code] for code in matters])


def _placed(corpus: Corpus, ranking: Ranking, fresh: Scores) -> Rows:
    """A ranking's fragments, the best first once weighted by freshness."""
    found = corpus.fragments.of[ranking.rows]
    found = found[np.argsort(-ranking.activation * fresh[found], kind="stable")]
    return np.asarray(found[np.sort(np.unique(found, return_index=True)[1])])


def _fused(corpus: Corpus, placed: Sequence[tuple[Rows, float]]) -> Scores:
    """Each fragment's score from 0 to 1, by reciprocal rank, as two wordings' scores do not compare."""
    direct = np.zeros(len(corpus.fragments), np.float32)
    for found, weight in placed:
        direct[found] += weight / (1 + np.arange(len(found)) / HALF_RANK)
    return np.asarray(direct / max(float(direct.max()), 1e-9))


def _versions(view: View, sources: Sequence[str]) -> Rows:
    found = np.array([at for source in sources for at in view.corpus.versions.of_source(source)], np.intp)
    return found[view.versions[found]]


def _best(scores: Scores, count: int) -> Rows:
    found = np.sort(highest(scores, scores > 0, count))
    return found[np.argsort(-scores[found], kind="stable")[:count]]


def _votes(corpus: Corpus, direct: Scores, followed: Rows, lean: float) -> dict[int, float]:
    """Each collection's votes, from the best fragments and from the sources that the thread has cited."""
    voters = _best(direct, VOTERS)
    shares = direct[voters] ** 2 / max(float((direct[voters] ** 2).sum()), 1e-9)
    cast = [*zip(corpus.wholes.of[corpus.fragments.starts[voters]], shares.tolist(), strict=True)]
    votes: dict[int, float] = {}
    for version, share in (*cast, *((at, lean * LAST_MATTER / len(followed)) for at in followed)):
        code = int(corpus.collection[version])
        votes[code] = votes.get(code, 0.0) + share
    return votes


def _with_surroundings(corpus: Corpus, direct: Scores) -> Scores:
    """Scores extended to a fragment's neighbours, its page, and the rest of a short source or day."""
    starts = corpus.fragments.starts
    worth, joined = direct.copy(), np.diff(corpus.wholes.of[starts]) == 0
    worth[1:] = np.maximum(worth[1:], NEIGHBOUR * direct[:-1] * joined)
    worth[:-1] = np.maximum(worth[:-1], NEIGHBOUR * direct[1:] * joined)
    of_rows, items = direct[corpus.fragments.of], corpus.items
    page = corpus.sections.best(of_rows)[corpus.sections.of[starts]] * ~corpus.is_message[starts]
    short = np.sqrt(SMALL_WORDS / items.words.clip(SMALL_WORDS)) * (items.words <= SHORT_WORDS)
    day = (items.best(of_rows) * short)[items.of[starts]]
    return np.asarray(np.maximum(worth, np.maximum(SAME_PAGE * page, SAME_DAY * day)))


def _subject(view: View, direct: Scores, followed: Rows, lean: float, sizes: Rows, characters: int) -> Scores:
    """For each fragment of a mixed collection, from 0 to 1: how far it is on the best passages' subject."""
    corpus = view.corpus
    version = corpus.wholes.of[corpus.fragments.starts]
    short = corpus.wholes.words[version] <= LONG_WORDS
    seeds = {int(fragment): float(direct[fragment]) ** 2 for fragment in _best(direct, SEEDS)}
    total = sum(seeds.values()) or 1.0
    for opening in corpus.fragments.of[corpus.wholes.starts[followed[:SEEDS]]].tolist():
        seeds[opening] = seeds.get(opening, 0.0) + lean * total / len(followed[:SEEDS])
    in_short = {fragment: weight for fragment, weight in seeds.items() if short[fragment]}
    if not in_short:
        return np.zeros_like(direct)
    scores = same_subject(view, in_short)[version] * short * (sizes > 0)
    ranked = _best(scores, SPREAD * characters + 1)
    if not len(ranked):
        return np.zeros_like(direct)
    # Subtract the likeness that more sources share than could be read, as it tells none of them apart.
    filled = (
        sizes[ranked].cumsum().searchsorted([characters // 8, SPREAD * characters]).clip(max=len(ranked) - 1)
    )
    high, common = scores[ranked[filled]]
    return np.asarray(((scores - common) / high).clip(0, 1) * sum(in_short.values()) / sum(seeds.values()))
