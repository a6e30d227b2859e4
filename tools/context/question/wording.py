"""A query as words and identifiers."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from tools.context.query import Hints, Query, Shape
from tools.context.settings import GraphSettings
from tools.language.dates.windows import covering_window
from tools.language.detection import detect_language
from tools.language.identifiers import Identifier, find_identifiers
from tools.language.sentences import opens_sentence
from tools.language.words import FUNCTION_WORDS, WORD, blanked, fold, words
from tools.library.fragments.traits import FragmentType
from tools.result import Intent, Language, Window

_VERB_ENDING = re.compile(r"(?<=...)(?:[ai]d[oa]s?|[ai]mos|aron|ieron|aba(?:n|mos)?|ando|iendo|ed|ing)$")
_MARKUP = re.compile(r"[*`~\"“”«»]|(?<!\w)_+|_+(?!\w)")


class QueryWord(NamedTuple):
    text: str
    folded: str
    start: int
    end: int
    capitalised: bool
    """It has capitals, and not just because it starts a sentence."""
    filler: bool
    """People ask with this word whatever the topic."""
    aside: bool
    """It is in the instructions that follow the question itself."""


@dataclass(frozen=True)
class QueryWording:
    text: str
    """The query with its dates and markup blanked, so that offsets stay the same."""
    language: Language
    windows: list[Window]
    identifiers: list[Identifier]
    words: list[QueryWord]
    """The words that carry meaning."""
    topic: list[QueryWord]
    """The words that name the topic, rather than the way of asking."""
    shape: Shape
    earlier_versions: bool
    type: FragmentType | None
    hints: Hints

    @property
    def window(self) -> Window | None:
        return covering_window(self.windows)

    @property
    def intent(self) -> Intent:
        if not self.windows:
            return "structural"
        return "mixed" if self.topic or self.identifiers else "temporal"

    @property
    def topic_text(self) -> str:
        return " ".join(self.text[self.topic[0].start : self.topic[-1].end].split()) if self.topic else ""


def wording_of(query: Query, settings: GraphSettings) -> QueryWording:
    language, text, topic = (
        detect_language(query.text),
        blanked(without_markup(query.text), query.hints.dates),
        query.hints.topic,
    )
    identifiers = find_identifiers(text) if settings.uses("identifiers") else []
    words = meaningful(text, language)
    outside = (word for word in words if not any(one.start <= word.start < one.end for one in identifiers))
    return QueryWording(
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


def meaningful(text: str, language: Language) -> list[QueryWord]:
    """The words of `text` other than function words, which stay only if they are written as names."""
    asked = text.rfind("?")
    shouted = text.isupper() or text.istitle()
    words = []
    for span in WORD.finditer(text):
        opens = opens_sentence(text, span.start(), also_after=":")
        capitalised = not shouted and span[0] != span[0].lower() and not (opens and span[0].istitle())
        if fold(span[0]) not in FUNCTION_WORDS[language] or (capitalised and len(span[0]) > 2):
            filler = not capitalised and _is_filler(fold(span[0]))
            words.append(
                QueryWord(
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


def _is_filler(word: str) -> bool:
    """Whether a folded word, in any tense, is one that people ask with whatever the topic."""
    lists = _lists()
    return word in lists["records"] or not lists["asking"].isdisjoint((word, _VERB_ENDING.sub("-", word)))


@cache
def _lists() -> dict[str, frozenset[str]]:
    listed = yaml.load(files(__package__).joinpath("fillers.yaml").read_text("utf-8"), yaml.CSafeLoader)
    asking = (_VERB_ENDING.sub("-", word) for word in words(listed["asking"]))
    return {"records": frozenset(words(listed["records"])), "asking": frozenset(asking)}
