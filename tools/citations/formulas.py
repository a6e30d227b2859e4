"""Arithmetic and date formulas: a model writes `{{ 2026-03-02 + days(15) }}`, and code works it out."""

import ast
import datetime as dt
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from itertools import permutations
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal
from dateutil.relativedelta import relativedelta
from simpleeval import InvalidExpression, SimpleEval

from tools.citations.facts import Figure
from tools.language.dates.calendar import public_holidays
from tools.language.dates.spelling import spell_day
from tools.language.numbers import DIGITS, find_numbers
from tools.messages import Text, say
from tools.result import Language, Working
from tools.storage.preferences import Region

Value = Decimal | dt.date

CONSTANTS = frozenset(map(Decimal, (0, 1, 52, 60, 100, 360, 365, 1000, 1_000_000)))
"""Operands that need no source: those of percentages, and of changes of period or scale."""
LONGEST_COUNT = 3000
"""The most working days in a period, since they are counted one by one."""

_TERM = rf"[($€£]*{DIGITS}(?: ?[€%])?\)*"
FORMULA = re.compile(
    r"\{\{(?P<asked>[^{}\n]{1,300})\}\}"
    rf"|(?<![\w.,/-])(?P<written>{_TERM}(?: [-+−–*×x/÷] {_TERM}){{1,30}}) ?[=≈] ?(?P<sign>[$€£]?)-?{DIGITS}"
)
UNITS = {
    "days": Text("calendar days"),
    "workdays": Text("working days"),
    "weeks": Text("weeks"),
    "months": Text("months"),
    "years": Text("years"),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "round": lambda value, places=0: value.quantize(Decimal(10) ** -int(places), ROUND_HALF_UP),
    "floor": lambda value: Decimal(math.floor(value)),
    "ceil": lambda value: Decimal(math.ceil(value)),
    "abs": abs,
    "min": min,
    "max": max,
}
_OPERAND = re.compile(rf"(\d{{4}}-\d\d-\d\d)|({DIGITS})( ?%)?")
_GRAMMAR = re.compile(rf"(?:\{{\}}(?![{{(])|[-+*/(),]|(?:{'|'.join([*UNITS, *_FUNCTIONS])})\()+")
_PERIOD = re.compile(rf"\b({'|'.join(UNITS)})\(\{{\}}((?:, \{{\}})*)\)")
_TYPED = str.maketrans("−–×÷", "--*/", "$€£'\"")
_PRINTED = str.maketrans("-*/", "−×÷")


@dataclass(frozen=True)
class _Period:
    unit: str
    count: int
    days_off: tuple[dt.date, ...] = ()


@dataclass
class Formula:
    pattern: str
    """The expression, with `{}` for each operand."""
    operands: tuple[Value, ...]
    language: Language
    region: Region
    _days_off: dict[dt.date, str] = field(default_factory=dict, init=False)

    def value(self) -> Value | None:
        """The result, or None unless the formula is plain arithmetic that has one."""
        names = {f"n{place}": operand for place, operand in enumerate(self.operands)}
        operators = {
            ast.Add: lambda one, other: (
                self._moved(one, other, 1) if isinstance(other, _Period) else one + other
            ),
            ast.Sub: self._minus,
            ast.Mult: operator.mul,
            ast.Div: operator.truediv,
            ast.USub: operator.neg,
        }
        periods = {unit: lambda count, *off, unit=unit: _Period(unit, _whole(count), off) for unit in UNITS}
        try:
            value = SimpleEval(operators, _FUNCTIONS | periods, names).eval(self.pattern.format(*names))
        except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError, AttributeError):
            return None
        usable = isinstance(value, dt.date) or (isinstance(value, Decimal) and abs(value) < 10**20)
        return value if usable else None

    @property
    def lengths(self) -> list[Value]:
        """The operands that say how long a period is."""
        places = (self.pattern.count("{}", 0, found.start()) for found in _PERIOD.finditer(self.pattern))
        return [self.operands[place] for place in places]

    def working(self, value: Value) -> Working:
        def period(found: re.Match[str]) -> str:
            unit = UNITS[found[1]].shown(self.language)
            # The period's days off print as nothing here: `_skipped` lists them with the holidays.
            return f"{{}} {unit}" + "{!s:.0}" * found[2].count("{}")

        printed = _PERIOD.sub(period, self.pattern).translate(_PRINTED).replace(", ", "; ")
        steps = printed.format(*(spell(each, self.language) for each in self.operands))
        result = spell(value, self.language)
        if isinstance(value, dt.date):
            result = f"{format_date(value, 'EEEE', self.language)} {result}"
        return Working(result=result, steps=steps + (self._skipped() if "workdays" in self.pattern else ""))

    def _minus(self, one: Any, other: Any) -> Any:
        if isinstance(other, _Period):
            return self._moved(one, other, -1)
        return Decimal((one - other).days) if isinstance(other, dt.date) else one - other

    def _moved(self, day: dt.date, period: _Period, direction: int) -> dt.date:
        if period.unit != "workdays":
            lengths: dict[str, Any] = {period.unit: direction * period.count}
            return day + relativedelta(**lengths)
        if not 0 <= period.count <= LONGEST_COUNT:
            raise ValueError(period.count)
        holidays, left = self._holidays(), period.count
        # A holiday calendar fills lazily, so an empty one must not be taken for a missing one.
        holidays = {} if holidays is None else holidays
        while left:
            day += dt.timedelta(direction)
            if day.weekday() < 5 and (day in holidays or day in period.days_off):
                self._days_off[day] = holidays.get(day, "")
            else:
                left -= day.weekday() < 5
        return day

    def _holidays(self) -> Any:
        return public_holidays(self.region.holidays, self.region.time_zone, self.language)

    def _skipped(self) -> str:
        """The note on which days a count of working days left out."""
        language = self.language
        days = [
            spell_day(day, language) + (f" ({name})" if name else "")
            for day, name in sorted(self._days_off.items())
        ]
        skipped = ", ".join([say(language, "weekends"), *days])
        if self._holidays() is None:
            caveat = say(language, "Public holidays are not known")
        else:
            caveat = say(language, "No local holiday or court rule is applied")
        skipping = say(language, "skipping {skipped}", skipped=skipped)
        return f", {skipping}. {caveat}"


