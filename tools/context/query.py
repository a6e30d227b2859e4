"""What goes into retrieval, and what comes out."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

from tools.result import Evidence, Intent, Window
from tools.task import Filters

Shape = Literal["fact", "list", "chronology"]


@dataclass(frozen=True)
class Query:
    text: str
    now: dt.datetime
    filters: Filters = field(default_factory=Filters)
    expansions: tuple[str, ...] = ()
    """Other wordings and hypothetical answers, whose rankings are fused with the question's own."""
    shape: Shape | None = None
    """The kind of answer wanted, when the caller knows it."""


@dataclass
class Findings:
    intent: Intent
    shape: Shape
    window: Window | None
    evidence: list[Evidence] = field(default_factory=list)
    """Best first for a fact. For a list, one piece for each matching source, by date."""
    outside: list[Evidence] = field(default_factory=list)
    """Near matches that are not evidence: outside the window, or the nearest thing when nothing matches."""
    strength: float = 0.0
    """From 0 to 1: how well the best match covers the question."""
    searched: list[str] = field(default_factory=list)
    """The words and identifiers that were looked for."""
    named: list[str] = field(default_factory=list)
    """Ids of the sources that the question names, the best fit first."""
    unread: list[str] = field(default_factory=list)
    """What could not be read in the sources that were searched."""
    notices: list[str] = field(default_factory=list)
    """Sentences for the user on anything that limited the search."""
    audit: dict[str, Any] = field(default_factory=dict)
    """The settings used, and how much of the evidence was direct and how much propagated."""
