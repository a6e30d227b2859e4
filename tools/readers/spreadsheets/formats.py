"""What a cell's number format makes of its number: a date, a duration, a code or an amount."""

import datetime as dt
import locale
import math
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from tools.language.quantities import currency_in
from tools.result import Language

EPOCH = dt.datetime(1899, 12, 30)
EPOCH_1904 = dt.datetime(1904, 1, 1)

_LONGEST_FORMAT = 255
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<money>[^]-]*)-?(?P<place>[^]]*)\]'
    r"|\[(?P<bracket>[^]]*)\]|[_*].|(?P<digits>(?i:general)|[0#?][0#?,.]*|\.[0#?]+)|(?P<sign>.)"
)
_ROUNDING = Context(prec=600, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class NumberFormat:
    kind: Literal["plain", "date", "time", "duration", "code", "percentage", "amount"]
    texts: tuple[str, ...] = ("", "")
    """What is printed before, between and after the groups of digits."""
    digits: tuple[str, ...] = ("general",)
    currency: str | None = None


class FormattedNumber(NamedTuple):
    """A number with the format that shows it as an amount, a percentage or a duration."""

    value: int | float
    form: NumberFormat


Cell = str | int | float | dt.date | None
Formatted = Cell | FormattedNumber


def formatted(value: float, code: str, epoch: dt.datetime = EPOCH) -> Formatted:
    if not math.isfinite(value):
        return str(value)
    number = int(value) if value.is_integer() and abs(value) < 1e18 else value
    form = _number_format(code)
    match form.kind:
        case "plain":
            return number
        case "code":
            return _code(number, form) if isinstance(number, int) and number >= 0 else number
        case "time" if not 0 <= value < 1 and value < 366:
            return FormattedNumber(number, NumberFormat("duration"))
        case "date" | "time":
            return moment(number, epoch)
    return FormattedNumber(number, form)


def moment(serial: float, epoch: dt.datetime = EPOCH) -> Cell:
    """The date of a serial number, which counts days from the epoch. Less than one is a time of day."""
    try:
        found = epoch + dt.timedelta(seconds=round(serial * 86400))
    except OverflowError:
        return serial
    if 0 <= serial < 1:
        return str(found.time())
    return found.date() if found.time() == dt.time() else found


def written(cell: Formatted, language: Language = "en") -> str:
    """A cell as text. The decimal mark is a point, since a file does not record its reader's notation."""
    if not isinstance(cell, FormattedNumber):
        return "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    value, form = cell
    # Formats may tell a negative by its colour alone, so it always takes a minus.
    sign, number = "-" * (value < 0), Decimal(f"{abs(value):.15g}")
    if form.kind == "duration":
        minutes, seconds = divmod(round(number * 86400), 60)
        return f"{sign}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
    pattern = form.digits[0].rstrip(",")
    number = number.scaleb(2 * (form.kind == "percentage") - 3 * (len(form.digits[0]) - len(pattern)))
    decimals, own = pattern.partition(".")[2], max(0, -int(number.normalize().as_tuple().exponent))
    # Cents are never rounded away.
    places = max(len(decimals), own if own <= 2 or pattern == "general" else 0)
    rounded = number.quantize(Decimal(10) ** -places, context=_ROUNDING)
    text = f"{rounded:{',' * (',' in pattern)}f}"
    if places and (form.kind == "percentage" or "0" not in decimals):
        text = text.rstrip("0").rstrip(".")
    if language == "es" and "." not in text and text.count(",") == 1:
        text = text.replace(",", "")  # In Spanish, 12,500 is twelve and a half.
    return f"{sign}{form.texts[0]}{text}{form.texts[1]}"


@lru_cache(maxsize=1000)
def _number_format(code: str) -> NumberFormat:
    from openpyxl.styles.numbers import is_datetime, is_timedelta_format

    code = code[:_LONGEST_FORMAT]
    if is_timedelta_format(code):
        return NumberFormat("duration")
    texts, digits, signs, currency = [""], [], "", None
    for token in _TOKEN.finditer(code):
        if token["sign"] == ";":
            break
        if token["digits"]:
            digits.append(token["digits"].lower())
            texts.append("")
        signs += token["sign"] or (token["bracket"] or "")[:1].strip("BCGMRWYbcgmrwy")
        texts[-1] += token["quoted"] or token["escaped"] or token["money"] or token["sign"] or ""
        currency = currency or (token["money"] and _currency(token["money"], token["place"]))
    if not (currency := currency or currency_in(" ".join(texts))) and (when := is_datetime(signs.lower())):
        return NumberFormat("time" if when == "time" else "date")
    texts[0], texts[-1] = texts[0].lstrip(), texts[-1].rstrip()
    # Conditions, fractions and exponents are left as the plain number, which is never wrong.
    if not digits or re.search(r"[<>=]|[Ee][-+]", signs) or (len(digits) > 1 and "?" in digits[-1]):
        return NumberFormat("plain")
    is_whole = not currency and "%" not in signs and not re.search("[.,g]", "".join(digits))
    if is_whole and (len(digits) > 1 or digits[0].count("0") > 1):
        return NumberFormat("code", tuple(texts), tuple(digits))
    if len(digits) > 1 or (digits[0] in ("general", "0") and not any(texts)):
        return NumberFormat("plain")
    return NumberFormat("percentage" if "%" in signs else "amount", tuple(texts), tuple(digits), currency)


def _currency(symbol: str, place: str) -> str:
    """The currency of a format's symbol and locale: `[$$-2C0A]` is the $ of Argentina."""
    from babel.numbers import get_territory_currencies

    known = re.fullmatch(r"[0-9A-Fa-f]+", place) and locale.windows_locale.get(int(place, 16) & 0xFFFF)
    country = (known or place)[-2:].upper()
    if symbol == "$" and country != "US":
        return next(iter(get_territory_currencies(country)), symbol)
    return currency_in(symbol) or symbol


def _code(number: int, form: NumberFormat) -> str:
    """The number in a format such as 000-0000. Groups fill from the right; the first takes the rest."""
    left, text = str(number), form.texts[-1]
    for at in range(len(form.digits) - 1, -1, -1):
        cut = -len(form.digits[at]) if at else 0
        left, text = left[:cut], form.texts[at] + left[cut:].zfill(form.digits[at].count("0")) + text
    return text
