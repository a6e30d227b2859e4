"""Whether a change is between the same people as the agreement that it might change."""

from collections.abc import Sequence

from tools.result import Evidence
from tools.text.sentences import is_dateline, stated_sentences
from tools.text.words import words
from tools.timeline.names import find_entities


def same_parties(change: Sequence[Evidence], agreement: Sequence[Evidence]) -> bool:
    """Most of those whom it names are in the agreement. Half is not enough: a landlord is in every lease."""
    sentences = (each.text for piece in change for each in stated_sentences(piece.text, piece.speakers))
    names = {
        name.words for sentence in sentences if not is_dateline(sentence) for name in find_entities(sentence)
    }
    names = {name for name in names if len(name) > 1} or names
    known = {
        word for piece in agreement for word in words(" ".join([piece.title, *piece.speakers, piece.text]))
    }
    return not names or 2 * sum(name <= known for name in names) > len(names)
