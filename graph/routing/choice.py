"""From odds to a route. When in doubt, the workspace answers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from graph.routing import cues
from graph.routing.odds import BOTH, COVERED, Odds
from graph.routing.plan import Plan, Step
from graph.specialists import DEFAULT
from tools.task import Offer, Task
from tools.text.language import say
from tools.text.words import content_words

SURE = 0.88
"""From here on, no planning call is made."""
CLEAR = 0.75
LIKELY = 0.5
"""What a specialist needs to be preferred to the workspace, unless that is not even worth offering."""
WORTH_OFFERING, WORTH_OFFERING_IF_RECOGNISED = 0.15, 0.05


@dataclass(frozen=True)
class Choice:
    message: str
    odds: Odds
    task: Task
    offers: Callable[[str], list[Offer]]

    def plan(self, question: str) -> Plan:
        route = self._route()
        if route == "chat":
            return Plan(reply="chat", sure=self._is_sure(route), odds=self.odds.routes)
        plan = Plan.of(route, question)
        if route == "form" and (discussed := cues.what_was_discussed(self.message)):
            plan = Plan([[Step(DEFAULT, discussed)], *plan.stages])
        off = self._goes_outside() and not self.offers("web")
        return replace(
            plan,
            sure=self._is_sure(route),
            alternative=self._runner_up(plan),
            notices=(self._web_is_off(),) if off else (),
            odds=self.odds.routes,
        )

    def is_about_our_sources(self) -> bool:
        return self.odds.coverage >= COVERED or self.odds.names_ours or cues.looks_inward(self.message)

    def _route(self) -> str:
        routes, best = self.odds.routes, self.odds.best
        if self._goes_outside() and self.offers("web"):
            return BOTH if routes[BOTH] > routes["web"] and self.is_about_our_sources() else "web"
        covered = self.odds.coverage >= COVERED and len(content_words(self.message)) > 3
        if best == "chat" and cues.asks_for_a_fact(self.message):
            return DEFAULT
        if (best == "chat" and cues.is_a_request(self.message)) or (best in ("chat", "help") and covered):
            # A real question that is taken for one of these gets no answer at all.
            return best if routes[best] >= CLEAR else DEFAULT
        preferred = routes[best] >= LIKELY or routes[DEFAULT] < WORTH_OFFERING
        return best if preferred and best not in ("web", BOTH) else DEFAULT

    def _goes_outside(self) -> bool:
        """Only what clearly asks for outside information leaves the machine."""
        odds = self.odds
        if odds.web_wanted:
            return odds.outside >= max(odds.routes.get(name, 0.0) for name in ("help", "form", "chat"))
        if cues.speaks_of_the_public(self.message):
            return odds.outside >= LIKELY
        if not self._looks_outward():
            return False
        if odds.names_ours:
            return odds.routes[BOTH] >= CLEAR or odds.outside >= SURE
        return odds.outside >= (CLEAR if odds.coverage >= COVERED else LIKELY)

    def _looks_outward(self) -> bool:
        return cues.looks_outward(self.message, self.task.now.year)

    def _is_sure(self, route: str) -> bool:
        odds = self.odds
        # Two specialists are better given a question each, and a question about a form is seldom to fill it.
        if route == BOTH or (route == "form" and "?" in self.message):
            return False
        # No planning call could send this to the web either, so a doubt of that kind is not worth one.
        if route == DEFAULT and (odds.names_ours or odds.coverage >= COVERED) and not self._looks_outward():
            return odds.routes[route] + odds.outside >= SURE
        return odds.routes[route] >= SURE and (route in odds.recognised or route not in ("sql", "form"))

    def _runner_up(self, plan: Plan) -> str | None:
        routes = self.odds.routes | {"web": self.odds.outside}
        floors = dict.fromkeys(self.odds.recognised, WORTH_OFFERING_IF_RECOGNISED)
        likely = [name for name in routes if routes[name] >= floors.get(name, WORTH_OFFERING)]
        others = [name for name in likely if name not in (*plan.agents, "help") and self.offers(name)]
        return max(others, key=routes.__getitem__, default=None)

    def _web_is_off(self) -> str:
        return say(
            self.task.language,
            es="La búsqueda web está desactivada o sin configurar, así que solo he mirado en tus fuentes.",
            en="Web search is switched off or not set up, so I looked only in your sources.",
        )
