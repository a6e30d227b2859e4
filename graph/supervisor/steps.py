"""The supervisor's steps. What only a model needs is imported when there is one, for a quick cold start."""

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from graph.memory import Notes
from graph.planner.planner import Planner
from graph.specialists import DEFAULT, SPECIALISTS
from graph.supervisor import planner_loop
from graph.supervisor.final_answer import final_result
from graph.supervisor.pending import settle
from graph.supervisor.state import Next, TurnState
from tools.services import Services
from tools.turn import Turn


class SupervisorSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def pending(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        """Send a button, a yes or a no to what was shown, and run the call that was stored with it."""
        notes = [note.text for note in Notes(runtime.store, runtime.context.scope.user).all()]
        task = state["task"].model_copy(update={"memory": notes})
        return settle(state | {"task": task}, runtime.context, self.services)

    def look(self, state: TurnState, runtime: Runtime[Turn]) -> TurnState:
        """Take the first look: at once if the model leads, or after the planner's calls if it only writes."""
        if state.get("queued") or _leaves_nothing_to_do(state):
            return {}
        turn, forced, leads = runtime.context, state["forced"], _model_leads(state, runtime.context)
        planner = self._planner(state, runtime)
        if leads and not state["outcomes"] and planner.is_literal(state["task"]):
            return planner_loop.begin(state, planner, turn)
        if not (leads or (turn.model and state["outcomes"])):
            return {}
        from graph.supervisor.model_loop import start_prompt

        agents = [name for name in ([forced] if forced else SPECIALISTS) if leads or name == DEFAULT]
        return {"prompt": start_prompt(state, [*filter(state["offers"].of, agents)], turn, self.services)}

    def supervisor(self, state: TurnState, runtime: Runtime[Turn]) -> Next:
        """Choose what comes next: a queued reply, the planner's next stage, the model, or verification."""
        if queued := state.get("queued"):
            return Command(goto=[queued.send], update={"queued": None})
        turn, outcomes = runtime.context, state["outcomes"]
        if _leaves_nothing_to_do(state):
            return Command(goto="verify")
        planner, leads = self._planner(state, runtime), _model_leads(state, turn)
        latest = [outcome for outcome in outcomes if outcome.dispatch.round == state["round"]]
        if leads:
            to_write = not (state["round"] and all(outcome.is_final for outcome in latest))
        elif not _is_settled(state) and "plan" not in state:
            return Command(goto="supervisor", update=planner_loop.begin(state, planner, turn))
        elif planner_loop.has_more(state, latest):
            return planner_loop.go_on(state, planner, turn)
        else:
            # When the user chose the SQL specialist, the rows are the answer and the model adds nothing.
            is_observed = any(outcome.observation for outcome in outcomes) and state["forced"] != "sql"
            to_write = bool(turn.model) and "failure" not in state and (is_observed or _was_misrouted(state))
        if not to_write:
            return Command(goto="verify")
        if "prompt" not in state:
            return Command(goto="look")
        from graph.supervisor.model_loop import ask_the_model

        return ask_the_model(state, planner, turn, leads)

    def verify(self, state: TurnState, runtime: Runtime[Turn]) -> Next:
        """Check the model's draft, and end the turn. A faulty draft, or one that gave up early, is redone."""
        turn, written = runtime.context, None
        if state.get("draft"):
            from graph.supervisor.verification import review

            if (written := review(state, turn, self.services)) is None:
                return Command(goto="supervisor")
        return Command(goto=END, update=final_result(state, written, self.services, turn.scope))

    def _planner(self, state: TurnState, runtime: Runtime[Turn]) -> Planner:
        turn = runtime.context
        notes = Notes(runtime.store, turn.scope.user)
        return Planner(self.services, turn, state["history"], notes, state["offers"], state["forced"])


def _is_settled(state: TurnState) -> bool:
    """Whether the reply was settled and taken: a specialist that reads its own replies may decline one."""
    return bool(state.get("settled")) and any(outcome.part for outcome in state["outcomes"])


def _leaves_nothing_to_do(state: TurnState) -> bool:
    return _is_settled(state) and not any(outcome.observation for outcome in state["outcomes"])


def _was_misrouted(state: TurnState) -> bool:
    """Whether only the databases were asked and found nothing, so that the first look is worth trying."""
    outcomes = state["outcomes"]
    found_nothing = all(one.agent == "sql" and one.part and one.part.abstained for one in outcomes)
    return bool(outcomes) and found_nothing and not state["forced"]


def _model_leads(state: TurnState, turn: Turn) -> bool:
    """Whether the model chooses the tool calls. Otherwise the planner does, and a model at most writes."""
    return bool(turn.model and "plan" not in state and "failure" not in state and turn.model.can_lead)
