"""Finding dates and times of day in a message."""

import datetime as dt
import re
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from tools.forms.form import Field
from tools.forms.understanding.labels import labels_of
from tools.forms.understanding.message import FormContext, Mention, Message
from tools.forms.understanding.vocabulary import COMMON, FROM, TO
from tools.language.dates import windows
from tools.language.dates.calendar import WEEKDAYS
from tools.language.dates.clock import FoundTime, find_times

DAY = dt.timedelta(days=1)
_RANGE = re.compile(
    r"\S (?:to|until|till|through|thru|and|al?|hasta|y) \S|\w ?- ?\d\d? [a-z]|[a-z] \d\d? ?- ?\d"
)
_LEAD = r"(?:(?:on|the|from|to|until|till|through|for|el|del|al|desde|hasta|para|dia) )*"
_BARE_DAY = re.compile(rf"{_LEAD}(?:(?P<number>\d\d?)(?:st|nd|rd|th)?|{'|'.join(WEEKDAYS)})")
_HOURS = re.compile(r"\b(?:from|de|between|entre) (\d\d?) (?:to|a|and|y) (\d\d?)\b(?! (?:de|of)\b|[/-])")
_ORDINAL = re.compile(r"\bthe (\d\d?)(?:st|nd|rd|th)\b(?! (?:of|one)\b)")
_LATER = re.compile(r"\b(later|despues|mas tarde|(next|following) day|dia siguiente)$")
_EVENING = re.compile(r"\b(tonight|evening|afternoon|tarde|noche)\b")
_SAME_DAY = re.compile(r"\b(same day|(just|only) (that|one) day|mismo dia|solo (ese|un) dia)\b")
# Hours that may be a.m. or p.m. For the others, only one reading falls in anyone's working day.
_EITHER_HALF = (6, 7, 8)


def find_dates_and_times(message: Message, situation: FormContext) -> list[Mention]:
    times = list(_times(message, situation))
    for mention in times:
        message.take(mention.start, mention.end)
    days = list(_days(message, situation))
    for mention in days:
        message.take(mention.start, mention.end)
    for field in situation.fields("date-time"):
        _combine(field, days, times, situation)
    return times + days


def anchored_date(said: str, field: Field, values: dict[str, str], situation: FormContext) -> str | None:
    """The date of a bare "the 6th", "Tuesday" or "two days later", or None if the usual reading holds.

    An end date counts from the start date, and a correction from the date that it corrects.
    """
    labels, bare = labels_of(situation.form), _BARE_DAY.fullmatch(said)
    opening = [values.get(f.name) for f in situation.fields("date") if labels[f.name].role == FROM]
    start = opening[0] if opening and labels[field.name].role == TO else None
    if field.kind != "date" or field.many or not (held := start or situation.values.get(field.name)):
        return None
    if _LATER.search(said):
        # An end that is still to be given comes after the start; a day that has been given is moved.
        since = dt.date.fromisoformat(situation.values.get(field.name) or held)
        later = _read(said, since, situation, past=False)
        return later[0].span.start.isoformat() if later else None
    if not bare:
        return None
    anchor = dt.date.fromisoformat(held)
    if not start:
        anchor = anchor.replace(day=1) if bare["number"] else anchor - anchor.weekday() * DAY
    found = _read(f"el {bare['number']}" if bare["number"] else said, anchor, situation, past=False)
    if not found:
        return None
    day = found[0].span.start
    plausible = day <= situation.today if labels[field.name].past else day >= situation.today
    return day.isoformat() if start or plausible else None


def _clock_times(message: Message, situation: FormContext) -> Iterator[FoundTime]:
    """The times in a message. Bare hours count in reply to a question for a time, or in "from 9 to 11"."""
    fields = situation.fields("time", "date-time")
    span = _HOURS.search(message.flat) if len(fields) > 1 else None
    bare = [span.span(1), span.span(2)] if span else []
    if any(field.name in situation.asked for field in fields) and len(message.words) <= 2:
        bare.append((0, len(message.text)))
    found = find_times(message.text)
    yield from found
    for start, end in bare:
        if not any(time.start < end and start < time.end for time in found):
            yield from (
                time._replace(start=start, end=end) for time in find_times(f"at {message.text[start:end]}")
            )


def _times(message: Message, situation: FormContext) -> Iterator[Mention]:
    fields = situation.fields("time", "date-time")
    for found in _clock_times(message, situation):
        start, end = found.start, found.end
        if not message.is_free(start, end) or (
            found.ambiguous and (not fields or _names_a_place(message, end))
        ):
            continue
        morning = found.time.replace(hour=found.time.hour % 12)
        evening = morning.replace(hour=morning.hour + 12)
        readings = [found.time]
        if found.ambiguous and _EVENING.search(message.flat):
            readings = [evening]
        elif found.ambiguous and morning.hour in _EITHER_HALF:
            readings = [morning, evening]
        yield Mention(
            "time", start, end, {field.name: [f"{time:%H:%M}" for time in readings] for field in fields}
        )


