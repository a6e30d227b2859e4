"""Who wrote a quoted mail and when, from the lines that a mail program puts above it."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from tools.language.dates.written import order_notice, written_dates
from tools.language.words import fold
from tools.messages import Text
from tools.readers.mail.letter import people

# What Outlook, Gmail, Apple Mail and Thunderbird call each header, in the languages of western Europe.
_LABELS = {
    label: header
    for header, labels in {
        "from": "from, de, von, da, van",
        "date": "sent, date, enviado, enviado el, enviados, fecha, gesendet, datum, envoye, inviato, data,"
        " enviada, enviada em, enviat, verzonden",
        "to": "to, para, an, a, pour, per a, aan",
        "cc": "cc, kopie, copia",
        "subject": "subject, asunto, betreff, objet, sujet, oggetto, assunto, assumpte, tema, onderwerp",
        "other": "bcc, cco, reply-to, responder a, attachments, datos adjuntos, importance, importancia",
    }.items()
    for label in labels.split(", ")
}
_OTHER_LANGUAGES = ["de", "fr", "it", "pt", "ca", "nl"]
_HEADER = re.compile(r"[\s*]*([^\W\d][\w -]{0,15}?)[ *]*:[\s*|]*(.*)")
_CLOCK = re.compile(
    r"(?<![\d:+-])([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)?(?: ?([ap])\.? ?m\b\.?)?"
    r"(?: ?\(?(?:(?:gmt|utc)(?: ?[+-][\d:]+)?|[+-]\d\d:?\d\d|(?-i:[A-Z]{1,3}T))\b\)?)?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]{1,200}\w")
_LINK = re.compile(r" ?<mailto:[^<>]*>|(?<=\[)mailto:")
_YEAR = re.compile(r"\b20\d\d\b|\d/\d\d?/\d\d\b")
_MOST_HEADER_LINES = 40
_LONGEST_LINE = 250


@dataclass
class QuoteHeading:
    author: str | None = None
    time: dt.datetime | None = None
    receivers: list[str] = field(default_factory=list)
    notice: Text | None = None


@dataclass(frozen=True)
class HeadingParser:
    """Parses the headings of the mails quoted in one mail, which was sent at `sent`."""

    sent: dt.datetime | None
    day_first: bool

    def headers(self, lines: Sequence[str], start: int) -> tuple[QuoteHeading, int] | None:
        """The heading in a block of `From:`, `Sent:` and so on at line `start`, and where the block ends."""
        values: dict[str, str] = {}
        last, end = "", start
        for at in range(start, min(start + _MOST_HEADER_LINES, len(lines))):
            found = _HEADER.match(lines[at])
            header = _LABELS.get(fold(found[1])) if found else None
            if found and header and (header not in values or header == "other"):
                values[last := header], end = found[2], at + 1
            elif at == end and last in ("from", "to", "cc") and "@" in lines[at] and not header:
                values[last], end = f"{values[last]} {lines[at]}", at + 1
            elif lines[at].strip() or not values:
                break
        sender = _LINK.sub("", values.get("from", "")).replace("[", "<").replace("]", ">")
        if not sender or not ("@" in sender or "subject" in values):
            return None
        heading = self._dated(values.get("date", ""))
        # A memo's or a journey's own "From" and "To" have no address, and no hour beside a subject.
        is_timed = heading.time and _CLOCK.search(values["date"])
        if not (is_timed or ("@" in sender and len(values) > 2)):
            return None
        heading.author = next(iter(people(sender)), None)
        receivers = (_LINK.sub("", values.get(header, "")) for header in ("to", "cc"))
        heading.receivers = [who for written in receivers for who in people(written)]
        return heading, end

    def attribution(self, line: str, is_above_a_quote: bool) -> QuoteHeading | None:
        """Parse "On 3 March 2025 at 9:00, Ana <ana@example.com> wrote:", in any language and order."""
        if len(line) > _LONGEST_LINE or not line.endswith(":"):
            return None
        line = _LINK.sub("", line)
        address, clock, year = _ADDRESS.search(line), _CLOCK.search(line), _YEAR.search(line)
        if not ((address and clock and year) or (is_above_a_quote and (address or (clock and year)))):
            return None
        heading = self._dated(line[: address.start()] + line[address.end() :] if address else line)
        dated = max((found.end() for found in (clock, year) if found), default=0)
        if address:
            named = line[dated if dated <= address.start() else 0 : address.start()]
        else:
            named = line[dated:] if _name(line[dated:]) else re.split(r"(?<= )[a-z]+ [a-z]+ ", line)[0]
        heading.author = _name(named) or (address[0] if address else None)
        return heading

    def _dated(self, written: str) -> QuoteHeading:
        text = fold(written[:_LONGEST_LINE])
        clock, heading = _CLOCK.search(text), QuoteHeading()
        day = None
        if found := next(written_dates(text, self.day_first), None):
            day = found.date.day if found.date.precision == "day" else None
            if day and found.ambiguous:
                other = day.replace(day=day.month, month=day.day)
                # Nobody quotes a mail that is yet to be sent.
                if not self.sent or max(day, other) <= self.sent.date():
                    heading.notice = order_notice(found.spelling, day, self.day_first)
                else:
                    day = min(day, other)
        if not day and _YEAR.search(text):
            day = _foreign_day(written[:_LONGEST_LINE])
        if day:
            hour, minute, half = clock.groups() if clock else ("0", "0", None)
            hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
            heading.time = dt.datetime.combine(day, dt.time(hours, int(minute)))
        return heading


def _foreign_day(written: str) -> dt.date | None:
    if not (found := re.search(r"\b\d\d?\.? (?:d[e'’] ?)?[^\W\d]+\.? (?:del? )?20\d\d", written)):
        return None
    from dateparser import parse

    time = parse(found[0], languages=_OTHER_LANGUAGES, settings={"STRICT_PARSING": True})
    return time.date() if time else None


def _name(written: str) -> str:
    """The name in an attribution, without the lower-case verb on either side of it."""
    words = re.sub(r"[<(\[\"]|:$", " ", written).split()
    for _ in range(2):
        words = list(dropwhile(lambda word: not word[0].isupper() or word == "Uhr", words))[::-1]
    return " ".join(words).strip(",'")
