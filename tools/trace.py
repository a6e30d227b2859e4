"""The events from which every interface draws what the assistant is doing."""

from typing import Any, Literal

from pydantic import BaseModel


class TraceEvent(BaseModel):
    kind: Literal["step", "token"] = "step"
    """A `token` carries, in `text`, the next piece of a draft that has not been checked yet."""
    agent: str
    step: str
    text: str = ""
    details: dict[str, Any] = {}
    seconds: float = 0.0
    """Since the turn began."""
