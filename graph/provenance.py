"""Recording the sources, tables and forms that a turn drew on (its "grounds").

The turn is erased when they are, and withheld from a user who loses access to them.
"""

from collections.abc import Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from graph.specialists import SUPERVISOR
from tools.citations.sentences import only_cited
from tools.scope import Scope
from tools.services import Services
from tools.sql.exposure import still_visible
from tools.storage import grounds, threads
from tools.storage.database import batches
from tools.storage.grounds import Ground, Kind, Viewer
from tools.storage.tables.sources import sources
from tools.storage.threads import PastTurn
from tools.turn import TraceEvent

if TYPE_CHECKING:
    from graph.history import History

_DECLARED: dict[str, Kind] = {
    "sources": "source",
    "collections": "collection",
    "tables": "table",
    "forms": "form",
}


def viewer_of(scope: Scope, services: Services) -> Viewer:
    databases = cache(lambda: services.databases.connected())
    return Viewer(scope, cache(lambda ground: still_visible(ground, databases(), scope)))


def save_with_provenance(db: Connection, viewer: Viewer, turn: PastTurn, history: "History") -> PastTurn:
    """Store the turn and its grounds. It comes back redacted if a source was removed meanwhile."""
    scope = viewer.scope
    by_a_model = any((event.agent, event.step) == (SUPERVISOR, "write") for event in turn.trace)
    own = _passages(turn, scope) | {
        Ground("source", one) for one in set(turn.attached) - set(history.attached)
    }
    own |= {Ground("report", turn.result.report)} if turn.result.report else set()
    cited, viewed = own, set[Ground]()
    for event in turn.trace:
        is_cited = not by_a_model or _is_shown_by_code(event, turn)
        (cited if is_cited else viewed).update(_declared(event))
    cited |= set() if by_a_model else _undeclared(turn, scope)
    read = history.shown if by_a_model else list(_built_on(turn, history))
    inherited = grounds.cited_by(db, turn.thread, [earlier.position for earlier in read])
    inherited |= {Ground("collection", name) for earlier in read for name in earlier.collections}
    (viewed if by_a_model else cited).update(inherited)

    named = sorted(name for kind, name in cited | viewed if kind == "source")
    # On PostgreSQL, the lock makes a removal wait until this turn is there to be redacted.
    held = select(sources.c.id).with_for_update(read=True)
    stored = {one for some in batches(named) for one in db.scalars(held.where(sources.c.id.in_(some)))}
    position = threads.save_turn(db, turn, only_cited(turn.result.answer) if by_a_model or read else None)
    carried = grounds.carry_on(db, viewer, turn.thread, position, [earlier.position for earlier in read])
    grounds.record(db, turn.thread, position, cited, viewed - cited - carried)
    shown = {name for kind, name in _passages(turn, scope) | viewed if kind == "source"}
    if removed_meanwhile := shown - stored:
        threads.redact_turns(db, "source", sorted(removed_meanwhile))
        return threads.last_turns(db, viewer, turn.thread, 1)[0]
    return turn


def as_details(shown: Collection[Ground]) -> dict[str, list[str]]:
    """Grounds as the trace details by which a step declares them."""
    named = {detail: sorted(name for kind, name in shown if kind == own) for detail, own in _DECLARED.items()}
    return {detail: names for detail, names in named.items() if names}


def _built_on(turn: PastTurn, history: "History") -> Iterator[PastTurn]:
    """The earlier turns whose words may be repeated in an answer that no model wrote."""
    took_an_offer = turn.result.route != ["chat"] or any(event.step == "memory" for event in turn.trace)
    if history.last and any(
        pending.agent != SUPERVISOR or ("tool" in pending.details and took_an_offer)
        for pending in history.waiting
    ):
        yield history.last
    reworded = turn.question != turn.message or any(event.step == "rework" for event in turn.trace)
    if history.previous and (reworded or turn.result.form):
        yield history.previous


def _is_shown_by_code(event: TraceEvent, turn: PastTurn) -> bool:
    """Whether this step's material is shown beside a model's answer: a form, or a query's rows."""
    result = turn.result
    queries = {piece.query for piece in result.evidence} | {result.sql and result.sql.query}
    return (event.agent == "form" and event.step != "describe") or event.details.get("query", "") in queries


def _undeclared(turn: PastTurn, scope: Scope) -> set[Ground]:
    """The collections that the answer may have shown without any step declaring it.

    A specialist that cites nothing, and does not say what it read, may have shown any readable collection.
    """
    telling = {event.agent for event in turn.trace if _DECLARED.keys() & event.details.keys()}
    if set(turn.result.route) - telling - {"rag", "web", "sql", "chat"} or "help" in turn.result.route:
        return {Ground("collection", name) for name in scope.readable}
    sql = turn.result.sql
    return {Ground("collection", sql.collection)} if sql and sql.collection else set()


def _passages(turn: PastTurn, scope: Scope) -> set[Ground]:
    """The stored sources of the turn's passages. Web pages and a database's rows have none."""
    pieces = turn.result.evidence + turn.result.outside
    stored = (piece for piece in pieces if piece.collection in scope.readable and piece.source != piece.url)
    return {Ground("source", piece.source) for piece in stored if piece.file or not piece.query}


def _declared(event: TraceEvent) -> Iterator[Ground]:
    """The grounds that a step declares in the details of its trace event."""
    for detail, kind in _DECLARED.items():
        if isinstance(listed := event.details.get(detail), list):
            yield from (Ground(kind, name) for name in listed if isinstance(name, str))
