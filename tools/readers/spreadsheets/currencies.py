"""The currency that a cell names."""

from functools import lru_cache

from tools.language.quantities import CURRENCY_AS_WRITTEN, CURRENCY_NAMES, currency_in
from tools.language.words import fold


@lru_cache(maxsize=1000)
def currency_named(text: str) -> str | None:
    """The currency, if the text is nothing but its sign, code or name."""
    from babel.numbers import is_currency

    if CURRENCY_AS_WRITTEN.fullmatch(text.upper()) or is_currency(text):
        return currency_in(text.upper()) or text
    name, _, whose = fold(text).partition(" ")
    unit = CURRENCY_NAMES.get(name)
    return f"{unit.currency} {whose}".strip() if unit and (not whose or whose.isalnum()) else None
