"""Signs of progress, which keep `ReaderProcess` from killing a reader that is slow but not stuck."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[], None]] = []


def advance() -> None:
    for listener in listeners:
        listener()


@contextmanager
def waiting() -> Iterator[None]:
    """Signal progress every second, during a step that has time limits of its own, such as a download."""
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
