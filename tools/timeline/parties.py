"""The people, firms and places that a text names, and whether two texts are between the same ones."""

import re
from collections.abc import Sequence

from tools.language.dates.lexicon import NAMESAKES, lexicon
from tools.language.names import Name, capitalised_words, merge_adjacent
from tools.language.numbers import CARDINALS
from tools.language.sentences import is_dateline, stated_sentences
from tools.language.words import content_words, flatten, fold, words
from tools.result import Evidence
from tools.timeline.vocabulary import ATTRIBUTES, CHANGE, NOBODY, PROPOSAL

_VERB_OR_ADVERB = re.compile(r"(?:ó|[aei]mos|ron|[ai]d[oa]|mente|[^r]ed|ing|ly)$")
_NOT_AFTER_A_NAME = re.compile(r"[,:.!]| (?:el|la|los|las|una?|que|con|de|del|the|that|an?|with|of)\b")


def find_entities(sentence: str) -> list[Name]:
    """The names in a sentence. One may open it, so ordinary words are ruled out by lists and endings."""
    return merge_adjacent(
        sentence, (word for word in capitalised_words(sentence) if _is_a_name(word, sentence))
    )


def file_words(piece: Evidence) -> str:
    """A document's file name, folded. Often nothing else says that it is a draft or an amendment."""
    name = "" if piece.speakers else re.split(r"[/\\]", piece.file or "")[-1]
    return flatten(name.replace("_", " "))


def may_be_one(first: frozenset[str], second: frozenset[str]) -> bool:
    """`Pérez` may be `Juan Pérez`, but `Luis Pérez` is not."""
    return first <= second or second <= first


def same_parties(change: Sequence[Evidence], agreement: Sequence[Evidence]) -> bool:
    """Whether over half of the names in a change are in the agreement: one landlord signs many leases."""
    sentences = (each.text for piece in change for each in stated_sentences(piece.text, piece.speakers))
    names = {
        name.words for sentence in sentences if not is_dateline(sentence) for name in find_entities(sentence)
    }
    names = {name for name in names if len(name) > 1} or names
    known = {
        word for piece in agreement for word in words(" ".join([piece.title, *piece.speakers, piece.text]))
    }
    return not names or 2 * sum(name <= known for name in names) > len(names)


def _is_a_name(found: Name, sentence: str) -> bool:
    text, start, end = found
    word = fold(text)
    if len(text) < 2 or not text.isalpha() or re.match(r"[-_]\d", sentence[end : end + 2]):
        return False  # An initial, or part of a code.
    common = any(pattern.fullmatch(word) for pattern in (NOBODY, CHANGE, PROPOSAL, *ATTRIBUTES.values()))
    surnamed = word in NAMESAKES and sentence[end + 1 : end + 2].isupper()
    if common or word in CARDINALS["es"] or not content_words(word) or (word in lexicon() and not surnamed):
        return False
    opens = not any(map(str.isalnum, sentence[max(start - 4, 0) : start]))
    return not (opens and (_VERB_OR_ADVERB.search(text) or _NOT_AFTER_A_NAME.match(sentence, end)))
