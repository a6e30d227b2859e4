"""What is to be done with a message."""

from dataclasses import dataclass, field
from typing import Literal

NEAR_TIE = 0.6


@dataclass(frozen=True)
class Step:
    agent: str
    question: str


@dataclass(frozen=True)
class Plan:
    stages: list[list[Step]] = field(default_factory=list)
    """The steps of a stage run side by side. Each stage sees the results of those before it."""
    reply: Literal["chat", "clarify"] | None = None
    """With no stages, the supervisor answers by itself."""
    text: str = ""
    """What it answers, where that is already known."""
    sure: bool = True
    """A planning call would add nothing."""
    message: str | None = None
    """The user's earlier words, when this message only agrees to send them to another specialist."""
    alternative: str | None = None
    """The other likely specialist, to be offered."""
    notices: tuple[str, ...] = ()
    odds: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, route: str, question: str) -> "Plan":
        return cls([[Step(agent, question) for agent in route.split("+")]])

    @property
    def agents(self) -> list[str]:
        return [step.agent for stage in self.stages for step in stage]

    @property
    def is_near_tie(self) -> bool:
        """The alternative is worth offering even after a good answer."""
        rival = sum(odds for route, odds in self.odds.items() if self.alternative in route.split("+"))
        return not self.sure and rival >= NEAR_TIE * self.odds.get(self.route, 0.0)

    @property
    def route(self) -> str:
        return "+".join(self.agents) or "chat"
