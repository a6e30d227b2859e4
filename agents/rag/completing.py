"""Second searches for what a question's own words miss: a clause, its amendment, a namesake client."""

from dataclasses import dataclass, field, replace

from tools.context.query import Query
from tools.result import Evidence
from tools.scope import Scope
from tools.services import Services
from tools.text.flat import flatten
from tools.text.words import content_words
from tools.timeline.gist import last_heading
from tools.timeline.names import find_names
from tools.timeline.parties import same_parties
from tools.timeline.standing import settle, statements_on
from tools.timeline.statements import Statement, main_attribute
from tools.timeline.vocabulary import ATTRIBUTES

MOST_NAMESAKES = 4
WORDS_NEAR_A_CLAUSE = 500


@dataclass(frozen=True)
class Completer:
    query: Query
    services: Services
    scope: Scope
    _texts: dict[str, list[Evidence]] = field(default_factory=dict)

    def complete(self, evidence: list[Evidence]) -> list[Evidence]:
        """With what it lacks, and with `standing` set where its pieces conflict."""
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
        attribute, where = main_attribute(flatten(self.query.text))
        best = evidence[0]
        if (
            not attribute
            or best.speakers
            or best.period
            or ATTRIBUTES[attribute].search(flatten(f"{best.heading} {best.text}"))
        ):
            return evidence
        within = self._search(self.query.text[slice(*where)], sources=[best.source])
        clause = next((each.piece for each in self._statements(within)), None)
        if clause is None:
            return evidence
        rest = (piece for piece in evidence if piece.fragment != clause.fragment)
        return [clause.model_copy(update={"score": best.score}), *rest]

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
