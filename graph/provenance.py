"""What a turn drew on, so that it is erased with those sources and hidden without access to them."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from graph.history import History
from graph.state import SUPERVISOR
from tools.scope import Scope
from tools.storage import threads
from tools.storage.database import batches
from tools.storage.tables.sources import sources
from tools.storage.threads import PastTurn


def save_with_provenance(db: Connection, scope: Scope, turn: PastTurn, history: History) -> PastTurn:
    """Returns the turn as it may be shown."""
    own = _passages(turn, scope)
    used = own | _declared(turn, "sources") | (set(turn.attached) - set(history.attached))
    collections = _collections(turn, scope)
    for earlier in _built_on(turn, history):
        used |= threads.sources_used(db, earlier.id)
        collections |= set(earlier.collections)
    homes: dict[str, str] = {}
    for batch in batches(sorted(used)):
        found = select(sources.c.id, sources.c.collection).where(sources.c.id.in_(batch))
        # On PostgreSQL, the lock makes a removal wait until this turn is there to be redacted.
        homes |= {row.id: row.collection for row in db.execute(found.with_for_update(read=True))}
    turn.collections = sorted((collections | set(homes.values())) & scope.readable)
    threads.save_turn(db, turn, used)
    if removed_meanwhile := own - homes.keys():
        threads.redact_turns(db, sorted(removed_meanwhile))
        return threads.last_turns(db, scope, turn.thread, 1)[0]
    return turn


def _built_on(turn: PastTurn, history: History) -> Iterator[PastTurn]:
    """The earlier turns whose words it may repeat."""
    if history.last and any(pending.agent != SUPERVISOR for pending in history.waiting):
        yield history.last
    steps = {event.step for event in turn.trace}
    asked_back = "plan" in steps and turn.result.route == ["chat"]
    reworded = turn.question != turn.message or "rework" in steps or asked_back
    if history.previous and (reworded or turn.result.form):
        yield history.previous


def _collections(turn: PastTurn, scope: Scope) -> set[str]:
    """A specialist that cites nothing, and does not say what it read, may have shown anything."""
    telling = {event.agent for event in turn.trace if {"sources", "collections"} & event.details.keys()}
    if set(turn.result.route) - telling - {"rag", "web", "sql", "chat"}:
        return set(scope.readable)
    sql = turn.result.sql
    return _declared(turn, "collections") | ({sql.collection} if sql and sql.collection else set())


def _passages(turn: PastTurn, scope: Scope) -> set[str]:
    """Web pages belong to no collection."""
    pieces = turn.result.evidence + turn.result.outside
    return {piece.source for piece in pieces if piece.collection in scope.readable}


def _declared(turn: PastTurn, kind: str) -> set[str]:
    """What specialists listed under this name in the details of their steps."""
    lists = (event.details.get(kind) for event in turn.trace)
    return {item for listed in lists if isinstance(listed, list) for item in listed if isinstance(item, str)}
