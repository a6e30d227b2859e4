"""What a reader is told, and how much it takes on."""

import datetime as dt
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from tools.errors import LegajoError

MB = 1024 * 1024
MAX_FILE_BYTES = 500 * MB
MAX_PAGES = 10_000
MAX_CELLS = 5_000_000
MAX_EXPANDED_BYTES = 1024 * MB
MAX_MEMBERS = 50_000
MAX_DEPTH = 4
"""Of files inside files: an archive in an email in a mailbox."""


@dataclass(frozen=True)
class ReadOptions:
    day_first: bool = True
    time_zone: str = "UTC"
    parser: str | None = None
    """`llamaparse` sends documents to that service; None reads everything on this machine."""
    llama_key: str | None = field(default=None, repr=False)
    llama_url: str = "https://api.cloud.llamaindex.ai"

    def local(self, time: dt.datetime) -> dt.datetime:
        """UTC says nothing of where people were, so it takes the workspace's zone. Any other offset stays."""
        return time.astimezone(ZoneInfo(self.time_zone)) if time.utcoffset() == dt.timedelta(0) else time


class Unreadable(LegajoError):
    """The message is what follows the file's name: "is empty."."""
