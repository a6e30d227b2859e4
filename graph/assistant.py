"""The outer graph, `legajo`: a `turn` node that answers, and a `confirm` node that waits for a yes.

It has no checkpointer or store, and does not know who is asking: each host supplies those.
"""

import contextvars
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.graph import START, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic import ValidationError

from graph.state import Input, Output, State, TurnRequest
from graph.supervisor import flow as supervisor
from graph.supervisor.specialist_nodes import without_checkpointer
from graph.turns import Caller, take_turn
from tools.errors import LegajoError, first_fault
from tools.services import Services
from tools.storage.threads import PastTurn
from tools.task import BUTTONS
from tools.turn import TraceEvent

Identify = Callable[[Runtime[Any]], Caller]


def build(
    services: Services, identify: Identify, error_type: type[Exception] | None = None, whole: bool = False
) -> StateGraph[State, Any, Input, Output]:
    """The graph, uncompiled. `identify` tells who is asking.

    If the host hides the messages of Legajo's errors, they are raised again as `error_type`. `whole` builds
    every specialist now, which a host needs to draw the graph. A command starts sooner without it.
    """
    supervised = supervisor.build(services, whole)

    def turn(state: State, runtime: Runtime[Any]) -> dict[str, Any]:
        run = runtime.execution_info
        thread = str(uuid.uuid4() if run is None or run.thread_id is None else run.thread_id)
        try:
            request = read_request(state)
            if run and run.run_id and (request.answering or request.decision):
                # The run's id makes a resume apply only once, even if it is run again after its worker dies.
                request.id = str(run.run_id)
            caller = replace(identify(runtime), emit=_event_writer(runtime))
            return transcript(take_turn(services, without_checkpointer(supervised), caller, thread, request))
        except LegajoError as error:
            if error_type:
                raise error_type(str(error)) from None
            raise

    flow = StateGraph(State, input_schema=Input, output_schema=Output)
    flow.add_node(turn)
    flow.add_node(confirm)
    flow.add_edge(START, "turn")
    flow.add_conditional_edges("turn", confirm_or_end)
    flow.add_edge("confirm", "turn")
    return flow


def transcript(recent: list[PastTurn]) -> dict[str, Any]:
    """The state update that replaces all messages with those of the recent turns, and sets the result."""
    messages: list[Any] = [RemoveMessage(REMOVE_ALL_MESSAGES)]
    for turn in recent:
        messages += [
            HumanMessage(turn.message, id=turn.message_id),
            AIMessage(turn.result.answer, id=turn.id),
        ]
    return {"messages": messages, "result": recent[-1].result.model_dump(mode="json")}


def confirm_or_end(state: State) -> Literal["confirm", "__end__"]:
    pending = state["result"]["pending"]
    return "confirm" if pending and pending["confirm"] else "__end__"


def confirm(state: State) -> dict[str, Any]:
    """Wait for a yes, and pass on whatever comes as the next message. It decides nothing itself.

    A resume is a text, true or false, or `{"action": "approve" | "edit" | "reject", "values": {...}}`.
    """
    result = state["result"]
    pending = result["pending"]
    reply = interrupt({**pending, "form": result["form"]})
    if isinstance(reply, bool):
        reply = {"action": "approve" if reply else "reject"}
    if isinstance(reply, dict):
        decision = {"id": pending["id"], "version": pending["version"], **reply}
        return {"decision": decision, "answering": result["turn"]}
    return {"messages": [HumanMessage(str(reply))], "answering": result["turn"]}


def read_request(state: State) -> TurnRequest:
    """The request in the state's last message. Earlier messages come from the stored turns instead."""
    options = {name: value for name, value in state.items() if value is not None}
    last = state["messages"][-1] if state.get("messages") else None
    if isinstance(last, HumanMessage) and (last.text or "decision" not in options):
        options |= {"id": last.id, "message": str(last.text)}
    elif isinstance(decision := state.get("decision"), dict):
        options |= {"id": str(uuid.uuid4()), "message": BUTTONS.get(str(decision.get("action")), "?")}
    else:
        raise LegajoError(
            "The message is empty. Write a question.",
            cli="The input has no new message. End `messages` with one from the user.",
        )
    try:
        return TurnRequest.model_validate(options)
    except ValidationError as error:
        place, cause = first_fault(error)
        raise LegajoError(
            "This message cannot be sent: {cause}.",
            cli="The {place} cannot be used: {cause}.",
            place=".".join(place),
            cause=cause,
        ) from error


def _event_writer(runtime: Runtime[Any]) -> Callable[[TraceEvent], None]:
    """A function that writes trace events to LangGraph's custom stream, from any thread.

    LangGraph's writer reads this node's context variables, which a specialist's own threads lack.
    """
    context = contextvars.copy_context()
    return lambda event: context.copy().run(runtime.stream_writer, event.model_dump(mode="json"))
