"""What passes between the channels' one core and an adapter, which knows only its own service."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from tools.result import Language


@dataclass(frozen=True)
class File:
    name: str
    kind: Literal["voice", "photo", "document"]
    size: int | None
    fetch: Callable[[], bytes]
    """Called only for a linked person, and within the limit of size."""


@dataclass(frozen=True)
class Incoming:
    id: str
    """The same each time that the service delivers this message, and no other's."""
    account: str
    """The service's own lasting id for the sender, never a display name."""
    conversation: str
    """Where a reply goes."""
    is_direct: bool
    text: str = ""
    topic: str = ""
    """The thread within the conversation, where the service has threads."""
    files: Sequence[File] = ()
    pressed: str | None = None
    """The value of the button that was pressed."""
    language: Language | None = None
    proof: str = ""
    is_shared: bool = False
    """It also went to other people, who now know its proof."""


@dataclass(frozen=True)
class Button:
    label: str
    value: str
    """At most 64 bytes."""


@dataclass(frozen=True)
class Outgoing:
    conversation: str
    markdown: str
    """Untrusted. The adapter escapes and splits it: nothing in it may mention anyone or fetch a preview."""
    topic: str = ""
    buttons: Sequence[Button] = ()
    files: Sequence[tuple[str, bytes]] = ()
    proof: str = ""


class Adapter(Protocol):
    def check(self) -> str:
        """Tries the credentials, and returns the name that people write to. Raises a `LegajoError`."""

    def listen(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        """Runs until `stop`, and reconnects by itself. Credentials that are refused are a `LegajoError`.

        `receive` returns once the message is safe, and only then is it acknowledged to the service.
        """

    def send(self, message: Outgoing) -> None:
        """Waits out rate limits. Raises a `LegajoError` if it cannot be delivered."""

    def show_busy(self, conversation: str) -> None:
        """Shows that an answer is on its way, where the service can. It never fails."""
