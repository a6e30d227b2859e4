"""What a question's wording says by itself: its time, its identifiers, its topic and the answer it wants."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tools.context.asking.framing import INTRODUCES_TOPIC, Framing
from tools.context.query import Query, Shape
from tools.context.tuning import GraphSettings
from tools.dates.windows import find_windows, hull
from tools.result import Intent, Language, Window
from tools.storage.preferences import Region
from tools.text.flat import blanked
from tools.text.identifiers import Identifier, find_identifiers
from tools.text.language import detect_language
from tools.text.words import FUNCTION_WORDS, WORD, fold


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_ASKS_HOW_MANY = _cue(r"cuant[oa]s|how many")
_ASKS_A_CIRCUMSTANCE = re.compile(r"\W*(?:cuan[dt]o|a?donde|por que|when|where|why|how much)\b")
_ASKS_WHEN = _cue(r"cuando|que (?:dia|fecha|mes|ano)|when|(?:what|which) (?:day|date|month|year)|how long")
_ASKS_CHRONOLOGY = _cue(r"cronolog\w+|linea (?:de|del) tiempo|linea temporal|chronolog\w+|time ?line")
_ASKS_WHAT_CHANGED = _cue(
    r"cambi(?:o|os|ado|aron)|modific\w+|anterior(?:es|mente)?|original(?:mente|ly)?|versione?s?"
    r"|changed?s?|amended|earlier|previous(?:ly)?|used to|antes(?! del? )|before(?=\W*$)"
)
_ASKS_WHAT_HAPPENS = _cue(
    r"pas(?:o|a|ara)|ocurr\w+|suced\w+|venc\w+|previst\w+|programad\w+|happen\w*|due|scheduled|expir\w+"
)
_ASKS_WHAT_WAS_SAID = _cue(r"habl\w+|discut\w+|dij\w+|convers\w+|trat\w+|discuss\w+|talk\w*|said|say|spoke")
_SENTENCE_START = re.compile(r"(?:^|[.?!:\n])[\s¿¡\"'«(]*$")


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
    period_only: float
    """How likely it is, from 0 to 1, that `topic` is none and the whole window is wanted."""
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


def read_wording(query: Query, region: Region, framing: Framing, settings: GraphSettings) -> Wording:
    language = detect_language(query.text)
    now = query.now.replace(tzinfo=ZoneInfo(region.time_zone))
    found = find_windows(query.text, now, region.day_first) if settings.uses("window") else []
    text = blanked(query.text, [(one.start, one.end) for one in found])
    identifiers = find_identifiers(text) if settings.uses("identifiers") else []
    said = fold(text)
    words = _meaningful(text, language, framing)
    outside = [word for word in words if not any(one.start <= word.start < one.end for one in identifiers)]
    candidates = [word for word in outside if not _ASKS_CHRONOLOGY.match(word.folded)]
    window = hull([one.window for one in found])
    shape, topic, doubt = _shape_and_topic(text, candidates, bool(window), bool(identifiers), framing)
    if _ASKS_CHRONOLOGY.search(said):
        shape = "chronology"
    shape = query.shape or shape
    of_records = any(word.folded in framing.records for word in outside)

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
        period_only=doubt,
        asks_when=bool(_ASKS_WHEN.search(said)),
        asks_what_changed=bool(_ASKS_WHAT_CHANGED.search(said)),
        counts_mentions=ahead or bool(_ASKS_WHAT_HAPPENS.search(said)) or (open_still and not spoken),
    )


def as_sentence(text: str) -> str:
    return " ".join(text.split()).replace(" ?", "?")


def _meaningful(text: str, language: Language, framing: Framing) -> list[Word]:
    asked = text.rfind("?")
    shouted = text.isupper() or text.istitle()
    words = []
    for span in WORD.finditer(text):
        opens = _SENTENCE_START.search(text, max(0, span.start() - 60), span.start()) is not None
        capitalised = not shouted and span[0] != span[0].lower() and not (opens and span[0].istitle())
        if fold(span[0]) not in FUNCTION_WORDS[language] or (capitalised and len(span[0]) > 2):
            filler = not capitalised and framing.knows(fold(span[0]))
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


def _shape_and_topic(
    text: str, words: list[Word], has_window: bool, has_identifier: bool, framing: Framing
) -> tuple[Shape, list[Word], float]:
    """Also how likely it is that the supposed topic is only a new way of asking for the whole period."""
    words = [word for word in words if not INTRODUCES_TOPIC.fullmatch(word.folded)]
    unknown = [word for word in words if not word.filler]
    if not unknown:
        if has_window or any(word.folded in framing.records for word in words):
            return "list", [], 0.0
        return ("list", [], 0.0) if has_identifier and words else ("fact", words, 0.0)
    markers = (span.start() for span in WORD.finditer(text) if INTRODUCES_TOPIC.fullmatch(fold(span[0])))
    marker = next((at for at in markers if at < unknown[-1].start), None)
    # It costs a run of the embedder, which the grammar often spares.
    wishes = cache(lambda: framing.wishes(as_sentence(text)))
    plain = marker is None and not any(word.capitalised for word in unknown)
    bare = len(words) == 1 and not text[: words[0].start].strip(" ¿")
    doubt = wishes()["period"] if has_window and plain and not bare else 0.0

    opening = [word for word in words if word.start < unknown[0].start]
    of_records = any(word.folded in framing.records and word.folded.endswith("s") for word in opening)
    # "Which cases are about..." leaves no doubt, whatever follows.
    introduced = has_identifier or (marker is not None and marker < unknown[0].start)
    before_marker = [word for word in unknown if word.start < (marker or 0)]
    names = [word.capitalised and not word.text.isupper() for word in unknown]
    # What someone in particular did, or what a thing says about another, is a fact.
    said = fold(text)
    of_an_event = _ASKS_A_CIRCUMSTANCE.match(said) and not _ASKS_WHAT_WAS_SAID.search(said)
    particular = bool(before_marker or any(names) or _ASKS_HOW_MANY.search(said))
    only_names = all(names) and not _ASKS_WHAT_HAPPENS.search(said)
    lean = 0.6 if only_names else 0.3 if of_records or introduced else -0.6 * particular
    is_fact = of_an_event and lean <= 0
    if is_fact or (not (of_records and introduced) and wishes()["fact"] > wishes()["topic"] + lean):
        return "fact", words[words.index(unknown[0]) :], doubt
    if len(before_marker) <= 3 and not any(word.capitalised for word in before_marker):
        unknown = unknown[len(before_marker) :]
    # "Cases that invoke the sum of $500" has no topic besides the sum, whichever words lead up to it.
    if has_identifier and plain and len(unknown) <= 2:
        return "list", [], 0.0
    return "list", words[words.index(unknown[0]) : words.index(unknown[-1]) + 1], doubt
