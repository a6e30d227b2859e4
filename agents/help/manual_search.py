"""Finding the short answer to a common question, or else the manual's nearest sections."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import yaml
from pydantic import BaseModel

from tools.language.words import content_words
from tools.models.array_cache import prepared
from tools.models.embedder import Embedder, Vectors

HERE = Path(__file__).parent
# A wheel carries a copy of the manual. A checkout has the original.
FOLDER = HERE / "manual" if (HERE / "manual").is_dir() else HERE.parents[1] / "docs"

SAME_QUESTION, NEAR_QUESTION, RELEVANT = 0.95, 0.7, 0.42
"""Thresholds for a match's score: a cosine, plus up to `SHARED_WORDS` for the words in common."""
SHARED_WORDS = 0.4
SECTIONS_SHOWN = 3
EMBEDDED_CHARACTERS = 300

_HEADING = re.compile(r"^```.*?^```|^#{1,4} (?P<heading>[^\n]+)\n", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"!\[[^\]]*\]\([^)]*\)|\[([^\]]+)\]\((?!https?:)[^)]*\)")


class Topic(BaseModel):
    name: str
    asked: list[str]
    es: str
    en: str
    commands: list[str] = []
    """Commands to list besides those of the remedies that its text names."""


@dataclass(frozen=True)
class ManualSection:
    place: str
    text: str


@dataclass(frozen=True)
class ManualMatch:
    topic: Topic | None
    sections: list[ManualSection]


class _TextIndex:
    """Some texts, ready to be matched by meaning and by wording."""

    def __init__(self, embedder: Embedder, cache_folder: Path, texts: list[str], query: bool = False) -> None:
        self._roots = [_roots(text) for text in texts]
        openings = [text[:EMBEDDED_CHARACTERS] for text in texts]
        self._vectors = prepared(
            cache_folder,
            f"manual{embedder.name}{openings}",
            lambda: {"vectors": embedder.embed(openings, query=query)},
        )["vectors"]

    def match(self, meaning: Vectors, said: set[str]) -> Vectors:
        shared = [said & roots for roots in self._roots]
        counts = Counter(word for common in shared for word in common)
        rarity = {word: math.log(1 + len(shared) / (1 + counts[word])) for word in said}
        words = np.array([sum(rarity[word] for word in common) for common in shared])
        wording = words / (sum(rarity.values()) or 1)
        return np.asarray(self._vectors @ meaning + SHARED_WORDS * wording, np.float32)


class Manual:
    def __init__(self, embedder: Embedder, cache_folder: Path) -> None:
        self._embedder, self._texts = embedder, partial(_TextIndex, embedder, cache_folder)
        asked = {question: topic for topic in read_topics() for question in topic.asked}
        self._topics = list(asked.values())
        self._asked = self._texts(list(asked), query=True)
        self._sections = [section for page in sorted(FOLDER.glob("*.md")) for section in _read_sections(page)]

    @cached_property
    def _written(self) -> tuple[_TextIndex, _TextIndex]:
        """Indexes of the sections' headings and of their texts. Lazy, as a common question needs neither."""
        return (
            self._texts([section.place for section in self._sections]),
            self._texts(
                [f"{section.place}: {section.text}" for section in self._sections],
            ),
        )

    def find(self, question: str) -> ManualMatch:
        meaning, said = self._embedder.embed_again([question])[0], _roots(question)
        asked = self._asked.match(meaning, said)
        topic = self._topics[int(asked.argmax())]
        if asked.max() >= SAME_QUESTION or not self._sections:
            return ManualMatch(topic if asked.max() >= NEAR_QUESTION else None, [])
        written = np.mean([texts.match(meaning, said) for texts in self._written], axis=0)
        if asked.max() >= max(NEAR_QUESTION, written.max()):
            return ManualMatch(topic, [])
        best = np.argsort(-written)[:SECTIONS_SHOWN]
        return ManualMatch(None, [self._sections[place] for place in best if written[place] >= RELEVANT])


load_manual = cache(Manual)


def read_topics() -> list[Topic]:
    return [Topic.model_validate(one) for one in yaml.safe_load((HERE / "topics.yaml").read_bytes())]


def _read_sections(page: Path) -> list[ManualSection]:
    text = _LINK.sub(lambda link: link[1] or "", page.read_text(encoding="utf-8"))
    headings = [found for found in _HEADING.finditer(text) if found["heading"]]
    ends = [following.start() for following in headings[1:]] + [len(text)]
    sections = (
        ManualSection(f"{page.name} › {heading['heading']}", text[heading.end() : end].strip())
        for heading, end in zip(headings, ends, strict=False)
    )
    return [section for section in sections if section.text]


def _roots(text: str) -> set[str]:
    """Beginnings of words, which Spanish and English often share: "evaluación" finds "evaluations"."""
    return {word[:5].removesuffix("s") for word in content_words(text)}
