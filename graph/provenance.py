"""What a turn drew on, so that it is erased with those sources and hidden without access to them."""

from sqlalchemy import Connection, select

from graph.state import SUPERVISOR
from tools.scope import Scope
from tools.storage import threads
from tools.storage.database import batches
from tools.storage.tables.sources import sources
from tools.storage.threads import PastTurn


def save_with_provenance(db: Connection, scope: Scope, turn: PastTurn, recent: list[PastTurn]) -> PastTurn:
    """Returns the turn as it may be shown."""
    own = _passages(turn, scope)
    used = own | set(turn.attached) | _declared(turn, "sources")
    collections = _declared(turn, "collections")
    if turn.result.sql and turn.result.sql.collection:
        collections.add(turn.result.sql.collection)
    # A specialist that cites nothing and does not say what it read may have shown anything.
    speakers = {event.agent for event in turn.trace if {"sources", "collections"} & event.details.keys()}
    if set(turn.result.route) - speakers - {"rag", "web", "sql", "chat"}:
        collections |= scope.readable
    if recent and any(pending.agent != SUPERVISOR for pending in recent[-1].waiting):
        used |= threads.sources_used(db, recent[-1].id)
        collections |= set(recent[-1].collections)
    elif turn.question != turn.message or (turn.result.form and recent):
        # It was made to stand alone, or filled in, from what came just before.
        earlier = [past for past in recent if past.result.evidence][-1:]
        used |= {source for past in earlier for source in _passages(past, scope)}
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


def _passages(turn: PastTurn, scope: Scope) -> set[str]:
    """Web pages belong to no collection."""
    pieces = turn.result.evidence + turn.result.outside
    return {piece.source for piece in pieces if piece.collection in scope.readable}


def _declared(turn: PastTurn, kind: str) -> set[str]:
    """What specialists listed under this name in the details of their steps."""
    lists = (event.details.get(kind) for event in turn.trace)
    return {item for listed in lists if isinstance(listed, list) for item in listed if isinstance(item, str)}
