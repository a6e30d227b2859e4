"""Finding the tables among a page's lines."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tools.readers.pdf.lines import Line

_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"
_MARK = rf"(?:[{_MARKS}][{_MARKS}a-z,]*)"
_FIGURE = re.compile(rf"(?:[($€£+−–-]*\d[\d.,]*\)?[%€x-]?\)?|[—–-]+%?|\*+|(?i:n/?[am])){_MARK}?")
_DATE = re.compile(r"\d{1,4}[/.-]\d\d?(?:[/.-]\d{1,4})?")
_SIGN = re.compile(rf"[$€£%)]+{_MARK}?|{_MARK}|EUR|USD|ARS|MXN")
_VALUE = re.compile(
    rf"(?:(?:US)?[$€£] ?)?(?:{_FIGURE.pattern})(?<![.,])(?: ?(?:{_SIGN.pattern}))?|{_DATE.pattern}"
)
_YEAR = re.compile(r"(19|20)\d\d")
# What may head a column: words, a year or "12-Month", where a row would have a figure.
_NAME = re.compile(r"[(%$ ]*[^\W\d_]|(19|20)\d\d(?![\d,.])|\d+-[^\W\d]|[%$€]$")
_UNIT = re.compile(
    r"(?i)\b(in|en) (millions|thousands|billions|miles|millones|euros|pesos|d[oó]lares|dollars|EUR|USD)\b"
    r"|\(\W*(millions|thousands|billions|miles|millones)\b"
    r"|^\W*(for the )?(\w+ ){0,2}(years?|months|weeks|quarters?) ended\b"
)
_MEASURE = re.compile(r"\d[.,]\d|\d ?[%€]|[$€£] ?\d")
_INNER_FIGURE = re.compile(r" [($€£]?(?!(19|20)\d\d\b)\d")
_SENTENCE_END = re.compile(r"[a-záéíóú)]{3}\.$|(follows|following|below|siguientes?|continuación):$")
_TABLE = re.compile(
    r"(?P<heads>[hsc](?:-{0,3}[hsc]){0,30})?(?P<rows>(?(heads)-{0,3})r(?:[-sc]{0,3}r)*s*)"
    r"|(?P<wordy>h{0,4}s)s{2,}"
    r"|(?P<orphan>[hs]{1,4})$"
)
_CORNER_LABEL = re.compile(r"c-+(?=h)")
"""A label such as "Exhibit 3" at a page's top right, with the statement's title between it and the unit."""
_LABEL_LINES = 6
_PROSE_CHARS = 85


class TableRange(NamedTuple):
    """Positions among the lines: the column heads begin at `start` and the rows at `body`."""

    start: int
    body: int
    end: int


def find_tables(lines: list[Line], continued: bool) -> list[TableRange]:
    """A page's tables. If the page before ended in one (`continued`), one row at the top is enough."""
    left = min((line.left for line in lines), default=0)
    right = max((line.right for line in lines), default=0)
    roles = "".join(_role(line, left, right) for line in lines)
    if continued and lines and not lines[0].bold:
        roles = re.sub("^s", "r", roles)
    edges = [at for at in range(1, len(lines)) if lines[at].pictured != lines[at - 1].pictured]
    tables: list[TableRange] = []
    stretches = pairwise([0, *edges, len(lines)])
    for match in (match for first, last in stretches for match in _TABLE.finditer(roles, first, last)):
        start, end = match.span()
        body = max(start, match.end("heads"), match.end("wordy"), match.end("orphan"))
        if start <= 1 and (label := _CORNER_LABEL.match(roles, start, body)):
            start = label.end()
        if (
            body < end - 1
            and not (continued and not body)
            and _names_columns(lines[body], lines[body + 1 : body + 4])
        ):
            body += 1
        is_long = (match["rows"] or "").count("r") > 1 and _is_tabular(lines[start:end])
        if tables and body == start and _resumes(lines, roles, tables[-1], start):
            tables[-1] = tables[-1]._replace(end=end)
        elif body > start or is_long or (continued and start <= 1):
            headed = body == start > 0 and roles[start - 1] == "-" and _heads(lines[start - 1], lines[start])
            tables.append(TableRange(start - headed, body, end))
    return tables


