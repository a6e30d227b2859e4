"""Periods that are counted from an event. They are quoted and never calculated: the day on which one starts,
and which days count, depend on facts and on law that a passage does not give."""

import re
from typing import NamedTuple

from tools.language.dates.tense import read_tense
from tools.language.quantities import LENGTH, TIME_UNIT
from tools.language.sentences import Sentence, stated_sentences
from tools.language.words import flatten
from tools.messages import say
from tools.result import Evidence, Language
from tools.text.markdown import plain

_HAS_UNIT = re.compile(rf" {TIME_UNIT}")
_EVENT = r" (?:[^,;.:()]|\.(?=\d)){3,120}"
_FROM = (
    r"(?:(?:a )?(?:conta|computa)(?:d[oa]s?|r|bles) |counted |starting |running |beginning )?"
    r"(?:desde|a partir del?|from|as of)"
)
_START = re.compile(
    rf"(?:,? (?P<near>{_FROM}|(?:siguientes?|posterior(?:es)?|anterior(?:es)?|previ[oa]s?) al?|tras"
    r"|(?:despues|luego|antes) del?|de (?:antelacion|anticipacion) (?:al?|respecto)|after|following|upon"
    r"|before"
    rf"|prior to|(?P<weak>del?|of))|(?: (?:para|to|de|notice"
    rf"|written)\b[^;.:]{{0,70}}?),? (?P<far>{_FROM}|after"
    rf"|before|prior to|tras|antes del?)){_EVENT}"
)
_OPENING = re.compile(
    rf"(?:desde|a partir del?|tras|una vez|(?:recibid|notificad)[oa]s?|once|upon|after|from){_EVENT}(?=,)"
)
_WITHIN = re.compile(r"(?:dentro de|within|a los)(?: los| las| the)? $")
_RULE = re.compile(
    r"\b(?:plazo|termino|dentro de|deb[ei]\w*|tien\w+|ten(?:emos|es|go|dra\w*)|dispon\w+|podra\w*"
    r"|pued\w+|hay|venc\w+"
    r"|prescrib\w+|caduc\w+|habiles|preaviso|antelacion|anticipacion|contad\w+|\w+ran?|within|must|shall"
    r"|may|has|have"
    r"|due|deadline|period|term|notice|expires?|payable|business|working|later than|at least|will)\b"
)
_STATED = re.compile(r"\b(?:plazo|termino|dentro de|habiles|within|deadline|business days)\b")
_AFTER_THE_EVENT = re.compile(r" (?:para|y|o|pero|salvo|bajo|si|to (?!the)|and|or|but|unless|if)\b")


class CountedPeriod(NamedTuple):
    length: str
    """As written: `diez días hábiles`."""
    counted_from: str
    """As written: `desde la notificación`."""
    rule: str
    """Its whole sentence, which lies between `start` and `end`."""
    start: int
    end: int


def counted_periods(text: str) -> list[CountedPeriod]:
    if not _HAS_UNIT.search(flatten(text).replace("\n", " ")):
        return []
    return [period for sentence in stated_sentences(text) for period in _in_sentence(sentence)]


def list_periods(evidence: list[Evidence], language: Language) -> str:
    """Markdown in which `[n]` cites `evidence[n - 1]`. Empty if there are none."""
    lines = [
        f"- **{plain(period.length)}**, {plain(period.counted_from)}: “{plain(period.rule)}” [{number}]"
        for number, piece in enumerate(evidence, 1)
        if not piece.superseded
        for period in counted_periods(piece.text)
    ]
    heading = say(
        language,
        "Periods counted from an event (not calculated: check when they start and which days count):",
    )
    return "\n".join([heading, "", *lines]) if lines else ""


def _in_sentence(sentence: Sentence) -> list[CountedPeriod]:
    text, rule = (" ".join(each.split()) for each in (sentence.stated, sentence.text))
    flat = flatten(text)
    if not _HAS_UNIT.search(flat) or not _RULE.search(flat):
        return []
    found = []
    opening = _OPENING.match(flat)
    for length in LENGTH.finditer(flat):
        nearby = flat[max(length.start() - 60, 0) : length.end()]
        if read_tense(text, length.start()) == "past" and not _STATED.search(nearby):
            continue  # "She rang three days after the meeting" tells a story.
        start = _START.match(flat, length.end())
        if start and start["weak"] and not _WITHIN.search(flat, max(length.start() - 20, 0), length.start()):
            start = None
        if start:
            link = "near" if start["near"] else "far"
            stop = _AFTER_THE_EVENT.search(flat, start.end(link) + 4, start.end())
            event = text[start.start(link) : stop.start() if stop else start.end()]
        elif opening and opening.end() < length.start() and not re.search(r"(?:hace|for) \S+ \S+$", nearby):
            event = text[: opening.end()]
        else:
            continue
        found.append(CountedPeriod(text[slice(*length.span())], event.strip(), rule, *sentence[1:3]))
    return found
