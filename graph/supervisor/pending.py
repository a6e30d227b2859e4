"""Pending questions and offers: matching a button, a yes or a no to exactly what the user was shown.

No model has a say in this.
"""

import re
import uuid
from dataclasses import replace
from typing import Any

from graph.planner.plan import Plan
from graph.planner.small_talk import small_talk
from graph.specialists import SPECIALISTS, SUPERVISOR, UTILITIES
from graph.supervisor.own_tools import TOOLS
from graph.supervisor.specialist_nodes import for_agent
from graph.supervisor.state import Dispatch, Outcome, TurnState
from tools.calls import Call
from tools.language.consent import OUTRIGHT, read_consent
from tools.language.words import fold
from tools.messages import Text, say
from tools.result import Language, Pending, Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Decision, Task
from tools.turn import Turn

TAKE_ONLY_DECISIONS = ("form", "web", "sql")
"""These specialists are sent only a button, a yes or a no.

Any other reply to them goes to the model or the planner. Other specialists read their own replies.
"""


def settle(state: TurnState, turn: Turn, services: Services) -> TurnState:
    """Apply the message to what is pending, if it is a reply to that. `settled` says whether that is all."""
    task, waiting, forced = state["task"], state["history"].waiting, state["forced"]
    last, decision, rest = waiting[-1] if waiting else None, task.decision, ""
    on_screen, decision = (decision, None) if decision and decision.action == "typed" else (None, decision)
    # A yes that was written before the question was shown does not answer it.
    unseen = last and not state["seen"] and (last.confirm or last.agent == SUPERVISOR)
    awaited = last if last and (decision or (not unseen and forced in (None, last.agent))) else None
    task = task.model_copy(update={"decision": None})
    begun: TurnState = {"task": task, "awaited": None, "round": 0, "settled": True}
    if awaited and not decision:
        decision, rest = _typed_decision(task, awaited, services, turn.scope)
    if (named := decision and (on_screen or decision)) and not (
        last and (last.id, last.version) == (named.id, named.version)
    ):
        return begun | _chat_reply(
            say(
                task.language,
                "That is no longer pending, or has changed since you saw it. I have done nothing.",
            ),
            task,
        )
    if awaited and awaited.agent == SUPERVISOR and decision:
        accepted = decision.action == "approve"
        return begun | (
            _accept_offer(awaited, task, state)
            if accepted
            else _chat_reply(small_talk("no", task.language), task)
        )
    if (
        not awaited
        or awaited.agent == SUPERVISOR
        or not (decision or awaited.agent not in TAKE_ONLY_DECISIONS)
    ):
        return begun | {"awaited": awaited, "settled": False}
    title = SPECIALISTS[awaited.agent].title.shown(task.language)
    waits = say(task.language, "{title} is waiting for a reply", title=title)
    turn.trace(SUPERVISOR, "pending", waits, route=[awaited.agent])
    begun["queued"] = Dispatch(
        awaited.agent, task.model_copy(update={"pending": awaited, "decision": decision})
    )
    if rest and forced:
        begun["notices"] = [Text("Now ask your question again.")]
    elif rest:
        begun |= {"task": task.model_copy(update={"message": rest, "question": rest}), "settled": False}
    return begun


def offer_of_a_call(agent: str, call: Call, task: Task, otherwise: str = "") -> Pending | None:
    """An offer to make a call that the user did not plainly ask for. It lapses with the next message.

    None for a call that needs no consent, unless `otherwise` gives the question to ask about it.
    """
    if not (question := call.offer(task.language) or otherwise):
        return None
    details = {
        "agent": agent,
        "message": task.message,
        "tool": call.tool,
        "arguments": call.model_dump(mode="json"),
    }
    return _offer(question, details, task.language)


def offer_of_a_specialist(agent: str, question: str, task: Task) -> Pending:
    title = SPECIALISTS[agent].title.shown(task.language)
    asked = say(task.language, "Shall I try “{title}”?", title=title)
    return _offer(asked, {"agent": agent, "message": task.message, "question": question}, task.language)


def _chat_reply(answer: str, task: Task) -> TurnState:
    return {"outcomes": [Outcome(Dispatch(SUPERVISOR, task), Result(answer=answer, route=["chat"]))]}


def _accept_offer(offer: Pending, task: Task, state: TurnState) -> TurnState:
    agent, details = offer.details["agent"], offer.details
    if "tool" not in details:
        plan = replace(Plan.of(agent, details["question"]), message=details["message"])
        return {"plan": plan, "settled": False}
    tools = TOOLS if agent == UTILITIES else SPECIALISTS[agent].tools
    call = next(tool for tool in tools if tool.tool == details["tool"]).model_validate(details["arguments"])
    agreed = {"approved": True, "message": details["message"], "question": details["message"]}
    return {"queued": Dispatch(agent, for_agent(task.model_copy(update=agreed), agent, call, state))}


def _typed_decision(
    task: Task, pending: Pending, services: Services, scope: Scope
) -> tuple[Decision | None, str]:
    """The decision in a typed reply, if there is one, and any question that follows it."""

    def decision(yes: bool) -> Decision:
        return Decision(action="approve" if yes else "reject", id=pending.id, version=pending.version)

    message, previous, consent = task.message, task.previous, read_consent(task.message)
    if pending.agent == "form":
        return (
            (decision(True), _afterthought(message))
            if _approves_form(task, pending, services, scope)
            else (None, "")
        )
    if pending.agent == "sql":
        declines = consent == "no" or re.match(r"(?i)\W*(none|neither|ningun)", message)
        return (decision(False) if declines else None), ""
    if (
        pending.agent == "web"
        and consent == "yes"
        and previous
        and not previous.answer.startswith(pending.prompt)
    ):
        # If another answer was shown above the offer, "perfect, thanks" may be about that answer.
        return (decision(True) if OUTRIGHT.search(fold(message)) else None), ""
    return (decision(consent == "yes") if consent and pending.agent in ("web", SUPERVISOR) else None), ""


def _offer(question: str, details: dict[str, Any], language: Language) -> Pending:
    how_to_accept = say(language, 'Answer "yes".')
    prompt = f"{question} {how_to_accept}"
    return Pending(agent=SUPERVISOR, id=uuid.uuid4().hex, prompt=prompt, details=details)


def _approves_form(task: Task, pending: Pending, services: Services, scope: Scope) -> bool:
    from graph.planner.forms import intent
    from tools.forms.drafts import own_drafts
    from tools.forms.registry import visible_forms

    if not pending.confirm:
        return False
    with services.workspace.read() as db:
        drafts = own_drafts(db, scope, id=pending.id)
    if not drafts:
        return read_consent(task.message) == "yes"
    last = task.previous
    digressed = last is not None and not (
        "form" in last.route and last.form and last.form.status == "confirming"
    )
    return intent.approves(task.message, visible_forms(services.workspace, scope)[drafts[0].form], digressed)


def _afterthought(message: str) -> str:
    from graph.planner.forms import intent

    return intent.afterthought(message) or ""
