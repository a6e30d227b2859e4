"""The time that a report covers: a fiscal year, a half or a quarter."""

import datetime as dt
import re

from dateutil.relativedelta import relativedelta

from tools.language.dates.written import written_dates
from tools.language.numbers import ORDINALS
from tools.result import Window

_REPORT = re.compile(
    r"\b(reports?|results|earnings|accounts|statements|budget|review|10-?[kq]|20-?f|informe|memoria|resultados|"
    r"cuentas|balance|estados|presupuesto|ejercicio|fy)(?![a-z])"
)
_ENDED = re.compile(
    r"\b(?:(?P<m12>year|(?:twelve|12) months|5[23] weeks|ejercicio(?: anual| economico)?|doce meses)"
    r"|(?P<m9>(?:nine|9) months|nueve meses)|(?P<m6>(?:six|6) months|half.year|semestre|seis meses)"
    r"|(?P<m3>quarter(?:ly period)?|(?:three|3) months|(?:thirteen|13).weeks?|trimestre|tres meses))"
    r"[\"”)]* (?:ended|terminados?|cerrados?|finalizados?):?(?: on| el| al| a)? "
)
_ORDINALS = {word: place for word, place in ORDINALS.items() if place <= 4}
_PART = (
    rf"(?:(?P<word>{'|'.join(_ORDINALS)})[ -](?P<unit>quarter|trimestre|half|semestre)"
    r"|(?<![a-z])(?P<letter>[qth])(?P<digit>[1-4])(?!\d)|(?<!\d)(?P<leading>[1-4])[qt](?![a-z]))"
)
_YEAR = r"(?<![\d/])(?P<year>(?:19|20)\d\d)(?![\d/]|-\d)"
_PARTS = [
    re.compile(rf"{_PART}(?: of| del?)?[ ,-]*(?:fy|fiscal )?{_YEAR}"),
    re.compile(rf"{_YEAR}[ -]?{_PART}"),
]


def period_of(names: str, opening: str, day_first: bool) -> Window | None:
    """The period of a report, from its title and file name (`names`) and its first pages, both folded.

    What the pages say is preferred, since a firm's "second quarter" need not be the calendar's.
    """
    part = next((match for pattern in _PARTS if (match := pattern.search(names))), None)
    if not part and not _REPORT.search(names):
        return None
    stated = []
    for match in _ENDED.finditer(opening):
        last = next(written_dates(opening[match.end() : match.end() + 40], day_first), None)
        if last and last.start == 0 and last.date.precision == "day":
            stated.append((last.date.day + dt.timedelta(days=1), int(str(match.lastgroup)[1:])))
    if stated:
        # A report names earlier periods only for comparison.
        end, months = max(stated, key=lambda period: period[0])
        return Window(start=end - relativedelta(months=months), end=end)
    if part:
        months = 6 if part["unit"] in ("half", "semestre") or part["letter"] == "h" else 3
        index = _ORDINALS.get(part["word"]) or int(part["digit"] or part["leading"])
        start = dt.date(int(part["year"]), 1, 1) + relativedelta(months=months * (index - 1))
        return Window(start=start, end=start + relativedelta(months=months))
    date = next(written_dates(names, day_first), None)
    if date:
        start = date.date.day
        return (
            Window(start=start, end=start + relativedelta(months=1))
            if date.date.precision == "month"
            else None
        )
    year = re.search(_YEAR, names)
    return Window(start=dt.date(int(year[0]), 1, 1), end=dt.date(int(year[0]) + 1, 1, 1)) if year else None
