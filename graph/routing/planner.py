"""The one planning call, made when the router is unsure. Code decides what of its plan is allowed."""

from dataclasses import replace
from itertools import islice

from pydantic import BaseModel

from graph.routing.plan import Plan, Step
from graph.specialists import DEFAULT, SPECIALISTS
from tools.models.chat import Model
from tools.models.prompts import render
from tools.task import Offer, Task
from tools.text.markdown import plain

OFFERS_SHOWN = 12
LONGEST_QUESTION = 2000


class PlannedStep(BaseModel):
    agent: str
    question: str
    after: bool = False


class Planned(BaseModel):
    steps: list[PlannedStep]
    clarify: str | None = None


def plan_with_model(model: Model, task: Task, offers: dict[str, list[Offer]], local: Plan) -> Plan:
    """`local` is the router's own plan, which stands wherever the model's cannot be used."""
    specialists = [
        (name, SPECIALISTS[name].purpose, list(islice(map(_line, offered), OFFERS_SHOWN)))
        for name, offered in offers.items()
    ]
    system = render("graph.routing", "plan", now=task.now, specialists=specialists)
    planned = model.decide(system, render("graph.routing", "conversation", task=task), Planned, planning=True)
    if not planned.steps and planned.clarify:
        return Plan(reply="clarify", text=plain(planned.clarify[:LONGEST_QUESTION]))
    if not planned.steps:
        # A weak model leaves the steps out of real questions too.
        return Plan(reply="chat") if local.odds.get("chat", 0.0) > 0.1 else local
    # The model has read earlier answers, and so documents: it cannot send a message out on its own say.
    allowed = offers.keys() - (set() if "web" in local.agents else {"web"})
    stages: list[list[Step]] = []
    for step in planned.steps:
        agent = step.agent if step.agent in allowed else DEFAULT
        if agent in Plan(stages).agents:
            continue
        if step.after or not stages:
            stages.append([])
        whole = len(task.message) > LONGEST_QUESTION or not step.question.strip()
        stages[-1].append(Step(agent, task.message if whole else step.question[:LONGEST_QUESTION]))
    if not any(step.agent in offers for step in planned.steps):
        return local
    refused = "web" in offers.keys() - allowed and any(step.agent == "web" for step in planned.steps)
    return replace(local, stages=stages, reply=None, text="", alternative="web" if refused else None)


def _line(offer: Offer) -> str:
    return f"{offer.name}: {offer.description} {', '.join(offer.terms[:25])}"[:300].strip(": ")
