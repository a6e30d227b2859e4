"""What a question's wording says by itself: its time, its identifiers, its topic and the answer it wants."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tools.context.framing import Framing, Role
from tools.context.query import Query, Shape
from tools.context.tuning import GraphSettings
from tools.dates.windows import find_windows, hull
from tools.result import Intent, Language, Window
from tools.text.identifiers import Identifier, find_identifiers
from tools.text.language import detect_language
from tools.text.words import FUNCTION_WORDS, WORD, fold


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_INTRODUCES_TOPIC = _cue(
    r"sobre|acerca|respecto|(?:relacionad|relativ|vinculad)[oa]s?|referentes?"
    r"|about|regarding|concerning|involving|relat(?:ed|ing)"
)
_ASKS_A_FACT = _cue(r"cuando|cuanto|cuanta|donde|como|por que|when|where|why|how(?! many)")
_ASKS_WHEN = _cue(r"cuando|que (?:dia|fecha|mes|ano)|when|(?:what|which) (?:day|date|month|year)|how long")
_ASKS_CHRONOLOGY = _cue(r"cronolog\w+|linea (?:de|del) tiempo|linea temporal|chronolog\w+|time ?line")
_ASKS_WHAT_CHANGED = _cue(
    r"cambi(?:o|os|ado|aron)|modific\w+|antes|anterior(?:es|mente)?|original(?:mente|ly)?|versione?s?"
    r"|changed?s?|amended|earlier|previous(?:ly)?|before|used to"
)
_ASKS_WHAT_HAPPENS = _cue(
    r"pas(?:o|a|ara)|ocurr\w+|suced\w+|venc\w+|previst\w+|programad\w+|happen\w*|due|scheduled|expir\w+"
)
_ASKS_WHAT_WAS_SAID = _cue(r"habl\w+|discut\w+|dij\w+|convers\w+|trat\w+|discuss\w+|talk\w*|said|say|spoke")
_SENTENCE_START = re.compile(r"(?:^|[.?!:\n])[\s¿¡\"'«(]*$")

SURELY = 0.75
PROBABLY = 0.5


class Word(NamedTuple):
    text: str
    folded: str
    start: int
    end: int
    capitalised: bool
    """Other than by starting a sentence."""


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
    asks_when: bool
    asks_what_changed: bool
    counts_mentions: bool
    """Whether a date that a text names puts it in the window, as its own date does."""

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


def read_wording(query: Query, day_first: bool, framing: Framing, settings: GraphSettings) -> Wording:
    language = detect_language(query.text)
    found = find_windows(query.text, query.now, day_first) if settings.uses("window") else []
    text = blanked(query.text, [(one.start, one.end) for one in found])
    identifiers = find_identifiers(text) if settings.uses("identifiers") else []
    said = fold(text)
    words = _meaningful(text, language)
    outside = [word for word in words if not any(one.start <= word.start < one.end for one in identifiers)]
    roles = dict(zip(outside, framing.shares([word.text for word in outside]), strict=True))
    topic = _topic(text, [word for word in outside if not _ASKS_CHRONOLOGY.match(word.folded)], roles)
    window = hull([one.window for one in found])
    head = [word for word in outside if not topic or word.start < topic[0].start]
    of_records = any(roles[word]["record"] > PROBABLY for word in head)

    shape: Shape = "fact"
    opening = fold(text[: topic[0].start]) if topic else said
    if _ASKS_CHRONOLOGY.search(said):
        shape = "chronology"
    elif (window and not topic and not identifiers) or (
        not _ASKS_A_FACT.search(opening) and _asks_for_records(head, roles, opening)
    ):
        shape = "list"
    if not topic and not window and not identifiers and shape == "fact":
        topic = words

    today = query.now.date()
    ahead = bool(window and window.start and window.start > today)
    open_still = bool(window and (window.end is None or window.end > today))
    spoken = of_records or bool(_ASKS_WHAT_WAS_SAID.search(said))
    return Wording(
        text=text,
        language=language,
        windows=[one.window for one in found],
        identifiers=identifiers,
        words=words,
        topic=topic,
        shape=shape,
        asks_when=bool(_ASKS_WHEN.search(said)),
        asks_what_changed=bool(_ASKS_WHAT_CHANGED.search(said)),
        counts_mentions=ahead or bool(_ASKS_WHAT_HAPPENS.search(said)) or (open_still and not spoken),
    )


def blanked(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _meaningful(text: str, language: Language) -> list[Word]:
    shouted = text.isupper() or text.istitle()
    words = []
    for span in WORD.finditer(text):
        opens = _SENTENCE_START.search(text, max(0, span.start() - 8), span.start()) is not None
        opens = opens or not text[: span.start()].strip(" ¿¡\"'«(")
        capitalised = not shouted and span[0] != span[0].lower() and not (opens and span[0].istitle())
        if fold(span[0]) not in FUNCTION_WORDS[language] or (capitalised and len(span[0]) > 2):
            words.append(Word(span[0], fold(span[0]), span.start(), span.end(), capitalised))
    return words


def _topic(text: str, words: list[Word], roles: dict[Word, dict[Role, float]]) -> list[Word]:
    """From the first word that is not the way of asking to the last."""

    def is_topic(word: Word, unless: float) -> bool:
        return word.capitalised or 1 - roles[word]["topic"] < unless

    words = [word for word in words if not _INTRODUCES_TOPIC.fullmatch(word.folded)]
    first = next((word for word in words if is_topic(word, unless=PROBABLY)), None)
    markers = (span for span in WORD.finditer(text) if _INTRODUCES_TOPIC.fullmatch(fold(span[0])))
    marker = next((span for span in markers if WORD.search(text, 0, span.start())), None)
    if marker and (first is None or marker.start() < first.start):
        introduced = (word for word in words if word.start > marker.start() and is_topic(word, unless=1.0))
        first = next(introduced, first)
    if first is None:
        return []
    rest = words[words.index(first) :]
    while len(rest) > 1 and not is_topic(rest[-1], unless=SURELY):
        rest.pop()
    return rest


def _asks_for_records(head: list[Word], roles: dict[Word, dict[Role, float]], opening: str) -> bool:
    """ "Which cases...", "list...", or nothing but the asking before "about"."""
    plural = any(roles[word]["record"] > PROBABLY and word.folded.endswith("s") for word in head)
    some = re.search(r"\b(?:algun[ao]?|algo|alguien|todo|any\w*|every\w*|list\w*|enumer\w+)\b", opening)
    return plural or bool(some) or bool(_INTRODUCES_TOPIC.search(opening))
