"""The supervisor's steps."""

import uuid
from collections.abc import Callable
from dataclasses import replace

from langgraph.runtime import Runtime

from graph.memory import Notes
from graph.remembering import meant, obey, read_order
from graph.routing.plan import Plan
from graph.routing.planner import plan_with_model
from graph.routing.router import Router
from graph.small_talk import small_talk
from graph.specialists import DEFAULT, SPECIALISTS
from graph.state import SUPERVISOR, TurnState
from graph.unify import unify
from tools.models.chat import ModelError
from tools.result import Pending, Result
from tools.services import Services
from tools.sql.queries.statements import typed_sql
from tools.task import Task
from tools.text.consent import read_consent
from tools.text.language import say
from tools.turn import Turn

MOST_WAITING = 3


class SupervisorSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def remember(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        """Read the user's notes for every specialist, after doing what the message says to do with them."""
        task, turn = state["task"], runtime.context
        notes = Notes(runtime.store, turn.scope.user)
        order = None if state["forced"] else read_order(task.message)
        # "Forget the request" is for whoever waits, unless a note says so too.
        if order and order.verb == "erase" and state["waiting"] and not meant(order, notes):
            order = None
        done: TurnState = {}
        if order:
            turn.trace(SUPERVISOR, "memory", say(task.language, es="Memoria", en="Memory"), verb=order.verb)
            answer = obey(order, notes, task.language)
            done = {"preface": answer} if order.rest else {"parts": [Result(answer=answer, route=["chat"])]}
            task = task.model_copy(update=dict.fromkeys(("message", "question"), order.rest or task.message))
        return {**done, "task": task.model_copy(update={"memory": [note.text for note in notes.all()]})}

    def continue_pending(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        """Offer the message, or the button, to whoever waits for it."""
        task, waiting = state["task"], state["waiting"]
        pending, decision = waiting[-1] if waiting else None, task.decision
        if decision and not (pending and (pending.id, pending.version) == (decision.id, decision.version)):
            stale = say(
                task.language,
                es="Eso ya no está pendiente, o ha cambiado desde que lo viste. No he hecho nada.",
                en="That is no longer pending, or has changed since you saw it. I have done nothing.",
            )
            return {"parts": [Result(answer=stale, route=["chat"])]}
        # A yes that was written before the question was shown is no yes to it.
        unseen = pending and not state["seen"] and (pending.confirm or pending.agent == SUPERVISOR)
        if not pending or (not decision and (unseen or state["forced"] not in (None, pending.agent))):
            return {}
        if pending.agent == SUPERVISOR:
            return _take_offer(pending, task)
        title = SPECIALISTS[pending.agent].title(task.language)
        waits = say(task.language, es=f"{title} espera una respuesta", en=f"{title} is waiting for a reply")
        runtime.context.trace(SUPERVISOR, "pending", waits, route=[pending.agent])
        part = self._consult(pending.agent, task.model_copy(update={"pending": pending}), runtime.context)
        if part is None:
            return {}
        if part.unanswered and state["forced"]:
            again = say(task.language, es="Ahora repíteme tu pregunta.", en="Now ask your question again.")
            part.notices, part.unanswered = [*part.notices, again], None
        if part.unanswered:
            task = task.model_copy(update=dict.fromkeys(("message", "question"), part.unanswered))
        return {"parts": [part], "waiting": waiting if part.failed else waiting[:-1], "task": task}

    def route(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        task, turn = state["task"], runtime.context
        router = Router(self.services, turn.scope, task, state["last_question"])
        forced = state["forced"]
        plan = state.get("plan") or (router.forced(forced) if forced else router.plan(state["just_attached"]))
        if turn.model and not plan.sure:
            turn.trace(SUPERVISOR, "plan", say(task.language, es="Planifico", en="Planning"))
            try:
                plan = plan_with_model(turn.model, task, router.weigher.all_offers(), plan)
            except ModelError as error:
                plan = replace(plan, notices=(*plan.notices, error.told(task.language)))
        if "help" in plan.agents:
            task = task.model_copy(update={"offers": router.weigher.all_offers()})
        _announce(plan, task, turn)
        plan = replace(plan, notices=(*plan.notices, *router.weigher.failures))
        return {"plan": plan, "stage": 0, "task": task}

    def reply(self, state: TurnState) -> TurnState:
        task = state["task"]
        answer = state["plan"].text or small_talk(task.message, task.language)
        return {"parts": [Result(answer=answer, route=["chat"])]}

    def specialist(self, name: str) -> Callable[..., TurnState]:
        def consult(state: TurnState, runtime: Runtime[Turn]) -> TurnState:
            part = self._consult(name, state["task"], runtime.context)
            return {"parts": [part] if part else []}

        return consult

    def gather(self, state: TurnState) -> TurnState:
        return {"stage": state["stage"] + 1}

    def unify(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        task, parts, plan = state["task"], state["parts"], state.get("plan", Plan())
        if len(parts) > 1:
            joining = say(task.language, es="Uno las respuestas", en="Joining the answers")
            runtime.context.trace(SUPERVISOR, "unify", joining)
        result = unify(parts, self.services, task.language)
        result.notices = list(dict.fromkeys([*plan.notices, *result.notices]))
        asked = [part.pending for part in parts if part.pending]
        renewed = {(pending.agent, pending.id) for pending in asked}
        older = [
            old for old in state["waiting"] if old.agent != SUPERVISOR and (old.agent, old.id) not in renewed
        ]
        waiting = [*older, *asked][-MOST_WAITING:] or _offer(plan, result, task)
        result.pending = waiting[-1] if waiting else None
        if result.pending and not result.form:
            result.form = state["forms"].get(result.pending.id)
        reminder = waiting[-1].prompt if waiting and not asked else ""
        result.answer = "\n\n".join(filter(None, [state.get("preface"), result.answer, reminder]))
        return {"result": result, "waiting": waiting}

    def _consult(self, name: str, task: Task, turn: Turn) -> Result | None:
        part = SPECIALISTS[name].consult(self.services, task, turn)
        return part and part.model_copy(update={"route": [name]})


def _announce(plan: Plan, task: Task, turn: Turn) -> None:
    titles = (" + ".join(SPECIALISTS[s.agent].title(task.language) for s in stage) for stage in plan.stages)
    chosen = " → ".join(titles) or say(task.language, es="respondo yo", en="I answer myself")
    questions = [step.question for stage in plan.stages for step in stage]
    if reworded := [question for question in dict.fromkeys(questions) if question != task.message]:
        chosen += f" ({'; '.join(reworded)})"
    turn.trace(
        SUPERVISOR,
        "route",
        say(task.language, es=f"Ruta: {chosen}", en=f"Route: {chosen}"),
        route=plan.agents or ["chat"],
        questions=questions,
        sure=plan.sure,
        planned=bool(turn.model and not plan.sure),
        odds={name: round(odds, 3) for name, odds in plan.odds.items()},
    )


def _offer(plan: Plan, result: Result, task: Task) -> list[Pending]:
    """The other likely specialist, one "yes" away. It lapses with the next message."""
    other = plan.alternative if result.abstained or plan.is_near_tie else None
    if not other and plan.odds and result.abstained and DEFAULT not in plan.agents:
        other = DEFAULT
    if not other or result.failed or typed_sql(task.message):
        return []
    title = SPECIALISTS[other].title(task.language)
    prompt = say(
        task.language,
        es=f"¿Lo intento con «{title}»? Responde «sí».",
        en=f'Shall I try “{title}”? Answer "yes".',
    )
    question = plan.stages[0][0].question if len(plan.agents) == 1 else task.message
    details = {"agent": other, "message": task.message, "question": question}
    return [Pending(agent=SUPERVISOR, id=uuid.uuid4().hex, prompt=prompt, details=details)]


def _take_offer(offer: Pending, task: Task) -> TurnState:
    pressed = task.decision and ("yes" if task.decision.action == "approve" else "no")
    consent = pressed or read_consent(task.message)
    if consent == "yes":
        plan = Plan.of(offer.details["agent"], offer.details["question"])
        return {"plan": replace(plan, message=offer.details["message"])}
    return {"plan": Plan(reply="chat", text=small_talk("no", task.language))} if consent else {}
