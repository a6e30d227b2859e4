"""The graph's settings. Changing them takes effect at the next question, and embeds nothing again."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from tools.library.fragments.traits import DecayClass
from tools.storage.preferences import Section

Signal = Literal[
    "dense", "lexical", "near_words", "pairs", "headings", "window", "identifiers", "speakers", "named",
    "glossary", "typos", "sequence", "same_source", "attachment", "shared_identifier", "reference",
    "similarity", "reply", "amendment", "same_people", "update", "rerank",
]  # fmt: skip
EdgeKind = Literal[
    "attachment",
    "shared_identifier",
    "reference",
    "similarity",
    "reply",
    "amendment",
    "same_people",
    "update",
]
CONDUCTANCE: dict[EdgeKind, float] = {
    "reference": 1.0, "attachment": 0.5, "shared_identifier": 0.9, "similarity": 0.2, "reply": 0.7,
    "amendment": 0.7, "same_people": 0.5, "update": 0.9,
}  # fmt: skip
REINFORCEMENT = 1.5
SIGNALS: tuple[Signal, ...] = get_args(Signal)


class GraphSettings(Section):
    section = "graph"

    alpha: float = Field(0.5, ge=0, le=1, description="The share of keywords, against meaning, in an edge.")
    threshold: float = Field(0.5, ge=0, le=1, description="The least structural weight that makes an edge.")
    curve: Literal["exponential", "linear", "two-speed"] = Field("exponential", description="How ties age.")
    tau: dict[DecayClass, float] = Field(
        {"meeting": 2, "event": 3, "task": 7, "general": 30, "project": 45, "knowledge": 365},
        description="For the exponential curve: days, by decay class.",
    )
    linear_days: float = Field(30, gt=0, description="For the linear curve: the gap at which it reaches 0.")
    fast_share: float = Field(0.5, ge=0, le=1, description="For the two-speed curve: the fast part's share.")
    fast_tau: float = Field(7, gt=0, description="For the two-speed curve: the fast part's days.")
    slow_tau: float = Field(365, gt=0, description="For the two-speed curve: the slow part's days.")
    reinforcement: float = Field(
        REINFORCEMENT, ge=0, description="How much time counts: 2.5 high, 0.5 low, 0 off."
    )
    steps: int = Field(3, ge=0, le=5, description="How far activation spreads.")
    damping: float = Field(0.8, gt=0, le=1, description="What is left of activation at each step.")
    floor: float = Field(0.01, gt=0, lt=1, description="Activation under this is dropped.")
    seeds: int = Field(5, ge=1, le=50, description="How many fragments activation starts from.")
    conductance: dict[EdgeKind, float] = Field(
        CONDUCTANCE, description="How well each kind of edge carries activation."
    )
    prune: bool = Field(True, description="Keep only what answers the question, and abstain if nothing does.")
    without: list[Signal] = Field([], description="Signals that are switched off.")

    @field_validator("conductance")
    @classmethod
    def _has_every_kind(cls, chosen: dict[EdgeKind, float]) -> dict[EdgeKind, float]:
        return CONDUCTANCE | chosen

    def uses(self, signal: Signal) -> bool:
        return signal not in self.without

    def kinds(self, least_conductance: float = 0.0) -> set[EdgeKind]:
        """The kinds of edge that are switched on and conduct better than `least_conductance`."""
        carrying = (kind for kind, carries in self.conductance.items() if carries > least_conductance)
        return set(filter(self.uses, carrying))


# The graph as it was first published: meaning and the window for seeds, similarity edges, nothing pruned.
UNPRUNED = GraphSettings(
    prune=False,
    conductance={"similarity": 1.0},
    without=[signal for signal in SIGNALS if signal not in ("dense", "window", "similarity")],
)
