"""Second searches for what a question's own words miss: an amendment, or a client of the same name."""

from collections.abc import Callable, Collection
from dataclasses import replace

from tools.context.query import Findings, Query
from tools.result import Evidence
from tools.text.words import content_words
from tools.timeline.names import find_names
from tools.timeline.standing import settle, statements_on

Search = Callable[[Query], Findings]

MOST_NAMESAKES = 4


def with_changes(evidence: list[Evidence], query: Query, search: Search, day_first: bool) -> list[Evidence]:
    """Settled. An amendment repeats the clause that it changes, not the question, so the clause is sought."""
    today = query.now.date()
    stated = statements_on(evidence[:2], query.text, day_first)
    clause = max((each for each in stated if each.attribute), key=lambda each: each.piece.score, default=None)
    if clause:
        filters = query.filters.model_copy(update={"collections": [clause.piece.collection]})
        held = {piece.fragment for piece in evidence}
        near = search(Query(clause.sentence.text, query.now, filters, shape="fact")).evidence
        near = [piece for piece in near if piece.fragment not in held and not piece.superseded]
        changes = {
            each.piece.fragment: each.piece.model_copy(update={"score": 0.0})
            for each in statements_on([clause.piece, *near], query.text, day_first)
            if (each.changes or (clause.amends and not each.piece.speakers)) and each.piece in near
        }
        settled = settle([*evidence, *changes.values()], query.text, today, day_first)
        return [piece for piece in settled if piece.standing or piece.fragment in held]
    return settle(evidence, query.text, today, day_first) if len(evidence) > 1 else evidence


def from_namesakes(
    evidence: list[Evidence], query: Query, find: Search, collections: Collection[str]
) -> list[Evidence]:
    """What the other collections answer, when "García" names two clients and nothing says which."""
    asked = set(content_words(query.text))
    called = asked.intersection(content_words(evidence[0].collection))
    named = {
        name: asked.intersection(content_words(name)) for name in query.filters.collections or collections
    }
    people = (
        name.words
        for piece in evidence
        for text in (*piece.speakers, piece.text)
        for name in find_names(text)
    )
    if not called or any(called < asked & name for name in people):
        return []
    others = sorted(
        {name for name in named if named[name] >= called} - {each.collection for each in evidence}
    )
    narrowed = (query.filters.model_copy(update={"collections": [name]}) for name in others[:MOST_NAMESAKES])
    return [piece for filters in narrowed for piece in find(replace(query, filters=filters)).evidence]
