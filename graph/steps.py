"""The supervisor's steps."""

from collections.abc import Callable

from langgraph.runtime import Runtime

from graph.specialists import SPECIALISTS
from graph.state import SUPERVISOR, Plan, Step, TurnState
from graph.unify import unify
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.text.language import say
from tools.turn import Turn


class SupervisorSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def continue_pending(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        """Offer the message, or the button, to the specialist that waits for it."""
        task, waiting = state["task"], state["waiting"]
        pending = waiting[-1] if waiting else None
        decision = task.decision
        if decision and not (pending and (pending.id, pending.version) == (decision.id, decision.version)):
            stale = say(
                task.language,
                es="Eso ya no está pendiente, o ha cambiado desde que lo viste. No he hecho nada.",
                en="That is no longer pending, or has changed since you saw it. I have done nothing.",
            )
            return {"parts": [Result(answer=stale, route=["chat"])]}
        if pending is None or pending.agent == SUPERVISOR:
            return {}
        # A yes that was written before these values were shown is no yes to them.
        unseen = pending.confirm and not state["seen"]
        if not decision and (unseen or state["forced"] not in (None, pending.agent)):
            return {}
        part = self._consult(pending.agent, task.model_copy(update={"pending": pending}), runtime.context)
        if part is None:
            return {}
        return {"parts": [part], "waiting": waiting if part.failed else waiting[:-1]}

    def route(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        task = state["task"]
        plan = Plan([[Step(state["forced"] or "rag", task.message)]])
        runtime.context.trace(
            SUPERVISOR, "route", SPECIALISTS[plan.agents[0]].title(task.language), route=plan.agents
        )
        return {"plan": plan, "stage": 0}

    def reply(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        return {"parts": [Result(answer=state["plan"].text, route=["chat"])]}

    def specialist(self, name: str) -> Callable[..., TurnState]:
        def consult(state: TurnState, runtime: Runtime[Turn]) -> TurnState:
            part = self._consult(name, state["task"], runtime.context)
            return {"parts": [part] if part else []}

        return consult

    def gather(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        return {"stage": state["stage"] + 1}

    def unify(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        result = unify(state["parts"], state["task"].language)
        asked = [part.pending for part in state["parts"] if part.pending]
        renewed = {(pending.agent, pending.id) for pending in asked}
        older = [
            old for old in state["waiting"] if old.agent != SUPERVISOR and (old.agent, old.id) not in renewed
        ]
        if older and not asked:
            result.answer += f"\n\n{older[-1].prompt}"
        waiting = [*older, *asked][-3:]
        result.pending = waiting[-1] if waiting else None
        return {"result": result, "waiting": waiting}

    def _consult(self, name: str, task: Task, turn: Turn) -> Result | None:
        part = SPECIALISTS[name].consult(self.services, task, turn)
        return part and part.model_copy(update={"route": [name]})
