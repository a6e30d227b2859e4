"""How likely each route is: the classifier's scores, adjusted for this user's data and feedback."""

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
"""The module with each specialist's `touches` rule, imported only if that specialist could win."""
COVERED = 0.6
"""From this share of a message's words in one page or conversation, the sources are taken to cover it."""
UNRIVALLED = 0.88
"""The probability from which a form is not given up for the documents."""

# What is added to a route's score, in log-odds.
UNHEARD_OF = -1.0
"""The starting score of a specialist with no examples, which can win only through what it offers."""
COVERING, USUAL_COVERAGE = 2.0, 0.3
"""For the documents: `COVERING` times the coverage above or below the usual share."""
TOUCHED, MATCHED = 1.5, 6.0
"""For a specialist whose `touches` rule fits the message in part, or wholly."""
SHARED_TERMS = 1.5
"""Times the share of the message's words that are in a specialist's offers."""
ASKED_FOR = 2.5
"""For the web, when the message asks for it outright."""
KNOWN_HERE = 1.5
"""Taken from the web, when the message names something in the sources."""
LEANED_TO = 1.5
"""For the route that the router favours, such as the last answer's."""
STILL_OFFERED = 1.5
"""How far behind the documents a specialist is put when it gives way to them."""
CORRECTED, PRAISED, FAULTED = 12.0, 3.0, -2.0
"""For a correction, a thumbs up and a thumbs down on a similar message."""

ALIKE_FROM = 0.65
"""The cosine from which feedback on an earlier message starts to count."""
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
    """The specialists that find something of their own in the message: a table, a stored value, a form."""
    names_ours: bool
    """The message sounds like one for the web, but names someone or something that is in the sources."""
    web_wanted: bool
    """The message asks for the web or a web report, or the user has sent a similar one there."""

    @property
    def best(self) -> str:
        return next(iter(self.routes))

    @property
    def outside(self) -> float:
        return self.routes.get("web", 0.0) + self.routes.get(BOTH, 0.0)


class RouteWeigher:
    """Works out the `Odds` of messages, for one user in one turn."""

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
            elif name != "web":  # The web stays in the running when off, so that the user can be told so.
                scores[DEFAULT] = _either(scores[DEFAULT], scores.pop(name))
        if touched.get("form", MATCHED) < MATCHED and "form" not in lessons and _only_asks(message):
            scores["form"] -= MATCHED
        for name in ("sql", "help", "form"):
            in_doubt = touched.get(name, MATCHED) < MATCHED and name != leaning and name not in lessons
            in_the_running = in_doubt and scores[name] >= max(scores.values()) - STILL_OFFERED
            # Text for a form often shares the sources' words, so a form that is far ahead stays ahead.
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
        """Whether only the phrasing suits this specialist, while the subject belongs to the documents.

        The classifier recognises a list, a how-to or an order whatever it is about.
        """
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
        """A specialist's bonus: decisive for a saved question, small for a value or a column's name."""
        touches = 0.0
        with self._noting_failure(name):
            reader = import_module(READERS[name]) if name in READERS else SPECIALISTS[name]
            touches = reader.touches(self._services, self._scope, message)
        texts = (text for offer in self.offers(name) for text in (*offer.terms, *offer.examples))
        said, terms = set(stems(message, self._language)), stems(" ".join(texts), self._language)
        shared = len(said.intersection(terms)) / max(len(said), 2)
        return (MATCHED if touches == 1 else TOUCHED * touches) + SHARED_TERMS * shared

    def _lessons(self, message: str) -> dict[str, float]:
        """Log-odds to add by route, from this user's thumbs and corrections on the most similar message."""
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
    """Whether the message states and requests nothing, so that there is nothing to put in a form."""
    from graph.planner.forms.intent import without_questions

    return not without_questions(message)[0]


def _either(one: float, other: float) -> float:
    """The score of two routes together: the log of the sum of their exponentials."""
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))


def _normalised(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {name: math.exp(scores[name] - top) / total for name in sorted(scores, key=lambda n: -scores[n])}
