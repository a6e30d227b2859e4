"""From a conversation or document to the fragments and passages that are stored and ranked."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tools.language.dates.windows import mentioned_windows
from tools.language.detection import detect_language
from tools.language.identifiers import find_identifiers
from tools.language.sentences import without_answered
from tools.language.words import stems, words
from tools.library.fragments import traits
from tools.library.fragments.cutting import Cut, cut
from tools.readers.material import Material, Message
from tools.result import Language
from tools.storage.preferences import Region
from tools.text.digest import digest
from tools.timeline.periods import counted_periods

Row = dict[str, Any]

# Marker terms for the lexical index. No word can equal one, as words hold no punctuation.
IDENTIFIER = "#"
AS_WRITTEN = "!="
COUNTED_PERIOD = "!period"
ASKS = "!asks"
OF_ONESELF = "!self"

_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "we", "our", "yo", "mi", "mis", "nuestro", "nuestra"})
_SECOND_PERSON = frozenset({"you", "your", "yours", "tu", "tus", "te", "usted", "vos", "su", "sus"})
_FIGURES = re.compile(r"(?<!\S)[^\w\s]*\d[\d.,]*[^\w\s]*(?!\S)|[$€%|—]")


@dataclass(frozen=True)
class Analysis:
    """Rows of the `fragments` and `passages` tables, without their version."""

    fragments: list[Row]
    passages: list[Row]


def analyse(material: Material, region: Region, earlier: Sequence[Message] = ()) -> Analysis:
    """Cut a source into fragments and passages. `earlier` has the stored messages of a chat it continues."""
    cuts = cut(material, earlier)
    usual = detect_language(" ".join(piece.text for piece in cuts[:8]))
    dated = material.date.day if material.date and material.date.precision == "day" else None
    analysis = Analysis([], [])
    for position, piece in enumerate(cuts):
        language = detect_language(piece.text[:400], usual)
        terms: list[str] = []
        for place, body in _passages(piece):
            text = piece.text[place["start"] : place["end"]]
            own = _terms(body, language)
            label = piece.heading or place["speaker"] or ""
            terms += own
            analysis.passages.append(
                place
                | {
                    "position": len(analysis.passages),
                    "fragment": position,
                    "page": piece.page,
                    "is_table": piece.is_table,
                    "words": len(text.split()),
                    "terms": " ".join(own),
                    "label_terms": " ".join(stems(label, language)),
                    "mentions": mentions(body, place["day"] or dated, region),
                    "digest": digest(embedded_text(text, piece.is_table)),
                }
            )
        analysis.fragments.append(
            {
                "position": position,
                "page_label": piece.page_label,
                "heading": piece.heading,
                "text": piece.text,
                "keywords": " ".join(traits.keywords(term for term in terms if term[0] != "!")),
                "type": traits.fragment_type(piece.text, set(terms)),
                "decay": traits.decay_class(set(terms), material.kind == "document"),
            }
        )
    return analysis


def embedded_text(text: str, is_table: bool) -> str:
    """The text to embed. A table loses its figures, which take most tokens and tell the embedder nothing."""
    return " ".join(_FIGURES.sub("", text).split()) if is_table else text


def mentions(text: str, said_on: dt.date | None, region: Region) -> list[tuple[int, int]] | None:
    """The periods that a text names, as the ordinals of their first and last days."""
    windows = mentioned_windows(without_answered(text), said_on, region.day_first, region.time_zone)
    return [(one.start.toordinal(), one.end.toordinal()) for one in windows if one.start and one.end] or None


def _passages(piece: Cut) -> Iterator[tuple[Row, str]]:
    """Each passage's own columns, and its text without the speaker's name."""
    if not piece.lines:
        yield {"start": 0, "end": len(piece.text), "message": None, "speaker": None, "day": None}, piece.text
    start = 0
    for line in piece.lines:
        message, end = line.message, start + len(line.text)
        place = {
            "start": start,
            "end": end,
            "message": (message.id or str(line.number)) if line.whole else None,
            "speaker": message.speaker,
            "day": message.time.date() if message.time else None,
        }
        yield place, line.body
        start = end + 1


def _terms(text: str, language: Language) -> list[str]:
    terms = stems(text, language)
    for found in find_identifiers(text):
        terms += [AS_WRITTEN + found.key, *(IDENTIFIER + key for key in (found.key, *found.also))]
    if counted_periods(text):
        terms.append(COUNTED_PERIOD)
    if text.rstrip().endswith("?"):
        terms.append(ASKS)
    said = words(text[:600])
    if sum(word in _FIRST_PERSON for word in said) > sum(word in _SECOND_PERSON for word in said):
        terms.append(OF_ONESELF)
    return terms
