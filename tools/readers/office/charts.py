"""A chart of any kind as a table, from the values that were saved with it."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tools.readers.blocks.tables import add_table
from tools.readers.characters import one_line
from tools.readers.markup.tree import Element
from tools.readers.material import Block

# The parts of a number format that are no codes: literal text, colours and conditions.
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^][]*\]')
_SERIES_IN_A_TABLE = 20
_LABEL_CHARS = 200


class _Series(NamedTuple):
    name: str
    categories: dict[int, str]
    values: dict[int, str]


def chart_blocks(chart: Element) -> list[Block]:
    """A row for each category, and a column for each series. Raises `ValueError` if there are no values."""
    is_1904 = any(flag.get("val", "1") in ("1", "true") for flag in chart.iterchildren("{*}date1904"))
    epoch = dt.date(1904, 1, 1) if is_1904 else dt.date(1899, 12, 30)
    found = [series for series in (*_series(chart, epoch), *_newer_series(chart, epoch)) if series.values]
    if not found:
        raise ValueError("the chart holds no values")
    # The axes' titles give the units.
    titles = " · ".join(filter(None, map(_words, chart.iter("{*}title"))))
    blocks = [Block("paragraph", titles)] if titles else []
    caption = blocks[:]
    for _, group in groupby(found, lambda series: series.categories):
        alike = list(group)
        for first in range(0, len(alike), _SERIES_IN_A_TABLE):
            add_table(captioned := caption[:], _rows(alike[first : first + _SERIES_IN_A_TABLE]))
            blocks += captioned[len(caption) :]
    return blocks


def _rows(columns: list[_Series]) -> Iterator[list[str]]:
    yield ["", *(series.name or f"#{number}" for number, series in enumerate(columns, 1))]
    for place in sorted({place for series in columns for place in series.values}):
        category = columns[0].categories.get(place, f"#{place + 1}")
        yield [category, *(series.values.get(place, "") for series in columns)]


def _series(chart: Element, epoch: dt.date) -> Iterator[_Series]:
    for series in chart.iter("{*}ser"):
        name = _words(series.find("{*}tx"))
        categories = _points(next(series.iterchildren("{*}cat", "{*}xVal"), None), epoch)
        for values in series.iterchildren("{*}val", "{*}yVal"):
            yield _Series(name, categories, _points(values, epoch))
        for sizes in series.iterchildren("{*}bubbleSize"):
            yield _Series(f"{name} ⌀", categories, _points(sizes, epoch))


def _newer_series(chart: Element, epoch: dt.date) -> Iterator[_Series]:
    """The series of waterfalls, funnels and treemaps, which keep their data in a separate element."""
    data = {each.get("id"): each for each in chart.iterfind("{*}chartData/{*}data")}
    for link in chart.iter("{*}dataId"):
        if (own := data.pop(link.get("val"), None)) is not None:
            points = (_points(own.find(tag), epoch) for tag in ("{*}strDim", "{*}numDim"))
            yield _Series(_words(link.getparent().find("{*}tx")), *points)


def _words(element: Element | None) -> str:
    """The text of a title, whether it was typed, in runs, or taken from a cell."""
    holders = [] if element is None else element.iter("{*}p", "{*}v")
    texts = ("".join(piece.text or "" for piece in holder.iter("{*}t", "{*}v")) for holder in holders)
    return one_line(" ".join(texts))


def _points(source: Element | None, epoch: dt.date) -> dict[int, str]:
    """A series' values or categories by index. Outer levels, stored only where they change, are filled in."""
    if source is None:
        return {}
    levels = []
    for holder in dict.fromkeys(point.getparent() for point in source.iter("{*}pt")):
        form = holder.get("formatCode") or holder.findtext("{*}formatCode") or ""
        levels.append(
            {int(point.get("idx", "")): _shown(point, form, epoch) for point in holder.iterchildren("{*}pt")}
        )
    points = levels[0] if levels else {}
    for level in levels[1:4]:
        outer = ""
        for place in sorted(points):
            outer = level.get(place, outer)[:_LABEL_CHARS]
            points[place] = f"{outer} {points[place]}".strip()
    return points


def _shown(point: Element, form: str, epoch: dt.date) -> str:
    """A point's value as its format shows it. A chart stores 25% as 0.25, and a date as a count of days."""
    value, form = one_line("".join(point.itertext())), point.get("formatCode", form)
    if not form:
        return value
    codes = _LITERAL.sub("", form[:_LABEL_CHARS]).lower()
    try:
        number = float(value)
        if "%" in codes:
            return f"{100 * number:.12g}%"
        if "y" in codes or "d" in codes or "mmm" in codes:
            return str(epoch + dt.timedelta(days=int(number)))
        return f"{number:.15g}"
    except (ValueError, OverflowError):
        return value
