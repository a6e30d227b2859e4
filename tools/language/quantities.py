"""A number with what it measures: money, a percentage or a length of time.

The patterns are for text that has been through `flatten`, but for `CURRENCY_AS_WRITTEN`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tools.language.numbers import CARDINALS, SCALES, Number, find_numbers
from tools.language.words import flatten
from tools.result import Language


class Unit(NamedTuple):
    name: str
    """One of `MONEY`, `%`, or one of `TIME_WORDS`."""
    currency: str | None = None
    """None for a bare `$`, which means pesos in files that also use US$."""


class Quantity(NamedTuple):
    number: Number
    unit: Unit | None
    start: int
    end: int
    """The span includes the unit."""


MONEY = ("€", "$", "£")
# Each currency's signs and codes, which may stand on either side of a figure, and the names that follow one.
_CURRENCIES = {
    Unit("€", "EUR"): ("€ EUR", "euro euros"),
    Unit("£", "GBP"): ("£ GBP", "libra libras pound pounds"),
    Unit("$", "USD"): ("US$ U$S U$D USD", "dolar dolares dollar dollars"),
    Unit("$", "ARS"): ("AR$ ARS", ""),
    Unit("$", "MXN"): ("MX$ MXN", ""),
    Unit("$", "CLP"): ("CLP", ""),
    Unit("$", "COP"): ("COP", ""),
    Unit("$", "PEN"): ("", "soles"),
    Unit("$", "peso"): ("", "peso pesos"),
    Unit("$"): ("$", ""),
}
# In prose "PEN", "CAD" and "AUD" are also words or initials, so these count only where an amount is expected.
_OTHER_SIGNS = "CA$ R$ ¥ PEN UYU BRL CHF CAD AUD JPY CNY"
TIME_WORDS = {
    "hours": ("hora", "horas", "hour", "hours"),
    "days": ("dia", "dias", "day", "days"),
    "weeks": ("semana", "semanas", "week", "weeks"),
    "months": ("mes", "meses", "month", "months"),
    "years": ("ano", "anos", "year", "years"),
}

_SIGNS_AS_WRITTEN = " ".join([*(signs for signs, _ in _CURRENCIES.values()), _OTHER_SIGNS]).split()
_SIGNS = {flatten(sign): unit for unit, (signs, _) in _CURRENCIES.items() for sign in signs.split()}
CURRENCY_NAMES = {name: unit for unit, (_, names) in _CURRENCIES.items() for name in names.split()}
_PERCENT = dict.fromkeys(("%", "por ciento", "porciento", "per cent", "percent"), Unit("%"))
_TIMES = {word: Unit(name) for name, words in TIME_WORDS.items() for word in words}
UNITS = _SIGNS | CURRENCY_NAMES | _PERCENT | _TIMES
"""Every unit, by its flattened spellings."""
CURRENCY_CODES = frozenset(filter(str.isalpha, _SIGNS_AS_WRITTEN))


def _any_of(spellings: Iterable[str], letter: str = "[a-z]") -> str:
    """A pattern for any of the spellings, which tries the longest first and never ends inside a word."""
    longest_first = sorted(spellings, key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})(?!(?<={letter}){letter})"


CURRENCY_SIGN, CURRENCY_NAME, TIME_UNIT = _any_of(_SIGNS), _any_of(CURRENCY_NAMES), rf"{_any_of(_TIMES)}\b"
SCALE = rf"{_any_of(sorted({'mil millones', *SCALES['es'], *SCALES['en']} - {'hundred'}))}\b"
CURRENCY_AS_WRITTEN = re.compile(rf"(?!(?<=[A-Za-z])[A-Z]){_any_of(_SIGNS_AS_WRITTEN, '[A-Za-z]')}")

_KIND_OF_DAY = "(?:business|working|calendar|court|clear)"
_COUNT = "|".join([*CARDINALS["es"], *CARDINALS["en"], "hundred"])
LENGTH = re.compile(
    rf"\b(?P<count>\d{{1,4}}|(?:{_COUNT})(?:(?: y |[ -])(?:{_COUNT})){{0,2}})(?: \([\w -]{{1,30}}\))?"
    rf"(?: {_KIND_OF_DAY})?[ -](?P<unit>{TIME_UNIT})'?"
    r"(?: (?:habiles|habil|laborables|naturales|corridos|calendario)(?: (?:judicial|administrativo)e?s)?)?"
)
"""A length of time in either language, with all that a contract says of it: `diez (10) dias habiles`."""

_BEFORE = re.compile(rf"(?!(?<=\w)[a-z])({CURRENCY_SIGN})\s?\(?$")
# A currency sign that touches the next figure belongs to that figure.
_AFTER = re.compile(rf"[)*]{{0,2}}[\s-]?(?:de |of )?(?:{_KIND_OF_DAY} )?({_any_of(UNITS)})(?<![$£¤](?=\d))")
_SCALES_AFTER = re.compile(rf"(?:\s{SCALE})*")
_LONGEST_BEFORE = 6


def find_quantities(text: str, language: Language) -> list[Quantity]:
    """Every number, with its unit if it has one. The "ciento" of "5 por ciento" is not a number."""
    flat = flatten(text)
    found: list[Quantity] = []
    for number in find_numbers(flat, language):
        if not found or number.start >= found[-1].end:
            found.append(quantity_of(number, flat))
    return found


def quantity_of(number: Number, flat: str) -> Quantity:
    """A number that was found in `flat`, with the unit on either side of it."""
    before = _BEFORE.search(flat, max(number.start - _LONGEST_BEFORE, 0), number.start)
    after = _AFTER.match(flat, number.end)
    unit, end = (UNITS[after[1]], after.end()) if after else (None, number.end)
    # In a row such as "$ 12 $ 5%", each sign belongs to the figure that follows it.
    if not before or (unit and unit.name == "%"):
        return Quantity(number, unit, number.start, end)
    sign = UNITS[before[1]]
    if after and unit and unit.name == sign.name and after[1].isalpha():  # "$500 pesos".
        return Quantity(number, unit, before.start(), end)
    return Quantity(number, sign, before.start(), number.end)


def end_of_unit(text: str, end: int) -> int:
    """Where the scale and unit ("million euros") end, after a figure that stops at `end`."""
    flat = flatten(text)
    for pattern in (_SCALES_AFTER, _AFTER):
        end = found.end() if (found := pattern.match(flat, end)) else end
    return end


def currency_in(text: str) -> str | None:
    """The first currency in a cell or a number format: its code if known, or else the sign itself."""
    found = CURRENCY_AS_WRITTEN.search(text)
    unit = _SIGNS.get(flatten(found[0])) if found else None
    return (unit and unit.currency) or (found[0] if found else None)


def currency_words(currency: str | None = None) -> frozenset[str]:
    """The codes and names of that currency, or of all."""
    money = (_SIGNS | CURRENCY_NAMES).items()
    return frozenset(word for word, unit in money if word.isalpha() and currency in (None, unit.currency))
