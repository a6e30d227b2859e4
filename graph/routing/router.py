"""A plan for a message, with no language model. When in doubt, the workspace answers."""

from dataclasses import replace

from agents.rag.requests import everyday, points_at_attachment
from graph.routing import cues
from graph.routing.follow_ups import FollowUp, Reader
from graph.routing.odds import BOTH, Odds, Weigher
from graph.routing.plan import Plan, Step
from graph.specialists import DEFAULT, SPECIALISTS
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.text.language import say
from tools.text.words import content_words, words

SURE = 0.85
"""From here on, no planning call is made and no other specialist is offered."""
LIKELY = 0.5
"""What a specialist needs to be preferred to the workspace."""
WORTH_OFFERING = 0.15
COVERED = 0.6
READ_CHARACTERS = 1000
"""A request is at the start of a message; the rest of a long one is pasted text."""
MOST_CLAUSES = 3


class Router:
    def __init__(self, services: Services, scope: Scope, task: Task, last_question: str | None) -> None:
        self._task, self._last = task, last_question
        self._message = task.message[:READ_CHARACTERS]
        self._reader = Reader(task.now, services.region.day_first)
        self._last_route = "+".join(task.previous.route) if task.previous else None
        self.weigher = Weigher(services, scope, task.language)

    def forced(self, agent: str) -> Plan:
        follow_up = None if everyday(self._message) else self._follow_up()
        return _to(agent, follow_up.question if follow_up else self._task.message)

    def plan(self) -> Plan:
        task, message = self._task, self._message
        if task.outline:
            return _to("web", task.message)
        request = everyday(message)
        if request and (request.on_previous or request.on_attached):
            return _to(DEFAULT, task.message)
        if task.attached and points_at_attachment(message) and not cues.asks_for_the_web(message):
            return self._about_attachment()
        if not self._last and self._reader.dangles(message):
            return Plan(reply="clarify", text=self._what_about(), sure=False)
        odds = self.weigher.weigh(message, self._continuing())
        aside = odds.best in ("chat", "help") and odds.routes[odds.best] >= SURE
        follow_up = self._follow_up()
        if follow_up and (follow_up.exact or not aside):
            return self._continue(follow_up, odds)
        return self._in_parts() or self._choose(message, task.message, odds)

    def may_go_outside(self, message: str, odds: Odds) -> bool:
        """Only what clearly asks for outside information leaves the machine."""
        if odds.taught or cues.asks_for_the_web(message):
            return True
        if cues.looks_outward(message):
            return odds.outside >= (SURE if odds.coverage >= COVERED else LIKELY)
        return odds.outside >= SURE and odds.coverage < COVERED

    def _about_attachment(self) -> Plan:
        """It is read, and then a form may be filled from it."""
        plan = self._choose(self._message, self._task.message, self.weigher.weigh(self._message))
        if plan.agents[-1:] == ["form"]:
            return replace(plan, stages=[[Step(DEFAULT, self._task.message)], plan.stages[-1]])
        return plan if plan.agents == ["sql"] and plan.sure else _to(DEFAULT, self._task.message)

    def _continuing(self) -> str | None:
        """A few words are likelier to go on with the last answer than a whole question is."""
        return self._last_route if len(words(self._message)) <= 8 and self._last_route != "form" else None

    def _follow_up(self) -> FollowUp | None:
        if not self._last or self._message != self._task.message:
            return None
        return self._reader.follow_up(self._message, self._last)

    def _continue(self, follow_up: FollowUp, odds: Odds) -> Plan:
        """It goes where the last question went, unless its own words clearly point elsewhere."""
        question, last = follow_up.question, self._last_route
        elsewhere = odds.best != last and odds.routes[odds.best] >= SURE
        if follow_up.elliptical and not cues.asks_for_the_web(self._message):
            elsewhere = elsewhere and odds.best == "form"
        elif odds.best in (DEFAULT, "chat") and not cues.looks_inward(self._message):
            elsewhere = False
        if (
            elsewhere
            or not last
            or not self.weigher.offers.keys() >= set(last.split("+"))
            or (last == "form" and not follow_up.elliptical)
        ):
            plan = self._choose(self._message, question, odds)
        else:
            plan = _to(last, question)
        return replace(plan, sure=follow_up.exact or plan.agents == ["form"])

    def _in_parts(self) -> Plan | None:
        """Separate requests for separate specialists: side by side, or in turn when one builds on another."""
        clauses = cues.clauses(self._message)
        if not 1 < len(clauses) <= MOST_CLAUSES or any(len(content_words(one)) < 2 for one in clauses):
            return None
        stages: list[list[Step]] = []
        for clause in clauses:
            odds = self.weigher.weigh(clause)
            plan = self._choose(clause, clause, odds)
            if len(plan.agents) != 1 or odds.routes[plan.agents[0]] < (LIKELY + SURE) / 2:
                return None
            follow_up = self._reader.follow_up(clause, clauses[0]) if stages else None
            step = Step(plan.agents[0], follow_up.question if follow_up else clause)
            if stages and step.agent != "form":
                stages[-1].append(step)
            else:
                stages.append([step])
        plan = Plan(stages, sure=False)
        return plan if len(set(plan.agents)) == len(clauses) else None

    def _choose(self, message: str, question: str, odds: Odds) -> Plan:
        routes, notices = dict(odds.routes), ()
        outside = odds.outside >= LIKELY and self.may_go_outside(message, odds)
        if outside and "web" not in self.weigher.offers:
            outside, notices = False, (self._web_is_off(),)
        if outside:
            best = "web" if routes["web"] > routes[BOTH] else BOTH
        else:
            best = odds.best if routes[odds.best] >= LIKELY and odds.best not in ("web", BOTH) else DEFAULT
        sure = routes[best] >= SURE
        if best == "chat":
            return Plan(reply="chat", sure=sure, odds=odds.routes)
        plan = _to(best, question)
        if best == "form" and (discussed := cues.what_was_discussed(message)):
            plan = Plan([[Step(DEFAULT, discussed)], *plan.stages])
        routes["web"] = odds.outside
        others = [name for name in self.weigher.offers if name not in plan.agents and name != "help"]
        other = max(others, key=routes.__getitem__, default=None)
        alternative = other if other and not sure and routes[other] >= WORTH_OFFERING else None
        return replace(plan, sure=sure, alternative=alternative, notices=notices, odds=odds.routes)

    def _what_about(self) -> str:
        return say(
            self._task.language,
            es="¿Qué quieres saber de ese periodo? En este hilo no hay una pregunta anterior que continuar.",
            en="What would you like to know about that period? This thread has no earlier question.",
        )

    def _web_is_off(self) -> str:
        return say(
            self._task.language,
            es="La búsqueda web está desactivada o sin configurar, así que solo he mirado en tus fuentes.",
            en="Web search is switched off or not set up, so I looked only in your sources.",
        )


def _to(route: str, question: str) -> Plan:
    return Plan([[Step(agent, question) for agent in route.split("+") if agent in SPECIALISTS]])