def read_formula(
    expression: str, notation: Language, is_known: Callable[[Decimal], bool]
) -> tuple[str, tuple[Value, ...]] | None:
    """An expression's pattern and operands, or None. `is_known` settles whether `1.500` is 1.5 or 1500."""
    operands: list[Value] = []

    def taken(found: re.Match[str]) -> str:
        if found[1]:
            operands.append(dt.date.fromisoformat(found[1]))
            return "{}"
        number = find_numbers(found[2], notation)[0]
        other = number.other is not None and not is_known(number.value) and is_known(number.other)
        operands.append((number.other if other else number.value) or Decimal(0))
        if found[3]:
            operands.append(Decimal(100))
        return "({}/{})" if found[3] else "{}"

    try:
        pattern = _OPERAND.sub(taken, expression.translate(_TYPED).replace(" x ", "*")).replace(" ", "")
    except (ValueError, IndexError):
        return None
    if not _GRAMMAR.fullmatch(pattern):
        return None
    return re.sub(r"(?<=[})])([-+*/])", r" \1 ", pattern).replace(",", ", "), tuple(operands)


def rounded(value: Value) -> Value:
    if isinstance(value, dt.date):
        return value
    return value.quantize(Decimal("0.01" if abs(value) >= 1 else "0.0001"), ROUND_HALF_UP)


def spell(value: Value, language: Language, money: bool = False) -> str:
    if isinstance(value, dt.date):
        return spell_day(value, language)
    return format_decimal(value, "#,##0.00##" if money and value % 1 else "#,##0.######", locale=language)


def ways_to_a_figure(
    figure: Figure, figures: Sequence[Figure], days: Sequence[dt.date]
) -> Iterator[tuple[str, tuple[Value, ...]]]:
    """The simple formulas over checked figures and days by which a model may have worked `figure` out."""
    if length := {"days": 1, "weeks": 7, "months": 30}.get(figure.unit or ""):
        for first, last in permutations(days, 2):
            if first < last:
                yield (
                    ("{} - {}", (last, first))
                    if length == 1
                    else ("floor(({} - {}) / {})", (last, first, Decimal(length)))
                )
    is_share = figure.unit == "%"
    alike = [each for each in figures if is_share or each.unit in (None, figure.unit or each.unit)]
    values = [*dict.fromkeys(each.values[0] / (each.scale if is_share else figure.scale) for each in alike)][
        -8:
    ]
    hundred = Decimal(100)
    for one, other in permutations(values, 2):
        if is_share:
            yield "({} - {}) / {} * {}", (max(one, other), min(one, other), other, hundred)
            yield "{} / {} * {}", (one, other, hundred)
        yield "{} - {}", (one, other)
        yield "{} + {}", (one, other)
    for start in range(len(values)):
        for end in range(start + 3, len(values) + 1):
            yield " + ".join(["{}"] * (end - start)), tuple(values[start:end])


def ways_to_a_day(
    figures: Sequence[Figure], days: Sequence[dt.date]
) -> Iterator[tuple[str, tuple[Value, ...]]]:
    """The formulas that add a checked period to a checked day, or subtract it."""
    for figure in figures:
        for day in days if figure.unit in UNITS else ():
            for sign in "+-":
                yield f"{{}} {sign} {figure.unit}({{}})", (day, figure.values[0])


def _whole(count: Decimal) -> int:
    if count % 1:
        raise ValueError(count)
    return int(count)
