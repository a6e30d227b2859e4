"""The months and weekdays in Spanish and English, and a region's public holidays."""

import datetime as dt
from collections.abc import Mapping
from functools import cache

from tools.language.numbers import numbered
from tools.result import Language

_MONTHS = {
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "en": "January February March April May June July August September October November December",
}
MONTH_NAMES = {language: names.split() for language, names in _MONTHS.items()}
MONTHS = numbered(_MONTHS["es"], 1) | numbered(_MONTHS["en"].lower(), 1) | {"setiembre": 9}
SHORT_MONTHS = numbered("ene|jan feb mar abr|apr may jun jul ago|aug sept|sep|set oct nov dic|dec", 1)
ANY_MONTH = MONTHS | SHORT_MONTHS
MONTH_WORD = "|".join(sorted(ANY_MONTH, key=len, reverse=True))
WEEKDAYS = numbered(
    """lunes|monday martes|tuesday miercoles|wednesday jueves|thursday viernes|friday sabado|saturday
    domingo|sunday""",
    0,
)
SHORT_WEEKDAYS = numbered("lun|mon tue|tues mie|wed jue|thu|thur|thurs vie|fri sab|sat dom|sun", 0)
CALENDAR_WORDS = frozenset(ANY_MONTH | WEEKDAYS | SHORT_WEEKDAYS)


def full_year(number: int, said_on: dt.date | None = None) -> int:
    """Expand a two-digit year to the latest match that is at most twenty years after `said_on`."""
    limit = (said_on.year if said_on else 2030) + 20
    return number if number >= 100 else limit - (limit - number) % 100


@cache
def public_holidays(place: str | None, time_zone: str, language: Language) -> Mapping[dt.date, str] | None:
    """The names of a place's holidays by date, or None if they are not known.

    `place` is a country, or a country and its region, as in `ES-MD`. It defaults to the time zone's country.
    """
    import holidays
    from babel.core import get_global

    zone = get_global("zone_aliases").get(time_zone, time_zone)
    country, _, region = (place or get_global("zone_territories").get(zone, "")).upper().partition("-")
    try:
        spoken = holidays.country_holidays(country, region or None).supported_languages
        named = next((one for one in spoken if one.startswith(language)), None)
        return holidays.country_holidays(country, region or None, language=named)
    except NotImplementedError:
        return None
