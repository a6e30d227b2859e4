"""The sources on the same subject as a few passages, told by the names and rare words that they share."""

from collections import Counter

import numpy as np

from tools.context.arrays.terms import sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.language.words import WORD, stems

TERMS_WEIGHED, TERMS_USED = 200, 60
MOST_OCCURRENCES = 20_000
"""A term that occurs more often tells no subject apart, and takes long to count."""
NAME = 2.0
"""What a capitalised word counts, against any other."""
LENGTH_EFFECT = 0.2


def same_subject(view: View, seeds: dict[int, float]) -> Scores:
    """A score for each version. `seeds` are fragments, with their weights."""
    corpus = view.corpus
    holders, telling = {}, {}
    for term, weight in _terms(view, seeds).items():
        if len(rows := view.find((term,))) > MOST_OCCURRENCES:
            continue
        rows = sorted_union(rows, view.find((term,), corpus.labels))
        holders[term] = sorted_union(corpus.wholes.holding(rows)[0], view.titled((term,)))
        if len(holders[term]) > 1:
            telling[term] = weight * view.rarity(corpus.wholes, len(holders[term])) ** 2
    scores = np.zeros(len(corpus.versions), np.float32)
    for term in sorted(telling, key=lambda term: -telling[term])[:TERMS_USED]:
        scores[holders[term]] += telling[term]
    return np.asarray(scores / corpus.wholes.words.clip(100) ** LENGTH_EFFECT)


def _terms(view: View, seeds: dict[int, float]) -> dict[str, float]:
    """Weighted terms from each seed, and from its source's title and opening, where the parties are named."""
    corpus = view.corpus
    openings = corpus.fragments.of[
        corpus.wholes.starts[corpus.wholes.of[corpus.fragments.starts[list(seeds)]]]
    ]
    read = corpus.read({*seeds, *openings.tolist()})
    weights: dict[str, float] = {}
    for (fragment, weight), opening in zip(seeds.items(), openings.tolist(), strict=True):
        version = corpus.version_of(corpus.fragments.starts[fragment])
        text = " ".join([version.source.title, *(read[at].text for at in (fragment, opening) if at in read)])
        names = set(
            stems(" ".join(word for word in WORD.findall(text) if word[0].isupper()), version.language)
        )
        for term in dict.fromkeys(stems(text, version.language)):
            weights[term] = weights.get(term, 0.0) + weight * (NAME if term in names else 1)
    return dict(Counter(weights).most_common(TERMS_WEIGHED))
