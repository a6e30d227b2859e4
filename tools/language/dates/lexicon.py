"""The words for time in Spanish and English, brought down to one small set of symbols."""

import datetime as dt
from collections.abc import Callable
from functools import cache

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

from tools.language.dates.calendar import MONTHS, SHORT_MONTHS, SHORT_WEEKDAYS, WEEKDAYS
from tools.language.dates.terms import DAY, Span, days

# A symbol, with its value if it has one, and the phrases that stand for it.
_PHRASES = {
    "day": "dia, dias, day, days, dias naturales, dias corridos, calendar days",
    "workday": """dia habil, dias habiles, dia laborable, dias laborables, dias laborales, business day,
        business days, working day, working days, work days, workday, workdays, weekdays""",
    "week": "semana, semanas, week, weeks, wk, wks",
    "fortnight": "quincena, quincenas, fortnight, fortnights",
    "month": "mes, meses, month, months, calendar month, calendar months, mos, mth, mths",
    "bimester": "bimestre, bimestres",
    "quarter": "trimestre, trimestres, trim, quarter, quarters, qtr, fiscal quarter, trimestre fiscal",
    "trimester": "cuatrimestre, cuatrimestres",
    "semester": "semestre, semestres, semester, semesters, half year",
    "half": "mitad, medio, media, half",
    "year": "ano, anos, anio, year, years, yr, yrs",
    "year 1": """fy, cy, fiscal, fiscal year, fiscal years, financial year, calendar year, tax year,
        financial years, calendar years, tax years, full year, ejercicio, ejercicios, ano fiscal,
        anos fiscales, ejercicio fiscal, ejercicios fiscales, ano calendario, ano natural, anos naturales""",
    "decade": "decada, decadas, decenio, decade, decades",
    "century": "siglo, century",
    "hour": "hora, horas, hour, hours, minuto, minutos, minute, minutes",
    "weekend": "fin de semana, finde, weekend",
    "workweek": "semana laboral, workweek, work week, working week",
    "near -2": "anteayer, antier, anteanoche, antes de ayer, day before yesterday, night before last",
    "near -1": "ayer, anoche, yesterday, last night",
    "near 0": """hoy, eod, end of day, end of the day, today, tonight, esta manana, esta tarde, esta noche,
        esta madrugada, this morning,
        this afternoon, this evening""",
    "near 1": "manana, tomorrow, tmr",
    "near 2": "pasado manana, day after tomorrow",
    "now": "ahora, now, current date, fecha actual, present, actualidad",
    "todate": "to date, till date, so far, hasta la fecha, hasta ahora, hasta el momento",
    "sofar": "lo que va de, lo que va del, lo que llevamos de, so far this",
    "same": "mismo dia, same day, this day, this time, un dia como hoy, estas fechas",
    "tens 70": "seventies",
    "tens 80": "eighties",
    "tens 90": "nineties",
    "closing 0": "eom, month end",
    "closing 1": "eoq, quarter end",
    "closing 2": "eoy, year end, yearend",
    "ended": """ended, ending, terminado, terminados, terminada, finalizado, finalizados, finalizada, cerrado,
        que termina, que termino""",
    "period": "periodo, period",
    "rest": "resto, lo que queda, lo que resta, rest, remainder",
    "season 0": "primavera, spring",
    "season 1": "verano, summer",
    "season 2": "otono, autumn, fall",
    "season 3": "invierno, winter",
    "third 0": """principios, principio, comienzos, comienzo, inicios, inicio, primeros de,
        a primeros del, early, early part, beginning, start""",
    "third 1": "mediados, a mitad de, a mitad del, mid, middle",
    "third 2": "finales, final, fines, fin, a ultimos de, late, latter, latter part, later part, end",
    "this": """este, esta, estos, estas, este mismo, esta misma, this, these, actual, presente, corriente,
        current, en curso""",
    "last": "ultimo, ultima, ultimos, ultimas, last, past, latest, recent, most recent, trailing",
    "previous": "pasado, pasada, pasados, pasadas, anterior, anteriores, previous, prior, preceding",
    "previous 1": "antepasado, antepasada, penultimo, penultima, before last",
    "next": """proximo, proxima, proximos, proximas, siguiente, siguientes, que viene, que vienen, que entra,
        entrante, venidero, venidera, next, coming, upcoming, following""",
    "next 1": "after next, despues de la proxima, despues del proximo, subsiguiente",
    "first": "primeros, primeras",
    "N 2": "un par de, par de, a couple of, couple of, couple",
    "few": "unos, unas, algunos, algunas, varios, varias, pocos, unos pocos, few, a few, several",
    "hace": """hace, hace ya, hace casi, hace justo, hace como, hace cosa de, hace alrededor de,
        hace cerca de, hace aproximadamente, hace exactamente""",
    "ago": "atras, back",
    "in": "en, in, during, durante, on, at, a lo largo de, a lo largo del, throughout, over, as of",
    "in 1": "dentro de, de aqui a, de aqui al",
    "for": "para, for, por, around, hacia, sobre, within, dated, con fecha, de fecha, fecha",
    "of": "de, del, of",
    "from": "from",
    "since": """desde, a partir de, a partir del, since, starting, starting from, starting on, starting in,
        beginning on, beginning with, starting with, as early as, as from,
        effective from, no antes de, no antes del, no anterior a, no anteriores a, no anteriores al,
        no earlier than, not earlier than, not before, on or after, in or after, commencing,
        no sooner than""",
    "to": "a, al, to, through, thru",
    "until": """hasta, until, till, til, up to, up until, by, no later than, a mas tardar, como muy tarde,
        on or before, as late as, ending with, ending on, no despues de, no mas tarde de,
        no posterior a, no posteriores a, no posteriores al, not later than, not after, in or before,
        on or prior to,
        up to and including, up through, by cob, by close of business""",
    "before": """antes, antes de, antes del, before, prior to, earlier than, anterior a, anteriores a,
        anterior al, anteriores al, previo a, previa a, previos a, previas a, previo al, previa al,
        previos al, previas al, con anterioridad a, con anterioridad al, ahead of, pre""",
    "after": """despues, despues de, despues del, tras, luego de, luego del, after, later than, greater than,
        posterior a, posteriores a, posterior al, posteriores al, con posterioridad a, con posterioridad al,
        siguiente a, siguiente al, siguientes a, siguientes al, subsequent to, post""",
    "shade": "earlier",
    "shade 1": "later, mas tarde, mas adelante",
    "onwards": """en adelante, onwards, onward, or later, or after, or above, or greater, and later,
        and after, going forward, o despues, o posterior, o mas tarde, y posteriores, para aca,
        a esta parte, a la fecha, and beyond""",
    "backwards": "or earlier, or before, and earlier, and before, o antes, o anterior, hacia atras",
    "more": "mas de, more than, at least, al menos",
    "less": "menos de, less than",
    "between": "entre, between",
    "and": "y, e, and, pero, but",
    "or": "o, u, or, vs, versus",
    "every": "cada, todos los, todas las, every, each, per",
    "_": """hoy en dia, hoy dia, hoy por hoy, a dia de hoy, up to date, la manana, una manana, cada manana,
        media manana, misma manana, santo domingo, el dia de manana, por ciento, per cent,
        fines de semana""",
}
# A plain phrase, and the shorthands that are read as it.
_SHORTHAND = {
    "year to date": "ytd",
    "quarter to date": "qtd",
    "month to date": "mtd",
    "last 12 months": "ttm, ltm",
    "next 7 days": "week ahead",
    "6 months": "medio ano, half a year",
    "2 weeks": "medio mes, half a month",
    "5 years": "lustro, quinquenio",
    "week of": "week commencing, week beginning",
    "late this week": "eow",
    "the day before": "vispera de, vispera del, eve of",
    "desde principios de": "desde que empezo, desde que comenzo",
    "de este mes": "de los corrientes",
    "antes de finales de": "antes de que acabe, antes de que termine, antes de que finalice",
} | {
    f"{place}o {unit}": f"{numeral} {unit}"
    for place, numeral in enumerate(("i", "ii", "iii", "iv"), 1)
    for unit in ("trimestre", "semestre")
}
SHORTHAND = list(_SHORTHAND)
SEASON_STARTS = (3, 6, 9, 12)
ARTICLES = {"el", "la", "los", "las", "the"}
# Months and weekdays that are also people or everyday words.
NAMESAKES = {"julio", "abril", "mayo", "domingo", "april", "may", "june", "march", "august", "jan"}


