"""One email, whatever format it came in."""

import datetime as dt
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email import policy
from email.utils import getaddresses, parsedate_to_datetime

from tools.messages import Text
from tools.readers.characters import one_line, text_of

_ID = re.compile(r"<([^<>\s]+)>")
_FORWARD, _TAG = "fwd?|rv|wg|tr|enc", r"\[ext\w*\] *"
_PREFIXES = re.compile(rf"^((re|aw|res|{_FORWARD})(\[\d+\])? ?: *|{_TAG})+", re.IGNORECASE)
_FORWARDED = re.compile(rf"({_TAG})?({_FORWARD}) ?:", re.IGNORECASE)


@dataclass
class Letter:
    headers: dict[str, str]
    """Keyed by their names in lower case."""
    time: dt.datetime | None
    body: str = ""
    """Plain text, with `>` before what it quotes."""
    files: list[tuple[str, bytes]] = field(default_factory=list)
    unread: list[Text] = field(default_factory=list)

    @property
    def id(self) -> str:
        given = _ID.search(self.headers.get("message-id", ""))
        return given[1] if given else hashlib.sha256(ascii((self.time, self.body)).encode()).hexdigest()[:16]

    @property
    def earlier(self) -> list[str]:
        """The ids of the mails that it follows: the thread's first, up to the one that it answers."""
        return _ID.findall(f"{self.headers.get('references', '')} {self.headers.get('in-reply-to', '')}")

    @property
    def subject(self) -> str:
        return _PREFIXES.sub("", one_line(self.headers.get("subject", "")))

    @property
    def is_reply(self) -> bool:
        return bool(self.earlier or _PREFIXES.match(self.headers.get("subject", "")))

    @property
    def is_forward(self) -> bool:
        return bool(_FORWARDED.match(self.headers.get("subject", "")))


def decoded_header(raw: str) -> str:
    """A header decoded as plain text: the parsers of particular headers reject much real mail."""
    text = raw if raw.isascii() else text_of(raw.encode("utf-8", "surrogateescape"))
    return one_line(str(policy.default.header_factory("comments", " ".join(text.split()))))


def header_time(headers: dict[str, str]) -> dt.datetime | None:
    for parse in (parsedate_to_datetime, dt.datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            time = parse(headers.get("date", ""))
            return time.replace(tzinfo=dt.UTC) if "-0000" in headers["date"] else time
    return None


def people(written: str) -> list[str]:
    """The name, or else the address, of each person in a From, To or Cc header."""
    if ";" in written.strip("; "):  # Outlook's separator, which leaves commas to the names.
        return [who for one in written.split(";") for who in people(one)]
    if written.count("@") <= 1:  # Once decoded, "Muñoz, Ana <…>" has no quotes to keep it one person.
        return [who] if (who := written.partition("<")[0].strip("\"' ;") or written.strip("<> ;")) else []
    return [who or address for who, address in getaddresses([written]) if who or address]
