"""Times of day: `14:30`, `2.30 pm`, `a las cinco y media de la tarde`, `quarter to six`, `noon`."""

import datetime as dt
import re
from typing import NamedTuple

from tools.language.numbers import CARDINALS
from tools.language.words import flatten


class FoundTime(NamedTuple):
    time: dt.time
    start: int
    end: int
    ambiguous: bool
    """It could be morning or afternoon. `time` is then the one within working hours, from 8:00 to 19:59."""


_WORDS = {word: value for words in CARDINALS.values() for word, value in words.items() if 0 < value < 60}
_FRACTIONS = {"cuarto": 15, "quarter": 15, "media": 30, "half": 30}
_HOUR = rf"(?:\d\d?(?!\d)|(?:{'|'.join(word for word, value in _WORDS.items() if value <= 12)})\b)"
_MINUTE_WORD = rf"(?:{'|'.join([*_WORDS, *_FRACTIONS])})\b"
_MINUTES = rf"(?:\d\d?(?!\d)|{_MINUTE_WORD}(?:(?: y |[ -])(?:five|cinco)\b)?)"
_PERIOD = r"(?:morning|afternoon|evening|night|manana|madrugada|tarde|noche|mediodia)\b"
_TIME = re.compile(
    r"(?<![\w:/.,$-])"
    r"(?:(?P<lead>(?:a|sobre|hacia|para|desde|hasta|de|entre|y|son) las?|las|at|around|by|until) )?"
    r"(?:(?P<noon>(?:12 )?(?:noon|midday)|mediodia)\b|(?P<midnight>(?:12 )?midnight|medianoche)\b|"
    rf"(?:(?P<early>(?:in the )?{_PERIOD}) (?:at |a las? )?)?"
    rf"(?:(?:a )?(?P<offset>{_MINUTES})(?: minutes?)? (?P<way>past|after|to|till|before|para las?) )?"
    rf"(?P<hour>{_HOUR})(?:(?P<mark>[:.h])(?P<digits>[0-5]\d)(?::\d\d)?(?!\d)"
    rf"|(?: (?P<sign>y|con|menos))? (?P<minutes>{_MINUTES}))?"
    r"(?P<clock> ?(?:o['\"]? ?clock|en punto|hs?|hrs|horas)\b)?"
    rf"(?: ?(?P<half>[ap])\.? ?m\b\.?)?(?: (?:in the|at|de la|del|por la|this|to) ?(?P<period>{_PERIOD}))?)"
)
_OPENS_RANGE = re.compile(r"\b(?:from|between|de|entre) (?P<hour>\d\d?)(?: (?:to|and|a|y) | ?- ?)$")
_NOT_A_TIME = re.compile(r"[\w%/]|[.,:-]\d| ?[%¤$]| (?:de|of|por ciento|percent|\w{3,}s|people)\b")


def find_times(text: str) -> list[FoundTime]:
    """The times of day in the text. A bare number needs "at", "a las", ":30" or a part of the day."""
    flat = flatten(text)
    found: list[FoundTime] = []
    position = 0
    while match := _TIME.search(flat, position):
        time = _read(match)
        found += [*_range_start(flat, time, found[-1].end if found else 0), time] if time else []
        position = match.end() if time else match.start() + 1
    return found


def _range_start(flat: str, end: FoundTime, position: int) -> list[FoundTime]:
    """The bare hour that opens "from 2 to 4 pm", read as the last such hour before the range's end."""
    opening = _OPENS_RANGE.search(flat, max(position, end.start - 24), end.start)
    if opening is None or not 1 <= (hour := int(opening["hour"])) <= 23:
        return []
    hour += 12 if hour + 12 <= end.time.hour else 0
    return [FoundTime(dt.time(hour), opening.start(), opening.end("hour"), end.ambiguous)]


def _count(words: str) -> int:
    values = _WORDS | _FRACTIONS
    return int(words) if words.isdigit() else sum(values.get(word, 0) for word in re.split("[ -]", words))


def _read(match: re.Match[str]) -> FoundTime | None:
    if match["noon"] or match["midnight"]:
        return FoundTime(dt.time(12 if match["noon"] else 0), *match.span(), False)
    period = match["period"] or match["early"] or ""
    if (
        period == "manana"
        and not match["period"]
        and not match.string.endswith("la ", 0, match.start("early"))
    ):
        period = ""  # "Mañana a las 5" is tomorrow.
    lead = match["lead"] or re.search(r"\b(?:at|a las?) $", match.string[match.start() : match.start("hour")])
    spoken = match["way"] and (match["way"] == "past" or match["offset"] in _FRACTIONS)
    clock = match["clock"] and match["clock"].strip() not in ("h", "horas", "hrs")
    ranged = match["clock"] and _OPENS_RANGE.search(match.string, max(match.start() - 24, 0), match.start())
    plain = ranged or match["half"] or period or spoken or clock or match["mark"] in (":", "h")
    if (match["way"] and not spoken and match["way"] in ("to", "till") and match["offset"].isdigit()) or not (
        plain or (lead and not _NOT_A_TIME.match(match.string, match.end()))
    ):
        return None

    hour, minutes = (
        _count(match["hour"]),
        _count(match["digits"] or match["minutes"] or match["offset"] or "0"),
    )
    if hour > 24 or minutes > 59:
        return None
    if match["sign"] == "menos" or match["way"] not in (None, "past", "after"):
        minutes = -minutes
    ambiguous = not (match["half"] or period) and 1 <= hour <= 12 and match["hour"][0] != "0"
    if hour <= 12 and (match["half"] or period):
        night = period.endswith(("night", "noche")) and (hour == 12 or hour < 5)
        morning = period.endswith(("morning", "manana", "madrugada")) or night
        noon = hour == 12 and period == "manana"
        hour = hour % 12 + (0 if (match["half"] == "a" if match["half"] else morning and not noon) else 12)
    elif ambiguous and hour < 8:
        hour += 12
    start = match.end("early") + 1 if match["early"] and not period else match.start()
    return FoundTime(dt.time(*divmod((hour * 60 + minutes) % 1440, 60)), start, match.end(), ambiguous)
