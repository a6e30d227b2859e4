"""One turn: offer the message to whoever waits for it, route it, consult the specialists, and unify."""

from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Send

from graph.specialists import SPECIALISTS
from graph.state import TurnState
from graph.steps import SupervisorSteps
from tools.services import Services
from tools.turn import Turn


def build(services: Services) -> CompiledStateGraph[TurnState, Turn, TurnState, TurnState]:
    steps = SupervisorSteps(services)
    flow = StateGraph(TurnState, context_schema=Turn)
    for step in (steps.remember, steps.continue_pending, steps.route, steps.reply, steps.gather, steps.unify):
        flow.add_node(step)
    for name in SPECIALISTS:
        flow.add_node(name, steps.specialist(name))
        flow.add_conditional_edges(name, gather_or_unify)
    flow.add_edge(START, "remember")
    flow.add_conditional_edges("remember", pending_or_route)
    flow.add_conditional_edges("continue_pending", unify_or_route)
    flow.add_conditional_edges("route", next_stage, [*SPECIALISTS, "reply"])
    flow.add_conditional_edges("gather", next_stage, [*SPECIALISTS, "unify"])
    flow.add_edge("reply", "unify")
    return flow.compile(checkpointer=False)


def pending_or_route(state: TurnState) -> Literal["continue_pending", "route", "unify"]:
    awaited = state["waiting"] or state["task"].decision
    return "continue_pending" if awaited and not state["parts"] else unify_or_route(state)


def unify_or_route(state: TurnState) -> Literal["route", "unify"]:
    parts = state["parts"]
    return "unify" if parts and not parts[-1].unanswered else "route"


def gather_or_unify(state: TurnState) -> Literal["gather", "unify"]:
    return "gather" if len(state["plan"].stages) > 1 else "unify"


def next_stage(state: TurnState) -> str | list[Send]:
    plan, parts = state["plan"], state["parts"]
    if plan.reply:
        return "reply"
    # A step that builds on another is not taken when that one failed.
    if state["stage"] == len(plan.stages) or (parts and all(part.failed for part in parts)):
        return "unify"
    task = state["task"].model_copy(
        update={"earlier": parts, "message": plan.message or state["task"].message}
    )
    return [
        Send(step.agent, {"plan": plan, "task": task.model_copy(update={"question": step.question})})
        for step in plan.stages[state["stage"]]
    ]
