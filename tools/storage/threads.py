"""Reading and writing threads and their turns."""

import datetime as dt
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, Select, bindparam, delete, insert, select, update

from tools.errors import LegajoError, NotFound
from tools.messages import say
from tools.remedies import LIST_THREADS
from tools.result import Language, Pending, Result
from tools.scope import Scope
from tools.storage.database import batches, upsert
from tools.storage.grounds import Kind, Viewer, lost
from tools.storage.tables.threads import feedback, grounds, threads, turns
from tools.turn import TraceEvent

LONGEST_ID = 200

# Every turn runs these, and building a statement takes longer than running it.
_THREAD = select(threads).where(threads.c.id == bindparam("thread"))
_ANSWER_TO = select(turns.c.id).filter_by(thread=bindparam("thread"), message_id=bindparam("message_id"))


class Feedback(BaseModel):
    helpful: bool | None = None
    agent: str | None = None
    """The agent that should have answered."""
    correction: str | None = None


class PastTurn(BaseModel):
    id: str
    thread: str
    position: int = Field(0, exclude=True)
    message_id: str
    at: dt.datetime
    message: str
    question: str
    result: Result
    waiting: list[Pending] = []
    """What specialists wait for after this turn. The last is the one that was shown."""
    attached: list[str] = []
    collections: list[str] = []
    """The collections that the user must still read for the turn to be shown, whatever it cites."""
    trace: list[TraceEvent] = []
    feedback: Feedback | None = None
    withheld: bool = False
    """Whether it shows nothing, having used a source that was removed or that the user cannot now read."""


def open_thread(db: Connection, scope: Scope, thread: str) -> Row[Any]:
    """The user's thread, made if nobody has one by that id."""
    if row := find_thread(db, scope, thread):
        return row
    now = time.time()
    new = {"id": thread, "owner": scope.user, "created": now, "updated": now}
    db.execute(upsert(db, threads).on_conflict_do_nothing(), new)
    return own_thread(db, scope, thread)


def find_thread(db: Connection, scope: Scope, thread: str) -> Row[Any] | None:
    if not thread.strip() or len(thread) > LONGEST_ID or not thread.isprintable():
        raise LegajoError(
            "This thread's address is not valid. Start a new one.",
            cli=f"A thread's id is 1 to {LONGEST_ID} printable characters. Choose another.",
        )
    row = db.execute(_THREAD, {"thread": thread}).first()
    if row and row.owner != scope.user:
        raise _no_such(thread)
    return row


def own_thread(db: Connection, scope: Scope, thread: str) -> Row[Any]:
    if row := find_thread(db, scope, thread):
        return row
    raise _no_such(thread)


@cache
def select_turns(whole: bool = True) -> Select[Any]:
    """A user's turns, to be narrowed and handed to `read_turns`. Only `whole` ones have traces and rows."""
    columns = [column for column in turns.c if whole or column.name not in ("trace", "rows")]
    given = feedback.c
    return (
        select(*columns, given.user.label("judge"), given.helpful, given.agent, given.correction)
        .select_from(turns.join(threads).outerjoin(feedback))
        .where(threads.c.owner == bindparam("reader"))
    )


def read_turns(db: Connection, viewer: Viewer, chosen: Select[Any]) -> list[PastTurn]:
    rows = db.execute(chosen, {"reader": viewer.scope.user}).all()
    losses = lost(db, viewer, [(row.thread, row.position) for row in rows])
    return [_as_shown(row, viewer.scope, losses[row.thread]) for row in rows]


def last_turns(
    db: Connection, viewer: Viewer, thread: str, count: int | None, whole: bool = False
) -> list[PastTurn]:
    """A thread's last `count` turns, oldest first."""
    chosen = select_turns(whole).where(turns.c.thread == thread)
    return read_turns(db, viewer, chosen.order_by(turns.c.position.desc()).limit(count))[::-1]


def answer_to(db: Connection, thread: str, message_id: str) -> str | None:
    """The id of the turn that answered this message, if one has."""
    turn: str | None = db.scalar(_ANSWER_TO, {"thread": thread, "message_id": message_id})
    return turn


def answers_to(db: Connection, viewer: Viewer, thread: str, message_id: str) -> list[PastTurn]:
    turn = answer_to(db, thread, message_id)
    return read_turns(db, viewer, select_turns().where(turns.c.id == turn)) if turn else []


