"""Retrieval's input and output: `Query`, `Findings` and `Gathered`."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

from tools.library.catalogue import Source
from tools.library.fragments.traits import FragmentType
from tools.messages import Text
from tools.result import Evidence, Intent, Window
from tools.task import Filters

Shape = Literal["fact", "list", "chronology"]


@dataclass(frozen=True)
class Hints:
    """What the offline planner read in a question. A model needs none: it words its own searches."""

    dates: tuple[tuple[int, int], ...] = ()
    """Where the text names its windows. Those stretches are not searched for."""
    topic: tuple[int, ...] | None = None
    """Where each word of the topic starts, if the rest is only the way of asking."""
    period_only: float = 0.0
    """How likely it is, from 0 to 1, that there is no topic and the whole window is wanted."""
    listing: float | None = None
    """How surely a list is asked for, from 0 to 1. A passage that answers more surely is shown instead."""
    counts_mentions: bool = False
    """A passage is also in the window if it names a date in it, whatever its own date."""
    when: bool = False
    deadlines: bool = False
    story: bool = False


@dataclass(frozen=True)
class Query:
    text: str
    now: dt.datetime
    filters: Filters = field(default_factory=Filters)
    windows: tuple[Window, ...] = ()
    """Windows limit a list, but only favour a fact, since people report things later."""
    shape: Shape = "fact"
    earlier_versions: bool = False
    type: FragmentType | None = None
    """Fragments of this type are favoured."""
    hints: Hints = field(default_factory=Hints)

    @property
    def is_about_the_present(self) -> bool:
        today = self.now.date()
        return all(window.end is None or window.end > today for window in self.windows)


@dataclass
class Findings:
    intent: Intent
    shape: Shape
    window: Window | None
    evidence: list[Evidence] = field(default_factory=list)
    """Best first for a fact. For a list, one piece for each matching source, by date."""
    unlisted: int = 0
    """How many earlier matches a very long list leaves out."""
    outside: list[Evidence] = field(default_factory=list)
    """Near matches that are not evidence: outside the window, or the nearest thing when nothing matches."""
    strength: float = 0.0
    """From 0 to 1: how well the best match covers the question."""
    doubtful: bool = False
    """The evidence may not answer the question or, if there is none, the nearest match may."""
    searched: list[str] = field(default_factory=list)
    """The words and identifiers that were looked for."""
    point: str = ""
    """The question without its parties' names."""
    named: list[str] = field(default_factory=list)
    """Ids of the sources that the question names, the best fit first."""
    unnamed: list[str] = field(default_factory=list)
    """The names in the question that the evidence does not hold."""
    untimely: list[Window] = field(default_factory=list)
    """The periods in the question that the evidence does not tell of."""
    ignored: list[str] = field(default_factory=list)
    """Words that no source is about, and so were taken for a way of asking for a list."""
    unread: list[Text] = field(default_factory=list)
    """What could not be read in the sources that were searched."""
    notices: list[str] = field(default_factory=list)
    """Sentences for the user on anything that limited the search."""
    audit: dict[str, Any] = field(default_factory=dict)
    """The settings used, and how much of the evidence was direct and how much propagated."""


@dataclass
class Gathered:
    """What a model should read, and where it is from."""

    passages: list[Evidence] = field(default_factory=list)
    """Whole fragments, the most needed first."""
    strength: float = 0.0
    matters: list[str] = field(default_factory=list)
    """The collections that the message seems to be about, the likeliest first."""
    collections: dict[str, int] = field(default_factory=dict)
    """How many sources each collection that was searched holds."""
    latest: list[Source] = field(default_factory=list)
    """The likeliest matter's latest sources."""
    notices: list[str] = field(default_factory=list)
