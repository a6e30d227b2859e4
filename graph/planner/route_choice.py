"""From odds to a route. When in doubt, the workspace answers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from graph.planner import cues
from graph.planner.features import is_of_kind
from graph.planner.odds import BOTH, COVERED, USUAL_COVERAGE, Odds
from graph.planner.plan import Plan, Step
from graph.planner.small_talk import small_talk
from graph.specialists import DEFAULT
from tools.language.words import content_words
from tools.messages import say
from tools.task import Offer, Task

CERTAIN, CLEAR = 0.88, 0.75
NEAR_TIE = 0.6
LIKELY = 0.5
"""The probability that a specialist needs to beat the workspace, unless that is not even worth offering."""
WORTH_OFFERING, WORTH_OFFERING_IF_RECOGNISED = 0.15, 0.05


@dataclass(frozen=True)
class RouteChoice:
    message: str
    odds: Odds
    task: Task
    offers: Callable[[str], list[Offer]]

    def plan(self, question: str) -> Plan:
        route = self._route()
        if route == "chat":
            return Plan(reply=small_talk(self.task.message, self.task.language), odds=self.odds.routes)
        plan = Plan.of(route, question)
        if route == "form" and (discussed := cues.what_was_discussed(self.message)):
            plan = Plan([[Step(DEFAULT, discussed)], *plan.stages])
        off = self._goes_outside() and not self.offers("web")
        alternative = self._runner_up(plan)
        return replace(
            plan,
            alternative=alternative,
            near_tie=self._is_near_tie(plan.route, alternative),
            notices=(self._web_is_off(),) if off else (),
            odds=self.odds.routes,
        )

    def is_about_our_sources(self) -> bool:
        return self.odds.coverage >= COVERED or self.odds.names_ours or cues.looks_inward(self.message)

    def _route(self) -> str:
        routes, best = self.odds.routes, self.odds.best
        if self._goes_outside() and self.offers("web"):
            ours = routes[BOTH] >= CERTAIN or self.is_about_our_sources()
            return BOTH if routes[BOTH] > routes["web"] and ours else "web"
        covered = self.odds.coverage >= COVERED and len(content_words(self.message)) > 3
        if best == "chat" and cues.asks_for_a_fact(self.message):
            return DEFAULT
        if (best == "chat" and cues.is_a_request(self.message)) or (best in ("chat", "help") and covered):
            # A real question that is mistaken for chat or help gets no answer at all, so be sure.
            return best if routes[best] >= CLEAR else DEFAULT
        preferred = routes[best] >= LIKELY or routes[DEFAULT] < WORTH_OFFERING
        return best if preferred and best not in ("web", BOTH) else DEFAULT

    def _goes_outside(self) -> bool:
        """Whether to use the web. Only a message that clearly asks for outside information goes there."""
        odds = self.odds
        if odds.web_wanted:
            return odds.outside >= max(odds.routes.get(name, 0.0) for name in ("help", "form", "chat"))
        if cues.speaks_of_the_public(self.message):
            return odds.outside >= LIKELY
        if not self._looks_outward():
            return False
        # "Now" and "latest" fit the firm's own affairs too, so the better the coverage, the higher the bar.
        covered = min(max(odds.coverage - USUAL_COVERAGE, 0) / (COVERED - USUAL_COVERAGE), 1)
        if odds.names_ours:
            theirs = covered > 1 / 2 and is_of_kind(self.message, ("asking", "checking"))
            return odds.routes[BOTH] >= CLEAR or (odds.outside >= CERTAIN and not theirs)
        return odds.outside >= LIKELY + (CLEAR - LIKELY) * covered

    def _looks_outward(self) -> bool:
        return cues.looks_outward(self.message, self.task.now.year)

    def _is_near_tie(self, route: str, alternative: str | None) -> bool:
        odds = self.odds
        ours = (odds.names_ours or odds.coverage >= COVERED) and not self._looks_outward()
        if route == DEFAULT and ours and odds.routes[route] + odds.outside >= CERTAIN:
            return False
        rival = sum(chance for name, chance in odds.routes.items() if alternative in name.split("+"))
        return rival >= NEAR_TIE * odds.routes.get(route, 0.0)

    def _runner_up(self, plan: Plan) -> str | None:
        routes = self.odds.routes | {"web": self.odds.outside}
        floors = dict.fromkeys(self.odds.recognised, WORTH_OFFERING_IF_RECOGNISED)
        likely = [name for name in routes if routes[name] >= floors.get(name, WORTH_OFFERING)]
        others = [name for name in likely if name not in (*plan.agents, "help") and self.offers(name)]
        return max(others, key=routes.__getitem__, default=None)

    def _web_is_off(self) -> str:
        return say(
            self.task.language, "Web search is switched off or not set up, so I looked only in your sources."
        )
