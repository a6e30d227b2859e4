"""What a mail's headers say, read without its body."""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.parser import BytesHeaderParser

from tools.readers.mail.letter import Letter, decoded_header, header_time
from tools.text.digest import digest

FIELDS = "MESSAGE-ID DATE FROM TO CC SUBJECT REFERENCES IN-REPLY-TO"
LONGEST_HEADERS = 200_000
# The standard parser gives up on a whole header for one fault, and would then hide who is in it.
_BETWEEN_ADDRESSES = re.compile(r"[\s<>,;:\"()\[\]]+")


@dataclass(frozen=True)
class Headers:
    letter: Letter
    people: list[str]
    """The addresses in From, To, Cc and Bcc, in that order and in lower case."""
    identity: str
    """The same for every copy of the mail. Only the sender's copy has Bcc, so that is no part of it."""

    def key(self, size: int) -> str:
        """What a mail is known by, in any folder and under any UID."""
        return digest(self.identity + ("" if self.letter.headers.get("message-id") else str(size)))

    @property
    def thread(self) -> str:
        own = self.letter.id if self.letter.headers.get("message-id") else self.identity
        return digest(next(iter(self.letter.earlier), own))

    @property
    def sent_at(self) -> float | None:
        with suppress(OverflowError, OSError, ValueError):
            return self.letter.time.timestamp() if self.letter.time else None
        return None


def read_headers(data: bytes) -> Headers:
    raw: dict[str, str] = {}
    for name, value in BytesHeaderParser().parsebytes(data[:LONGEST_HEADERS].lstrip()).raw_items():
        raw[name.lower()] = " ".join([raw.get(name.lower(), ""), *value.split()]).strip()
    shown, hidden = _addresses(raw, "from", "to", "cc"), _addresses(raw, "bcc")
    identity = ascii([raw.get("message-id"), raw.get("date"), raw.get("subject"), shown])
    with suppress(ValueError, LookupError):
        raw["subject"] = decoded_header(raw.get("subject", ""))
    return Headers(Letter(raw, header_time(raw)), list(dict.fromkeys(shown + hidden)), identity)


def _addresses(raw: dict[str, str], *names: str) -> list[str]:
    text = " ".join(raw.get(name, "") for name in names).encode(errors="replace").decode().lower()
    words = (word.strip("'") for word in _BETWEEN_ADDRESSES.split(text))
    return [word for word in words if "@" in word.strip("@") and word.isprintable()]
