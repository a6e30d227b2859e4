"""One of a series of sources, asked for by its number: "the lease dispute, case 3"."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from tools.context.arrays.view import View
from tools.context.pruning.topics import LEAST_TOPIC, topic_scores
from tools.context.question.wording import QueryWord, QueryWording
from tools.context.scoring.signals import Signals
from tools.language import clauses
from tools.language.words import blanked

# The question only names a source if its title holds over this share of the words that the source matches.
ONLY_NAMED = 0.6


def serial_number(wording: QueryWording, view: View) -> QueryWord | None:
    """The question's number in a series of titles, if any: not a count, a clause's or a known identifier."""
    known = [one for one in wording.identifiers if one.kind == "amount" or len(view.identified(one.key))]
    of_clauses = clauses.referred_to(wording.text)

    def titles_with(word: str) -> list[tuple[str, ...]]:
        return [view.corpus.titles.of(version) for version in view.titled((word,))]

    for at, (label, word) in enumerate(pairwise(wording.words), 1):
        number = word.folded
        if (
            not number.isdigit()
            or number in of_clauses
            or any(one.start <= word.start < one.end for one in known)
        ):
            continue
        pairs = (pair for title in titles_with(label.folded) for pair in pairwise(title))
        # In "3 months" it counts something, unless the word before it is a label, as in "case 3 eviction".
        counts = any(not wording.text[word.end : one.start].strip() for one in wording.words[at + 1 : at + 2])
        if any(before == label.folded and after.isdigit() for before, after in pairs) or (
            not counts and titles_with(number)
        ):
            return word
    return None


def without_number(wording: QueryWording, number: QueryWord) -> QueryWording:
    """The question without its serial number, as a list question that finds which series is meant."""
    rest = [word for word in wording.words if word != number and not word.filler]
    text = blanked(wording.text, [(number.start, number.end)])
    return replace(wording, text=text, topic=rest, identifiers=[], shape="list")


def series_asked_for(signals: Signals) -> list[int]:
    """The versions titled like the best match but for a number, if the question only names that source."""
    corpus, likeness = signals.corpus, signals.match.likeness
    if not signals.question.terms or (scores := topic_scores(signals)).max() < LEAST_TOPIC:
        return []
    best, titles = int(corpus.wholes.of[corpus.items.starts[scores.argmax()]]), corpus.titles.of
    if likeness.in_titles()[best] <= ONLY_NAMED * likeness.held(corpus.wholes)[best]:
        return []
    name = _series(titles(best))
    likely = signals.view.versions & corpus.titles.holding(max(name, key=len, default=""))
    series = [at for at in np.flatnonzero(likely).tolist() if _series(titles(at)) == name]
    return series if len(set(map(titles, series))) > 1 else []


def _series(title: tuple[str, ...]) -> list[str]:
    return [word for word in title if not word.isdigit()]
