"""A corrected date moves a conversation's messages. Their own times stay stored, to recognise them by."""

import datetime as dt
from collections.abc import Collection

MovedDays = dict[str, str | None]
"""From a day that the file gives to the one that it counts as, in ISO 8601. None is undated."""


def starting_on(start: dt.date | None, days: Collection[dt.date]) -> MovedDays:
    """They keep the distances between them."""
    first = min(days)
    return {str(day): str(start + (day - first)) if start else None for day in days}


def moved_day(day: dt.date | None, moved: MovedDays | None) -> dt.date | None:
    if not moved or str(day) not in moved:
        return day
    counts_as = moved[str(day)]
    return dt.date.fromisoformat(counts_as) if counts_as else None


def moved_time(time: str | None, moved: MovedDays | None) -> str | None:
    """Of a time in ISO 8601, whose hour stays."""
    if not (time and moved and time[:10] in moved):
        return time
    counts_as = moved[time[:10]]
    return counts_as + time[10:] if counts_as else None
