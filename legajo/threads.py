"""A user's own threads, and their feedback on answers."""

import datetime as dt
import time
import uuid
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import ColumnElement, Row, delete, func, select, update

from graph.provenance import viewer_of
from graph.specialists import SPECIALISTS
from legajo.operations import Operations
from legajo.transcript import as_markdown, filters_in_words
from tools.errors import EnglishError, LegajoError, NotFound
from tools.language.words import fold
from tools.messages import Text, figure
from tools.remedies import LIST_TURNS
from tools.result import Language, Result
from tools.scope import Scope
from tools.storage import audit
from tools.storage.access import collection_meant, no_collection
from tools.storage.database import batches, upsert
from tools.storage.grounds import lost
from tools.storage.tables.threads import feedback, threads, turns
from tools.storage.threads import (
    Feedback,
    PastTurn,
    find_thread,
    last_turns,
    open_thread,
    own_thread,
    read_turns,
    select_turns,
)
from tools.task import Filters

TITLE_CHARACTERS = 80
LONGEST_CORRECTION = 5000
WITHHELD_TITLE = Text("(first message withheld)")
TURNS_AT_ONCE = 500
_NEWEST_FIRST = (turns.c.at.desc(), turns.c.id)


class Thread(BaseModel):
    id: str
    title: str
    collection: str | None
    """The one collection that the thread is pinned to."""
    turns: int
    updated: dt.datetime
    running: bool
    unanswered: str | None = None
    """The message being answered or, if the thread is not running, the one that a dead process left."""
    withheld: bool = False
    """Whether the first message, which would be the title, is erased or withheld."""


class Threads(Operations):
    def start(self, collection: str | None = None, thread: str | None = None) -> str:
        """An empty thread, pinned to `collection` if one is named. Asking starts an unpinned one anyway."""
        thread = thread or str(uuid.uuid4())
        scope = self.scope
        collection = collection and collection_meant(collection, scope.readable)
        if collection is not None and collection not in scope.readable:
            raise no_collection(collection)
        with self.services.workspace.write() as db:
            row = open_thread(db, scope, thread)
            if row.length and row.collection != collection:
                raise EnglishError(f"Thread {thread} has begun, so its collection is settled. Start another.")
            db.execute(update(threads).where(threads.c.id == thread), {"collection": collection})
        return thread

    def get(self, thread: str) -> Thread:
        scope = self.scope
        with self.services.workspace.read() as db:
            own_thread(db, scope, thread)
        return self._listed(threads.c.id == thread, 1)[0]

    def turns(self, thread: str, last: int | None = None) -> Sequence[PastTurn]:
        """The thread's turns, oldest first, with their traces. A thread that has not begun has none."""
        scope = self.scope
        with self.services.workspace.read() as db:
            find_thread(db, scope, thread)
            return last_turns(db, viewer_of(scope, self.services), thread, last, whole=True)

    def turn(self, turn: str) -> PastTurn:
        for found in self._turns(turns.c.id == turn, whole=True):
            return found
        raise _no_turn(turn)

    def activity(self, limit: int = 100, start: int = 0) -> Sequence[PastTurn]:
        """The latest turns of all the user's threads, newest first, without their traces and rows."""
        return self._turns(limit=limit, start=start)

    def count_turns(self) -> int:
        own = select(func.count()).select_from(turns.join(threads)).where(threads.c.owner == self.scope.user)
        with self.services.workspace.read() as db:
            return db.scalar(own) or 0

    def search(self, text: str) -> Sequence[str]:
        """Ids of the turns whose message or answer holds every word of `text`, newest first.

        The stored text only gives candidates. Each must also match as its reader is shown it, so that neither
        a match nor a count reveals anything that is withheld.
        """
        terms = fold(text).split()
        stored = select(turns.c.id, turns.c.message, turns.c.result, turns.c.cited_answer).join(threads)
        stored = stored.where(threads.c.owner == self.scope.user).order_by(*_NEWEST_FIRST)
        with self.services.workspace.read() as db:
            proposed = [
                turn
                for turn, message, result, cited in db.execute(stored)
                # An answer that cites nothing may be shown as a notice, whose text is not stored.
                if cited == "" or _holds([message, result.get("answer"), cited], terms)
            ]
        return [
            turn.id
            for some in batches(proposed, TURNS_AT_ONCE)
            for turn in self.among(some)
            if not turn.withheld and _holds([turn.message, turn.result.answer], terms)
        ]

    def among(self, ids: Sequence[str]) -> Sequence[PastTurn]:
        """The turns with these ids, as `activity` gives them."""
        return self._turns(turns.c.id.in_(ids))

    def filters_in_words(self, result: Result, language: Language | None = None) -> str:
        """The filters that an answer was asked with, as a line of text. Empty if it had none."""
        filters, titles = Filters.model_validate(result.filters), {}
        if filters.sources:
            readable = self.services.retriever.described(filters.sources, self.scope)
            titles = {source.id: source.title for source in readable.values()}
        return filters_in_words(filters, titles, language or result.language or "en")

    def rename(self, thread: str, name: str) -> None:
        scope = self.scope
        with self.services.workspace.write() as db:
            own_thread(db, scope, thread)
            db.execute(update(threads).where(threads.c.id == thread), {"name": _title(name) or None})

    def delete(self, thread: str) -> None:
        scope = self.scope
        with self.services.workspace.write() as db:
            own_thread(db, scope, thread)
            db.execute(delete(threads).where(threads.c.id == thread))
            audit.record(db, self.user, "delete thread", thread)
        self.services.checkpoints.forget([thread])
        self.services.workspace.flush_log()

    def export(self, thread: str, kind: Literal["markdown", "json"] = "markdown") -> str:
        described, past = self.get(thread), self.turns(thread)
        if kind == "json":
            return TypeAdapter(Sequence[PastTurn]).dump_json(past, indent=2).decode()
        title = (
            WITHHELD_TITLE.shown(past[0].result.language or "en") if described.withheld else described.title
        )
        return as_markdown(title, past, self.services.local_time, self.filters_in_words)

    def rate(
        self, turn: str, helpful: bool | None = None, agent: str | None = None, correction: str | None = None
    ) -> None:
        """Store a thumb, the right specialist or the right answer. What is left out stays as it was."""
        if agent is not None and agent not in SPECIALISTS:
            raise EnglishError(f"There is no agent called {agent}. Choose one of {', '.join(SPECIALISTS)}.")
        if correction and len(correction) > LONGEST_CORRECTION:
            raise LegajoError(
                "A correction has at most {most} characters. Shorten it.", most=figure(LONGEST_CORRECTION)
            )
        rated = self.turn(turn)
        if rated.withheld:
            raise _no_turn(turn)
        given = Feedback(helpful=helpful, agent=agent, correction=correction).model_dump(exclude_none=True)
        given |= {"at": time.time(), "routed": "+".join(rated.result.route)}
        with self.services.workspace.write() as db:
            insert = upsert(db, feedback).values(turn=turn, user=self.user, **given)
            db.execute(insert.on_conflict_do_update(index_elements=["turn"], set_=given))

    def cases(self) -> Sequence[dict[str, Any]]:
        """The rated turns as evaluation cases, which `legajo eval routing` and `ask --batch` read."""
        rated = self._turns(feedback.c.user == self.user)
        return [_case(turn, turn.feedback) for turn in reversed(rated) if turn.feedback]

    def list(self, limit: int | None = 100) -> Sequence[Thread]:
        """The threads that have begun, latest first."""
        return self._listed((threads.c.length > 0) | threads.c.holder.is_not(None), limit)

    def _listed(self, condition: ColumnElement[bool], limit: int | None) -> Sequence[Thread]:
        scope = self.scope
        first = threads.outerjoin(turns, (turns.c.thread == threads.c.id) & (turns.c.position == 1))
        chosen = select(threads, turns.c.message, turns.c.collections).select_from(first)
        chosen = chosen.where(threads.c.owner == self.user, condition).order_by(threads.c.updated.desc())
        with self.services.workspace.read() as db:
            rows = db.execute(chosen.limit(limit)).all()
            losses = lost(db, viewer_of(scope, self.services), [(row.id, 1) for row in rows])
        return [_described(row, scope, any(loss.cited for loss in losses[row.id])) for row in rows]

    def _turns(
        self, *conditions: ColumnElement[bool], limit: int | None = None, start: int = 0, whole: bool = False
    ) -> Sequence[PastTurn]:
        scope = self.scope
        chosen = select_turns(whole).where(*conditions).order_by(*_NEWEST_FIRST).limit(limit).offset(start)
        with self.services.workspace.read() as db:
            return read_turns(db, viewer_of(scope, self.services), chosen)


