"""Taking a turn in a thread: from what is stored, through the supervisor, and back into storage."""

import dataclasses
import datetime as dt
import uuid
from collections.abc import Callable

from graph import supervisor
from graph.lease import Lease, Stopped, hold
from graph.provenance import save_with_provenance
from graph.state import Request, TurnState
from tools.errors import NotAllowed
from tools.models.chat import open_model
from tools.result import Result, Usage
from tools.scope import Scope, private_collection
from tools.services import Services
from tools.storage import threads
from tools.storage.tables.threads import turns
from tools.storage.threads import PastTurn
from tools.task import Exchange, Filters, Task
from tools.text.language import detect_language, say
from tools.text.words import words
from tools.trace import TraceEvent
from tools.turn import Turn

RECENT_TURNS = 6
"""How much of a thread a turn reads, however long the thread is."""
REMEMBERED_CHARACTERS = 1500
ASIDES = (["chat"], [])


def take_turn(
    services: Services,
    user: str,
    thread: str,
    request: Request,
    emit: Callable[[TraceEvent], None],
) -> list[PastTurn]:
    """Answer one message. Returns the thread's recent turns, ending with this one."""
    workspace = services.workspace
    scope = workspace.scope(user)
    with workspace.read() as db:
        known = threads.find_thread(db, scope, thread)
    with hold(workspace, scope, thread) as lease:
        with workspace.read() as db:
            # A server runs a node again when its worker dies, and a client may send a message twice.
            same = (turns.c.thread == thread) & (turns.c.message_id == request.id)
            answered = threads.read_turns(db, scope, threads.select_turns(scope).where(same))
            recent = threads.last_turns(db, scope, thread, RECENT_TURNS)
        for turn in answered:
            if turn.message == request.message:
                return [*(other for other in recent if other.id != turn.id), turn]
        if answered:
            request = request.model_copy(update={"id": str(uuid.uuid4())})
        overtaken = lease.thread.length != (known.length if known else 0)
        resumes_another = bool(request.answering and recent and request.answering != recent[-1].id)
        state = TurnState(
            task=_task(services, scope, request, lease, recent),
            forced=request.agent,
            last_question=next((turn.question for turn in _substantive(recent)), None),
            waiting=recent[-1].waiting if recent else [],
            forms={r.pending.id: r.form for r in (turn.result for turn in recent) if r.pending and r.form},
            seen=not (overtaken or resumes_another),
        )
        turn = _answer(services, scope, request, lease, state, emit)
        with workspace.write() as db:
            turn = save_with_provenance(db, scope, turn, recent)
    return [*recent, turn]


def _substantive(recent: list[PastTurn]) -> list[PastTurn]:
    """Newest first, without the thanks and the notes: "shorter" after "thanks" means the answer before."""
    return [turn for turn in reversed(recent) if turn.withheld or turn.result.route not in ASIDES]


def _task(services: Services, scope: Scope, request: Request, lease: Lease, recent: list[PastTurn]) -> Task:
    shown = [turn for turn in recent if not turn.withheld]
    previous = next(iter(_substantive(recent)), None)
    spoken = recent[-1].result.language if recent else None
    # A name, a date or an "ok" is no reason to change language.
    brief = spoken and len(words(request.message)) < 4 and (recent[-1].waiting or request.decision)
    language = (
        spoken if spoken and brief else detect_language(request.message, spoken or services.region.language)
    )
    return Task(
        message=request.message,
        question=request.message,
        now=services.local_time(request.now),
        language=language,
        filters=_within(request.filters, lease.thread.collection, scope),
        attached=request.attached or (shown[-1].attached if shown else []),
        outline=request.outline,
        history=[
            Exchange(
                message=turn.message[:REMEMBERED_CHARACTERS],
                answer=turn.result.answer[:REMEMBERED_CHARACTERS],
            )
            for turn in shown
        ],
        previous=previous.result if previous and not previous.withheld else None,
        decision=request.decision,
    )


def _within(filters: Filters, pinned: str | None, scope: Scope) -> Filters:
    if pinned is None:
        return filters
    if pinned not in scope.readable:
        raise NotAllowed(f"This thread is pinned to {pinned}, which you cannot read. Start another thread.")
    return filters.model_copy(update={"collections": [pinned]})


def _answer(
    services: Services,
    scope: Scope,
    request: Request,
    lease: Lease,
    state: TurnState,
    emit: Callable[[TraceEvent], None],
) -> PastTurn:
    task, thread = state["task"], lease.thread.id
    trace: list[TraceEvent] = []
    # What follows a yes is never cut short: the user must learn whether it was sent.
    confirming = {
        pending.agent for pending in state["waiting"] if pending.confirm and pending.agent == "form"
    }

    def record(event: TraceEvent) -> None:
        if lease.stopping and event.agent not in confirming:
            raise Stopped
        if event.kind == "step":
            trace.append(event)
        emit(event)

    if pinned := lease.thread.collection:
        kept = {pinned, private_collection(scope.user)}
        scope = dataclasses.replace(scope, readable=scope.readable & kept, editable=scope.editable & kept)
    turn = Turn(scope, thread, open_model(services), record)
    try:
        done = services.shared(supervisor.build).invoke(state, context=turn)
    except Stopped:
        stopped = say(task.language, es="Respuesta detenida.", en="Stopped before the answer was finished.")
        done = {**state, "result": Result(answer=stopped)}
    usage = turn.model.usage if turn.model else Usage()
    stamp = {"language": task.language, "thread": thread, "turn": str(uuid.uuid4())}
    result = done["result"].model_copy(
        update={**stamp, "usage": usage.model_copy(update={"seconds": turn.seconds})}
    )
    plan = done.get("plan")
    return PastTurn(
        id=result.turn,
        thread=thread,
        message_id=request.id,
        at=dt.datetime.now(dt.UTC),
        message=request.message,
        question=plan.stages[0][0].question if plan and plan.stages else request.message,
        result=result,
        waiting=done["waiting"],
        attached=task.attached,
        trace=trace,
    )
