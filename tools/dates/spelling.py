"""Days and windows in words, so that nobody has to guess whether the day or the month comes first."""

import datetime as dt
from typing import Literal

from babel.dates import format_date

from tools.dates.terms import DAY
from tools.result import Language, Window
from tools.text.language import say

Precision = Literal["day", "month", "year"]

_PATTERNS = {
    "es": {"day": "d 'de' MMMM 'de' y", "month": "MMMM 'de' y", "year": "y"},
    "en": {"day": "d MMMM y", "month": "MMMM y", "year": "y"},
}


def spell_day(day: dt.date, language: Language, precision: Precision = "day") -> str:
    return format_date(day, _PATTERNS[language][precision], locale=language)


def precision_of(window: Window) -> Precision:
    """Whether it is made of whole years, whole months or days."""
    edges = [edge for edge in (window.start, window.end) if edge]
    if any(edge.day != 1 for edge in edges):
        return "day"
    return "year" if all(edge.month == 1 for edge in edges) else "month"


def spell_window(window: Window, language: Language) -> str:
    """With no preposition unless it is open: `marzo de 2024`, `3 March 2024 – 7 March 2024`, `since 2020`."""
    precision = precision_of(window)
    first = window.start and spell_day(window.start, language, precision)
    last = window.end and spell_day(window.end - DAY, language, precision)
    article = "el " if precision == "day" else ""
    if first and last:
        return first if first == last else f"{first} – {last}"
    if first:
        return say(language, es=f"desde {article}{first}", en=f"since {first}")
    if last:
        return say(language, es=f"hasta {article}{last}", en=f"up to {last}")
    return say(language, es="cualquier fecha", en="any date")
