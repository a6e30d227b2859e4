"""The runtime context of one turn, and its trace. Unlike graph state, no client can write to it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from tools.scope import Scope

if TYPE_CHECKING:
    from tools.models.chat import Model

OUTSIDE_LOOK_TOKENS = 12_000


class TraceEvent(BaseModel):
    kind: Literal["step", "token"] = "step"
    """A `token` carries, in `text`, the next piece of a draft that has not been checked yet."""
    agent: str
    step: str
    text: str = ""
    details: dict[str, Any] = {}
    seconds: float = 0.0
    """Since the turn began."""


@dataclass(frozen=True)
class Turn:
    scope: Scope
    thread: str
    model: "Model | None"
    """Counts this turn's calls and holds it to its budget. None when no language model is named."""
    emit: Callable[[TraceEvent], None]
    stop: threading.Event = field(default_factory=threading.Event)
    proven: bool = True
    """Whether the message is known to be the user's. See `graph/supervisor/unproven.py`."""
    began: float = field(default_factory=time.perf_counter)

    @property
    def seconds(self) -> float:
        return round(time.perf_counter() - self.began, 4)

    @property
    def look_tokens(self) -> int:
        """How much material the maker of a call reads at once: the model, or else an outside agent."""
        return self.model.look_tokens if self.model else OUTSIDE_LOOK_TOKENS

    def trace(self, agent: str, step: str, text: str, **details: Any) -> None:
        self.emit(TraceEvent(agent=agent, step=step, text=text, details=details, seconds=self.seconds))

    def draft(self, agent: str, token: str) -> None:
        self.emit(TraceEvent(kind="token", agent=agent, step="draft", text=token, seconds=self.seconds))
