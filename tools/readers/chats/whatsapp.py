"""WhatsApp's text export, whose dates and hours follow the locale of the phone."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from tools.language.dates.written import numeric_date, order_notice, written_dates
from tools.language.words import fold
from tools.messages import Text
from tools.readers.characters import tidy
from tools.readers.documents.metadata import words_of_name
from tools.readers.material import Material, Message
from tools.readers.options import ReadOptions

_DATE = r"(?P<a>\d{1,4})[/.-] ?(?P<b>\d\d?)[/.-] ?(?P<c>\d{4}|\d\d?)(?:\.| ?[гр]\.)?"
_WORDS = r"[^\d\[\]:\n-]{0,16}?"
_CLOCK = r"(?P<hour>\d\d?)(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
_TIME = rf"(?P<before>{_WORDS}){_CLOCK}(?P<after>{_WORDS})"
_STAMPS = [
    re.compile(rf"{_DATE}[,،]? {_TIME} [-–](?: |$)(?P<rest>.*)"),  # Android
    re.compile(rf"\[{_DATE}[,،]? {_TIME}\]:? ?(?P<rest>.*)"),  # iOS
    re.compile(rf"\[{_TIME}, {_DATE}\] (?P<rest>.*)"),  # Copied from the desktop app
    re.compile(rf"{_DATE},? {_TIME}: (?P<rest>.*)"),  # iOS, long ago
]
_WITH_MONTH_NAME = re.compile(r"\[?(?P<date>(?:[A-Za-z]{3,10}\.? \d\d?|\d\d? [A-Za-z]{3,10}\.?),? \d{4})")
_SAID = re.compile(r"(?P<speaker>[^:\"“„«]{1,60}(?:\"[^:\"]+\" [^:\"]+)?):(?!//)(?P<text>.*)")
_AFTERNOON = re.compile(
    r"^[pe]\.? ?m|nachm|mittag$|mittags|abend|tarde|noche|noite|afternoon|evening|soir"
    r"|ip\.|ös|du\.|odp|μ\.μ|下午|晚上|傍晚|中午|午後|오후|م|ch$"
)
_MORNING = re.compile(
    r"^[af]\.? ?m|vorm|morgen|nachts|mañana|manhã|madrugada|morning|matin"
    r"|ap\.|öö|dop|π\.μ|上午|凌晨|清晨|早上|午前|오전|ص|sa$"
)
_ENCRYPTED = re.compile(
    r"(messages|mensajes|nachrichten|mensagens|messaggi|berichten)\b.{0,90}"
    r"(end.to.end|extremo a extremo|ende.zu.ende|bout en bout|pont[ao] a pont[ao]).{0,40}\.",
    re.IGNORECASE,
)
_OMITTED = re.compile(
    r"(?i)null|<[^<>:]{0,25}(m[eé]di|mídia|fichier)[^<>:]{0,25}>"
    r"|(im+ag\w+|v[ií]deo|[aá]udio|sticker|gif|document\w*|contact card|bild|afbeelding) "
    r"(omitted|omitid[ao]|weggelassen|absente?|omess[ao]|ocultad[ao]|weggelaten)"
)
_EDITED = re.compile(r" ?<(This message was edited|Se editó este mensaje\.?)>$")
_NAMED = re.compile(
    r"(?i)(?:chat de |conversa do |discussion )?whatsapp\W*(?:chat\W*)?(?:(?:with|con|mit|avec|com) )?(.+)"
)
_IOS = _STAMPS[1], _STAMPS[3]
_MARK = "\u200e"  # On iOS, what the phone wrote starts with this invisible mark.
_AFTER_MARK = re.compile(rf": +{_MARK}(.*)")
_LABELLED = re.compile(r"[^:\"“„«]{1,30}:(?: |$)")  # As "<attached: a.pdf>" and "Location: https://…" are.

_Stamp = re.Match[str]
_Order = Callable[[_Stamp], dt.date | None]


@dataclass
class _Entry:
    speaker: str | None
    time: dt.datetime | None
    lines: list[str]
    is_marked: bool = False

    @property
    def text(self) -> str:
        return _EDITED.sub("", "\n".join(self.lines).strip())

    @property
    def is_notice(self) -> bool:
        """Whether it is WhatsApp's own. Files and polls are marked too, but have a label or many lines."""
        text = self.text
        if self.speaker is None or (_ENCRYPTED.match(text) and (len(text) > 100 or "WhatsApp" in text)):
            return True
        return self.is_marked and not ("\n" in text or _LABELLED.match(text) or _OMITTED.fullmatch(text))


def chat_title(name: str) -> str | None:
    named = _NAMED.fullmatch(words_of_name(name))
    return f"WhatsApp: {named[1]}" if named else None


