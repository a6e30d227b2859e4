"""A column of text as numbers or dates. One cell can be ambiguous where its whole column is not."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain

from tools.language.dates.written import numeric_date, written_dates
from tools.language.quantities import CURRENCY_AS_WRITTEN
from tools.language.words import fold
from tools.readers.spreadsheets.formats import Cell, Formatted, moment

Assumed = tuple[str, str]
"""A cell that reads two ways, and what it was taken as."""

_CURRENCY = CURRENCY_AS_WRITTEN.pattern
_MISSING = frozenset({"-", "–", "—", "n/a", "#n/a", "#n/d", "n/d", "na", "null", "nan", "none"})
_ERROR = re.compile(r"#[¡¿]?[A-Z/0]{3,8}[!?]")
# A currency, a space between thousands, or a footnote's mark. A raised figure after 10 is a power.
_AROUND = re.compile(
    rf"{_CURRENCY}|(?<=\d)[ '’](?=\d{{3}}\b)|(?<!\b10)(?<![⁰¹²³⁴-⁹])⁽?[⁰¹²³⁴-⁹]+⁾?$|^\+(?=\d+[.,])"
)
_PERCENT = re.compile(r" ?%(?=\)?$)")
_NEGATIVE = re.compile(r"^\( ?(.+?) ?\)$|^(.+?) ?-$|^[-−] ?(.+)$")
# A leading zero or a sixteenth digit marks a code, which must keep its spelling.
_NOTATIONS = {
    mark: re.compile(
        rf"-?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,4}})(?:[{mark}]\d+(?:[eE][-+]?\d\d?)?)?"
    )
    for mark, group in (".,", ",.")
}
_DATE = re.compile(r"(\d{4}|\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d?)(?:[ T](\d\d?):([0-5]\d)(?::([0-5]\d))?)?")
_CLOCK = re.compile(r"(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")
_VALUE = re.compile(rf"[-+−( ]*+(?:{_CURRENCY})?[- ]*+\d[-\d.,/:'’ ]*+(?:%|{_CURRENCY})?\)?")
_YEAR = re.compile(r"(19|20)\d\d")
_SERIAL = re.compile(r"[2-5]\d{4}([.,]\d+)?")
# Only the column's head tells the date 45382 from the amount 45382. "Sales to date" is an amount.
_HEAD_OF_DATES = re.compile(r"(fecha|date|f\.).*|.*(?<!\bto)[ _]date|dia|day|vencimiento|vto\.?|deadline")


def is_value(cell: Formatted) -> bool:
    """A figure or a date, whether or not it is stored as text."""
    return bool(_VALUE.fullmatch(cell)) if isinstance(cell, str) else cell is not None


def is_amount(cell: Formatted) -> bool:
    """A figure that could be added up: no date, and no code such as 0042 or 12/2024."""
    if isinstance(cell, str):
        return any(_numbers([cell], mark) for mark in ".,")
    return is_value(cell) and not isinstance(cell, dt.date)


def is_word(cell: Formatted) -> bool:
    return isinstance(cell, str) and not _VALUE.fullmatch(cell) and not _is_missing(cell)


def is_year(cell: Formatted) -> bool:
    return isinstance(cell, str | int) and bool(_YEAR.fullmatch(str(cell)))


def decimal_mark(columns: Sequence[Sequence[Cell]], usual: str) -> str:
    """The decimal mark of the first column that can be read in only one way, or else `usual`."""
    for cells in columns:
        marks = [mark for mark in ".," if _numbers(_texts(cells[:200]), mark) is not None]
        if len(marks) == 1:
            return marks[0]
    return usual


def typed_column(cells: Sequence[Cell], mark: str, day_first: bool) -> tuple[list[Cell], Assumed | None]:
    """The cells as numbers or dates if the whole column reads so, and any assumption that this took."""
    texts = _texts(cells)
    if not texts and all(cell is None or isinstance(cell, str) for cell in cells):
        return list(cells), None
    numbers = (_numbers(texts, one) for one in (".," if mark == "." else ",."))
    dates = (_dates(texts, order) for order in (day_first, not day_first))
    readings = [found for found in chain(numbers, dates) if found is not None]
    if not readings:
        return list(cells), None
    chosen, other = readings[0], readings[-1]
    doubtful = next((text for text in texts if chosen[text] != other[text]), None)
    doubt = (doubtful, str(chosen[doubtful])) if doubtful else None
    return [chosen.get(cell) if isinstance(cell, str) else cell for cell in cells], doubt


def figures_among(cells: Sequence[Cell], mark: str) -> list[int | float | None]:
    """The numbers of a column that may hold words too, with hours for its times."""
    texts = _texts(cells)
    found = _numbers(texts, mark) or {}
    for text in () if found else filter(is_value, texts):
        found |= _numbers([text], mark) or {text: hours(text)}
    read = (found.get(cell) if isinstance(cell, str) else cell for cell in cells)
    return [cell if isinstance(cell, int | float) else None for cell in read]


def hours(cell: Formatted) -> float | None:
    """A text such as 1:30 as a number of hours."""
    clock = _CLOCK.fullmatch(cell) if isinstance(cell, str) else None
    if clock is None:
        return None
    return (int(clock[2]) + int(clock[3]) / 60 + int(clock[4] or 0) / 3600) * (-1 if clock[1] else 1)


def serial_dates(head: str, cells: Iterable[Formatted]) -> dict[Formatted, Cell]:
    """The date of each serial number in a column of dates that lost its format. Empty for other columns."""
    if not _HEAD_OF_DATES.fullmatch(fold(head)):
        return {}
    values = [cell for cell in dict.fromkeys(cells) if is_value(cell) and not isinstance(cell, dt.date)]
    numbers = [cell for cell in values if not _DATE.fullmatch(str(cell))]
    if not all(_SERIAL.fullmatch(str(cell)) for cell in numbers):
        return {}
    return {cell: moment(float(str(cell).replace(",", "."))) for cell in numbers}


def holds_percentages(cells: Sequence[Cell]) -> bool:
    texts = _texts(cells)
    only_text = all(cell is None or isinstance(cell, str) for cell in cells)
    return bool(texts) and only_text and all("%" in text for text in texts)


def _texts(cells: Sequence[Cell]) -> list[str]:
    texts = (cell for cell in dict.fromkeys(cells) if isinstance(cell, str))
    return [text for text in texts if not _is_missing(text)]


def _is_missing(text: str) -> bool:
    return text.lower() in _MISSING or (text[:1] == "#" and bool(_ERROR.fullmatch(text)))


def _numbers(texts: list[str], mark: str) -> dict[str, Cell] | None:
    """Each text's number, or None if any is not one.

    Percentages are fractions, as in a spreadsheet. Mixed with bare figures, they are no numbers at all.
    """
    values: dict[str, Cell] = {}
    in_percent = all("%" in text for text in texts)
    for text in texts:
        bare = text
        if not _NOTATIONS[mark].fullmatch(text):
            bare = _NEGATIVE.sub(r"-\1\2\3", (_PERCENT if in_percent else _AROUND).sub("", text).strip())
            if not _NOTATIONS[mark].fullmatch(bare):
                return None
        plain = bare.replace("," if mark == "." else ".", "").replace(",", ".")
        values[text] = (
            float(Decimal(plain) / 100) if in_percent else float(plain) if "." in plain else int(plain)
        )
    return values


def _dates(texts: list[str], day_first: bool) -> dict[str, Cell] | None:
    values: dict[str, Cell] = {}
    for text in texts:
        day = _date(text, day_first)
        if day is None:
            return None
        values[text] = day
    return values


def _date(text: str, day_first: bool) -> dt.date | None:
    match = _DATE.fullmatch(text)
    if match is None:
        named = next(written_dates(fold(text[:40]), day_first), None)
        is_whole = named and named.spelling == fold(text) and not named.ambiguous and not text[:8].isdigit()
        return named.date.day if named and is_whole and named.date.precision == "day" else None
    day = numeric_date(match[1], match[2], match[3], day_first)
    if day is None or not match[4]:
        return day
    hour, minute, second = (int(part or 0) for part in match.groups()[3:])
    return dt.datetime.combine(day, dt.time(hour, minute, second)) if hour < 24 else None
