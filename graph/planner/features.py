"""The classifiers' features: a message's words, word pairs, letter runs and `traits.txt` classes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tools.language.words import content_words, words

Features = NDArray[np.float32]

TRAITS = (files("graph.planner") / "traits.txt").read_text(encoding="utf-8")
TRAIT_WEIGHT = 0.35
# No single word shows that a message needs both the workspace and the web, but these classes together do.
INWARD, OUTWARD = ("ours", "speech", "documents", "meetings"), ("present", "public", "world")

_CLASSES = {
    name: re.compile(rf"(?:^| )(?:{listed.replace(', ', '|').replace('*', '[a-z]*')})(?: |$)")
    for name, _, listed in (line.partition(": ") for line in TRAITS.splitlines() if not line.startswith("#"))
}


class WordingFeatures:
    def __init__(self, pieces: Sequence[str], rarity: Features) -> None:
        self.pieces, self.rarity = pieces, rarity
        self._columns = dict(zip(pieces, range(len(pieces)), strict=True))

    @classmethod
    def of(cls, messages: Sequence[str]) -> "WordingFeatures":
        counts = Counter(piece for message in messages for piece in sorted(_pieces(message)))
        return cls(list(counts), np.log(len(messages) / np.array(list(counts.values()), np.float32)) + 1)

    def features(self, message: str) -> Features:
        pieces = _pieces(message)
        known = [self._columns[piece] for piece in pieces if piece in self._columns]
        found = np.zeros_like(self.rarity)
        found[known] = self.rarity[known]
        # Unknown pieces count in the norm, so that one familiar word in a strange message weighs little.
        unknown = (len(pieces) - len(known)) * float(self.rarity.mean()) ** 2
        length = math.sqrt(float(found @ found) + unknown / 2) or 1
        return np.concatenate([found / length, TRAIT_WEIGHT * _traits(message)])


def is_of_kind(text: str, kinds: Sequence[str]) -> bool:
    """Whether the text has a word of one of these classes of `traits.txt`."""
    return any(_CLASSES[kind].search(" ".join(words(text))) for kind in kinds)


def _pieces(message: str) -> set[str]:
    """Words, pairs of words, and runs of letters, which survive inflection and typing mistakes."""
    said = [re.sub(r"\d", "0", word) for word in words(message)]
    runs = (f"<{word}>"[start : start + 4] for word in said for start in range(len(word) - 1))
    return {*(f"={word}" for word in said), *map(" ".join, pairwise(["^", *said])), *runs}


def _traits(message: str) -> Features:
    said = words(message)
    has = {name: bool(pattern.search(" ".join(said))) for name, pattern in _CLASSES.items()}
    inward, outward = (sum(has[name] for name in names) for names in (INWARD, OUTWARD))
    both = [
        min(inward, outward, 2),
        bool(inward and has["public"]),
        bool(inward and outward and has["comparing"]),
    ]
    shape = ["?" in message, len(said) <= 3, len(said) > 14, bool(re.search(r"\w [A-Z][a-z]", message))]
    telling = len(content_words(message))
    return np.array([*has.values(), *both, *shape, *(telling > count for count in range(5))], np.float32)
