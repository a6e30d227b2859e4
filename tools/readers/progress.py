"""How a reader shows that it is slow and not stuck."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[], None]] = []


def advance() -> None:
    for listener in listeners:
        listener()


@contextmanager
def waiting() -> Iterator[None]:
    """For a step that has time limits of its own, such as a download."""
    done = threading.Event()

    def keep_advancing() -> None:
        while not done.wait(1):
            advance()

    thread = threading.Thread(target=keep_advancing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
