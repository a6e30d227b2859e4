"""A query as words and identifiers."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tools.context.asking.fillers import is_filler
from tools.context.query import Hints, Query, Shape
from tools.context.tuning import GraphSettings
from tools.dates.windows import hull
from tools.library.fragments.traits import FragmentType
from tools.result import Intent, Language, Window
from tools.text.flat import blanked
from tools.text.identifiers import Identifier, find_identifiers
from tools.text.language import detect_language
from tools.text.sentences import opens_sentence
from tools.text.words import FUNCTION_WORDS, WORD, fold

_MARKUP = re.compile(r"[*`~\"“”«»]|(?<!\w)_+|_+(?!\w)")


class Word(NamedTuple):
    text: str
    folded: str
    start: int
    end: int
    capitalised: bool
    """Other than by starting a sentence."""
    filler: bool
    """It is one of those that people ask with, whatever the topic."""
    aside: bool
    """It is in the instructions that follow the question itself."""


@dataclass(frozen=True)
class Wording:
    text: str
    """With the time taken out, at the same offsets."""
    language: Language
    windows: list[Window]
    identifiers: list[Identifier]
    words: list[Word]
    """Those that carry meaning."""
    topic: list[Word]
    """Those that are not just the way of asking."""
    shape: Shape
    earlier_versions: bool
    type: FragmentType | None
    hints: Hints

    @property
    def window(self) -> Window | None:
        return hull(self.windows)

    @property
    def intent(self) -> Intent:
        if not self.windows:
            return "structural"
        return "mixed" if self.topic or self.identifiers else "temporal"

    @property
    def topic_text(self) -> str:
        return " ".join(self.text[self.topic[0].start : self.topic[-1].end].split()) if self.topic else ""


def wording_of(query: Query, settings: GraphSettings) -> Wording:
    language, text, topic = (
        detect_language(query.text),
        blanked(without_markup(query.text), query.hints.dates),
        query.hints.topic,
    )
    identifiers = find_identifiers(text) if settings.uses("identifiers") else []
    words = meaningful(text, language)
    outside = (word for word in words if not any(one.start <= word.start < one.end for one in identifiers))
    return Wording(
        text=text,
        language=language,
        windows=list(query.windows),
        identifiers=identifiers,
        words=words,
        topic=[word for word in outside if topic is None or word.start in topic],
        shape=query.shape,
        earlier_versions=query.earlier_versions,
        type=query.type,
        hints=query.hints,
    )


def without_markup(text: str) -> str:
    """Emphasis, code marks and quotation marks become spaces, so that the rest stays in its place."""
    return _MARKUP.sub(lambda marks: " " * len(marks[0]), text)


def as_sentence(text: str) -> str:
    return " ".join(text.split()).replace(" ?", "?")


def meaningful(text: str, language: Language) -> list[Word]:
    asked = text.rfind("?")
    shouted = text.isupper() or text.istitle()
    words = []
    for span in WORD.finditer(text):
        opens = opens_sentence(text, span.start(), also_after=":")
        capitalised = not shouted and span[0] != span[0].lower() and not (opens and span[0].istitle())
        if fold(span[0]) not in FUNCTION_WORDS[language] or (capitalised and len(span[0]) > 2):
            filler = not capitalised and is_filler(fold(span[0]))
            words.append(
                Word(
                    span[0],
                    fold(span[0]),
                    span.start(),
                    span.end(),
                    capitalised,
                    filler,
                    0 < asked < span.start(),
                )
            )
    return words
