"""What a passage is about, when no question points at any one of its sentences."""

from collections.abc import Sequence

from tools.language.sentences import Sentence, is_dateline, split_sentences
from tools.result import Evidence

GIST_WORDS = 22
_SMALL_TALK_WORDS = 4


def last_heading(piece: Evidence) -> str:
    """The heading right above a passage, or "" if that is only its source's title."""
    heading = (piece.heading or "").split(" · ")[-1]
    return "" if heading == piece.title else heading


def body_of(piece: Evidence) -> list[Sentence]:
    """A passage's sentences, without its title, headings and dateline."""
    headings = {piece.title, *(piece.heading or "").split(" · ")}
    return [
        each
        for each in split_sentences(piece.text, piece.speakers)
        if each.text not in headings and (each.speaker or not (is_dateline(each.text) or each.text.isupper()))
    ]


def facts_of(piece: Evidence) -> list[Sentence]:
    """The sentences of a passage's body that its source asserts."""
    return [each for each in body_of(piece) if each.is_stated]


def is_telling(sentence: Sentence) -> bool:
    """Whether a sentence is neither small talk nor a table's row."""
    return len(sentence.text.split()) > _SMALL_TALK_WORDS and " | " not in sentence.text


def gist(sentences: Sequence[Sentence]) -> str:
    """The first sentences that say something, up to about `GIST_WORDS`, each under its speaker."""
    telling = list(filter(is_telling, sentences))
    said: list[str] = []
    speaker = None
    for sentence in telling if len(sentences) > 3 and telling else sentences:
        text = sentence.text if sentence.speaker == speaker else sentence.spoken
        said += (f"{text}." if text[-1].isalnum() else text).split()
        speaker = sentence.speaker
        if len(said) >= GIST_WORDS:
            break
    return " ".join(said)
