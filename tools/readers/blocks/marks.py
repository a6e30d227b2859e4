"""Comments, struck text, superscripts and ticks, written as plain text so that a quotation keeps them."""

import datetime as dt
import textwrap
from dataclasses import dataclass, replace
from typing import Literal

from tools.language.sentences import split_sentences
from tools.readers.characters import one_line, tidy
from tools.readers.material import Block
from tools.result import Language
from tools.text.asides import Kind, aside_line, quotation_line, without_asides

_RAISED = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
# An aside's line must be too short to be cut into fragments, which would part its end from its label.
_LONGEST = 700
_ABOUT_WORDS = 12


@dataclass(frozen=True)
class Aside:
    """Text beside what a document says: a comment, a tracked change, or struck or hidden words."""

    kind: Kind
    text: str
    author: str | None = None
    day: dt.date | None = None
    about: str = ""
    """The words, or the cell, that it stands beside."""

    def lines(self, language: Language) -> list[str]:
        """A labelled line for each sentence, as any of them may be quoted alone."""
        about = " ".join(part.rstrip(".!?") for part in one_line(self.about).split()[:_ABOUT_WORDS])
        sentences = (sentence.text.rstrip(".") for sentence in split_sentences(tidy(self.text)))
        return [
            aside_line(self.kind, piece, language, one_line(self.author or ""), self.day, about)
            for sentence in sentences
            for piece in textwrap.wrap(sentence, _LONGEST)
        ]

    def blocks(self, language: Language, like: Block | None = None) -> list[Block]:
        """A paragraph for each of its lines, on the page of `like`."""
        like = like or Block("paragraph", "")
        return [replace(like, kind="paragraph", text=line, header="") for line in self.lines(language)]


def answered_lines(speaker: str | None, text: str) -> list[str]:
    """The answered text as quoted lines, to go above a reply that would seem to answer something else."""
    sentences = split_sentences(one_line(without_asides(text)))
    return [quotation_line(sentence.text, speaker) for sentence in sentences]


def raised(text: str) -> str:
    """Digits and signs as superscripts, so that a footnote's mark or exponent joins no figure before it.

    Letters, as in 1st, stay.
    """
    return text.translate(_RAISED)


def tick(is_ticked: bool) -> Literal["☒", "☐"]:
    """A ticked or an empty box. Callers write it before its label."""
    return "☒" if is_ticked else "☐"
