"""Training questions made up from the templates in `framing.yaml`, with each word's role known."""

import random
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import yaml

from tools.library.fragments.traits import FragmentType
from tools.result import Language

Role = Literal["topic", "record", "request", "verb", "link", "aside"] | FragmentType

_PARTS: dict[Role, str] = {
    "topic": "topic story thing detail details",
    "record": "records record digest",
    "request": "show could make",
    "verb": "had have any done past happened came cited",
    "link": "about treat cite sum",
    "aside": "hello thanks rider around place",
    "decision": "decision decided decide",
    "problem": "problem",
    "task": "task owed",
    "question": "question",
    "conclusion": "conclusion concluded",
}
ROLES = tuple(_PARTS)
_ROLE_OF = {part: role for role, parts in _PARTS.items() for part in parts.split()}
_TIMES_EACH = {"lists": 30, "typed_lists": 12, "typed_facts": 16, "facts": 20, "plain_facts": 12}
_OPENINGS, _ENDINGS = ["{hello} ", *[""] * 6], [" {thanks}", *[""] * 7]
_ENDINGS_OF_FACTS = [*_ENDINGS, " {about} {topic}", " {about} {thing}", " @", "? {rider}"]
_NAMES = ["Olmedo", "Marta Vidal", "Norton"]


class Phrasing(NamedTuple):
    pieces: list[tuple[str, Role | None]]
    """The text in stretches, each with its role. A template's own literal words have none."""
    language: Language
    is_list: bool
    is_typed: bool


def phrasings(examples: str) -> Iterator[Phrasing]:
    """The made-up questions. The random seed is fixed, so they are always the same."""
    chance = random.Random(0)
    for language, groups in yaml.load(examples, yaml.CSafeLoader).items():
        parts = {name: _split(text) for name, text in groups["parts"].items()}
        for group, times in _TIMES_EACH.items():
            for sentence in _split(groups[group]) * times:
                ending = chance.choice(_ENDINGS_OF_FACTS if group.endswith("facts") else _ENDINGS)
                whole = chance.choice(_OPENINGS) + re.sub(r"(?=\??$)", ending, sentence, count=1)
                pieces = list(_filled(whole, parts, chance))
                yield Phrasing(pieces, language, group.endswith("lists"), group.startswith("typed"))


def _split(text: str) -> list[str]:
    return [one.strip() for one in text.split("|")]


def _filled(
    sentence: str, parts: dict[str, list[str]], chance: random.Random
) -> Iterator[tuple[str, Role | None]]:
    sentence = re.sub(r"\[(.*?)\]", lambda optional: chance.choice(["", optional[1]]), sentence)
    sentence = sentence.replace("@", chance.choice(["@", "{around}"]))
    for at, piece in enumerate(re.split(r"\{(\w+)\}", sentence)):
        text = chance.choice(parts[piece]) if at % 2 else piece
        yield re.sub(r"\bN\b", chance.choice(_NAMES), text), _ROLE_OF[piece] if at % 2 else None
