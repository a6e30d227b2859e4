"""One line of `legajo doctor`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    sends: str | None = None
    """What leaves the machine through it, and where to."""