def _holds(texts: Sequence[str | None], terms: Sequence[str]) -> bool:
    # An answer is Markdown, in which punctuation may be escaped.
    whole = fold(" ".join(filter(None, texts))).replace("\\", "")
    return all(term.replace("\\", "") in whole for term in terms)


def _no_turn(turn: str) -> NotFound:
    return NotFound(
        "That answer no longer exists, or is not yours to read.",
        remedy=LIST_TURNS,
        cli=f"You have no turn {turn}.",
    )


def _described(row: Row[Any], scope: Scope, withheld: bool) -> Thread:
    # The title is worked out, not stored, so that it is erased or withheld with the first message.
    is_shown = row.message and scope.readable.issuperset(row.collections) and not withheld
    withheld = bool(row.length) and not is_shown
    opening = WITHHELD_TITLE if withheld else row.message or row.asking or "…"
    return Thread(
        id=row.id,
        title=row.name or _title(opening),
        collection=row.collection,
        turns=row.length,
        updated=row.updated,
        running=row.held_until > time.time(),
        unanswered=row.asking,
        withheld=withheld and not row.name,
    )


def _title(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= TITLE_CHARACTERS else line[: TITLE_CHARACTERS - 1] + "…"


def _case(turn: PastTurn, given: Feedback) -> dict[str, Any]:
    result = turn.result
    return {
        "id": turn.id,
        "language": result.language,
        "text": turn.question,
        "question": turn.question,
        "route": given.agent or ("+".join(result.route) if given.helpful else None),
        "answer": given.correction or (result.answer if given.helpful else None),
        "gold": list(dict.fromkeys(piece.title for piece in result.evidence)) if given.helpful else None,
        "helpful": given.helpful,
    }
