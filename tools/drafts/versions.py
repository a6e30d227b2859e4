"""A draft and its versions, and what is left of a version once something that its model saw is gone."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from tools.citations.numbering import cited, uncited
from tools.citations.sentences import statements
from tools.language.words import content_words
from tools.result import Evidence
from tools.storage.grounds import Ground

Author = Literal["user", "model"]
LONGEST_TITLE = 70


class DraftVersion(BaseModel):
    number: int = 0
    author: Author
    at: dt.datetime = Field(default_factory=lambda: dt.datetime.now(dt.UTC))
    subject: str = ""
    text: str
    """Markdown in which every line break counts. `[n]` cites `evidence[n - 1]`."""
    evidence: list[Evidence] = []
    merges: list[int] = []
    """For a merge: the version that the draft had moved on to, and the one that was being saved."""
    overruled: int | None = None
    """The one of those two that gave way, if both changed the same words."""
    reduced: bool = False
    """Only the cited sentences and the user's own are left."""
    typed: list[str] = Field([], exclude=True)
    """The sentences that the user wrote or changed in this version."""
    grounds: dict[Ground, bool] = Field({}, exclude=True)
    """What it rests on. True for what is cited, and False for what a model only saw."""

    @property
    def citations(self) -> dict[int, Evidence]:
        """By number, the evidence that the text still cites."""
        return {n: self.evidence[n - 1] for n in sorted(cited(self.text)) if 0 < n <= len(self.evidence)}

    @property
    def title(self) -> str:
        title = " ".join((self.subject or uncited(self.text)).replace("**", "").lstrip("# ").split())
        return title if len(title) <= LONGEST_TITLE else f"{title[:LONGEST_TITLE].rstrip()}…"


class Draft(BaseModel):
    id: str
    title: str
    collection: str | None
    """Its matter."""
    thread: str | None
    recipient: str | None
    reply_to: str | None
    """The id of the mail that the user chose to answer."""
    current: DraftVersion
    versions: list[DraftVersion] = Field([], exclude=True)
    """Those that the user may read now, oldest first."""


def sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in statements(line)]


def reduced(versions: Sequence[DraftVersion], numbers: Collection[int]) -> list[DraftVersion]:
    """All of a draft's versions, with those in `numbers` cut down to what is cited or is the user's own."""
    own = _own_sentences(versions) if numbers else set()

    def kept(said: Iterable[str]) -> list[str]:
        return [sentence for sentence in said if cited(sentence) or sentence in own]

    def cut(version: DraftVersion) -> DraftVersion:
        lines = (" ".join(kept(statements(line))) for line in version.text.splitlines())
        left = {"text": "\n\n".join(filter(None, lines)), "typed": kept(version.typed), "subject": ""}
        return version.model_copy(update=left | {"reduced": True})

    return [cut(version) if version.number in numbers else version for version in versions]


def _own_sentences(versions: Sequence[DraftVersion]) -> set[str]:
    """The sentences that the user typed, less those that reword something uncited from the model."""
    own: set[str] = set()
    from_the_model: set[str] = set()
    for version in versions:
        own.update(one for one in version.typed if from_the_model.isdisjoint(_phrases(one)))
        for sentence in sentences(version.text) if version.author == "model" else ():
            if not (sentence in own or cited(sentence)):
                from_the_model |= _phrases(sentence)
    return own


def _phrases(sentence: str) -> set[str]:
    """Its figures and its pairs of words, by which a reworded sentence is recognised."""
    said = list(content_words(uncited(sentence)))
    return {*map(" ".join, pairwise(said)), *(word for word in said if len(said) == 1 or not word.isalpha())}