def has_amounts(text: str) -> bool:
    figures = _figures(text)
    return bool(figures) and not _YEAR.fullmatch(figures[0]) and figures[0][-1] not in ".,"


def is_amount_or_date(text: str) -> bool:
    """Whether the text is an amount or a date, and nothing else. A bare year is neither."""
    return bool(_VALUE.fullmatch(text)) and not _YEAR.fullmatch(text)


def is_title_with_unit(line: Line) -> bool:
    """Whether the line is a title as well as a table's unit, as "Balance sheet (in thousands)" is."""
    unit = _UNIT.search(line.text)
    return len(line.cells) == 1 and line.text[0].isupper() and unit is not None and unit.start() > 12


def _role(line: Line, left: float, right: float) -> str:
    """One letter for each line, so that a table is a pattern over the page's letters.

    r: a row with figures. s: cells with words only. h: years or a unit. c: a few words over the columns to
    the right. A full stop: the end of a sentence. A hyphen: anything else.
    """
    text = line.text
    figures = _figures(text)
    if line.spread and len(line.cells) > 1 and all(_NAME.match(cell.text) for cell in line.cells):
        has_years = len(_YEAR.findall(text)) > 1 and len(text) < 200
        return "h" if has_years or _UNIT.search(text[:60]) else "s"
    # One figure with no gap before it ends a title, as in "Exhibit 3", or the line of a sentence.
    is_apart = len(line.cells) != 1 or is_amount_or_date(text)
    if has_amounts(text) and (len(figures) > 1 or line.spread or (is_apart and len(text) < 50)):
        return "r"
    years = sum(bool(_YEAR.fullmatch(figure)) for figure in figures)
    if years > 1 or (len(text) < _PROSE_CHARS and text[-1] != "." and _UNIT.search(text)):
        return "h"
    if line.spread and " " in text:
        return "r" if _INNER_FIGURE.search(text) and not years else "s"
    if _SENTENCE_END.search(text[-12:]):
        return "."
    return "c" if len(text) < 60 and (line.left + line.right) / 2 > left + 0.58 * (right - left) else "-"


@lru_cache(maxsize=512)
def _figures(text: str) -> tuple[str, ...]:
    """The figures that the line ends with, the last first."""
    found = []
    for word in reversed(text.rsplit(None, 40)):
        if _FIGURE.fullmatch(word):
            found.append(word)
        elif not _SIGN.fullmatch(word):
            break
    return tuple(found)


def _resumes(lines: list[Line], roles: str, table: TableRange, at: int) -> bool:
    """Whether a row goes on with `table` after a few labels, as a balance sheet's equity does."""
    last, row = lines[table.end - 1], lines[at]
    is_near = at - table.end <= _LABEL_LINES and "." not in roles[table.end : at]
    is_aligned = abs(last.right - row.right) < row.size and last.pictured == row.pictured
    return is_near and is_aligned and len(_figures(last.text)) == len(_figures(row.text)) > 1


def _names_columns(line: Line, rows: list[Line]) -> bool:
    """Whether a line with figures is column heads, such as "1-3 years": only the rows have amounts."""

    def amounts(row: Line) -> int:
        return sum(is_amount_or_date(cell.text) and has_amounts(cell.text) for cell in row.cells)

    is_row = amounts(line) or _MEASURE.search(_DATE.sub("", line.text))
    return len(line.cells) > 2 and not is_row and any(amounts(row) > 1 for row in rows)


def _heads(line: Line, row: Line) -> bool:
    """Whether a line is heads set too close to show as cells: it spans the row below from end to end."""
    aligned = abs(line.left - row.left) < 2 and row.right - line.size < line.right and line.size <= row.size
    return aligned and len(line.text) < 60 and line.text[0].isupper() and line.text[-1].isalpha()


def _is_tabular(lines: list[Line]) -> bool:
    """Whether the lines are a table, and not an address or a short list whose lines end in numbers."""
    return any(line.spread or len(_figures(line.text)) > 1 for line in lines) or len(lines) > 3
