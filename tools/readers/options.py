"""The options that every reader is given, the limits on a file, and the error for an unreadable one."""

import datetime as dt
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from tools.errors import LegajoError

MB = 1024 * 1024
MAX_FILE_BYTES = 500 * MB
MAX_PAGES = 10_000
MAX_CELLS = 5_000_000
MAX_PIXELS = 120_000_000
MAX_AUDIO_HOURS = 6
MAX_XML_BYTES = 250 * MB
MAX_EXPANDED_BYTES = 2000 * MB
MAX_MEMBERS = 50_000
MAX_DEPTH = 4
"""How deep files may lie inside files, as an archive in an email in a mailbox."""

DEFAULT_WHISPER = "openai/whisper-small"


@dataclass(frozen=True)
class ReadOptions:
    day_first: bool = True
    time_zone: str = "UTC"
    parser: str | None = None
    """`llamaparse` sends documents to that service; None reads everything on this machine."""
    llama_key: str | None = field(default=None, repr=False)
    llama_url: str = "https://api.cloud.llamaindex.ai"
    whisper_model: str = DEFAULT_WHISPER

    def local(self, time: dt.datetime) -> dt.datetime:
        """A UTC time in the workspace's zone, as UTC does not say where people were. Other offsets stay."""
        return time.astimezone(ZoneInfo(self.time_zone)) if time.utcoffset() == dt.timedelta(0) else time


class Unreadable(LegajoError):
    """A file cannot be read. The text, such as "is empty.", is shown after the file's name."""
