"""How likely each route is: what the message sounds like, weighed with what this user has."""

import math
from dataclasses import dataclass
from importlib import import_module

from sqlalchemy import bindparam, select

from graph.planner import cues
from graph.planner.classifier import load_classifier
from graph.planner.features import is_of_kind
from graph.specialists import DEFAULT, SPECIALISTS, Offers
from tools.language.words import content_words, stems
from tools.result import Language
from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.threads import feedback, turns

BOTH = "rag+web"
READERS = {"sql": "graph.planner.databases", "web": "graph.planner.web", "form": "graph.planner.forms.calls"}
"""The rules for each specialist's requests, which load only if it is in the running."""
COVERED = 0.6
"""From this share of a message's words in one page or conversation, the sources are taken to cover it."""
UNRIVALLED = 0.88
# All in log-odds. A specialist with no examples starts from `UNHEARD_OF`, and lives on what it offers.
UNHEARD_OF = -1.0
COVERING, USUAL_COVERAGE = 2.0, 0.3
TOUCHED, MATCHED = 1.5, 6.0
SHARED_TERMS = 1.5
ASKED_FOR = 2.5
KNOWN_HERE = 1.5
LEANED_TO = 1.5
STILL_OFFERED = 1.5
CORRECTED, PRAISED, FAULTED = 12.0, 3.0, -2.0
ALIKE_FROM = 0.65
LESSONS_READ, LESSONS_COMPARED = 500, 5

_RATED = (
    select(turns.c.question, feedback)
    .join_from(turns, feedback)
    .where(feedback.c.user == bindparam("user"))
    .order_by(feedback.c.at.desc())
    .limit(LESSONS_READ)
)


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

    def __init__(self, services: Services, scope: Scope, language: Language, offers: Offers) -> None:
        self._services, self._scope, self._language = services, scope, language
        self.offers, self._noting_failure = offers.of, offers.noting_failure

    def weigh(self, message: str, leaning: str | None = None) -> Odds:
        heard = load_classifier(self._services.embedder, self._services.settings.cache).scores(message)
        coverage = self._services.retriever.coverage(message, self._scope)
        asked, lessons = cues.asks_for_the_web(message), self._lessons(message)
        scores = dict.fromkeys(SPECIALISTS, UNHEARD_OF) | heard
        for name in scores:
            scores[name] += lessons.get(name, 0.0) + LEANED_TO * (name == leaning)
            scores[name] += COVERING * (coverage - USUAL_COVERAGE) * (name in (DEFAULT, BOTH))
            scores[name] += ASKED_FOR * (asked and name in ("web", BOTH))
        # Specialists that could not catch up are not asked, which saves time and imports.
        top, touched = max(scores.values()), {}
        for name in SPECIALISTS:
            if name == DEFAULT or (name in heard and scores[name] < top - MATCHED):
                continue
            if self.offers(name):
                touched[name] = self._touched(name, message)
                scores[name] += touched[name]
            elif name != "web":  # It stays in the running when it is off, so that the user can be told so.
                scores[DEFAULT] = _either(scores[DEFAULT], scores.pop(name))
        if touched.get("form", MATCHED) < MATCHED and "form" not in lessons and _only_asks(message):
            scores["form"] -= MATCHED
        for name in ("sql", "help", "form"):
            in_doubt = touched.get(name, MATCHED) < MATCHED and name != leaning and name not in lessons
            in_the_running = in_doubt and scores[name] >= max(scores.values()) - STILL_OFFERED
            # A report of what a client did or wants is in the sources' words too, and may be for a form.
            unrivalled = name == "form" and _normalised(scores).get(name, 0.0) >= UNRIVALLED
            if in_the_running and not unrivalled and self._only_sounds_like(name, message, coverage):
                scores[DEFAULT] = _either(scores[DEFAULT], scores[name])
                scores[name] = scores[DEFAULT] - STILL_OFFERED
        outward = max(scores["web"], scores[BOTH]) > max(scores.values()) - MATCHED / 2
        names_ours = outward and bool(self._services.retriever.private_words(message, self._scope))
        scores["web"] -= KNOWN_HERE * (names_ours and not asked)
        wanted = asked or touched.get("web", 0.0) >= MATCHED or lessons.get("web", 0.0) > PRAISED
        recognised = [name for name, strength in touched.items() if strength]
        return Odds(_normalised(scores), coverage, recognised, names_ours, wanted)

    def _only_sounds_like(self, name: str, message: str, coverage: float) -> bool:
        """The classifier hears a list, a how-to or an order, whatever its subject, which may be ours."""
        with self._noting_failure(name):
            if name == "sql":
                from graph.planner.spreadsheets import no_table_fits

                return no_table_fits(self._services, self._scope, message)
            if coverage >= COVERED and len(content_words(message)) > 2:
                if name == "form":
                    from graph.planner.forms.intent import asks_to_fill

                    names = self._services.retriever.private_words
                    return not asks_to_fill(message) and bool(names(message, self._scope))
                from agents.help.manual_search import load_manual

                of_legajo = is_of_kind(message, ("product", "you"))
                return not (
                    of_legajo
                    or load_manual(self._services.embedder, self._services.settings.cache).find(message).topic
                )
        return False

    def _touched(self, name: str, message: str) -> float:
        """A saved question is decisive. A stored value or a column's name only leans."""
        touches = 0.0
        with self._noting_failure(name):
            reader = import_module(READERS[name]) if name in READERS else SPECIALISTS[name]
            touches = reader.touches(self._services, self._scope, message)
        texts = (text for offer in self.offers(name) for text in (*offer.terms, *offer.examples))
        said, terms = set(stems(message, self._language)), stems(" ".join(texts), self._language)
        shared = len(said.intersection(terms)) / max(len(said), 2)
        return (MATCHED if touches == 1 else TOUCHED * touches) + SHARED_TERMS * shared

    def _lessons(self, message: str) -> dict[str, float]:
        """What this user's thumbs and corrections say of messages like this one."""
        with self._services.workspace.read() as db:
            rows = db.execute(_RATED, {"user": self._scope.user}).all()
        said = set(stems(message, self._language))
        shared = [(len(said.intersection(stems(row.question, self._language))), row) for row in rows]
        near = [row for count, row in sorted(shared, key=lambda pair: -pair[0])[:LESSONS_COMPARED] if count]
        if not near:
            return {}
        own, *others = self._services.embedder.embed_again([message, *(row.question for row in near)])
        likeness, row = max(
            zip((float(own @ other) for other in others), near, strict=True), key=lambda p: p[0]
        )
        weight = max(likeness - ALIKE_FROM, 0.0) / (1 - ALIKE_FROM)
        if row.agent:
            return {row.agent: CORRECTED * weight}
        return {} if row.helpful is None else {row.routed: (PRAISED if row.helpful else FAULTED) * weight}


def _only_asks(message: str) -> bool:
    """It states and requests nothing, so there is nothing to put in a form."""
    from graph.planner.forms.intent import without_questions

    return not without_questions(message)[0]


def _either(one: float, other: float) -> float:
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))


def _normalised(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {name: math.exp(scores[name] - top) / total for name in sorted(scores, key=lambda n: -scores[n])}
