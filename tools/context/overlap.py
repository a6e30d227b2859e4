"""What a message has in common with the sources, by its words alone."""

import re

import numpy as np

from tools.context.arrays.view import View
from tools.library.fragments.analysis import IDENTIFIER
from tools.text.identifiers import find_identifiers
from tools.text.words import WORD, content_words, fold, forms_of

MOST_WORDS = 60
FRAGMENTS_SAMPLED = 6
_MID_SENTENCE = re.compile(r"(?<=[\w,;] )[^\W\d_]+")


def coverage(text: str, view: View) -> float:
    """The largest share of a message's words, by rarity, that one page or conversation holds."""
    corpus = view.corpus
    held, total = np.zeros(len(corpus.sections)), 0.0
    for word in dict.fromkeys(content_words(text)[:MOST_WORDS]):
        forms = forms_of(word)
        found = np.isin(corpus.wholes.of[corpus.sections.starts], view.titled(forms))
        for index in (corpus.body, corpus.labels):
            found[corpus.sections.of[view.find(forms, index)]] = True
        rarity = view.rarity(corpus.sections, min(int(found.sum()), view.size))
        held += max(rarity, 0.1) * found
        total += max(rarity, 0.1)
    return float(held.max() / total) if total else 0.0


def private_words(text: str, view: View) -> list[str]:
    """Identifiers that the sources hold, and words that they use as names, however the text writes them."""
    found = [
        text[one.start : one.end] for one in find_identifiers(text) if len(view.find((IDENTIFIER + one.key,)))
    ]
    meaningful = set(content_words(text))
    written = dict.fromkeys(
        word for word in WORD.findall(text) if fold(word) in meaningful and word.isalpha()
    )
    return found + [word for word in written if _is_a_name(fold(word), view)]


def _is_a_name(word: str, view: View) -> bool:
    corpus, forms = view.corpus, forms_of(word)
    visible = {
        version.source.collection
        for version, seen in zip(corpus.versions, view.versions, strict=True)
        if seen
    }
    if any(word in content_words(name) for name in visible - {"default"}):
        return True
    fragments = corpus.fragments.holding(view.find(forms))[0]
    sample = corpus.read(fragments[:: len(fragments) // FRAGMENTS_SAMPLED + 1]).values()
    texts = [fragment.text for fragment in sample]
    # Capitals tell most in mid-sentence. If it only ever opens one, asking once too often is safer.
    for pattern in (_MID_SENTENCE, WORD):
        if uses := [use for text in texts for use in pattern.findall(text) if fold(use) == word]:
            return 2 * sum(not use.islower() for use in uses) > len(uses)
    speaks = corpus.is_message[view.find(forms, corpus.labels)].any()
    return bool(speaks or (len(view.titled(forms)) and not len(fragments)))
