"""Which specialists a message is for, and in what order."""

from dataclasses import dataclass, field

from tools.calls import Call


@dataclass(frozen=True)
class Step:
    agent: str
    question: str
    call: Call | None = None
    """The call, if it is known already. Most are made when the step runs, from what earlier steps found."""


@dataclass(frozen=True)
class Plan:
    stages: list[list[Step]] = field(default_factory=list)
    """The steps of a stage run side by side."""
    reply: str | None = None
    """What the supervisor says by itself."""
    message: str | None = None
    """The user's words that the steps are for, when those are not the whole of this message."""
    alternative: str | None = None
    """The other likely specialist, to be offered if nothing is found."""
    near_tie: bool = False
    """The alternative is worth offering even after a good answer."""
    same_subject: bool = False
    """The message follows up the last question, and brings no name of its own."""
    last_resort: Step | None = None
    """The step that a document search replaced. If that finds nothing, this says why it cannot answer."""
    notices: tuple[str, ...] = ()
    odds: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, route: str, question: str) -> "Plan":
        return cls([[Step(agent, question) for agent in route.split("+")]])

    @property
    def agents(self) -> list[str]:
        return [step.agent for stage in self.stages for step in stage]

    @property
    def route(self) -> str:
        return "+".join(self.agents) or "chat"
