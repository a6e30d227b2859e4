"""Noticing that a name in a question fits several people or matters."""

from typing import NamedTuple

from tools.language.names import Name
from tools.language.sentences import split_sentences
from tools.language.words import content_words, words
from tools.messages import Text, joined
from tools.result import Evidence
from tools.scope import collection_title
from tools.timeline.parties import find_entities


class Namesake(NamedTuple):
    name: Text
    """The full name, with its collection where only that tells it apart."""
    evidence: list[Evidence]


def namesakes(evidence: list[Evidence], question: str) -> list[Namesake]:
    """Those who share the first ambiguous name found in `question`, or nothing if every name is clear."""
    asked = frozenset(words(question))
    # A client's own file need not repeat the client's name.
    clients = {piece.collection: asked.intersection(content_words(piece.collection)) for piece in evidence}
    if len(clients) > 1 and all(clients.values()) and len(set(clients.values())) == 1:
        return [
            Namesake(collection_title(name), [each for each in evidence if each.collection == name])
            for name in clients
        ]
    if len(clients) == 1 and all(clients.values()):
        return []
    bearers: dict[frozenset[str], list[tuple[Name, Evidence]]] = {}
    for piece in evidence:
        sentences = (sentence.text for sentence in split_sentences(piece.text, piece.speakers))
        for name in (name for text in (*piece.speakers, *sentences) for name in find_entities(text)):
            if name.words & asked:
                bearers.setdefault(name.words & asked, []).append((name, piece))
    for called, mentions in bearers.items():
        # Asked about Juan Pérez, nobody is confused by Juan Gómez and Juan Ruiz.
        if any(called < fuller for fuller in bearers) or _is_one_person(called, mentions):
            continue
        if len(found := _apart(mentions)) > 1:
            pieces = [piece.fragment for one in found for piece in one.evidence]
            # Namesakes who appear in the same passage are in one matter, so there is nothing to tell apart.
            return found if len(pieces) == len(set(pieces)) else []
    return []


def _is_one_person(called: frozenset[str], mentions: list[tuple[Name, Evidence]]) -> bool:
    """Whether the mentions are of one person, as "Doña Ana Ruiz" and "Ana María Ruiz" in one collection."""
    fuller = [name.words - called for name, _ in mentions if name.words != called]
    return len({piece.collection for _, piece in mentions}) == 1 and bool(
        fuller and frozenset.intersection(*fuller)
    )


def _apart(mentions: list[tuple[Name, Evidence]]) -> list[Namesake]:
    """One namesake for each fullest name in each collection, with the passages of its sources."""
    fullest = {
        (name.words, piece.collection): name.text
        for name, piece in mentions
        if not any(name.words < other.words and piece.collection == its.collection for other, its in mentions)
    }
    found = []
    for (full, collection), text in fullest.items():
        sources = {piece.source for name, piece in mentions if name.words == full}
        pieces = {
            piece.fragment: piece
            for _, piece in mentions
            if piece.source in sources and piece.collection == collection
        }
        shared = sum(other == full for other, _ in fullest) > 1
        where = [" (", collection_title(collection), ")"] if shared else []
        found.append(Namesake(joined("", [text, *where]), list(pieces.values())))
    return found
