"""Telling what kind of answer a question wants from the way it is put.

A list of filler words fails on the first new wording. So a few hundred example sentences teach a linear
model, over the embedder's space and a little grammar, to tell the three kinds apart.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import yaml

from tools.context.arrays.vectors import Scores
from tools.models.embedder import Embedder
from tools.models.prepared import Arrays, prepared
from tools.text.language import detect_language
from tools.text.words import content_words, fold, words

Wish = Literal["period", "topic", "fact"]
WISHES: tuple[Wish, ...] = get_args(Wish)
RECIPE = "1"
"""Change it with the features or the fitting, so that cached weights are fitted again."""
RIDGE = 0.6
TOPICS_A_FRAME = 4

INTRODUCES_TOPIC = re.compile(
    r"\b(?:sobre|acerca|respecto|(?:relacionad|relativ|vinculad)[oa]s?|referentes?"
    r"|about|regarding|concerning|involving|relat(?:ed|ing))\b"
)
_VERB_ENDING = re.compile(r"(?<=...)(?:[ai]d[oa]s?|[ai]mos|aron|ieron|aba(?:n|mos)?|ando|iendo|ed|ing)$")
_ASKS_A_FACT = re.compile(
    r"\b(?:cuando|cuant[oa]|cual|como|por que|when|why|how(?! many| often)|what (?:is|was|are|were))\b"
)


class Framing:
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        self._embedder = embedder
        text = files(__package__).joinpath("framing.yaml").read_text(encoding="utf-8")
        self._examples = yaml.load(text, yaml.CSafeLoader)
        self.records = frozenset(words(self._examples["records"]))
        asking = words(self._examples["asking"])
        self._known = self.records | {_VERB_ENDING.sub("-", word) for word in asking}
        self._cache_folder, self._recipe = cache_folder, f"framing{RECIPE}{embedder.name}{text}"

    def knows(self, word: str) -> bool:
        """Whether a folded word is one of those that people ask with, in any tense."""
        return word in self._known or _VERB_ENDING.sub("-", word) in self._known

    def wishes(self, sentence: str) -> dict[Wish, float]:
        """They add up to about 1."""
        features = self._features([sentence], self._embedder.embed_again([sentence]))
        return dict(zip(WISHES, (features[0] @ self._weights).tolist(), strict=True))

    def _features(self, sentences: Sequence[str], vectors: Scores) -> Scores:
        return np.hstack([vectors, 0.4 * np.array([self._grammar(sentence) for sentence in sentences])])

    def _grammar(self, sentence: str) -> list[float]:
        said = content_words(sentence, detect_language(sentence))
        unknown = [word for word in said if not self.knows(word)]
        opening = said[: said.index(unknown[0])] if unknown else said
        return [
            5.0,
            min(len(unknown), 3) / 3,
            any(word in self.records and word.endswith("s") for word in opening),
            bool(opening),
            bool(_ASKS_A_FACT.match(fold(sentence).lstrip("¿ "))),
        ]

    @cached_property
    def _weights(self) -> Scores:
        return np.asarray(prepared(self._cache_folder, self._recipe, self._fit)["weights"])

    def _fit(self) -> Arrays:
        sentences, wishes = zip(*self._labelled(), strict=True)
        features = self._features(sentences, self._embedder.embed(sentences, query=True))
        targets = np.eye(len(WISHES))[[WISHES.index(wish) for wish in wishes]]
        gram = features.T @ features + RIDGE * np.eye(features.shape[1])
        return {"weights": np.linalg.solve(gram, features.T @ targets).astype(np.float32)}

    def _labelled(self) -> Iterator[tuple[str, Wish]]:
        def split(text: str) -> list[str]:
            return [sentence.strip() for sentence in text.split("|")]

        yield from ((sentence, "period") for sentence in split(self._examples["period"]))
        yield from ((sentence, "fact") for sentence in split(self._examples["facts"]))
        for frames, topics in zip(
            self._examples["frames"], map(split, self._examples["topics"]), strict=True
        ):
            for at, frame in enumerate(split(frames) * TOPICS_A_FRAME):
                yield frame.format(topics[(at * 7 + at // len(topics)) % len(topics)]), "topic"
