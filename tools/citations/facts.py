"""What code can check in a text: its quotations, dates, codes and figures."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from tools.language.dates.written import Day, claimed_dates
from tools.language.numbers import DIGITS, read_digits
from tools.language.quantities import MONEY, SCALE, Quantity, find_quantities
from tools.language.words import blanked, flatten, words
from tools.result import Language

SHORTEST_QUOTATION = 3
LARGEST_COUNT = 31

_QUOTATION = re.compile(r"\"([^\"\n]+)\"|“([^”\n]+)”|«([^»\n]+)»|^> *([^\"“«\[\n]+)")
_CODE = re.compile(r"\b[a-z]{2,6}(?:[-/]\d+){1,3}[a-z]?\b|\b\d+(?:/\d+)+\b|\b\d\d?:\d\d\b")
_NOT_A_FIGURE = re.compile(
    r"(?<!\\)\[\d+\]|https?://\S+|^[\s#>*]*\d+[.)]\s|\b[a-z]{1,2}\d{1,2}\b|\b\d+-[kq]\b"
)
_LONE_SCALE = re.compile(rf"(?!mil\b){SCALE}|(?<=~ )mil")
_DIGITS = re.compile(DIGITS)


@dataclass(frozen=True)
class Fact:
    start: int
    end: int

    @property
    def is_count(self) -> bool:
        return False


@dataclass(frozen=True)
class Verbatim(Fact):
    """A quotation or a code, which the passage must hold word for word."""

    pieces: tuple[str, ...]
    quoted: bool


@dataclass(frozen=True)
class Date(Fact):
    day: Day

    def days(self, near: dt.date) -> list[dt.date]:
        """The days that this date can mean. With no year, the nearest to `near` comes first."""
        year, month, day = self.day
        found = []
        for one in [year] if year else range(near.year - 1, near.year + 2):
            with suppress(ValueError):
                found.append(dt.date(one, month, day or 0))
        return sorted(found, key=lambda one: abs(one - near))


@dataclass(frozen=True)
class Figure(Fact):
    values: tuple[Decimal, ...]
    """Without a sign. There are two when the notation is in doubt."""
    scale: Decimal
    """What a word such as "million" multiplied the digits by."""
    step: Decimal
    """The place value of its last digit: 100,000 in "1.2 million"."""
    unit: str | None
    in_words: bool

    @property
    def is_count(self) -> bool:
        """A small bare number may be the model's own tally of what it read."""
        return not self.unit and self.step == 1 and self.values[0] <= LARGEST_COUNT

    @property
    def is_amount(self) -> bool:
        """Money, or any figure too large to be a tally, a rate or a period of the model's own."""
        return not self.is_year and (self.unit in MONEY or (not self.unit and self.values[0] > 100))

    def equals(self, values: tuple[Decimal, ...], scale: Decimal = Decimal(1)) -> bool:
        """Whether it is one of `values` times `scale`, or a rounding of one to two digits or more."""
        return any(
            said == value * scale
            or (abs(said - value * scale) * 2 <= self.step <= said / 10 and not self.in_words)
            for said in self.values
            for value in values
        )

    @property
    def is_year(self) -> bool:
        return self.end - self.start == 4 and not self.unit and 1900 <= self.values[0] <= 2100


def find_facts(text: str, language: Language, day_first: bool = True) -> list[Fact]:
    """The facts of a text, in order. The 5 of "5 de marzo" is part of a date, and not a figure too."""
    flat = _NOT_A_FIGURE.sub(lambda found: "~" * len(found[0]), flatten(text))
    facts: list[Fact] = []

    def take(fact: Fact) -> None:
        nonlocal flat
        facts.append(fact)
        flat = blanked(flat, [(fact.start, fact.end)], "~")

    for (start, end), day in list(claimed_dates(flat, day_first)):
        code = _CODE.match(flat, start)
        if not code or code.end() <= end:  # "OCT-2024-017" is a code, and no month.
            take(Date(start, end, day))
    for found in _CODE.finditer(flat):
        take(Verbatim(*found.span(), (spaced(found[0]),), quoted=False))
    quantities = find_quantities(flat, language)
    facts += [_figure(flat, each) for each in quantities if not _LONE_SCALE.match(flat, each.number.start)]
    for found in _QUOTATION.finditer(text):
        quotation = found[found.lastindex or 0]
        if len(words(quotation)) >= SHORTEST_QUOTATION:
            pieces = (spaced(piece) for piece in re.split(r"\.\.\.|…|\[[^\]]*\]", quotation))
            facts.append(
                Verbatim(*found.span(), tuple(piece for piece in pieces if piece.strip()), quoted=True)
            )
    return sorted(facts, key=lambda fact: fact.start)


def spaced(text: str) -> str:
    """A text's words between single spaces, so that neither punctuation nor a line break spoils a match."""
    return f" {' '.join(words(text))} "


def _figure(flat: str, quantity: Quantity) -> Figure:
    number, unit = quantity.number, quantity.unit.name if quantity.unit else None
    start = number.start + (flat[number.start] == "-")
    value, digits = abs(number.value), _DIGITS.match(flat, start)
    scale = step = Decimal(1)
    if digits and value:
        written = read_digits(digits[0])
        if number.other is not None and value < abs(number.other):
            written /= 1000
        scale = value / written if written else scale
        step = scale * Decimal(10) ** int(written.as_tuple().exponent)
    other = (abs(number.other),) if number.ambiguous and number.other is not None else ()
    return Figure(start, number.end, (value, *other), scale, step, unit, not digits)