def read_whatsapp(name: str, text: str, options: ReadOptions) -> Material | None:
    """The chat, or None if the text is something else. `text` must still have its invisible marks."""
    opening = [line.strip() for line in tidy(text[:5000]).split("\n") if line.strip()][:3]
    pattern = next((pattern for line in opening for pattern in _STAMPS if _stamp(pattern, line)), None)
    if pattern is None:
        return None
    raw_lines = text.splitlines()
    lines = [tidy(line).strip() for line in raw_lines]
    stamps = [_stamp(pattern, line) for line in lines]
    material = Material("conversation", "", "whatsapp")
    order = _date_order([stamp for stamp in stamps if stamp], options.day_first, material.notices)

    # If an export's first notice lacks the invisible mark, the mark cannot be used to find its notices.
    stamped = ((raw, stamp["rest"]) for raw, stamp in zip(raw_lines, stamps, strict=True) if stamp)
    first_raw, first = next(stamped, ("", ""))
    marks_notices = pattern in _IOS and bool(_MARK in first_raw or _SAID.match(first))
    preamble = _Entry(None, None, [])
    entries: list[_Entry] = []
    for raw, line, stamp in zip(raw_lines, lines, stamps, strict=True):
        time = _time(stamp, order) if stamp else None
        if stamp is None or time is None:
            (entries[-1] if entries else preamble).lines.append(line)
        elif said := _SAID.match(stamp["rest"]):
            marked = _AFTER_MARK.search(raw) if marks_notices else None
            is_marked = marked is not None and tidy(marked[1]).strip() == said["text"].strip()
            entries.append(_Entry(said["speaker"].strip("~ "), time, [said["text"]], is_marked))
        else:
            entries.append(_Entry(None, time, []))

    written = [entry for entry in entries if entry.text and not entry.is_notice]
    writers = {entry.speaker for entry in written}
    # iOS signs a group's notices with the group's name.
    group = next((entry.speaker for entry in entries[:1] if entry.speaker not in writers), None)
    material.messages = [
        Message(entry.speaker, entry.text, time=entry.time)
        for entry in written
        if not _OMITTED.fullmatch(entry.text)
    ]
    if not material.messages:
        return None
    if omitted := len(written) - len(material.messages):
        material.notices.append(
            Text("The export leaves out {omitted} of the chat's pictures or files.", omitted=omitted)
        )
    if signed := sum(
        entry.is_notice for entry in entries[1:] if entry.is_marked and entry.speaker in writers
    ):
        material.notices.append(
            Text(
                "WhatsApp's own notices, such as calls or deleted messages, that are not kept: {signed}.",
                signed=signed,
            )
        )
    people = ", ".join(str(who) for who, _ in Counter(m.speaker for m in material.messages).most_common(3))
    generic = words_of_name(name).lower() in ("chat", "export")
    material.title = chat_title(name) or (f"WhatsApp: {group or people}" if generic else words_of_name(name))
    if preamble.text:
        material.messages.insert(0, Message(None, preamble.text))
    return material


def _stamp(pattern: re.Pattern[str], line: str) -> _Stamp | None:
    named = _WITH_MONTH_NAME.match(line)
    written = next(written_dates(fold(named["date"]), True), None) if named else None
    if named and written:
        line = f"{line[: named.start('date')]}{written.date.day}{line[named.end() :]}"
    return pattern.match(line)


def _date_order(stamps: list[_Stamp], day_first: bool, notices: list[Text]) -> _Order:
    """How to read the dates: the order in which all exist and time runs forwards, else the workspace's."""

    def usual(stamp: _Stamp) -> dt.date | None:
        return numeric_date(stamp["a"], stamp["b"], stamp["c"], day_first)

    def other(stamp: _Stamp) -> dt.date | None:
        return numeric_date(stamp["a"], stamp["b"], stamp["c"], not day_first)

    def year_first(stamp: _Stamp) -> dt.date | None:
        return numeric_date(f"20{stamp['a']}", stamp["b"], stamp["c"], day_first)

    distinct = list({stamp.group("a", "b", "c"): stamp for stamp in stamps}.values())

    def faults(order: _Order) -> tuple[int, int]:
        days = [day for day in map(order, distinct) if day]
        return len(distinct) - len(days), sum((before - after).days > 1 for before, after in pairwise(days))

    best = min(usual, other, key=faults)
    if faults(best) != (0, 0) and faults(year_first) == (0, 0) and len(distinct) > 2:
        return year_first
    doubtful = next((stamp for stamp in distinct if usual(stamp) != other(stamp)), None)
    if doubtful and faults(usual) == faults(other):
        notices.append(order_notice("/".join(doubtful.group("a", "b", "c")), usual(doubtful), day_first))
    return best


def _time(stamp: _Stamp, order: _Order) -> dt.datetime | None:
    day = order(stamp)
    hour, minute, second = (int(stamp[part] or 0) for part in ("hour", "minute", "second"))
    part_of_day = (stamp["after"].strip() or stamp["before"].strip()).lower()
    if hour <= 12 and (
        _MORNING.search(part_of_day) or (hour == 12 and re.search("noche|noite", part_of_day))
    ):
        hour %= 12
    elif hour < 12 and _AFTERNOON.search(part_of_day):
        hour += 12
    if day is None or hour > 24 or minute > 59 or second > 59:
        return None
    if 2540 < day.year < 2700 and (day.month, day.day) != (2, 29):  # Thai phones count from 543 BC.
        day = day.replace(year=day.year - 543)
    return dt.datetime.combine(day, dt.time(hour % 24, minute, second))
