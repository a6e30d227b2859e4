"""Reading and writing threads and their turns."""

import datetime as dt
import time
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, Select, bindparam, delete, insert, select, update

from tools.errors import LegajoError, NotFound
from tools.result import Language, Pending, Result
from tools.scope import Scope
from tools.storage.database import batches, upsert
from tools.storage.tables.threads import feedback, threads, turn_sources, turns
from tools.text.language import say
from tools.trace import TraceEvent

LONGEST_ID = 200

# Every turn runs these, and building a statement takes longer than running it.
_THREAD = select(threads).where(threads.c.id == bindparam("thread"))
_ANSWER_TO = select(turns.c.id).filter_by(thread=bindparam("thread"), message_id=bindparam("message_id"))


class Feedback(BaseModel):
    helpful: bool | None = None
    agent: str | None = None
    """Who should have answered."""
    correction: str | None = None


class PastTurn(BaseModel):
    id: str
    thread: str
    message_id: str
    at: dt.datetime
    message: str
    question: str
    result: Result
    waiting: list[Pending] = []
    """What specialists wait for after this turn. The last is the one that was shown."""
    attached: list[str] = []
    collections: list[str] = []
    """Where what it shows came from."""
    trace: list[TraceEvent] = []
    feedback: Feedback | None = None
    withheld: bool = False
    """It used a source that was removed, or that the user can no longer read, so it shows nothing."""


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
        raise LegajoError(f"A thread's id is 1 to {LONGEST_ID} printable characters. Choose another.")
    row = db.execute(_THREAD, {"thread": thread}).first()
    if row and row.owner != scope.user:
        raise _no_such(thread)
    return row


def own_thread(db: Connection, scope: Scope, thread: str) -> Row[Any]:
    if row := find_thread(db, scope, thread):
        return row
    raise _no_such(thread)


def _no_such(thread: str) -> NotFound:
    return NotFound(f"You have no thread {thread}. `legajo threads` lists yours.")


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


def read_turns(db: Connection, scope: Scope, chosen: Select[Any]) -> list[PastTurn]:
    return [_as_shown(row, scope) for row in db.execute(chosen, {"reader": scope.user})]


def last_turns(
    db: Connection, scope: Scope, thread: str, count: int | None, whole: bool = False
) -> list[PastTurn]:
    """Oldest first."""
    chosen = select_turns(whole).where(turns.c.thread == thread)
    return read_turns(db, scope, chosen.order_by(turns.c.position.desc()).limit(count))[::-1]


def answers_to(db: Connection, scope: Scope, thread: str, message_id: str) -> list[PastTurn]:
    turn = db.scalar(_ANSWER_TO, {"thread": thread, "message_id": message_id})
    return read_turns(db, scope, select_turns().where(turns.c.id == turn)) if turn else []


def _as_shown(row: Row[Any], scope: Scope) -> PastTurn:
    values = dict(row._mapping)
    if not row.erased and scope.readable.issuperset(row.collections):
        if values.get("rows"):
            values["result"]["sql"]["rows"] = values["rows"]
        return PastTurn.model_validate(values | {"feedback": values if row.judge else None})
    language: Language = row.result.get("language") or "en"
    reason = say(
        language,
        es="Este turno no se muestra: usó una fuente que se ha eliminado o que ya no puedes leer.",
        en="This turn is not shown: it used a source that was removed or that you can no longer read.",
    )
    return PastTurn(
        **{name: values[name] for name in ("id", "thread", "message_id", "at")},
        message="",
        question="",
        result=Result(answer=reason, language=language, thread=row.thread, turn=row.id),
        withheld=True,
    )


def save_turn(db: Connection, turn: PastTurn, sources: Collection[str]) -> None:
    at = turn.at.timestamp()
    grown = update(threads).where(threads.c.id == turn.thread).values(length=threads.c.length + 1, updated=at)
    position = db.scalar(grown.returning(threads.c.length))
    if position is None:
        raise _no_such(turn.thread)
    values = turn.model_dump(mode="json", exclude={"feedback", "withheld"})
    rows = (values["result"]["sql"] or {}).pop("rows", [])
    db.execute(insert(turns), values | {"at": at, "rows": rows, "position": position})
    if sources:
        db.execute(insert(turn_sources), [{"turn": turn.id, "source": source} for source in sources])


def sources_used(db: Connection, turn: str) -> set[str]:
    return set(db.scalars(select(turn_sources.c.source).where(turn_sources.c.turn == turn)))


def redact_turns(db: Connection, source_ids: Sequence[str]) -> list[str]:
    """Blank every turn that used these sources, question included. Returns the threads that held them."""
    changed: set[str] = set()
    for batch in batches(list(source_ids)):
        used = select(turn_sources.c.turn).where(turn_sources.c.source.in_(batch))
        for turn, thread, language in db.execute(
            select(turns.c.id, turns.c.thread, turns.c.result["language"].as_string()).where(
                turns.c.id.in_(used)
            )
        ).all():
            blank = {"message": "", "question": "", "waiting": [], "attached": [], "trace": [], "rows": []}
            db.execute(
                update(turns).where(turns.c.id == turn),
                blank | {"erased": True, "result": {"language": language}},
            )
            db.execute(delete(feedback).where(feedback.c.turn == turn))
            db.execute(delete(turn_sources).where(turn_sources.c.turn == turn))
            changed.add(thread)
    return sorted(changed)
