"""Code does the sums, and shows their operands. A model only says which, as `{{ 950 - 900 }}`."""

import ast
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import permutations

from babel.numbers import format_decimal
from simpleeval import InvalidExpression, SimpleEval

from tools.citations.facts import Figure
from tools.result import Language
from tools.text.numbers import DIGITS, find_numbers

CONSTANTS = frozenset(map(Decimal, (0, 1, 2, 3, 4, 12, 100, 360, 365, 1000, 1_000_000)))
"""For averages, percentages, and changes of period or scale. They need no source."""

_TERM = rf"[($€£]*{DIGITS}(?: ?[€%])?\)*"
SUM = re.compile(
    r"\{\{(?P<asked>[^{}\n]{1,300})\}\}"
    rf"|(?<![\w.,/-])(?P<written>{_TERM}(?: [-+−–*×x/÷] {_TERM}){{1,30}}) ?[=≈] ?(?P<sign>[$€£]?)-?{DIGITS}"
)
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}
_TYPED = str.maketrans("−–×x÷", "--**/", "$€£")
_PRINTED = str.maketrans("-*/", "−×÷")


@dataclass(frozen=True)
class Sum:
    formula: str
    """With `{}` for each operand."""
    operands: tuple[Decimal, ...]

    @property
    def value(self) -> Decimal | None:
        """None unless it is plain arithmetic with a result."""
        names = {f"n{place}": operand for place, operand in enumerate(self.operands)}
        try:
            value = SimpleEval(_OPERATORS, {}, names).eval(self.formula.format(*names))
        except (InvalidExpression, SyntaxError, ArithmeticError):
            return None
        return value if isinstance(value, Decimal) and abs(value) < 10**20 else None

    def spelt(self, language: Language) -> str:
        return self.formula.translate(_PRINTED).format(*(spell(each, language) for each in self.operands))


def read_sum(expression: str, language: Language, known: frozenset[Decimal]) -> Sum | None:
    """`known` figures settle whether `1.500` is one and a half or fifteen hundred."""
    operands = []

    def taken(digits: re.Match[str]) -> str:
        number = find_numbers(digits[1], language)[0]
        value = number.other if number.other in known and number.value not in known else number.value
        operands.append(value or Decimal(0))
        if digits[2]:
            operands.append(Decimal(100))
        return "({}/{})" if digits[2] else "{}"

    formula = re.sub(rf"({DIGITS})( ?%)?", taken, expression.translate(_TYPED)).replace(" ", "")
    if not re.fullmatch(r"(?:\{\}|[-+*/()])+", formula) or "{}{}" in formula or "{}(" in formula:
        return None
    return Sum(re.sub(r"(?<=[})])([-+*/])", r" \1 ", formula), tuple(operands))


def rounded(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01" if abs(value) >= 1 else "0.0001"), ROUND_HALF_UP)


def spell(value: Decimal, language: Language) -> str:
    return format_decimal(value, "#,##0.######", locale=language)


def explain(figure: Figure, checked: Sequence[Figure]) -> Sum | None:
    """The simple sum, over figures already checked, that gives one which the model worked out itself."""
    for candidate in _simple_sums(figure, checked):
        value = candidate.value
        if value is not None and any(
            value == said / figure.scale or abs(value * figure.scale - said) * 2 <= figure.step <= said / 10
            for said in figure.values
        ):
            return candidate
    return None


def _simple_sums(figure: Figure, checked: Sequence[Figure]) -> Iterator[Sum]:
    is_share = figure.unit == "%"
    alike = [each for each in checked if is_share or not each.unit or each.unit == (figure.unit or each.unit)]
    values = list(
        dict.fromkeys(each.values[0] / (each.scale if is_share else figure.scale) for each in alike)
    )[-6:]
    hundred = Decimal(100)
    for one, other in permutations(values, 2):
        if is_share:
            yield Sum("({} - {}) / {} * {}", (max(one, other), min(one, other), other, hundred))
            yield Sum("{} / {} * {}", (one, other, hundred))
        yield Sum("{} - {}", (one, other))
        yield Sum("{} + {}", (one, other))
    if len(values) > 2:
        yield Sum(" + ".join(["{}"] * len(values)), tuple(values))
