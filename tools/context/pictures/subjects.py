"""The subjects of a large collection: its sources, grouped by the uncommon words that they share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tools.context.arrays.growing import Rows
from tools.language.words import WORD, content_words, fold

# Groups whose words are further apart than this, as a cosine distance, are never joined.
FURTHEST = 0.92
SMALLEST = 3
WORDS_IN_A_NAME = 3
TITLE_WEIGHT = 20
TEXTS_FOR_SPELLING = 20


class Subject(NamedTuple):
    name: str
    """Empty for the texts that belong to none."""
    members: Rows


def find_subjects(titles: Sequence[str], openings: Sequence[str]) -> list[Subject]:
    """Cluster sources by their words. Embeddings would put the mail of all clients together."""
    # These libraries take a second to import, and most workspaces never need them.
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [f"{title}\n{opening}" for title, opening in zip(titles, openings, strict=True)]
    said = [[word for word in content_words(text) if len(word) > 2 and word.isalpha()] for text in texts]
    holders = Counter(word for words in said for word in set(words))
    shared = sorted(word for word, count in holders.items() if 1 < count < len(texts))
    if not shared:
        return [Subject("", np.arange(len(texts)))]
    counter = TfidfVectorizer(analyzer=list, vocabulary=shared, sublinear_tf=True, dtype=np.float32)
    weights = counter.fit_transform(said)
    distances = squareform(1 - (weights @ weights.T).toarray(), checks=False).clip(0)
    tree = linkage(distances, "average")
    # If the sources are all alike, cut the tree lower, so that there are still several groups.
    height = min(FURTHEST, tree[-min(round(len(texts) ** 0.5), len(tree)), 2])
    group = fcluster(tree, height, "distance")
    group[np.bincount(group)[group] < SMALLEST] = 0
    usual = np.asarray(weights.mean(axis=0)).ravel()

    def name(members: Rows) -> str:
        own = weights[members]
        telling = (np.asarray(own.mean(axis=0)).ravel() - usual) * own.getnnz(axis=0)
        titled = Counter(word for at in members for word in set(content_words(titles[at])))
        telling *= 1 + TITLE_WEIGHT * np.array([titled[word] for word in shared]) / len(members)
        best = [shared[at] for at in np.argsort(-telling)[:WORDS_IN_A_NAME] if telling[at] > 0]
        return ", ".join(_as_written(best, [texts[at] for at in members[:TEXTS_FOR_SPELLING]]))

    groups = {label: np.flatnonzero(group == label) for label in np.unique(group)}
    return [Subject(name(members) if label else "", members) for label, members in groups.items()]


def _as_written(words: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Folded words as the texts spell them, in order of appearance, so that a name precedes its surname."""
    written = Counter(word for text in texts for word in WORD.findall(text))
    # The last one wins: the commonest spelling that is not a heading's capitals.
    ordered = sorted(written, key=lambda word: (not word.isupper(), written[word]))
    spelling = {fold(word): word for word in ordered}
    first = {word: at for at, word in enumerate(dict.fromkeys(map(fold, written)))}
    return [spelling.get(word, word) for word in sorted(words, key=lambda word: first.get(word, len(first)))]
