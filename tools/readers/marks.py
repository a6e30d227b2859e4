"""What a page shows by other means than its words, put into text that survives being quoted."""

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
# Short enough never to be cut into fragments, which would part its end from its label.
_LONGEST = 700
_ABOUT_WORDS = 12


@dataclass(frozen=True)
class Aside:
    """Text that a file holds and that is not, or not yet, what it says."""

    kind: Kind
    text: str
    author: str | None = None
    day: dt.date | None = None
    about: str = ""
    """The words, or the cell, that it stands beside."""

    def lines(self, language: Language) -> list[str]:
        """One for each sentence, as any of them may be quoted alone."""
        about = " ".join(part.rstrip(".!?") for part in one_line(self.about).split()[:_ABOUT_WORDS])
        sentences = (sentence.text.rstrip(".") for sentence in split_sentences(tidy(self.text)))
        return [
            aside_line(self.kind, piece, language, one_line(self.author or ""), self.day, about)
            for sentence in sentences
            for piece in textwrap.wrap(sentence, _LONGEST)
        ]

    def blocks(self, language: Language, like: Block | None = None) -> list[Block]:
        """They take the page of `like`."""
        like = like or Block("paragraph", "")
        return [replace(like, kind="paragraph", text=line, header="") for line in self.lines(language)]


def answered_lines(speaker: str | None, text: str) -> list[str]:
    """What goes above a reply that would otherwise seem to answer something else."""
    sentences = split_sentences(one_line(without_asides(text)))
    return [quotation_line(sentence.text, speaker) for sentence in sentences]


def raised(text: str) -> str:
    """A footnote's mark or an exponent must not join the figure before it. Letters, as in 1st, stay."""
    return text.translate(_RAISED)


def tick(is_ticked: bool) -> Literal["☒", "☐"]:
    """It goes before its label."""
    return "☒" if is_ticked else "☐"
