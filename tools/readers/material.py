"""What every reader returns: a `Material` for each source, made of messages or of blocks."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import Literal

from tools.language.dates.written import Dated
from tools.messages import Text
from tools.result import Window

Kind = Literal["conversation", "document"]
Replies = Literal["threads", "inline"]

MAIL = "mail:"
"""The prefix of a mail thread's key. The id of its first mail follows."""

_CUE_START = re.compile(r"\d\d+:\d\d:\d\d\.\d{3}")


@dataclass(frozen=True)
class Message:
    speaker: str | None
    text: str
    id: str | None = None
    """The id that the file gives it."""
    time: dt.datetime | None = None
    """As the file gives it, with or without an offset. Its `date()` is the message's local day."""
    reply_to: str | None = field(default=None, repr=False)
    """The `id` of the message that it answers."""
    quoted_by: str | None = field(default=None, repr=False)
    """For a mail that is known only from a quotation, the `id` of the mail that quotes it."""

    @property
    def moment(self) -> str | None:
        """Its time in ISO 8601 or, in a transcript, how far into the recording it starts."""
        if self.time:
            return self.time.isoformat()
        cue = _CUE_START.match(self.id or "")
        return cue[0] if cue else None


@dataclass(frozen=True)
class Block:
    kind: Literal["heading", "paragraph", "table"]
    text: str
    """A table has one row a line."""
    page: int | None = None
    page_label: str | None = None
    header: str = ""
    """A table's caption, unit and column heads, which every piece of it repeats. Not part of `text`."""


@dataclass
class Material:
    """One source. A file can hold several: the conversations of an export, an email and its attachments."""

    kind: Kind
    title: str
    key: str = ""
    """Tells this source from others in its file. It stays the same if the file is edited or exported anew."""
    date: Dated | None = None
    """For a conversation, the day of the messages that have no time of their own."""
    period: Window | None = None
    """The time that a document reports on, such as a fiscal year."""
    messages: list[Message] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    pages: int = 0
    url: str | None = None
    attached_to: str | None = None
    """For an attachment, the `key` of the conversation in the same file that it came with."""
    file: tuple[str, bytes] | None = None
    """Its own name and bytes, when it came inside another file."""
    unread: list[Text] = field(default_factory=list)
    """A sentence for each part that could not be read. An answer that abstains repeats them."""
    notices: list[Text] = field(default_factory=list)
    """A sentence for each assumption made, for the import report."""
    replies: Replies | None = None
    """Where a chat shows its replies: in threads beside it, as Slack does, or in line, as Telegram does."""

    @property
    def thread(self) -> str | None:
        """The id of its first mail, if it is a thread of mail."""
        own = self.key.rpartition("|")[2]
        return own.removeprefix(MAIL) if own.startswith(MAIL) else None
