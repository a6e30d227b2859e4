"""Days and windows in words, so that nobody has to guess whether the day or the month comes first."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from tools.language.dates.calendar import MONTH_NAMES
from tools.language.dates.terms import DAY
from tools.messages import say
from tools.result import Language, Window

Precision = Literal["day", "month", "year"]

_PARTS = {"day": 3, "month": 2, "year": 1}


def spell_day(day: dt.date, language: Language, precision: Precision = "day") -> str:
    parts = [str(day.day), MONTH_NAMES[language][day.month - 1], str(day.year)]
    return say(language, " ").join(parts[-_PARTS[precision] :])


def _precision_of(window: Window) -> Precision:
    """Whether the window is made of whole years, whole months or days."""
    edges = [edge for edge in (window.start, window.end) if edge]
    if any(edge.day != 1 for edge in edges):
        return "day"
    return "year" if all(edge.month == 1 for edge in edges) else "month"


def spell_window(window: Window, language: Language) -> str:
    """A window in words: `marzo de 2024`, `3 March 2024 – 7 March 2024` or, if it is open, `since 2020`."""
    precision = _precision_of(window)
    first = window.start and spell_day(window.start, language, precision)
    last = window.end and spell_day(window.end - DAY, language, precision)
    if first and last:
        return first if first == last else f"{first} – {last}"
    if not (day := first or last):
        return say(language, "any date")
    # In Spanish a day takes an article, and a month or a year does not.
    if precision == "day":
        if first:
            return say(language, "since {day}", day=day)
        return say(language, "up to {day}", day=day)
    if first:
        return say(language, "since {first}", first=first)
    return say(language, "up to {last}", last=last)


def spell_either(windows: Sequence[Window | None], language: Language) -> str:
    """The readings of a date in words, joined by "or" when there are several."""
    return say(language, " or ").join(spell_window(each, language) for each in windows if each)