def _on(month: int, day: int, rule: relativedelta | None = None) -> Callable[[int], Span]:
    return lambda year: days(dt.date(year, month, day) + (rule or relativedelta()))


def _from_easter(offset: int, length: int = 1) -> Callable[[int], Span]:
    return lambda year: days(easter(year) + DAY * offset, length)


_HOLIDAYS: dict[str, Callable[[int], Span]] = {
    "ano nuevo, new year, new year day, new year's day, new years day, new year's": _on(1, 1),
    "dia de reyes": _on(1, 6),
    "san valentin, valentine's day, valentines day": _on(2, 14),
    "st patrick's day, san patricio": _on(3, 17),
    "semana santa, holy week": _from_easter(-7, 8),
    "jueves santo": _from_easter(-3),
    "viernes santo, good friday": _from_easter(-2),
    "pascua, pascuas, domingo de pascua, easter, easter sunday": _from_easter(0),
    "lunes de pascua, easter monday": _from_easter(1),
    "earth day, dia de la tierra": _on(4, 22),
    "dia del trabajador, dia del trabajo, may day": _on(5, 1),
    "memorial day": _on(5, 31, relativedelta(weekday=MO(-1))),
    "independence day": _on(7, 4),
    "labor day": _on(9, 1, relativedelta(weekday=MO(1))),
    "dia de la hispanidad": _on(10, 12),
    "todos los santos, all saints day": _on(11, 1),
    "cyber monday": _on(11, 26, relativedelta(weekday=MO(1))),
    "halloween": _on(10, 31),
    "thanksgiving, thanksgiving day, accion de gracias": _on(11, 1, relativedelta(weekday=TH(4))),
    "black friday, viernes negro": _on(11, 23, relativedelta(weekday=4)),
    "nochebuena, christmas eve": _on(12, 24),
    "navidad, christmas, christmas day, xmas": _on(12, 25),
    "navidades, christmas holidays, christmas break": lambda year: days(dt.date(year, 12, 24), 14),
    "nochevieja, noche vieja, new year eve, new year's eve, new years eve": _on(12, 31),
}
HOLIDAYS = list(_HOLIDAYS.values())


@cache
def lexicon() -> dict[str, tuple[str, int]]:
    """Each folded phrase's symbol and value. Abbreviated months and weekdays have symbols of their own."""
    entries: dict[str, tuple[str, int]] = {}
    for symbol, numbers in (
        ("weekday_short", SHORT_WEEKDAYS),
        ("month_short", SHORT_MONTHS),
        ("weekday_name", WEEKDAYS),
        ("month_name", MONTHS),
    ):
        entries |= {name: (symbol, number) for name, number in numbers.items()}
    holidays = {f"holiday {place}": names for place, names in enumerate(_HOLIDAYS)}
    shorthand = {f"shorthand {place}": phrases for place, phrases in enumerate(_SHORTHAND.values())}
    for meaning, phrases in (_PHRASES | holidays | shorthand).items():
        symbol, _, value = meaning.partition(" ")
        entries |= {" ".join(phrase.split()): (symbol, int(value or 0)) for phrase in phrases.split(",")}
    return entries
