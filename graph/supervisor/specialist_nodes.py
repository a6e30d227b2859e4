"""The graph nodes that run one task, in a specialist's subgraph or with the supervisor's own tools."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, cast

from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graph.memory import Notes
from graph.specialists import SPECIALISTS, SUPERVISOR, UTILITIES
from graph.supervisor import own_tools
from graph.supervisor.state import Dispatch, Outcome, TurnState
from tools.calls import Call, Observation
from tools.errors import LegajoError
from tools.messages import Text, joined, say
from tools.scope import collection_title
from tools.services import Services
from tools.sql.names import database_title
from tools.stopping import unless_stopped
from tools.task import Reply, Task
from tools.turn import Turn

Graph = CompiledStateGraph[Any, Any, Any, Any]
LONGEST_CALL = 300


def without_checkpointer(flow: Graph) -> Graph:
    """A copy of the subgraph that saves no checkpoints, since erasure could not reach passages in them.

    A subgraph otherwise inherits its host's checkpointer. Compiling it with none would leave it out of
    drawings, so nodes hold the original and run this copy.
    """
    return flow.copy({"checkpointer": False})


def for_agent(task: Task, agent: str, call: Call, state: TurnState) -> Task:
    """The task for one specialist: with the call, and the specialist's pending question that it replaces."""
    waiting = [pending for pending in state["history"].waiting if pending.agent == agent]
    offers = state["offers"].all() if agent == "help" else {}
    return task.model_copy(
        update={"call": call, "pending": waiting[-1] if waiting else None, "offers": offers}
    )


def announce(agent: str, call: Call, task: Task, turn: Turn) -> None:
    """Trace a call with its title and arguments, as the user reads them."""
    offered = call.declaration()["function"]["parameters"]["properties"].keys()
    arguments = (
        {}
        if agent == UTILITIES
        else call.model_dump(mode="json", exclude_defaults=True, include=set(offered))
    )
    if "collection" in arguments:
        arguments["collection"] = task.told(collection_title(arguments["collection"]))
    if "database" in arguments:
        arguments["database"] = task.told(database_title(arguments["database"]))
    spelt = " · ".join(_spelt(value) for value in arguments.values() if value and value is not True)
    told = task.told(joined(": ", [call.title, textwrap.shorten(spelt, LONGEST_CALL, placeholder="…")]))
    turn.trace(SUPERVISOR, "call", told, tool=call.tool, specialist=agent)


def specialist(name: str, services: Services, whole: bool) -> Callable[..., TurnState]:
    build = cache(lambda: SPECIALISTS[name].flow(services))
    # LangGraph draws a subgraph only if the node's closure holds it.
    built = build() if whole else None

    def consult(dispatch: Dispatch, runtime: Runtime[Turn]) -> TurnState:
        if held := _held_back(dispatch, runtime.context):
            return held
        task = dispatch.task
        turn = runtime.context if dispatch.with_model else replace(runtime.context, model=None)

        def run() -> Reply:
            flow = without_checkpointer(built or build())
            return cast(Reply, flow.invoke({"task": task}, context=turn) or {})

        try:
            # A form is never cut short: the user must learn whether it was sent.
            reply = run() if name == "form" else unless_stopped(run, turn.stop)
        except Exception as error:  # noqa: BLE001
            reply = _failed(dispatch, SPECIALISTS[name].explain(error))
        part = reply.get("part")
        routed = part and part.model_copy(update={"route": [name]})
        return {"outcomes": [Outcome(dispatch, routed, reply.get("observation"))]}

    return consult


def utilities(services: Services) -> Callable[..., TurnState]:
    def run(dispatch: Dispatch, runtime: Runtime[Turn]) -> TurnState:
        task, turn = dispatch.task, runtime.context
        if held := _held_back(dispatch, turn):
            return held
        try:
            reply = own_tools.run(task, Notes(runtime.store, turn.scope.user), services)
        except LegajoError as error:
            reply = _failed(dispatch, error.text)
        part, observation = reply.get("part"), reply.get("observation")
        if isinstance(task.call, own_tools.Calculate) and observation:
            formulas = "; ".join(task.call.formulas)
            summary = say(task.language, "Working: {formulas}", formulas=formulas)
            turn.trace(SUPERVISOR, "calculate", summary)
        else:
            turn.trace(SUPERVISOR, "memory", say(task.language, "Memory"))
        return {
            "outcomes": [Outcome(dispatch, part and part.model_copy(update={"route": ["chat"]}), observation)]
        }

    return run


def _held_back(dispatch: Dispatch, turn: Turn) -> TurnState | None:
    if turn.proven:
        return None
    from graph.supervisor.unproven import held_back

    return held_back(dispatch)


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(_spelt(one) for name, one in value.items() if name not in ("origin", "passages"))
    return "; ".join(map(_spelt, value)) if isinstance(value, list) else str(value)


def _failed(dispatch: Dispatch, cause: Text) -> Reply:
    """The reply of a call that failed. The other specialists still answer, and a model may try again."""
    part = dispatch.task.reply(cause, failed=True)
    return (
        {"part": part}
        if dispatch.task.planned
        else {
            "part": part,
            "observation": Observation(f"It failed. {cause.shown('en', dispatch.task.admin)}", failed=True),
        }
    )
