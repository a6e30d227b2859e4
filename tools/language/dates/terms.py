"""What a phrase about time means: a span of days, which may come round again every week, month or year."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

DAY = dt.timedelta(days=1)
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {
    "month": 1,
    "bimester": 2,
    "quarter": 3,
    "trimester": 4,
    "semester": 6,
    "year": 12,
    "decade": 120,
    "century": 1200,
}


class Span(NamedTuple):
    start: dt.date
    end: dt.date
    """Exclusive: the day after the span's last day."""


class Doubt(IntEnum):
    """What it takes to believe that a phrase is about time."""

    NONE = 0
    PREPOSITION = 1
    """`May` or `3/4`: only after "in" or "since", or as the whole text."""
    LONGER_PHRASE = 2
    """`14` or `now`: only as part of a longer phrase."""


@dataclass(frozen=True)
class Term:
    """The meaning of a date phrase. `grain` is its unit, and `cycle` how often it recurs, if it does."""

    place: Callable[[dt.date], Span]
    """Its span in the cycle that holds the given day. Raises ValueError if none, as with 30 February."""
    grain: str
    cycle: str | None = None
    doubt: Doubt = Doubt.NONE
    weekday: int | None = None
    """The weekday that the passage says it starts on, as in "Monday the 3rd"."""

    def around(self, day: dt.date) -> list[Span]:
        """The term's nearest occurrences on both sides of `day`, in order."""
        if self.cycle is None:
            return [self.place(day)]
        found = []
        for direction, first in ((-1, 0), (1, 1)):
            # 29 February or Friday the 13th may be many cycles away.
            for step in range(first, 15):
                with suppress(ValueError):
                    found.append(self.place(shift(day, self.cycle, direction * step)))
                    if step:
                        break
        if not found:
            raise ValueError("there is no such day")
        return sorted(found)

    def first(self, day: dt.date, wanted: Callable[[Span], bool]) -> Span:
        return min(filter(wanted, self.around(day)))

    def last(self, day: dt.date, wanted: Callable[[Span], bool]) -> Span:
        return max(filter(wanted, self.around(day)))

    def nearest(self, today: dt.date, ahead: int) -> Span:
        """The occurrence that is under way or begins within `ahead` days, or else the latest."""
        spans = self.around(today)
        coming = (span for span in spans if today < span.end and (span.start - today).days <= ahead)
        return next(coming, None) or max((span for span in spans if span.start <= today), default=spans[0])


def fixed(span: Span, grain: str, doubt: Doubt = Doubt.NONE) -> Term:
    """A term that does not recur."""
    return Term(lambda _: span, grain, None, doubt)


def days(start: dt.date, count: int = 1) -> Span:
    return Span(start, start + DAY * count)


@lru_cache(maxsize=4096)
def shift(day: dt.date, unit: str, count: int) -> dt.date:
    if unit == "workday":
        for _ in range(abs(count)):
            day += DAY if count > 0 else -DAY
            while day.weekday() > 4:
                day += DAY if count > 0 else -DAY
        return day
    if unit in DAYS_IN:
        return day + DAY * DAYS_IN[unit] * count
    return day + relativedelta(months=MONTHS_IN[unit] * count)


def holding(day: dt.date, unit: str, offset: int = 0) -> Span:
    """The calendar week, month, quarter... that holds `day`, or the one `offset` places from it."""
    if unit == "fortnight":
        months, second = divmod((day.day > 15) + offset, 2)
        month = holding(day, "month", months)
        middle = month.start.replace(day=16)
        return Span(middle, month.end) if second else Span(month.start, middle)
    if unit in MONTHS_IN:
        year, month_index = divmod((day.year * 12 + day.month - 1) // MONTHS_IN[unit] * MONTHS_IN[unit], 12)
        day = dt.date(year, month_index + 1, 1)
    elif unit == "week":
        day -= DAY * day.weekday()
    start = shift(day, unit, offset)
    return Span(start, shift(start, "day" if unit == "workday" else unit, 1))


def nth(outer: Span, unit: str, place: int) -> Span:
    """The first (1), second (2) or last (-1) unit of `outer`. A week belongs where its Thursday does."""
    if unit == "half":
        months = (outer.end - outer.start).days > 31
        middle = shift(outer.start, "month", round((outer.end - outer.start).days / 61))
        middle = middle if months else outer.start + DAY * ((outer.end - outer.start).days // 2)
        return Span(outer.start, middle) if place == 1 else Span(middle, outer.end)
    inset = DAY * (3 if unit == "week" else 0)
    if unit == "workday":
        span = days(shift(outer.start - DAY if place > 0 else outer.end, unit, place))
    elif place > 0:
        span = holding(outer.start + inset, unit, place - 1)
    else:
        span = holding(outer.end - DAY - inset, unit, place + 1)
    if not outer.start <= span.start + inset < outer.end:
        raise ValueError(f"there is no {unit} {place}")
    return span


def third(outer: Span, which: int) -> Span:
    """The beginning (0), middle (1) or end (2) of `outer`."""
    length = (outer.end - outer.start).days
    if length < 3:
        return outer
    if length <= 7:
        return days(outer.start + DAY * (0, 1, length // 2)[which], (3, 3, length - length // 2)[which])
    unit, step = ("month", length // 89) if length >= 89 else ("day", round(length / 3.01 + 0.2))
    end = outer.end if which == 2 else shift(outer.start, unit, step * (which + 1))
    return Span(shift(outer.start, unit, step * which), end)


def part_of(outer: Term, grain: str, part: Callable[[Span], Span]) -> Term:
    """A term that recurs with `outer`, and whose span is `part` of the span of `outer`."""
    return Term(lambda day: part(outer.place(day)), grain, outer.cycle)


def between(first: Term, last: Term) -> Term:
    """The range from `first` to `last`, both included.

    The less specific end takes what it lacks from the other, as 3 does in "3 to 7 March 2024".
    """
    cycles = ["week", "month", "year", None]

    def from_first(day: dt.date) -> Span:
        start = first.place(day).start
        return Span(start, last.first(start, lambda span: span.end > start).end)

    def from_last(day: dt.date) -> Span:
        end = last.place(day).end
        return Span(first.last(end - DAY, lambda span: span.start < end).start, end)

    if cycles.index(first.cycle) >= cycles.index(last.cycle):
        return Term(from_first, "range", first.cycle, weekday=first.weekday)
    return Term(from_last, "range", last.cycle)
