"""The router: which specialists a message is for, given its thread, attachments and follow-ups."""

from dataclasses import replace

from graph.planner import cues
from graph.planner.features import is_of_kind
from graph.planner.follow_ups import FollowUp, FollowUpReader
from graph.planner.odds import BOTH, Odds, RouteWeigher
from graph.planner.plan import Plan, Step
from graph.planner.route_choice import CERTAIN, CLEAR, LIKELY, RouteChoice
from graph.planner.text_requests import points_at_attachment, read_text_request
from graph.specialists import DEFAULT, Offers
from tools.language.consent import read_consent
from tools.language.words import content_words, words
from tools.messages import say
from tools.scope import Scope
from tools.services import Services
from tools.task import Task

READ_CHARACTERS = 1000
"""A request is at the start of a message; the rest of a long one is pasted text."""
FEW_WORDS = 8
MOST_CLAUSES = 3
HELP_COMMANDS = (["help"], ["ayuda"])
"""Legajo itself tells people to type these, so they must never depend on the odds."""


class Router:
    def __init__(
        self, services: Services, scope: Scope, task: Task, last_question: str | None, offers: Offers
    ) -> None:
        self._task, self._last = task, last_question
        self._message = cues.without_courtesy(task.message[:READ_CHARACTERS])
        self._text_request = read_text_request(self._message)
        self._reader = FollowUpReader(services, scope, task.now)
        route = task.previous.route if task.previous else []
        # After a message with separate requests, `last_question` is the first, so take the first route.
        self._last_route = BOTH if "+".join(route) == BOTH else next(iter(route), "")
        self.weigher = RouteWeigher(services, scope, task.language, offers)

    def forced(self, agent: str) -> Plan:
        follow_up = None if self._text_request else self._follow_up()
        if not follow_up:
            return Plan.of(agent, self._task.message)
        return replace(Plan.of(agent, follow_up.question), same_subject=not follow_up.names_another)

    def plan(self, just_attached: bool = False) -> Plan:
        task, message, request = self._task, self._message, self._text_request
        if task.outline:
            return Plan.of("web", task.message)
        if words(message) in HELP_COMMANDS:
            return Plan.of("help", task.message)
        if (
            request
            and (request.on_previous or request.on_attached)
            and not cues.looks_outward(message, task.now.year)
        ):
            return Plan.of(DEFAULT, task.message)
        if not self._last and self._reader.dangles(message):
            return Plan(reply=self._what_about())
        odds = self.weigher.weigh(message, self._leaning())
        if (just_attached or (task.attached and points_at_attachment(message))) and not odds.web_wanted:
            return self._about_attachment(odds)
        if self._answers_the_form(odds):
            return Plan.of("form", task.message)
        follow_up = self._follow_up()
        if follow_up and (follow_up.exact or not self._is_an_aside(odds)):
            return replace(self._continue(follow_up, odds), same_subject=not follow_up.names_another)
        return self._in_parts() or self._choice(message, odds).plan(task.message)

    def _choice(self, message: str, odds: Odds) -> RouteChoice:
        return RouteChoice(message, odds, self._task, self.weigher.offers)

    def _leaning(self) -> str | None:
        """The route to favour: documents for a summary, and the last route for a message of a few words."""
        if self._text_request and self._text_request.kind == "summarise":
            return DEFAULT
        goes_on = len(words(self._message)) <= FEW_WORDS and self._last_route not in ("form", "help")
        return self._last_route if goes_on else None

    def _about_attachment(self, odds: Odds) -> Plan:
        """Read the attachment, and then fill a form from it if asked. A spreadsheet may be queried."""
        plan = self._choice(self._message, odds).plan(self._task.message)
        if plan.agents[-1:] == ["form"]:
            return replace(plan, stages=[[Step(DEFAULT, self._task.message)], plan.stages[-1]])
        queried = plan.route == "sql" and odds.routes["sql"] >= CERTAIN and "sql" in odds.recognised
        return plan if queried else Plan.of(DEFAULT, self._task.message)

    def _answers_the_form(self, odds: Odds) -> bool:
        """Whether the message answers the form agent's last reply, which opened no form (its menu, say)."""
        previous = self._task.previous
        if not previous or previous.route != ["form"] or previous.form or previous.pending:
            return False
        elsewhere = odds.best in ("chat", "help", "sql") and odds.routes[odds.best] >= CLEAR
        return bool(read_consent(self._message)) or not (elsewhere or cues.is_a_request(self._message))

    def _follow_up(self) -> FollowUp | None:
        if not self._last or len(self._task.message) > READ_CHARACTERS:
            return None
        return self._reader.follow_up(self._message, self._last)

    def _is_an_aside(self, odds: Odds) -> bool:
        """Whether the message is chat or help, like "got it", which points back but is no follow-up."""
        if odds.best == "chat":
            return odds.routes["chat"] >= LIKELY and not cues.asks_for_more(self._message)
        if odds.best != "help":
            return False
        if self._last_route == "help":
            return odds.routes["help"] >= LIKELY
        return odds.routes["help"] >= CLEAR and is_of_kind(self._message, ("product", "you", "how_to"))

    def _continue(self, follow_up: FollowUp, odds: Odds) -> Plan:
        """Send a follow-up where the last question went, unless its own words clearly point elsewhere."""
        last = self._last_route
        if follow_up.exact and follow_up.elliptical:
            elsewhere = False  # A date or a name alone says nothing of where to look.
        elif odds.best in (DEFAULT, "chat", "help"):
            # Any bare question sounds like one for the workspace, so that alone is no reason to leave.
            ours = cues.looks_inward(self._message) or (last == "web" and odds.names_ours)
            elsewhere = odds.best == DEFAULT and ours
        else:
            elsewhere = odds.routes[odds.best] >= (CERTAIN if follow_up.elliptical else LIKELY)
        goes_on = last != "form" and all(map(self.weigher.offers, last.split("+")))
        if last == "help":
            goes_on = follow_up.elliptical
        if goes_on and (odds.best == last or not (elsewhere or odds.web_wanted)):
            return Plan.of(last, follow_up.question)
        plan = self._choice(self._message, odds).plan(follow_up.question)
        return Plan.of(DEFAULT, follow_up.question) if follow_up.exact and plan.reply else plan

    def _in_parts(self) -> Plan | None:
        """A plan for separate requests to separate specialists: side by side, and then any form."""
        clauses = cues.clauses(self._message)
        if not 1 < len(clauses) <= MOST_CLAUSES or not all(map(cues.is_a_request, clauses)):
            return None
        stages: list[list[Step]] = []
        for clause in clauses:
            if not (agent := self._served_by(clause)):
                return None
            follow_up = self._reader.follow_up(clause, clauses[0]) if stages else None
            if not stages or agent == "form":
                stages.append([])
            stages[-1].append(Step(agent, follow_up.question if follow_up else clause))
        plan = Plan(stages)
        return plan if len(set(plan.agents)) == len(clauses) else None

    def _served_by(self, clause: str) -> str | None:
        """The one specialist for a clause that is a whole request."""
        odds = self.weigher.weigh(clause)
        choice = self._choice(clause, odds)
        route = choice.plan(clause).route
        if not self.weigher.offers(route) or route == "help" or len(content_words(clause)) < 2:
            return None
        fitting = choice.is_about_our_sources() if route == DEFAULT else route in (*odds.recognised, "web")
        return route if fitting and odds.routes[route] >= LIKELY else None

    def _what_about(self) -> str:
        return say(
            self._task.language,
            "What would you like to know about that period? This thread has no earlier question.",
        )
