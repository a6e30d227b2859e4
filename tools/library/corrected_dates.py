"""Shifting a conversation's messages to the date that a user corrected it to.

The messages' own times stay stored, so that a later export is still recognised by them.
"""

import datetime as dt
from collections.abc import Collection

MovedDays = dict[str, str | None]
"""Maps each day that the file gives to the day that it counts as, in ISO 8601. None is undated."""


def starting_on(start: dt.date | None, days: Collection[dt.date]) -> MovedDays:
    """Shift `days` so that the first falls on `start`, keeping the gaps between them."""
    first = min(days)
    return {str(day): str(start + (day - first)) if start else None for day in days}


def moved_day(day: dt.date | None, moved: MovedDays | None) -> dt.date | None:
    if not moved or str(day) not in moved:
        return day
    counts_as = moved[str(day)]
    return dt.date.fromisoformat(counts_as) if counts_as else None


def moved_time(time: str | None, moved: MovedDays | None) -> str | None:
    """Shift the day of a time in ISO 8601, keeping its hour."""
    if not (time and moved and time[:10] in moved):
        return time
    counts_as = moved[time[:10]]
    return counts_as + time[10:] if counts_as else None
