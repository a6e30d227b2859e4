"""Telling a question's topic from its way of asking, and what kind of answer it wants.

A list of words fails on the first new wording, so small models are fitted on made-up questions. The first
gives any word a role from its vector. The others read the pattern of roles and function words.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from graph.planner.framing_features import (
    TYPES,
    Features,
    Roles,
    kernel,
    question_features,
    tokens_of,
    word_features,
)
from graph.planner.framing_fitting import load_weights, unpacked
from graph.planner.phrasings import ROLES
from tools.context.question.terms import MOST_WORDS
from tools.context.question.wording import QueryWord, QueryWording, as_sentence
from tools.language.words import FUNCTION_WORDS, blanked
from tools.library.fragments.traits import FragmentType
from tools.models.embedder import Embedder, unit

PLAINLY_A_TYPE = 0.35
WEIGHT_OF_MEANING = 3.5
_RECORD = ROLES.index("record")


class Frame(NamedTuple):
    topical: dict[QueryWord, float]
    """For each word, the log odds that it is part of the topic, if a list is wanted."""
    listing: float
    """The log odds that a list is wanted."""
    names: list[QueryWord]
    asking: list[QueryWord]
    """The words that the examples use for asking, and not as a topic."""
    records: list[QueryWord]
    """The words of asking that name something a firm keeps and can list, such as meetings."""
    type: FragmentType | None


class Framing:
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        self._embedder = embedder
        self._fitted = fitted = load_weights(self._embedder, cache_folder)
        self._vectors = unit(fitted["vectors"].astype(np.float32))
        self._known: dict[str, list[float]] = unpacked(fitted, "known")
        self._weights = {model: unpacked(fitted, model) for model in ("topical", "listing", "typed")}

    def read(self, wording: QueryWording) -> Frame:
        if len(wording.topic) > MOST_WORDS:
            return Frame(dict.fromkeys(wording.topic, 0.0), -np.inf, [], [], [], None)
        text = blanked(re.sub("[@#]", " ", wording.text), wording.hints.dates, "@")
        text = blanked(text, [(one.start, one.end) for one in wording.identifiers], "#")
        meaning = self._embedder.embed_meanwhile(as_sentence(wording.text))
        stressed = FUNCTION_WORDS[wording.language]
        words = [word for word in wording.topic if not (word.text.isupper() and word.folded in stressed)]
        roles = self._roles([word.text.lower() for word in words])
        tokens = tokens_of(text, dict(zip(words, roles, strict=True)))
        topical = {
            token.word: self._odds("topical", word_features(tokens, at))
            for at, token in enumerate(tokens)
            if token.word
        }
        pattern, types = question_features(tokens), [one for one in tokens if one.symbol in TYPES]
        surest = max(types, key=lambda one: max(one.roles), default=None)
        wanted = None
        if surest and max(surest.roles) > PLAINLY_A_TYPE and self._odds("typed", pattern) > 0:
            wanted = cast(FragmentType, surest.symbol)
            topical = {word: odds for word, odds in topical.items() if word != surest.word}
        by_meaning = float(meaning.result()[0] @ self._fitted["meaning"])
        return Frame(
            topical,
            listing=self._odds("listing", pattern) + WEIGHT_OF_MEANING * by_meaning,
            names=[one.word for one in tokens if one.word and one.symbol == "name"],
            asking=[one.word for one in tokens if one.word and one.known],
            records=[one.word for one in tokens if one.word and one.known and one.roles[_RECORD]],
            type=wanted,
        )

    def _roles(self, words: list[str]) -> list[Roles]:
        fitted, known = self._fitted, self._known
        guessed = {}
        if new := [word for word in words if word not in known]:
            vectors = unit(self._embedder.embed_again(new, query=False) - fitted["centre"])
            scores = kernel(vectors, self._vectors) @ fitted["weights"] + fitted["usual"]
            guessed = dict(zip(new, scores.tolist(), strict=True))
        return [Roles(known.get(word) or guessed[word], word in known) for word in words]

    def _odds(self, model: str, features: Features) -> float:
        weights = self._weights[model]
        return float(sum(weights.get(name, 0.0) * value for name, value in features.items()))


load_framing = cache(Framing)
