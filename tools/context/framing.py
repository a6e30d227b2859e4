"""Telling what kind of answer a question wants from the way it is put.

A list of filler words fails on the first new wording. So a few hundred example sentences teach a linear
model, over the embedder's space and a little grammar, to tell the three kinds apart.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import yaml

from tools.context.analysis import digest
from tools.context.corpus import Scores
from tools.models.embedder import Embedder
from tools.text.language import detect_language
from tools.text.words import content_words, fold, words

Wish = Literal["period", "topic", "fact"]
WISHES: tuple[Wish, ...] = get_args(Wish)
RIDGE = 0.6
TOPICS_A_FRAME = 4

INTRODUCES_TOPIC = re.compile(
    r"\b(?:sobre|acerca|respecto|(?:relacionad|relativ|vinculad)[oa]s?|referentes?"
    r"|about|regarding|concerning|involving|relat(?:ed|ing))\b"
)
_ASKS_A_FACT = re.compile(
    r"\b(?:cuando|cuant[oa]|cual|como|por que|when|why|how(?! many| often)|what (?:is|was|are|were))\b"
)


class Framing:
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        self._embedder = embedder
        text = files(__package__).joinpath("framing.yaml").read_text(encoding="utf-8")
        self._examples = yaml.load(text, yaml.CSafeLoader)
        self.records = frozenset(words(self._examples["records"]))
        self.known = self.records | frozenset(words(self._examples["asking"]))
        self._file = (
            cache_folder / f"framing-{digest(embedder.name + text + Path(__file__).read_text('utf-8'))}.npy"
        )

    def wishes(self, sentence: str) -> dict[Wish, float]:
        """They add up to about 1."""
        return dict(zip(WISHES, (self._features([sentence])[0] @ self._weights).tolist(), strict=True))

    def _features(self, sentences: Sequence[str]) -> Scores:
        tidy = [" ".join(sentence.split()).replace(" ?", "?") for sentence in sentences]
        return np.hstack([self._embedder.embed(tidy), 0.4 * np.array([self._grammar(one) for one in tidy])])

    def _grammar(self, sentence: str) -> list[float]:
        said = content_words(sentence, detect_language(sentence))
        unknown = [word for word in said if word not in self.known]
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
        if not self._file.exists():
            sentences, wishes = zip(*self._labelled(), strict=True)
            features = self._features(sentences)
            targets = np.eye(len(WISHES))[[WISHES.index(wish) for wish in wishes]]
            gram = features.T @ features + RIDGE * np.eye(features.shape[1])
            unfinished = self._file.with_suffix(f".{secrets.token_hex(4)}.npy")
            np.save(unfinished, np.linalg.solve(gram, features.T @ targets).astype(np.float32))
            unfinished.replace(self._file)
        return np.asarray(np.load(self._file))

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
