"""Which clause of an agreement a question is about, when its words lead only to the parties' names."""

import re

from agents.rag.requests import DOCUMENT
from tools.citations.extracts import keywords
from tools.result import Evidence
from tools.text.flat import blanked, flatten
from tools.text.numbers import ORDINALS
from tools.timeline.gist import last_heading
from tools.timeline.names import find_names
from tools.timeline.statements import main_attribute

_CLAUSE = r"(?:clausula|estipulacion|apartado|clause|section)"
_NUMBER = rf"\d\d?(?:\.\d\d?)*(?!\d)|(?:{'|'.join(ORDINALS)})\b"
_ASKED = re.compile(rf"\b{_CLAUSE} (?:n\S{{1,5}} )?({_NUMBER})|\b({'|'.join(ORDINALS)}) {_CLAUSE}\b")
_OPENS = re.compile(rf"(?:{_CLAUSE} )?({_NUMBER})")
_HOW_LONG = re.compile(r"\b(?:how long|cuant[oa]s? (?:tiempo|anos|meses)|hasta cuando|until when)\b")


def number_asked(question: str) -> str | None:
    """In figures: "la cláusula quinta" is "5"."""
    found = _ASKED.search(flatten(question))
    return _in_figures(found[1] or found[2]) if found else None


def without_number(question: str) -> str:
    return blanked(question, (found.span() for found in _ASKED.finditer(flatten(question))))


def numbered(number: str, pieces: list[Evidence]) -> Evidence | None:
    """A part of a clause, such as 4.2, opens a line and has no heading of its own."""
    for piece in pieces:
        lines = [last_heading(piece), *(piece.text.splitlines() if "." in number else ())]
        openings = (_OPENS.match(flatten(line)) for line in lines)
        if any(found and _in_figures(found[1]) == number for found in openings):
            return piece
    return None


def attribute_asked(question: str) -> tuple[str, str] | None:
    """Which of `vocabulary.ATTRIBUTES` it asks about, and words with which to search for that."""
    flat = flatten(question)
    attribute, where = main_attribute(flat)
    if attribute:
        return attribute, question[slice(*where)]
    return ("term", "duración term") if _HOW_LONG.search(flat) else None


def topic_asked(question: str, best: Evidence) -> frozenset[str]:
    """Its words, less those that only say which document is meant."""
    names = " ".join(name.text for text in (question, best.text) for name in find_names(text))
    return keywords(DOCUMENT.sub("", flatten(question))) - keywords(f"{names} {best.title} {best.collection}")


def _in_figures(number: str) -> str:
    return str(ORDINALS.get(number, number))
