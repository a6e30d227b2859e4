"""A saved question with its blanks, and recognising it when it comes again with other values."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from tools.language.detection import detect_language
from tools.language.words import fold, stem
from tools.result import Language, Window
from tools.storage.preferences import Region

if TYPE_CHECKING:
    from tools.language.dates.windows import FoundWindow


LONGEST_BLANK = 8
_TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|[<>=%]")
_IGNORED_WORDS = frozenset({"the", "el", "la", "los", "las", "please", "favor", "porfa"})
FOLLOWS_UP = re.compile(
    r"[\s¿]*(?:(?:and|y|now|ahora|(?:what|how) about|same|lo mismo|qu[eé] hay)\b[\s,]*)+", re.IGNORECASE
)
_PREPOSITION = re.compile(r"(?:for|in|of|at|with|from|para|en|del?|con|a)\s+", re.IGNORECASE)

Token = tuple[str, int, int]


@dataclass(frozen=True)
class Calendar:
    """The time and region against which a question's periods are read."""

    now: dt.datetime
    region: Region

    def periods(self, question: str) -> list["FoundWindow"]:
        from tools.language.dates.windows import find_windows

        # The time zone tells the hemisphere, and so when "last summer" was.
        now = self.now.replace(tzinfo=ZoneInfo(self.region.time_zone))
        return find_windows(question, now, self.region.day_first)


class Blank(BaseModel):
    kind: Literal["value", "number", "period"]
    start: int
    end: int
    parameters: list[str]
    """The SQL parameters that it fills. A period may fill several: see `period_parameters`."""


class Template(BaseModel):
    question: str
    sql: str
    blanks: list[Blank] = []
    window: Window | None = None
    """The period that the question meant when it was saved, if the SQL has dates that depend on it."""


def period_parameters(window: Window) -> dict[str, object]:
    """The parameters by which SQL can spell a period. Only a whole year has `period_year`, and so on."""
    start, end = window.start, window.end
    found: dict[str, object] = {"period_start": start} if start else {}
    if end:
        last = end - dt.timedelta(days=1)
        found |= {"period_end": end, "period_last": last, "period_last_moment": f"{last} 23:59:59"}
    if start and end:
        if (start, end) == (dt.date(start.year, 1, 1), dt.date(start.year + 1, 1, 1)):
            found |= {"period_year": start.year, "period_year_text": str(start.year)}
        if start.day == end.day == 1 and (end - start).days <= 31:
            found["period_month"] = f"{start:%Y-%m}"
        if (end - start).days == 1:
            found["period_day"] = start
    return found


def fill(template: Template, question: str, calendar: Calendar) -> dict[str, object] | None:
    """The parameters, if `question` is the template's question. Values are as typed, not yet as stored."""
    return next(fillings(template, question, calendar), None)


def fillings(template: Template, question: str, calendar: Calendar) -> Iterator[dict[str, object]]:
    """Each way to fill the blanks. Every other word must be the same: one "not" makes another question."""
    language = detect_language(template.question)
    for spans in _splits(_pattern(template, language), _tokens(question, language)):
        parameters: dict[str, object] = {}
        for blank, (start, end) in zip(template.blanks, spans, strict=True):
            read = _read(blank, template, question, start, end, calendar)
            if read is None:
                break
            parameters |= read
        else:
            if _same_period(template, question, calendar):
                yield parameters


def resembles(template: Template, question: str) -> bool:
    """Whether the question has the template's words, whatever is in its blanks."""
    language = detect_language(template.question)
    pattern = _pattern(template, language)
    return any(pattern) and any(True for _ in _splits(pattern, _tokens(question, language)))


def follow_ups(template: Template, message: str) -> list[str]:
    """The whole questions that a follow-up like "And for Harbor Foods?" may mean, one for each blank."""
    if not (opening := FOLLOWS_UP.match(message)):
        return []
    said = message[opening.end() :].strip(" ?.!")
    bare = said[found.end() :] if (found := _PREPOSITION.match(said)) else said
    question = template.question
    return [
        question[: blank.start] + (said if blank.kind == "period" else bare) + question[blank.end :]
        for blank in sorted(template.blanks, key=lambda blank: blank.kind == "value")
    ]


def _tokens(text: str, language: Language, offset: int = 0) -> list[Token]:
    text = re.sub(r"(?i)\bpor(?= favor\b)", "   ", text)
    found = [
        (fold(token[0]), offset + token.start(), offset + token.end()) for token in _TOKEN.finditer(text)
    ]
    return [
        (_singular(word, language), start, end) for word, start, end in found if word not in _IGNORED_WORDS
    ]


def _singular(word: str, language: Language) -> str:
    """Strip an English plural only. Stemming would join "open" with "opened", and "hijos" with "hijas"."""
    return stem(word, "en") if word.endswith("s") and len(word) > 3 and language == "en" else word


def _pattern(template: Template, language: Language) -> list[str | None]:
    """The template's words, with None for each blank."""
    pattern: list[str | None] = []
    at = 0
    for blank in template.blanks:
        pattern += [*(token[0] for token in _tokens(template.question[at : blank.start], language)), None]
        at = blank.end
    return pattern + [token[0] for token in _tokens(template.question[at:], language)]


def _splits(pattern: list[str | None], tokens: list[Token]) -> Iterator[list[tuple[int, int]]]:
    """Each way in which the tokens fit the pattern, as the spans that fill its blanks."""
    if not pattern or not tokens:
        yield from [] if pattern or tokens else [[]]
    elif pattern[0] is None:
        for length in range(1, min(len(tokens), LONGEST_BLANK) + 1):
            for rest in _splits(pattern[1:], tokens[length:]):
                yield [(tokens[0][1], tokens[length - 1][2]), *rest]
    elif pattern[0] == tokens[0][0]:
        yield from _splits(pattern[1:], tokens[1:])


def _read(
    blank: Blank, template: Template, question: str, start: int, end: int, calendar: Calendar
) -> dict[str, object] | None:
    """The parameters that this span of the question gives a blank, or None if it does not fit."""
    from tools.language.numbers import find_numbers

    if blank.kind == "value":
        return dict.fromkeys(blank.parameters, question[start:end] + re.split(r"[^+#]", question[end:])[0])
    if blank.kind == "number":
        numbers = find_numbers(question[start:end], detect_language(template.question))
        if (
            len(numbers) != 1
            or numbers[0].ambiguous
            or (numbers[0].start, numbers[0].end) != (0, end - start)
        ):
            return None
        value = -numbers[0].value if question[:start].endswith(" -") else numbers[0].value
        return dict.fromkeys(blank.parameters, int(value) if value == int(value) else value)
    for found in calendar.periods(question):
        spelt, saved = period_parameters(found.window), period_parameters(template.window or Window())
        bounded_alike = all((edge in spelt) == (edge in saved) for edge in ("period_start", "period_end"))
        if (
            found.start <= start
            and end <= found.end
            and bounded_alike
            and set(blank.parameters) <= set(spelt)
        ):
            return spelt
    return None


def _same_period(template: Template, question: str, calendar: Calendar) -> bool:
    """False if the SQL has fixed dates for a period, such as "last month", that has since moved."""
    if template.window is None or any(blank.kind == "period" for blank in template.blanks):
        return True
    return template.window in [found.window for found in calendar.periods(question)]
