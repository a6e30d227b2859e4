"""A message as words, and the stretches of it that may be values."""

import datetime as dt
import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tools.forms.form import Field, FieldChoice, Form, Values
from tools.forms.understanding.vocabulary import COMMON
from tools.language.sentences import stops
from tools.language.words import WORD, flatten, fold
from tools.result import Language

# What ends a clause. The stop of "p.m." or "Inc." does, as it closes a whole value.
_PAUSE = re.compile(r"[;!?¿¡\n]|,(?!\d)|(?<=[ap]\.m|Inc)\.(?!\S)")
_ADVERB = re.compile(r"\w\w(ably|ibly|itely|ately|ically|ually|eally|fully|ously|ently|(a|al|ble|nte)mente)$")
_CHECKING = re.compile(r"\b(check|pick|drop)(?:s|ed|ing)?[ -]?(in|out|up|off)\b")


@dataclass(frozen=True)
class FormContext:
    """What is known when a message is read: the form, its values so far, and the fields just asked for."""

    form: Form
    choices: dict[str, tuple[FieldChoice, ...]]
    values: Values
    """What the user has given. Defaults are not among them."""
    asked: list[str]
    today: dt.date
    language: Language
    day_first: bool
    time_zone: str
    correcting: bool = False
    """The values have been shown, so a new one is meant to replace one of them."""

    def fields(self, *kinds: str) -> list[Field]:
        editable = [field for field in self.form.fields.values() if not field.read_only]
        return [field for field in editable if field.kind in kinds or not kinds]


@dataclass(eq=False)
class Mention:
    """A stretch of a message that may be a value."""

    kind: Literal["date", "time", "number", "choice", "boolean", "shaped", "text"]
    start: int
    end: int
    readings: dict[str, list[Any]]
    """Its value in each field that could take it. With several readings, or none, the user is asked."""
    leaning: dict[str, float] = field(default_factory=dict)
    """A score for or against each field, from the mention's own shape."""
    role: str | None = None


class MessageWord(NamedTuple):
    text: str
    """In lower case and without accents."""
    start: int
    end: int
    clause: int

    @property
    def is_common(self) -> bool:
        return self.text in COMMON or bool(_ADVERB.search(self.text))


def phrase_words(text: str) -> list[str]:
    return [word.text for word in Message(text).words]


class Message:
    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self.flat = flatten(self.text)
        self._taken = bytearray(len(self.text))
        breaks = sorted({*(pause.end() for pause in _PAUSE.finditer(self.text)), *stops(self.text)})
        # "Checking in" is one word, and its "in" is no preposition.
        joined = {match.start(): match for match in _CHECKING.finditer(self.flat)}
        self.words: list[MessageWord] = []
        for match in WORD.finditer(self.text):
            if not self.words or match.start() >= self.words[-1].end:
                verb = joined.get(match.start())
                word, end = (verb[1] + verb[2], verb.end()) if verb else (fold(match[0]), match.end())
                self.words.append(MessageWord(word, match.start(), end, bisect_right(breaks, match.start())))
        self._starts = [word.start for word in self.words]

    def take(self, start: int, end: int, taken: bool = True) -> None:
        """Mark a stretch as explained, so that nothing else is read from it."""
        self._taken[start:end] = bytes([taken]) * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return not any(self._taken[start:end])

    def within(self, start: int, end: int) -> list[MessageWord]:
        return self.words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def clause_at(self, position: int) -> list[MessageWord]:
        here = self.within(position, len(self.text))[:1]
        return [word for word in self.words if here and word.clause == here[0].clause]

    def before(self, position: int, most: int = 7) -> list[str]:
        """The words before a position, the nearest first, back to another value or the clause's start."""
        place = bisect_left(self._starts, position)
        here = self.words[min(place, len(self.words) - 1)]
        return self._untaken(self.words[max(place - most, 0) : place][::-1], here.clause)

    def after(self, position: int, most: int = 4) -> list[str]:
        place = bisect_left(self._starts, position)
        return self._untaken(self.words[place : place + most], self.words[max(place - 1, 0)].clause)

    def _untaken(self, words: list[MessageWord], clause: int) -> list[str]:
        kept = []
        for word in words:
            if word.clause != clause or not self.is_free(word.start, word.end):
                break
            kept.append(word.text)
        return kept

    def opens_sentence(self, word: MessageWord) -> bool:
        place = bisect_left(self._starts, word.start)
        last = self.words[place - 1] if place else None
        return not last or (last.clause != word.clause and self.text[last.end] not in ",;")

    def is_capitalised(self, word: MessageWord) -> bool:
        """Whether a word has a capital that marks a name: it does not open a sentence, and is not "I"."""
        return self.text[word.start].isupper() and word.text != "i" and not self.opens_sentence(word)
