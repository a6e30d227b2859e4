"""The offline planner's loop: make a plan, and run it one stage at a time."""

from langgraph.types import Command

from graph.planner.documents import NEEDS_A_MODEL, text_request_of
from graph.planner.plan import Plan, Step
from graph.planner.planner import Planner
from graph.specialists import DEFAULT, SPECIALISTS, SUPERVISOR
from graph.supervisor.specialist_nodes import announce, for_agent
from graph.supervisor.state import Dispatch, Next, Outcome, TurnState
from tools.calls import Observation
from tools.messages import Text, say
from tools.remedies import CHOOSE_MODEL
from tools.result import Result
from tools.task import Task
from tools.turn import Turn

MAY_BE_IN_A_DATABASE = Text(
    "This is from your documents. Your databases may know more, but writing SQL for a new question needs a"
    " language model.",
    remedy=CHOOSE_MODEL,
)


def begin(state: TurnState, planner: Planner, turn: Turn) -> TurnState:
    plan = planner.plan(state["task"], state["awaited"])
    plan = planner.answerable(plan, state["task"], _has_model(state, turn))
    _announce_route(plan, state["task"], turn)
    return {"plan": plan}


def has_more(state: TurnState, latest: list[Outcome]) -> bool:
    """Whether a stage is left to run. Stages build on each other, so one that failed ends the plan."""
    stage, plan = state.get("stage", 0), state.get("plan", Plan())
    failed = stage and all(outcome.part and outcome.part.failed for outcome in latest)
    return stage < len(plan.stages) + bool(plan.last_resort) and not failed


def go_on(state: TurnState, planner: Planner, turn: Turn) -> Next:
    """Run the next stage or, after the last, the plan's last resort if nothing was found."""
    plan, stage = state["plan"], state.get("stage", 0)
    if stage < len(plan.stages):
        return _run_stage(plan.stages[stage], state, planner, turn)
    assert plan.last_resort
    found = state["outcomes"][-1]
    if found.is_final and found.part and found.part.abstained:
        return _run_stage([plan.last_resort], state, planner, turn)
    notices = [MAY_BE_IN_A_DATABASE] if plan.last_resort.agent == "sql" else []
    return Command(goto="supervisor", update={"stage": stage + 1, "notices": notices})


def _has_model(state: TurnState, turn: Turn) -> bool:
    return turn.model is not None and "failure" not in state


def _run_stage(steps: list[Step], state: TurnState, planner: Planner, turn: Turn) -> Next:
    plan, stage, this_round = state["plan"], state.get("stage", 0), state["round"] + 1
    with_model = _has_model(state, turn)
    earlier = [
        one.part
        for one in state["outcomes"]
        if one.part and one.dispatch.task.planned and one.agent in SPECIALISTS
    ]
    sends, outcomes, notices = [], [], []
    for step in steps:
        asked = {
            "earlier": earlier,
            "message": plan.message or state["task"].message,
            "question": step.question,
        }
        task = state["task"].model_copy(update=asked)
        try:
            call = planner.call(step, task, len(steps) > 1, plan.same_subject)
        except Exception as error:  # noqa: BLE001
            call = task.reply(SPECIALISTS[step.agent].explain(error), failed=True)
        if isinstance(call, Result):
            if step.agent == DEFAULT and not call.failed:
                turn.trace(DEFAULT, "rework", say(task.language, "Working from the last answer."))
            # A model that writes can do what code cannot: rework the last answer, or the message's own text.
            observation = Observation() if with_model and step.agent == DEFAULT and not call.failed else None
            part = call.model_copy(update={"route": [step.agent]})
            outcomes.append(Outcome(Dispatch(step.agent, task, this_round), part, observation))
        else:
            announce(step.agent, call, task, turn)
            sends.append(
                Dispatch(
                    step.agent, for_agent(task, step.agent, call, state), this_round, None, with_model
                ).send
            )
        if step.agent == DEFAULT and not turn.model and text_request_of(task):
            notices.append(NEEDS_A_MODEL)
    update: TurnState = {"stage": stage + 1, "round": this_round, "outcomes": outcomes, "notices": notices}
    return Command(goto=sends or "supervisor", update=update)


def _announce_route(plan: Plan, task: Task, turn: Turn) -> None:
    stages = [[step.agent for step in stage if step.agent in SPECIALISTS] for stage in plan.stages]
    titles = (
        " + ".join(SPECIALISTS[agent].title.shown(task.language) for agent in stage)
        for stage in stages
        if stage
    )
    chosen = " → ".join(titles) or say(task.language, "I answer myself")
    questions = [step.question for stage in plan.stages for step in stage]
    if reworded := [question for question in dict.fromkeys(questions) if question != task.message]:
        chosen += f" ({'; '.join(reworded)})"
    turn.trace(
        SUPERVISOR,
        "route",
        say(task.language, "Route: {chosen}", chosen=chosen),
        route=[agent for stage in stages for agent in stage] or ["chat"],
        questions=questions,
        odds={name: round(odds, 3) for name, odds in plan.odds.items()},
    )
