"""Further looks at the workspace for one question, within its filters and its user's scope."""

from dataclasses import dataclass, field, replace

from tools.context.query import Query
from tools.result import Evidence
from tools.scope import Scope
from tools.services import Services
from tools.timeline.parties import same_parties
from tools.timeline.standing import statements_on
from tools.timeline.statements import Statement

NEAREST_WORDS = 500


@dataclass(frozen=True)
class Searches:
    query: Query
    services: Services
    scope: Scope
    _texts: dict[str, list[Evidence]] = field(default_factory=dict)

    def find(self, text: str, **limits: list[str]) -> list[Evidence]:
        """Only what is relevant, which may be nothing."""
        return self.services.retriever.find(self._narrowed(text, limits), self.scope).evidence

    def nearest(self, text: str, **limits: list[str]) -> list[Evidence]:
        return self.services.retriever.search(
            self._narrowed(text, limits), self.scope, NEAREST_WORDS
        ).evidence

    def read(self, source: str) -> list[Evidence]:
        if source not in self._texts:
            self._texts[source] = self.services.retriever.read(source, self.scope)
        return self._texts[source]

    def statements(self, evidence: list[Evidence]) -> list[Statement]:
        return statements_on(evidence, self.query.text, self.services.region.day_first)

    def one_matter(self, change: Evidence, original: Evidence) -> bool:
        """A clause seldom names its parties, so one landlord's leases are told apart by their whole texts."""
        if change.source == original.source:
            return True
        opening = [] if change.speakers else self.read(change.source)[:1]
        return same_parties([*opening, change], self.read(original.source))

    def _narrowed(self, text: str, limits: dict[str, list[str]]) -> Query:
        filters = self.query.filters.model_copy(update=limits)
        return replace(self.query, text=text, filters=filters, shape="fact", expansions=())
