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
MAY_BE_SMALL_TALK = 0.1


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
    steps = [step for step in planned.steps if step.agent in offers]
    if not planned.steps and planned.clarify:
        return replace(local, stages=[], reply="clarify", text=plain(planned.clarify), alternative=None)
    # A weak model leaves the steps out of real questions too.
    if not planned.steps and local.odds.get("chat", 0.0) > MAY_BE_SMALL_TALK:
        return replace(local, stages=[], reply="chat", alternative=None)
    if not steps:
        return local
    # The model has read earlier answers, and so documents. It cannot send a message out, only suggest it.
    refused = "web" not in local.agents and any(step.agent == "web" for step in steps)
    if refused:
        steps = [step for step in steps if step.agent != "web"] or [
            steps[0].model_copy(update={"agent": DEFAULT})
        ]
    return replace(
        local, stages=_stages(steps, task), reply=None, text="", alternative="web" if refused else None
    )


def _stages(steps: list[PlannedStep], task: Task) -> list[list[Step]]:
    """Each specialist is consulted once, with all that was planned for it."""
    stages: list[list[Step]] = []
    for step in steps:
        if step.agent in Plan(stages).agents:
            continue
        if step.after or not stages:
            stages.append([])
        question = " ".join(same.question.strip() for same in steps if same.agent == step.agent)
        # Of a long message, the model saw only the start.
        usable = question.strip() and max(len(question), len(task.message)) <= LONGEST_QUESTION
        stages[-1].append(Step(step.agent, question if usable else task.message))
    return stages


def _line(offer: Offer) -> str:
    return f"{offer.name}: {offer.description} {', '.join(offer.terms[:25])}"[:300].strip(": ")
