"""Second searches for what a question's own words miss: a clause, its amendment, a namesake client."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from agents.rag import clauses
from tools.citations.extracts import keywords
from tools.context.query import Query
from tools.result import Evidence
from tools.scope import Scope
from tools.services import Services
from tools.text.flat import flatten
from tools.text.words import content_words
from tools.timeline.gist import last_heading
from tools.timeline.names import file_words, find_names
from tools.timeline.parties import same_parties
from tools.timeline.standing import settle, statements_on
from tools.timeline.statements import Statement
from tools.timeline.vocabulary import AMENDMENT, ATTRIBUTES

MOST_NAMESAKES = 4
WORDS_NEAR_A_CLAUSE = 500
ONLY_NAMES_IT = 0.3
"""What is left of the score of a passage that says which agreement is meant, and no more."""


@dataclass(frozen=True)
class Completer:
    query: Query
    services: Services
    scope: Scope
    _texts: dict[str, list[Evidence]] = field(default_factory=dict)

    def complete(self, evidence: list[Evidence]) -> list[Evidence]:
        """With what it lacks, and with `standing` set where its pieces conflict."""
        if not evidence:
            return self._by_number_alone()
        evidence = self._clause_first(evidence + self._from_namesakes(evidence))
        held = {piece.fragment for piece in evidence}
        rivals = [piece for piece in self._rivals(evidence) if piece.fragment not in held]
        if len(evidence) + len(rivals) < 2:
            return evidence
        query, day_first = self.query, self.services.region.day_first
        settled = settle([*evidence, *rivals], query.text, query.now.date(), day_first, self._one_matter)
        return [piece for piece in settled if piece.standing or piece.fragment in held]

    def _from_namesakes(self, evidence: list[Evidence]) -> list[Evidence]:
        """What the other collections answer, when "García" names two clients and nothing says which."""
        asked = set(content_words(self.query.text))
        called = asked.intersection(content_words(evidence[0].collection))
        texts = (text for piece in evidence for text in (*piece.speakers, piece.text))
        if not called or any(called < asked & name.words for text in texts for name in find_names(text)):
            return []
        others = set(self.query.filters.collections or self.scope.readable)
        others -= {piece.collection for piece in evidence}
        names = sorted(name for name in others if called.issubset(content_words(name)))
        queries = (self._narrowed(self.query.text, collections=[name]) for name in names[:MOST_NAMESAKES])
        return [
            piece for query in queries for piece in self.services.retriever.find(query, self.scope).evidence
        ]

    def _clause_first(self, evidence: list[Evidence]) -> list[Evidence]:
        """Asked the rent of the shop in Feria Street, a search finds the clause that gives the street."""
        best, question = evidence[0], self.query.text
        if best.speakers or best.period:
            return evidence
        if number := clauses.number_asked(question):
            return _led_by(self._numbered(number, best), evidence, lambda piece: False)
        if asked := clauses.attribute_asked(question):
            return self._attribute_first(evidence, *asked)
        topic = clauses.topic_asked(question, best)

        def on_topic(piece: Evidence) -> bool:
            return bool(topic & keywords(f"{last_heading(piece)} {piece.text}"))

        headed = (
            [] if on_topic(best) else [piece for piece in evidence if last_heading(piece) and on_topic(piece)]
        )
        sources = self._agreement(best) if headed else []
        return _led_by(next((piece for piece in headed if piece.source in sources), None), evidence, on_topic)

    def _by_number_alone(self) -> list[Evidence]:
        """No passage says "the third clause", so the agreement is sought without those words."""
        if not (number := clauses.number_asked(self.query.text)):
            return []
        query = self._narrowed(clauses.without_number(self.query.text))
        named = self.services.retriever.find(query, self.scope).evidence
        clause = self._numbered(number, named[0]) if named else None
        return [clause.model_copy(update={"score": named[0].score})] if clause else []

    def _numbered(self, number: str, named: Evidence) -> Evidence | None:
        return clauses.numbered(
            number, [piece for source in self._agreement(named) for piece in self._read(source)]
        )

    def _attribute_first(self, evidence: list[Evidence], attribute: str, wording: str) -> list[Evidence]:
        named = ATTRIBUTES[attribute]

        def on_topic(piece: Evidence) -> bool:
            return bool(named.search(flatten(f"{piece.heading} {piece.text}")))

        if on_topic(evidence[0]):
            return evidence
        within = self._search(wording, sources=self._agreement(evidence[0]))
        headed = [piece for piece in within if named.search(flatten(last_heading(piece)))]
        stated = (each.piece for each in self._statements(within) if each.attribute == attribute)
        return _led_by(next(chain(headed, stated), None), evidence, on_topic)

    def _agreement(self, piece: Evidence) -> list[str]:
        """Its source and, ahead of an amendment that the question does not ask for, what it amends."""
        if not _amends(piece) or AMENDMENT.search(flatten(self.query.text)):
            return [piece.source]
        near = self._search(f"{piece.title} {piece.text}", collections=[piece.collection])
        others = dict.fromkeys(each.source for each in near if not (each.speakers or _amends(each)))
        change = [*self._read(piece.source)[:1], piece]
        return [
            *islice((source for source in others if same_parties(change, self._read(source))), 1),
            piece.source,
        ]

    def _rivals(self, evidence: list[Evidence]) -> list[Evidence]:
        """An amendment repeats the clause that it changes, not the question, so the clause is sought."""
        stated = (each for each in self._statements(evidence[:2]) if each.attribute)
        clause = max(stated, key=lambda each: each.piece.score, default=None)
        if clause is None:
            return []
        found = clause.piece
        near = self._search(f"{last_heading(found)} {clause.sentence.text}", collections=[found.collection])
        near = [piece for piece in near if piece.fragment != found.fragment and not piece.superseded]
        rivals = {
            each.piece.fragment: each.piece.model_copy(update={"score": 0.0})
            for each in self._statements([found, *near])
            if each.piece is not found
            and (each.changes or (clause.amends and not each.piece.speakers))
            and self._one_matter(*((each, clause) if each.changes else (clause, each)))
        }
        return list(rivals.values())

    def _one_matter(self, change: Statement, original: Statement) -> bool:
        """A clause seldom names its parties, so one landlord's leases are told apart by their whole texts."""
        if change.piece.source == original.piece.source:
            return True
        opening = [] if change.piece.speakers else self._read(change.piece.source)[:1]
        return same_parties([*opening, change.piece], self._read(original.piece.source))

    def _read(self, source: str) -> list[Evidence]:
        if source not in self._texts:
            self._texts[source] = self.services.retriever.read(source, self.scope)
        return self._texts[source]

    def _statements(self, evidence: list[Evidence]) -> list[Statement]:
        return statements_on(evidence, self.query.text, self.services.region.day_first)

    def _search(self, text: str, **limits: list[str]) -> list[Evidence]:
        return self.services.retriever.search(
            self._narrowed(text, **limits), self.scope, WORDS_NEAR_A_CLAUSE
        ).evidence

    def _narrowed(self, text: str, **limits: list[str]) -> Query:
        return replace(
            self.query,
            text=text,
            filters=self.query.filters.model_copy(update=limits),
            shape="fact",
            expansions=(),
        )


def _amends(piece: Evidence) -> bool:
    return bool(AMENDMENT.search(f"{flatten(piece.title)} {file_words(piece)}"))


def _led_by(
    clause: Evidence | None, evidence: list[Evidence], on_topic: Callable[[Evidence], bool]
) -> list[Evidence]:
    if clause is None:
        return evidence
    rest = (
        piece if on_topic(piece) else piece.model_copy(update={"score": piece.score * ONLY_NAMES_IT})
        for piece in evidence
        if piece.fragment != clause.fragment
    )
    return [clause.model_copy(update={"score": evidence[0].score}), *rest]