def save_turn(db: Connection, turn: PastTurn, cited_answer: str | None) -> int:
    """Append a turn to its thread, and return its position."""
    at = turn.at.timestamp()
    grown = update(threads).where(threads.c.id == turn.thread).values(length=threads.c.length + 1, updated=at)
    position = db.scalar(grown.returning(threads.c.length))
    if position is None:
        raise _no_such(turn.thread)
    values = turn.model_dump(mode="json", exclude={"feedback", "withheld"})
    rows = (values["result"]["sql"] or {}).pop("rows", [])
    db.execute(
        insert(turns), values | {"at": at, "rows": rows, "position": position, "cited_answer": cited_answer}
    )
    return int(position)


def threads_resting_on(db: Connection, kind: Kind, names: Sequence[str]) -> set[str]:
    resting = select(grounds.c.thread).where(grounds.c.kind == kind).distinct()
    return {one for some in batches(names) for one in db.scalars(resting.where(grounds.c.name.in_(some)))}


def move_citations(db: Connection, source_ids: Sequence[str], collection: str) -> None:
    """Earlier answers name a cited source's collection, and must not call private what has been filed."""
    moved = set(source_ids)
    for some in batches(sorted(threads_resting_on(db, "source", source_ids))):
        for turn, result in db.execute(
            select(*turns.c["id", "result"]).where(turns.c.thread.in_(some))
        ).all():
            if pieces := [piece for piece in result.get("evidence", ()) if piece["source"] in moved]:
                for piece in pieces:
                    piece["collection"] = collection
                db.execute(update(turns).filter_by(id=turn), {"result": result})


def redact_turns(db: Connection, kind: Kind, names: Sequence[str]) -> list[str]:
    """Blank the turns that cite these grounds, question included, and cut down those that only saw them.

    Returns the threads that held them.
    """
    changed = threads_resting_on(db, kind, names)
    for some in batches(names):
        these = (grounds.c.kind == kind) & grounds.c.name.in_(some)
        resting = (turns.c.thread == grounds.c.thread) & turns.c.position.between(
            grounds.c.first, grounds.c.last
        )
        found = db.execute(select(turns.c.id, grounds.c.cited).join(grounds, resting).where(these).distinct())
        for turn, cites in sorted(found.all(), key=lambda pair: not pair.cited):
            _redact(db, turn, cites)
        db.execute(delete(grounds).where(these))
    return sorted(changed)


def _no_such(thread: str) -> NotFound:
    return NotFound(
        "That thread no longer exists, or is not yours.",
        remedy=LIST_THREADS,
        cli=f"You have no thread {thread}.",
    )


def _as_shown(row: Row[Any], scope: Scope, losses: Sequence[Row[Any]]) -> PastTurn:
    """A stored turn as its reader may see it now: whole, only its cited statements, or withheld."""
    values = dict(row._mapping)
    own = [loss for loss in losses if loss.first <= row.position <= loss.last]
    if not row.erased and scope.readable.issuperset(row.collections) and not any(one.cited for one in own):
        if own and row.cited_answer is not None:
            values |= _only_what_is_cited(row)
        if values.get("rows"):
            values["result"]["sql"]["rows"] = values["rows"]
        return PastTurn.model_validate(values | {"feedback": values if row.judge else None})
    language: Language = row.result.get("language") or "en"
    reason = say(
        language, "This turn is not shown: it used a source that was removed or that you can no longer read."
    )
    return PastTurn(
        **{name: values[name] for name in ("id", "thread", "position", "message_id", "at")},
        message="",
        question="",
        result=Result(answer=reason, language=language, thread=row.thread, turn=row.id),
        withheld=True,
    )


def _only_what_is_cited(row: Row[Any]) -> dict[str, Any]:
    reason = say(
        row.result.get("language") or "en",
        "Only what is cited is left: the model saw something that was removed or is now closed to you.",
    )
    kept = ("route", "evidence", "workings", "filters", "sql", "language", "thread", "turn", "usage")
    result = {name: row.result[name] for name in kept if name in row.result}
    result |= {"answer": row.cited_answer or reason, "notices": [reason]}
    return {"result": result, "question": row.message, "waiting": [], "trace": []}


def _redact(db: Connection, turn: str, wholly: bool) -> None:
    row = db.execute(select(turns).where(turns.c.id == turn)).one()
    if wholly:
        left: dict[str, Any] = {"erased": True, "result": {"language": row.result.get("language")}}
        left |= {"message": "", "question": "", "cited_answer": None}
        left |= {name: [] for name in ("waiting", "attached", "trace", "rows")}
        db.execute(delete(feedback).where(feedback.c.turn == turn))
    elif row.cited_answer is not None:
        left = _only_what_is_cited(row)
    else:
        return
    db.execute(update(turns).where(turns.c.id == turn), left)
