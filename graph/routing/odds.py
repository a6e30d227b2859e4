"""How likely each route is: what the message sounds like, weighed with what this user has."""

import math
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from graph.routing import cues
from graph.routing.classifier import Classifier
from graph.specialists import DEFAULT, SPECIALISTS
from tools.result import Language
from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.threads import feedback, turns
from tools.task import Offer
from tools.text.words import stems

BOTH = "rag+web"
# All in log-odds. A specialist with no examples starts from `UNHEARD_OF`, and lives on what it offers.
UNHEARD_OF = -1.0
COVERING, USUAL_COVERAGE = 2.0, 0.3
TOUCHED, MATCHED = 1.5, 6.0
SHARED_TERMS = 1.5
ASKED_FOR = 2.5
KNOWN_HERE = 1.5
LEANED_TO = 1.5
CORRECTED, PRAISED, FAULTED = 12.0, 3.0, -2.0
OUT_OF_THE_RUNNING = 7.0
ALIKE_FROM = 0.7
LESSONS_READ, LESSONS_COMPARED = 500, 5


@dataclass(frozen=True)
class Odds:
    routes: dict[str, float]
    """Probabilities, highest first."""
    coverage: float
    """How well the user's sources cover the message."""
    recognised: list[str]
    """The specialists that find something of their own in it: a table, a stored value, a form."""
    names_ours: bool
    """It sounds like one for the web, but names someone or something that is in the sources."""
    web_wanted: bool
    """It asks for the web or for a report from it, or the user has sent a like message there."""

    @property
    def best(self) -> str:
        return next(iter(self.routes))

    @property
    def outside(self) -> float:
        return self.routes.get("web", 0.0) + self.routes.get(BOTH, 0.0)


class Weigher:
    """For one user, in one turn."""

    def __init__(self, services: Services, scope: Scope, language: Language) -> None:
        self._services, self._scope, self._language = services, scope, language

    @cached_property
    def offers(self) -> dict[str, list[Offer]]:
        """By specialist, for those that are set up."""
        found = {name: one.offers(self._services, self._scope) for name, one in SPECIALISTS.items()}
        return {name: offers for name, offers in found.items() if offers}

    def weigh(self, message: str, leaning: str | None = None) -> Odds:
        heard = self._services.shared(Classifier).scores(message)
        scores = dict.fromkeys(self.offers, UNHEARD_OF) | heard
        # The web stays in the running when it is off, so that whoever asks for it is told so.
        for name in SPECIALISTS.keys() - self.offers.keys() - {"web"}:
            scores[DEFAULT] = _either(scores[DEFAULT], scores.pop(name, -math.inf))
        coverage = SPECIALISTS[DEFAULT].touches(self._services, self._scope, message)
        for name in (DEFAULT, BOTH):
            scores[name] += COVERING * (coverage - USUAL_COVERAGE)
        # Specialists that are far behind are not asked, which keeps their modules unloaded.
        floor = max(scores.values()) - OUT_OF_THE_RUNNING
        running = [
            name for name in self.offers if name != DEFAULT and (scores[name] > floor or name not in heard)
        ]
        touched = {name: self._touched(name, message) for name in running}
        for name, strength in touched.items():
            scores[name] += strength
        names_ours = "web" in running and bool(self._services.retriever.private_words(message, self._scope))
        if asked := cues.asks_for_the_web(message):
            scores["web"] += ASKED_FOR
            scores[BOTH] += ASKED_FOR
        elif names_ours:
            scores["web"] -= KNOWN_HERE
        if leaning in scores:
            scores[leaning] += LEANED_TO
        lessons = self._lessons(message)
        for name in lessons.keys() & scores.keys():
            scores[name] += lessons[name]
        wanted = asked or touched.get("web", 0.0) >= MATCHED or lessons.get("web", 0.0) > PRAISED
        return Odds(
            _normalised(scores), coverage, [name for name in touched if touched[name]], names_ours, wanted
        )

    def _touched(self, name: str, message: str) -> float:
        """A saved question is decisive. A stored value or a column's name only leans."""
        touches = SPECIALISTS[name].touches(self._services, self._scope, message)
        texts = (text for offer in self.offers[name] for text in (*offer.terms, *offer.examples))
        said, terms = set(stems(message, self._language)), stems(" ".join(texts), self._language)
        shared = len(said.intersection(terms)) / max(len(said), 2)
        return (MATCHED if touches == 1 else TOUCHED * touches) + SHARED_TERMS * shared

    def _lessons(self, message: str) -> dict[str, float]:
        """What this user's thumbs and corrections say of messages like this one."""
        given = select(turns.c.question, feedback).join(feedback).where(feedback.c.user == self._scope.user)
        with self._services.workspace.read() as db:
            rows = db.execute(given.order_by(feedback.c.at.desc()).limit(LESSONS_READ)).all()
        said = set(stems(message, self._language))
        shared = [(len(said.intersection(stems(row.question, self._language))), row) for row in rows]
        near = [row for count, row in sorted(shared, key=lambda pair: -pair[0])[:LESSONS_COMPARED] if count]
        if not near:
            return {}
        own, *others = self._services.embedder.embed([message, *(row.question for row in near)], query=True)
        likeness, row = max(
            zip((float(own @ other) for other in others), near, strict=True), key=lambda p: p[0]
        )
        weight = max(likeness - ALIKE_FROM, 0.0) / (1 - ALIKE_FROM)
        if row.agent:
            return {row.agent: CORRECTED * weight}
        return {} if row.helpful is None else {row.routed: (PRAISED if row.helpful else FAULTED) * weight}


def _either(one: float, other: float) -> float:
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))


def _normalised(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {name: math.exp(scores[name] - top) / total for name in sorted(scores, key=lambda n: -scores[n])}
