"""The names of the months and weekdays in Spanish and English. The tables give each folded name's number."""

import datetime as dt

from tools.text.numbers import numbered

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
    """Two digits mean the latest such year that is at most twenty years ahead."""
    limit = (said_on.year if said_on else 2030) + 20
    return number if number >= 100 else limit - (limit - number) % 100
