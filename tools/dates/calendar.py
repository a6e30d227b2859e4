"""The names of the months and weekdays in Spanish and English, folded, with their numbers."""


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: number for number, same in enumerate(names.split(), first) for name in same.split("|")}


MONTHS = _numbered(
    """enero|january febrero|february marzo|march abril|april mayo|may junio|june julio|july agosto|august
    septiembre|setiembre|september octubre|october noviembre|november diciembre|december""",
    1,
)
SHORT_MONTHS = _numbered("ene|jan feb mar abr|apr may jun jul ago|aug sept|sep|set oct nov dic|dec", 1)
WEEKDAYS = _numbered(
    """lunes|monday martes|tuesday miercoles|wednesday jueves|thursday viernes|friday sabado|saturday
    domingo|sunday""",
    0,
)
SHORT_WEEKDAYS = _numbered("lun|mon tue|tues mie|wed jue|thu|thur|thurs vie|fri sab|sat dom|sun", 0)
