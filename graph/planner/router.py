"""Which specialists a message in its thread is for."""

from dataclasses import replace

from graph.planner import cues
from graph.planner.features import is_of_kind
from graph.planner.follow_ups import FollowUp, Reader
from graph.planner.odds import BOTH, Odds, Weigher
from graph.planner.plan import Plan, Step
from graph.planner.route_choice import CERTAIN, CLEAR, LIKELY, Choice
from graph.planner.text_requests import points_at_attachment, read_errand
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
"""What Legajo itself tells people to type, so it must never depend on the odds."""


class Router:
    def __init__(
        self, services: Services, scope: Scope, task: Task, last_question: str | None, offers: Offers
    ) -> None:
        self._task, self._last = task, last_question
        self._message = cues.without_courtesy(task.message[:READ_CHARACTERS])
        self._errand = read_errand(self._message)
        self._reader = Reader(services, scope, task.now)
        route = task.previous.route if task.previous else []
        # Of separate requests in one message, `last_question` is the first.
        self._last_route = BOTH if "+".join(route) == BOTH else next(iter(route), "")
        self.weigher = Weigher(services, scope, task.language, offers)

    def forced(self, agent: str) -> Plan:
        follow_up = None if self._errand else self._follow_up()
        if not follow_up:
            return Plan.of(agent, self._task.message)
        return replace(Plan.of(agent, follow_up.question), same_subject=not follow_up.names_another)

    def plan(self, just_attached: bool = False) -> Plan:
        task, message, errand = self._task, self._message, self._errand
        if task.outline:
            return Plan.of("web", task.message)
        if words(message) in HELP_COMMANDS:
            return Plan.of("help", task.message)
        if (
            errand
            and (errand.on_previous or errand.on_attached)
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

    def _choice(self, message: str, odds: Odds) -> Choice:
        return Choice(message, odds, self._task, self.weigher.offers)

    def _leaning(self) -> str | None:
        """A summary is of documents, and a few words are likely to go on with the last answer."""
        if self._errand and self._errand.kind == "summarise":
            return DEFAULT
        goes_on = len(words(self._message)) <= FEW_WORDS and self._last_route not in ("form", "help")
        return self._last_route if goes_on else None

    def _about_attachment(self, odds: Odds) -> Plan:
        """It is read, and then a form may be filled from it. A spreadsheet can be queried."""
        plan = self._choice(self._message, odds).plan(self._task.message)
        if plan.agents[-1:] == ["form"]:
            return replace(plan, stages=[[Step(DEFAULT, self._task.message)], plan.stages[-1]])
        queried = plan.route == "sql" and odds.routes["sql"] >= CERTAIN and "sql" in odds.recognised
        return plan if queried else Plan.of(DEFAULT, self._task.message)

    def _answers_the_form(self, odds: Odds) -> bool:
        """The form agent has just spoken, and has neither finished a form nor declined this message."""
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
        """A "got it" or a "how does this work?" points back too, but does not go on with the subject."""
        if odds.best == "chat":
            return odds.routes["chat"] >= LIKELY and not cues.asks_for_more(self._message)
        if odds.best != "help":
            return False
        if self._last_route == "help":
            return odds.routes["help"] >= LIKELY
        return odds.routes["help"] >= CLEAR and is_of_kind(self._message, ("product", "you", "how_to"))

    def _continue(self, follow_up: FollowUp, odds: Odds) -> Plan:
        """It goes where the last question went, unless its own words clearly point elsewhere."""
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
        """Separate requests for separate specialists: side by side, and then a form that builds on them."""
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
            es="¿Qué quieres saber de ese periodo? En este hilo no hay una pregunta anterior que continuar.",
            en="What would you like to know about that period? This thread has no earlier question.",
        )
