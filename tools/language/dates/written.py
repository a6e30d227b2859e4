"""A quick reader of dates that are written out and need no "today": a document's, a cell's, an answer's.

It is far quicker than the grammar in `windows`, and gives the same day for every spelling that both read.
"""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tools.language.dates.calendar import ANY_MONTH, MONTH_WORD, full_year
from tools.messages import Text

Day = tuple[int | None, int, int | None]
"""Year, month and day, as far as they are given."""

_MONTH = rf"(?P<month>{MONTH_WORD})(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.?[oº°])?"
_DAY_AND_MONTH = rf"{_DAY}(?: dias(?: del mes)? de| day of| de| of)?[ /-]?{_MONTH}"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# Deeds and older courts write "de 2.024".
_OF_YEAR = r"(?: ?,)?(?: del?(?: ano)?| of)?[ /-]?(?P<year>(?:19|20|(?<=de )(?:1\.9|2\.0))\d\d)"


def _spellings(*spellings: str) -> list[re.Pattern[str]]:
    """Compile date patterns, allowing a line to wrap at any of their spaces."""
    return [re.compile(rf"(?<![a-z0-9/.]){each}(?![0-9]|[/.]\d)".replace(" ", r"\s")) for each in spellings]


_WITH_YEAR = _spellings(
    rf"{_DAY_AND_MONTH}{_OF_YEAR}",
    rf"{_DAY}(?P<mark>[-/]){_MONTH}(?P=mark)(?P<year>\d\d)(?![-:]\d)",
    rf"{_MONTH} {_DAY}{_OF_YEAR}",
    rf"{_YEAR}(?P<mark>[-/._ ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
    r"(?P<first>\d\d?)(?P<mark>[-/._])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)",
    rf"{_MONTH}{_OF_YEAR}",
)
_WITHOUT_YEAR = _spellings(rf"(?<!\d,){_DAY_AND_MONTH}", rf"{_MONTH} {_DAY}(?![a-z/]|,\d)")


@dataclass(frozen=True)
class Dated:
    day: dt.date
    """The local day; the first of the month or year when `precision` is coarser."""
    precision: Literal["day", "month", "year"] = "day"
    origin: Literal["content", "name", "metadata", "user"] = "content"


class WrittenDate(NamedTuple):
    date: Dated
    start: int
    end: int
    spelling: str
    ambiguous: bool
    """Its day and month could be the other way round."""


def written_dates(folded: str, day_first: bool) -> Iterator[WrittenDate]:
    """The valid dates that state their year, in order, in text that has been through `fold`."""
    done = 0
    for match in _in_order(_WITH_YEAR, folded):
        readings = _readings(match, day_first)
        real = [day for reading in readings if (day := _date(*reading))]
        if real and match.start() >= done:
            done = match.end()
            date = Dated(real[0], "month" if readings[0][2] is None else "day")
            yield WrittenDate(date, match.start(), match.end(), match[0], real[0] != real[-1])


def claimed_dates(folded: str, day_first: bool) -> Iterator[tuple[tuple[int, int], Day]]:
    """Each date in prose with its span, even one with no year or an impossible "30 February 2024"."""
    taken: set[int] = set()
    for match in (*_in_order(_WITH_YEAR, folded), *_in_order(_WITHOUT_YEAR, folded)):
        # "20240315" and "2024 03 15" are days in a file's name, but figures in prose.
        is_figures = "".join(match[0].split()).isdigit()
        readings = _readings(match, day_first)
        if readings and not is_figures and taken.isdisjoint(range(*match.span())):
            taken.update(range(*match.span()))
            yield match.span(), readings[0]


def numeric_date(first: str, second: str, third: str, day_first: bool) -> dt.date | None:
    """The date that three numbers make, if it exists. A four-digit year may come first."""
    if len(first) == 4:
        year, month, day = first, second, third
    else:
        year, month, day = (third, second, first) if day_first else (third, first, second)
    return _date(full_year(int(year)), int(month), int(day)) if len(year) in (2, 4) else None


def order_notice(written: str, day: dt.date | None, day_first: bool) -> Text:
    """Tells the user how a date such as 03/04/2024 was read."""
    if day_first:
        return Text(
            "Day and month cannot be told apart in {written}. It was read as {day}, with the day first.",
            written=written,
            day=day,
        )
    return Text(
        "Day and month cannot be told apart in {written}. It was read as {day}, with the month first.",
        written=written,
        day=day,
    )


def _in_order(spellings: Iterable[re.Pattern[str]], folded: str) -> list[re.Match[str]]:
    return sorted((match for each in spellings for match in each.finditer(folded)), key=re.Match.start)


def _readings(match: re.Match[str], day_first: bool) -> list[Day]:
    """The possible readings of a match, the likelier first. A date all in figures may have two."""
    parts = match.groupdict()
    year = full_year(int(parts["year"].replace(".", ""))) if "year" in parts else None
    readings: list[Day]
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        readings = [(year, second, first), (year, first, second)]
        readings = readings if day_first else readings[::-1]
    else:
        month = ANY_MONTH.get(parts["month"]) or int(parts["month"])
        readings = [(year, month, int(parts["day"]) if "day" in parts else None)]
    return [(year, month, day) for year, month, day in readings if 1 <= month <= 12 and (day or 0) < 40]


def _date(year: int | None, month: int, day: int | None) -> dt.date | None:
    with suppress(ValueError):
        return dt.date(year or 0, month, 1 if day is None else day)
    return None
