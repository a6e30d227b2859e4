"""Forwarded text, marked as a quotation so that it is not taken for the sender's own words."""

import datetime as dt
import textwrap

from tools.language.sentences import split_sentences
from tools.readers.characters import one_line
from tools.readers.chats.dialogue import LONGEST_NAME
from tools.text.asides import quotation_line

# A quoted line must be too short to be cut into fragments, which would part its end from its author.
_LONGEST = 380


def forwarded(text: str, author: str | None, day: dt.date | None = None) -> list[str]:
    """A line for each sentence, with its author, as any of them may be quoted alone."""
    return [
        quotation_line(piece, one_line(author or "")[:LONGEST_NAME], day)
        for sentence in split_sentences(text)
        for piece in textwrap.wrap(one_line(sentence.text), _LONGEST, break_on_hyphens=False)
    ]