def _names_a_place(message: Message, end: int) -> bool:
    """Whether a capitalised word follows, which makes the number an address: "at 5 Mill Lane"."""
    return bool(re.match(r" (?!I\b)[A-ZÁÉÍÓÚ]", message.text[end : end + 3]))


def _read(text: str, today: dt.date, situation: FormContext, past: bool) -> list[windows.Mention]:
    return windows.find_mentions(text, today, situation.day_first, "past" if past else "future", asking=True)


def _phrases(message: Message, situation: FormContext, past: bool) -> list[windows.Mention]:
    """The date phrases. If the form has a date, "the 14th" is one anywhere, and so is "14" as a reply."""
    found = _read(message.text, situation.today, situation, past)
    fields = situation.fields("date", "date-time")
    bare = [m for m in _ORDINAL.finditer(message.flat) if fields and {*message.after(m.end(), 1)} <= COMMON]
    if any(field.name in situation.asked for field in fields):
        bare += re.finditer(r"^(\d\d?)(?:st|nd|rd|th)?\W*$", message.flat)
    for match in bare:
        if not any(phrase.start < match.end() and match.start() < phrase.end for phrase in found):
            alone = _read(f"el {match[1]}", situation.today, situation, past)
            found += [phrase._replace(start=match.start(), end=match.end()) for phrase in alone]
    return found


def _ends(message: Message, phrase: windows.Mention) -> dict[tuple[int, int, str | None], list[dt.date]]:
    """The day or the two days that a phrase names, by their place in the message and their role."""
    start, end, first, last = phrase.start, phrase.end, phrase.span.start, phrase.span.end - DAY
    if first != last and (link := _RANGE.search(message.flat, start, end)):
        return {(start, link.end() - 1, FROM): [first], (link.end() - 1, end, TO): [last]}
    if first != last and _names_a_place(message, end):
        return {}
    # "Next week" or "before Friday" is no one day, so it is asked about and not guessed.
    side = None if message.flat.startswith("by ", start) else phrase.side
    exact = first == last and side not in ("before", "after")
    return {(start, end, {"since": FROM, "until": TO}.get(side or "")): [first] * exact}


def _days(message: Message, situation: FormContext) -> Iterator[Mention]:
    fields, labels = situation.fields("date", "date-time"), labels_of(situation.form)
    found: dict[tuple[int, int, str | None], dict[str, list[str]]] = {}
    for past in {labels[field.name].past for field in fields} or {False}:
        names = [field.name for field in fields if labels[field.name].past == past]
        for phrase in _phrases(message, situation, past):
            for place, days in _ends(message, phrase).items():
                found.setdefault(place, {}).update({name: [str(day) for day in days] for name in names})
    for (start, end, role), readings in found.items():
        # Only the start must be free, since a time may have taken the end of "Friday evening".
        if message.is_free(start, start + 1):
            # Beside another day, "as I said yesterday" is not for a field that looks ahead.
            gone = [n for n, days in readings.items() if days and days[0] < str(situation.today)]
            leaning = {name: -1.0 for name in gone if len(found) > 1 and not labels[name].past}
            yield Mention("date", start, end, readings, leaning, role)
    opening = [value for name, value in situation.values.items() if labels[name].role == FROM]
    if (same := _SAME_DAY.search(message.flat)) and opening:
        closing = [field.name for field in situation.fields("date") if labels[field.name].role == TO]
        yield Mention("date", *same.span(), dict.fromkeys(closing, opening[:1]), role=TO)


def _combine(field: Field, days: list[Mention], times: list[Mention], situation: FormContext) -> None:
    """Make date-time readings: each time takes the nearest day, or else the day that the form has."""
    held = [situation.values.get(other.name) for other in (field, *situation.fields("date-time"))]
    own, known = held[0], next(filter(None, held), None)

    def moments(dates: list[str], hours: list[str]) -> list[str]:
        zone = ZoneInfo(situation.time_zone)
        local = (dt.datetime.fromisoformat(f"{day}T{hour}") for day in dates for hour in hours)
        return [moment.replace(tzinfo=zone).isoformat() for moment in local]

    for time in times:
        day = min(days, key=lambda day: abs(day.start - time.start), default=None)
        dates = day.readings.get(field.name, []) if day else [known[:10]] if known else []
        time.readings[field.name] = moments(dates, time.readings[field.name])
        time.role = day.role if day and len(days) > 1 else None
    for day in days:
        dates = day.readings.pop(field.name, [])
        if not times:
            day.readings[field.name] = moments(dates, [own[11:16]] if own else [])
