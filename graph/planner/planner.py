"""The planner's entry point: a plan for a message, and the call for each of its steps."""

from contextlib import suppress
from dataclasses import replace

from agents.help.calls import Help
from graph.history import History
from graph.memory import Notes
from graph.planner.documents import document_call
from graph.planner.memory import memory_call, notes_to_forget, read_memory_command
from graph.planner.plan import Plan, Step
from graph.planner.router import Router
from graph.planner.typed_sql import asks_to_save, typed_sql
from graph.specialists import DEFAULT, SPECIALISTS, UTILITIES, Offers
from graph.supervisor.own_tools import Forget
from tools.calls import Call
from tools.result import Pending, Result
from tools.services import Services
from tools.task import Task
from tools.turn import Turn


class Planner:
    """Plans one turn. Each specialist's rules are imported when a step needs them, for a quick cold start."""

    def __init__(
        self,
        services: Services,
        turn: Turn,
        history: History,
        notes: Notes,
        offers: Offers,
        forced: str | None,
    ) -> None:
        self._services, self._turn, self._history = services, turn, history
        self._notes, self._offers, self._forced = notes, offers, forced

    def plan(self, task: Task, awaited: Pending | None) -> Plan:
        """The plan for a message. `awaited` is what the user was last asked, if this may be the reply."""
        command = None if self._forced else read_memory_command(task.message)
        # "Forget the request" is for the specialist that is waiting, unless it matches a memory note.
        if command and not (
            command.verb == "erase" and self._history.waiting and not notes_to_forget(command, self._notes)
        ):
            first = [Step(UTILITIES, task.message, memory_call(command, self._notes))]
            if not command.rest:
                return Plan([first])
            rest = self.plan(
                task.model_copy(update=dict.fromkeys(("message", "question"), command.rest)), awaited
            )
            return replace(rest, stages=[first, *rest.stages], message=command.rest)
        if awaited and (call := self._reply(task, awaited)):
            return Plan([[Step(awaited.agent, task.message, call)]])
        return self._routed(task)

    def call(self, step: Step, task: Task, among_others: bool, same_subject: bool = False) -> Call | Result:
        """The step's call, or a result where no tool can help, such as the list of forms."""
        services, scope = self._services, self._turn.scope
        if step.call:
            return step.call
        if step.agent == DEFAULT:
            return document_call(task, services, scope, same_subject and self._history.on_attachment)
        if step.agent == "sql":
            from graph.planner.databases import database_call

            return database_call(task, services, scope)
        if step.agent == "web":
            from graph.planner.web import web_call

            return web_call(task, services, scope, with_files=among_others)
        if step.agent == "form":
            from graph.planner.forms.calls import form_call

            found = form_call(task, services, self._turn)
            assert found, "only a reply to what is pending can be a digression"
            return found
        tool = Help if step.agent == "help" else SPECIALISTS[step.agent].tools[0]
        return tool.model_validate({"question": task.question})

    def answerable(self, plan: Plan, task: Task, with_model: bool) -> Plan:
        """The same plan, or a document search in its place if its specialist could not answer."""
        if self._forced or not plan.stages:
            return plan
        *before, (step, *others) = plan.stages
        if others or step.call or any(one.agent != UTILITIES for stage in before for one in stage):
            return plan
        asked = task.model_copy(update={"message": plan.message or task.message, "question": step.question})
        # A specialist that fails here fails again in its step, which tells the user.
        with suppress(Exception):
            if self._cannot_answer(step, asked, with_model):
                stages = [*before, [Step(DEFAULT, step.question)]]
                return replace(plan, stages=stages, last_resort=step, alternative=None, near_tie=False)
        return plan

    def is_literal(self, task: Task) -> bool:
        """Whether the message needs no interpreting: SQL, a report's subject, or an order to resume one."""
        if task.outline:
            return self._forced in (None, "web")
        if self._forced == "web":
            from graph.planner.web import RESUME

            return bool(RESUME.fullmatch(task.message))
        if self._forced in (None, "sql") and typed_sql(task.message) and self._offers.of("sql"):
            return getattr(self.call(Step("sql", task.message), task, False), "origin", None) == "typed"
        return False

    def agrees(self, agent: str, call: Call, task: Task, awaited: Pending | None) -> bool:
        """Whether the user's own words ask for what a model has called. A document cannot sway this."""
        if agent == "web":
            return "web" in self._routed(task).agents
        if agent == "sql":
            return asks_to_save(task.message) is not None
        own = [step.call for stage in self.plan(task, awaited).stages for step in stage]
        if isinstance(call, Forget):
            return call in own
        return any(type(one) is type(call) for one in own)

    def _cannot_answer(self, step: Step, task: Task, with_model: bool) -> bool:
        if step.agent == "sql" and not with_model:
            from graph.planner.databases import needs_writing

            return needs_writing(self.call(step, task, among_others=False))
        if step.agent == "help":
            from agents.help.manual_search import load_manual

            found = load_manual(self._services.embedder, self._services.settings.cache).find(task.question)
            return not (found.topic or found.sections)
        return False

    def _routed(self, task: Task) -> Plan:
        history = self._history
        router = Router(self._services, self._turn.scope, task, history.last_question, self._offers)
        if self._forced:
            return router.forced(self._forced)
        return router.plan(just_attached=not set(task.attached) <= set(history.attached))

    def _reply(self, task: Task, awaited: Pending) -> Call | None:
        if awaited.agent == "sql":
            from agents.sql.stored_values import chosen

            return chosen(task.message, awaited)
        if awaited.agent == "form":
            from graph.planner.forms.calls import form_call

            found = form_call(task.model_copy(update={"pending": awaited}), self._services, self._turn)
            return found if isinstance(found, Call) else None
        return None
