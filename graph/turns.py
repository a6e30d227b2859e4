"""One turn in a thread: lock the thread, read its history, run the supervisor, and store the result."""

import dataclasses
import datetime as dt
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graph.history import RECENT_TURNS, TURNS_FOR_A_MODEL, History
from graph.provenance import save_with_provenance, viewer_of
from graph.specialists import Offers
from graph.state import TurnRequest
from graph.supervisor.specialist_nodes import Graph
from graph.supervisor.state import TurnState
from graph.turn_lock import hold
from tools.errors import NotAllowed
from tools.messages import say
from tools.result import Result, Usage
from tools.scope import Scope, collection_title, private_collection
from tools.services import Services
from tools.stopping import Stopped
from tools.storage import threads
from tools.storage.access import collection_meant, no_collection
from tools.storage.threads import PastTurn
from tools.turn import TraceEvent, Turn

if TYPE_CHECKING:
    from graph.supervisor.drafts import Drafted

MOST_STEPS = 1000
"""LangGraph's recursion limit. It is set high, since the budget of model calls is what ends a loop."""


@dataclass(frozen=True)
class Caller:
    """Who asks, and how they follow and stop the turn."""

    user: str
    emit: Callable[[TraceEvent], None] = lambda event: None
    stop: threading.Event = dataclasses.field(default_factory=threading.Event)
    proven: bool = True


def take_turn(
    services: Services, flow: Graph, caller: Caller, thread: str, request: TurnRequest
) -> list[PastTurn]:
    """Answer one message. Returns the thread's recent turns, ending with this one."""
    workspace = services.workspace
    scope = workspace.scope(caller.user)
    meant = [collection_meant(name, scope.readable) for name in request.filters.collections]
    if unknown := [name for name in meant if name not in scope.readable]:
        raise no_collection(unknown[0])
    request = request.model_copy(
        update={"filters": request.filters.model_copy(update={"collections": meant})}
    )
    with workspace.read() as db:
        known = threads.find_thread(db, scope, thread)
    with hold(workspace, scope, thread, caller.stop, request.message) as lock:
        model, viewer = services.open_model(caller.stop), viewer_of(scope, services)
        with workspace.read() as db:
            history = History(
                threads.last_turns(db, viewer, thread, TURNS_FOR_A_MODEL if model else RECENT_TURNS)
            )
            answered = threads.answers_to(db, viewer, thread, request.id)
        recent = history.recent[-RECENT_TURNS:]
        for past in answered:
            # A server runs a node again when its worker dies, and a client may send a message twice.
            if past.message == request.message:
                return [*(other for other in recent if other.id != past.id), past]
            request = request.model_copy(update={"id": str(uuid.uuid4())})
        overtaken = lock.thread.length != (known.length if known else 0)
        resumes_another = request.answering not in (None, history.last and history.last.id)
        task, pinned = history.task(request, services, scope.admin), _pinned(scope, lock.thread.collection)
        state = TurnState(
            task=task,
            forced=request.agent,
            history=history,
            offers=Offers(services, pinned),
            seen=not (overtaken or resumes_another),
        )
        turn = Turn(pinned, thread, model, caller.emit, caller.stop, caller.proven)
        new, drafted = _answer(flow, state, turn, request)
        with workspace.write() as db:
            past = save_with_provenance(db, viewer, new, history)
            # A turn that comes back redacted saw a source that is gone, and so did its drafts.
            if drafted and past is new:
                from graph.supervisor.drafts import save_drafts

                past = save_drafts(db, viewer, past, drafted, lock.thread.collection)
            lock.release(db)
    return [*recent, past]


def _pinned(scope: Scope, collection: str | None) -> Scope:
    """The scope, narrowed to the collection that the thread is pinned to and the user's attachments."""
    if collection is None:
        return scope
    if collection not in scope.readable:
        raise NotAllowed(
            "This thread is pinned to {name}, which you cannot read. Start another.",
            name=collection_title(collection),
        )
    kept = {collection, private_collection(scope.user)}
    return dataclasses.replace(scope, readable=scope.readable & kept, editable=scope.editable & kept)


def _answer(
    flow: Graph, state: TurnState, untraced: Turn, request: TurnRequest
) -> tuple[PastTurn, list["Drafted"]]:
    task, turn_id = state["task"], str(uuid.uuid4())
    trace: list[TraceEvent] = []

    def record(event: TraceEvent) -> None:
        # A form is never cut short: the user must learn whether it was sent.
        if turn.stop.is_set() and event.agent != "form":
            raise Stopped
        if event.kind == "step":
            trace.append(event)
        untraced.emit(event)

    turn = dataclasses.replace(untraced, emit=record)
    done: dict[str, Any]
    try:
        done = flow.invoke(state, {"recursion_limit": MOST_STEPS}, context=turn)
    except Stopped:
        done = _stopped(state)
    usage = (turn.model.usage if turn.model else Usage()).model_copy(update={"seconds": turn.seconds})
    result = done["result"]
    stamp = {
        "language": result.language or task.language,
        "thread": turn.thread,
        "turn": turn_id,
        "usage": usage,
        "filters": task.filters.model_dump(exclude_defaults=True),
    }
    steps = [step for stage in done["plan"].stages for step in stage] if "plan" in done else []
    past = PastTurn(
        id=turn_id,
        thread=turn.thread,
        message_id=request.id,
        at=dt.datetime.now(dt.UTC),
        message=request.message,
        question=next((step.question for step in steps if not step.call), request.message),
        result=result.model_copy(update=stamp),
        waiting=done["waiting"],
        attached=task.attached,
        trace=list(trace),
    )
    return past, done["prompt"].drafted if "prompt" in done else []


def _stopped(state: TurnState) -> dict[str, Any]:
    """The result of a stopped turn. Whatever was pending stays pending, and is shown again."""
    waiting, language = state["history"].waiting, state["task"].language
    pending = waiting[-1] if waiting else None
    stopped = say(language, "Stopped before the answer was finished.")
    answer = f"{stopped}\n\n{pending.prompt}" if pending else stopped
    return {"result": Result(answer=answer, pending=pending), "waiting": waiting}
