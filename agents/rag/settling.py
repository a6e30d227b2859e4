"""Marking which of the values in the evidence is in force, where that is certain."""

from functools import cache

from tools.context.query import Query
from tools.dates.windows import hull
from tools.result import Evidence
from tools.scope import Scope
from tools.services import Services
from tools.timeline.parties import same_parties
from tools.timeline.standing import settle
from tools.timeline.statements import Statement


def settled(evidence: list[Evidence], query: Query, services: Services, scope: Scope) -> list[Evidence]:
    read = cache(lambda source: services.retriever.read(source, scope))

    def one_matter(change: Statement, original: Statement) -> bool:
        """A clause seldom names its parties, so one landlord's leases are told apart by their whole texts."""
        piece, source = change.piece, original.piece.source
        opening = [] if piece.speakers else read(piece.source)[:1]
        return piece.source == source or same_parties([*opening, piece], read(source))

    if len(evidence) < 2:
        return evidence
    return settle(
        evidence, query.text, query.now.date(), hull(query.windows), services.region.day_first, one_matter
    )
