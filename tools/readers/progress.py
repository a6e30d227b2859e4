"""How a reader shows that it is slow and not stuck."""

from collections.abc import Callable

listeners: list[Callable[[], None]] = []


def advance() -> None:
    for listener in listeners:
        listener()
