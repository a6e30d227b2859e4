"""Conversations and questions, composed from `phrases.yaml`."""

import datetime as dt
import json
import random
import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from babel.dates import format_date

from tools.result import Language

LANGUAGES: tuple[Language, ...] = ("es", "en")
FIRST_DAY = dt.date(2023, 1, 1)
DAYS = 3 * 365
NOW = dt.datetime(2026, 1, 15, 10)


class Question(NamedTuple):
    text: str
    window: tuple[dt.date, dt.date] | None


class Writer:
    def __init__(self, seed: int = 0) -> None:
        self.random = random.Random(seed)
        phrases = yaml.safe_load((Path(__file__).parent / "phrases.yaml").read_bytes())
        self._phrases = {language: phrases["shared"] | phrases[language] for language in LANGUAGES}
        self._written: set[int] = set()

    def fill(self, template: str, language: Language, **given: str) -> str:
        def choose(slot: re.Match[str]) -> str:
            if slot[1] in given:
                return given[slot[1]]
            if choices := self._phrases[language].get(slot[1]):
                return self.fill(self.random.choice(choices), language, **given)
            return self._make_up(slot[1], language)

        return re.sub(r"\{(\w+)\}", choose, template)

    def fresh(self, template: str, language: Language, **given: str) -> str:
        """A text not written before: Legajo embeds equal texts once, which would flatter it."""
        text = self.fill(template, language, **given)
        while hash(text) in self._written:
            text += self.fill(" {sentence}", language)
        self._written.add(hash(text))
        return text

    def passage(self, sentences: int, language: Language, **given: str) -> str:
        return self.fresh(" ".join(["{sentence}"] * sentences), language, **given)

    def conversations(self, count: int, file: Path) -> Path:
        written = [self._conversation(LANGUAGES[number % 2]) for number in range(count)]
        file.write_text(json.dumps({"conversations": written}, ensure_ascii=False), encoding="utf-8")
        return file

    def questions(self, count: int) -> list[Question]:
        """Questions that are all different. Half of those in each language have a date window."""
        questions: dict[str, Question] = {}
        while (number := len(questions)) < count:
            language = LANGUAGES[number // 2 % 2]
            when, window = self._window(language) if number % 2 else ("", None)
            text = self.fill("{question}", language, when=when)
            questions.setdefault(text, Question(text, window))
        return list(questions.values())

    def _conversation(self, language: Language) -> dict[str, Any]:
        matter = {slot: self.fill(f"{{{slot}}}", language) for slot in ("topic", "company")}
        speakers = [self.fill("{person}", language) for _ in range(2)]
        return {
            "title": self.fill("{company}: {topic} ({code})", language, **matter),
            "date": self._day().isoformat(),
            "messages": [
                {
                    "speaker": speakers[turn % 2],
                    "text": self.passage(self.random.choice((1, 1, 2)), language, **matter),
                }
                for turn in range(self.random.randint(6, 12))
            ],
        }

    def _window(self, language: Language) -> tuple[str, tuple[dt.date, dt.date]]:
        month = self._day().replace(day=1)
        year = month.replace(month=1)
        windows = [
            (month, (month + dt.timedelta(31)).replace(day=1)),
            (year, year.replace(year=year.year + 1)),
            (year, year.replace(month=4)),
        ]
        phrase, window = self.random.choice(
            list(zip(self._phrases[language]["window"], windows, strict=True))
        )
        spelt = format_date(month, "MMMM 'de' y" if language == "es" else "MMMM y", language)
        return phrase.format(month=spelt, year=year.year), window

    def _day(self) -> dt.date:
        return FIRST_DAY + dt.timedelta(self.random.randrange(DAYS))

    def _make_up(self, slot: str, language: Language) -> str:
        if slot == "date":
            return format_date(self._day(), "long", language)
        if slot == "code":
            return f"EX-{self._day().year}-{self.random.randrange(100_000):05}"
        if slot == "count":
            return str(self.random.randint(2, 30))
        return f"{self.random.randint(1000, 900_000):,}".replace(",", "." if language == "es" else ",")
