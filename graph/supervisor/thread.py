"""The thread's earlier turns, as a model may be shown them."""

from dataclasses import dataclass

from graph.history import History
from tools.citations.marks import tagged
from tools.result import Evidence, Result, Working
from tools.services import Services
from tools.task import Filters


@dataclass(frozen=True)
class Earlier:
    message: str
    answer: str
    evidence: list[Evidence]
    workings: list[Working]


def earlier_turns(history: History, filters: Filters, services: Services) -> list[Earlier]:
    turns = []
    for turn in history.shown:
        result = turn.result
        answer, evidence = tagged(result.answer), result.evidence
        if result.sql and result.sql.query and result.sql.query not in answer:
            answer += f"\n\n(The query was: {result.sql.query})"
        if _shows_private_rows(result, services):
            query = result.sql.query if result.sql else None
            answer, evidence = f"(The user was shown rows that you may not see. The query was: {query})", []
        elif filters != Filters():
            # It was found without the filters that are set now.
            evidence = []
        turns.append(Earlier(turn.message, answer or "…", evidence, result.workings))
    return turns


def _shows_private_rows(result: Result, services: Services) -> bool:
    if not (result.sql or any(piece.query for piece in result.evidence)):
        return False

    private = {one.name for one in services.databases.connected() if not one.sends_rows}
    used = {piece.source.removeprefix("database:") for piece in result.evidence if piece.query}
    if result.sql and result.sql.query:
        # Typed SQL is run on every database that it fits.
        used |= (
            private if result.sql.question is None and not result.usage.model_calls else {result.sql.database}
        )
    return not used.isdisjoint(private)
