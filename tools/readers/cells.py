"""A column of text as numbers or dates. One cell can be ambiguous where its whole column is not."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

from tools.readers.written_dates import numeric_date

Cell = str | int | float | dt.date | None

_MISSING = frozenset({"-", "–", "—", "n/a", "#n/a", "#n/d", "n/d", "na", "null", "nan", "none"})
_CURRENCY = re.compile(r"US\$|[$€£]|\b(?:EUR|USD|GBP|ARS|MXN)\b|(?<=\d)[ '’](?=\d{3}\b)")
# A leading zero or a sixteenth digit marks a code, which must keep its spelling.
_NOTATIONS = {
    mark: re.compile(
        rf"-?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,4}})(?:[{mark}]\d+(?:[eE][-+]?\d\d?)?)?"
    )
    for mark, group in (".,", ",.")
}
_DATE = re.compile(r"(\d{1,4})[/.-](\d\d?)[/.-](\d{4}|\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d))?)?")


def typed_column(cells: Sequence[Cell], day_first: bool) -> tuple[list[Cell], str | None]:
    """The cells, and what had to be assumed to read them."""
    texts = list(
        dict.fromkeys(cell for cell in cells if isinstance(cell, str) and cell.lower() not in _MISSING)
    )
    if not texts and all(cell is None or isinstance(cell, str) for cell in cells):
        return list(cells), None
    readings = [found for mark in (".", ",") if (found := _numbers(texts, mark)) is not None]
    if len(readings) == 2 and day_first and any("," in text for text in texts):
        readings.reverse()
    readings = readings or [
        found for order in (day_first, not day_first) if (found := _dates(texts, order)) is not None
    ]
    if not readings:
        return list(cells), None
    chosen, other = readings[0], readings[-1]
    doubtful = next((text for text in texts if chosen[text] != other[text]), None)
    doubt = f"{doubtful} can be read in two ways, and was taken as {chosen[doubtful]}." if doubtful else None
    return [chosen.get(cell) if isinstance(cell, str) else cell for cell in cells], doubt


def _numbers(texts: list[str], mark: str) -> dict[str, Cell] | None:
    values: dict[str, Cell] = {}
    for text in texts:
        bare = re.sub(r"^\((.*)\)$", r"-\1", _CURRENCY.sub("", text).replace("−", "-").strip()).replace(
            "- ", "-"
        )
        if not _NOTATIONS[mark].fullmatch(bare):
            return None
        plain = bare.replace("," if mark == "." else ".", "").replace(",", ".")
        values[text] = float(plain) if "." in plain else int(plain)
    return values


def _dates(texts: list[str], day_first: bool) -> dict[str, Cell] | None:
    values: dict[str, Cell] = {}
    for text in texts:
        match = _DATE.fullmatch(text)
        day = numeric_date(match[1], match[2], match[3], day_first) if match else None
        if match is None or day is None:
            return None
        values[text] = day
        if match[4]:
            with suppress(ValueError):
                values[text] = dt.datetime.combine(
                    day, dt.time(*(int(part or 0) for part in match.groups()[3:]))
                )
    return values
