"""Date rules for what the calendar names: years, months, days, weekdays, quarters, seasons and holidays."""

import datetime as dt
import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tools.language.dates.calendar import full_year
from tools.language.dates.lexicon import HOLIDAYS, NAMESAKES, SEASON_STARTS
from tools.language.dates.rewriting import Rule, Utterance, rule
from tools.language.dates.terms import (
    DAY,
    Doubt,
    Span,
    Term,
    between,
    days,
    fixed,
    holding,
    nth,
    part_of,
    shift,
)
from tools.language.dates.tokens import Token

RULES: list[Rule] = []
named = partial(rule, RULES)

THE_YEAR = Term(lambda day: holding(day, "year"), "year", "year")
# Nothing that could be a noun comes next: "the 18th" or "on the 18th we met", but not "the 18th floor".
NO_NOUN = (
    r"\s*(?:$|[^\w\s]|(?:at|in|to|and|or|we|i|he|she|they|it|is|was|with|for|through|until|the|a|y|en)\b)"
)


def _whole_year(year: int, doubt: Doubt = Doubt.NONE) -> Term:
    return fixed(holding(dt.date(year, 1, 1), "year"), "year", doubt)


def in_year(term: Term, year: int) -> Term:
    return fixed(term.place(dt.date(year, 1, 1)), term.grain)


def day_of(month: Term, day: int) -> Term:
    return part_of(month, "day", lambda span: days(span.start.replace(day=day)))


def read_numeric_dates(tokens: list[Token], utterance: Utterance) -> None:
    """Turn tokens such as `3/4/2024` into terms, in place.

    Day and month are in the workspace's order, unless only the other order suits the date, or the date at the
    other end of its range.
    """
    numeric = [(place, token) for place, token in enumerate(tokens) if token.symbol == "numeric"]
    orders = {place: _only_order(token.text) for place, token in numeric}
    for (left, _), (right, _) in pairwise(numeric):
        if right - left <= 4 and all(token.symbol != "_" for token in tokens[left:right]):
            orders[left], orders[right] = orders[left] or orders[right], orders[right] or orders[left]
    for place, token in numeric:
        try:
            day_first = orders[place] == "day" if orders[place] else utterance.day_first
            token.symbol, token.term = "TERM", _numeric(token, day_first, utterance)
        except ValueError:
            token.symbol = "_"


def _only_order(text: str) -> str | None:
    first, second = map(int, re.findall(r"\d+", text)[:2])
    return "day" if second <= 12 < first <= 31 else "month" if first <= 12 < second <= 31 else None


def _numeric(token: Token, day_first: bool, utterance: Utterance) -> Term:
    first, second, *rest = map(int, re.findall(r"\d+", token.text)[:3])
    if max(first, second, *rest) > 99 and not 1500 <= max(first, second, *rest) < 2200:
        raise ValueError("no such year")
    if first > 99 and rest:
        return fixed(days(dt.date(first, second, rest[0])), "day")
    if first > 99 and second > 12 and 0 < (more := second - first % 100) <= 10:
        return between(_whole_year(first), _whole_year(first + more))
    if max(first, second) > 99:
        return fixed(holding(dt.date(max(first, second), min(first, second), 1), "month"), "month")
    day, month = (first, second) if day_first else (second, first)
    if rest:
        return fixed(days(dt.date(full_year(rest[0], utterance.said_on), month, day)), "day")
    if token.text == "24/7" or utterance.follows(
        token, r" (?:of|de|del|partes?)\b(?! \d| (?:this|last|este) )"
    ):
        raise ValueError("a fraction")
    dt.date(2000, month, day)
    doubt = Doubt.NONE if token.article == "el" or len(token.text) == 5 else Doubt.PREPOSITION
    return Term(lambda near: days(dt.date(near.year, month, day)), "day", "year", doubt)


@named("hundreds:N rest:N (?!UNIT)", makes="YEAR")
def year_in_pairs(utterance: Utterance, hundreds: Token, rest: Token) -> Term | None:
    spoken = hundreds.text in ("eighteen", "nineteen", "twenty") and rest.text.isalpha() and rest.value >= 10
    return _whole_year(hundreds.value * 100 + rest.value, Doubt.PREPOSITION) if spoken else None


@named("(number:tens | decade of number:YYYY|N | word:year number:N (?!UNIT))")
def decade(utterance: Utterance, number: Token, word: Token | None = None) -> Term | None:
    if number.value % 10 or (word and (word.text, word.article) != ("anos", "los")):
        return None
    return fixed(holding(dt.date(full_year(number.value, utterance.said_on), 1, 1), "decade"), "decade")


@named("(?<!N|this|last|next|previous) word:year of? number:YYYY|YY|N (?!UNIT)", makes="YEAR")
def called_year(utterance: Utterance, word: Token, number: Token) -> Term | None:
    if number.symbol == "N" and not (word.value and len(number.text) == 2):
        return None
    return _whole_year(full_year(number.value, utterance.said_on)) if number.value < 2200 else None


@named("number:YYYY|YY (?!hour) (word:year)?", makes="YEAR")
def year(utterance: Utterance, number: Token, word: Token | None = None) -> Term | None:
    value = full_year(number.value, utterance.said_on)
    if not 1500 <= value < 2200 or utterance.follows(
        number, r" (?:dias|days|weeks|meses|months|anos|years)\b"
    ):
        return None
    usual = number.text.isdigit() and 1950 <= value < 2060 and value != 2000
    spoken_amount = number.text.isalpha() and value % 100 == 0
    return _whole_year(
        value, Doubt.NONE if usual or word else Doubt.LONGER_PHRASE if spoken_amount else Doubt.PREPOSITION
    )


@named("(word:month of)? name:month_name|month_short", makes="MONTH")
def month(utterance: Utterance, name: Token, word: Token | None = None) -> Term:
    doubt = Doubt.NONE
    if not word and (name.symbol == "month_short" or name.text in NAMESAKES):
        capital = utterance.text[name.start : name.end].istitle()
        spanish_name = name.text in ("julio", "abril", "mayo") and capital
        person = spanish_name and utterance.precedes(name, r"\b(?:de|para|por|sobre|entre) $")
        person = person and not utterance.precedes(name, r"\b(?:antes|despues|partir) de $")
        if (
            person
            or (name.article and not capital)
            or (name.text in ("mar", "set") and not utterance.precedes(name, r"\ben $"))
        ):
            doubt = Doubt.LONGER_PHRASE
        elif not (capital and name.article == "the"):
            doubt = Doubt.PREPOSITION
    return Term(lambda day: holding(dt.date(day.year, name.value, 1), "month"), "month", "year", doubt)


@named("(?<=first:MONTH and|or|slash) name:MONTH", makes="MONTH")
def listed_month(utterance: Utterance, first: Token, name: Token) -> Term | None:
    """Believe a month that is listed after another: April is not a person in "in March and April"."""
    believed = not first.meaning.doubt or utterance.precedes(first, r"\b(?:in|en|during|durante) $")
    lower = utterance.text[name.start].islower() and name.text not in ("may", "march", "mar", "set")
    return replace(name.meaning, doubt=Doubt.NONE) if believed or lower else None


@named("(?<=MONTH of) number:dotted", makes="YEAR")
def dotted_year(utterance: Utterance, number: Token) -> Term | None:
    """ "Febrero de 2.024", as deeds and older courts write it."""
    value = int(number.text.replace(".", ""))
    return _whole_year(value) if 1900 <= value < 2100 else None


@named("(?<!every) name:weekday_name|weekday_short (?!of every)", makes="WEEKDAY")
def weekday(utterance: Utterance, name: Token) -> Term | None:
    if name.article == "los":
        return None
    doubt = Doubt.LONGER_PHRASE if name.symbol == "weekday_short" else Doubt.NONE
    if name.text in NAMESAKES and not name.article and utterance.text[name.start].isupper():
        doubt = Doubt.LONGER_PHRASE
    elif name.text in ("mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri"):
        doubt = Doubt.PREPOSITION
    return Term(lambda day: days(day + DAY * (name.value - day.weekday())), "day", "week", doubt)


@named("(weekend of (day of)? name:holiday | name:holiday (of? year:YEAR)? weekend)")
def long_weekend(utterance: Utterance, name: Token, year: Token | None = None) -> Term:
    """The weekend nearest to a holiday, and the days between them."""

    def place(day: dt.date) -> Span:
        feast = HOLIDAYS[name.value](day.year)
        end = holding(feast.start - DAY * 2, "week").end
        return Span(min(feast.start, end - DAY * 2), max(feast.end, end))

    term = Term(place, "range", "year")
    return in_year(term, year.value) if year else term


@named("(?<!every) name:weekend|workweek (?!of|in TERM|MONTH|day|holiday)")
def part_of_week(utterance: Utterance, name: Token) -> Term:
    first, length = (5, 2) if name.symbol == "weekend" else (0, 5)
    doubt = Doubt.NONE if name.article or utterance.follows(name, NO_NOUN) else Doubt.LONGER_PHRASE
    return Term(lambda day: days(day + DAY * (first - day.weekday()), length), "days", "week", doubt)


@named("(?<!every) name:season")
def season(utterance: Utterance, name: Token) -> Term:
    """Whole months. The season that spans New Year belongs to the year that holds most of it."""
    first = SEASON_STARTS[(name.value + 2 * utterance.southern) % 4]

    def place(day: dt.date) -> Span:
        start = dt.date(day.year - (first == 12), first, 1)
        return Span(start, shift(start, "month", 3))

    # "Horario de verano" and "the fall in sales" name no particular season.
    general = utterance.precedes(name, r"\bde $") or (
        name.text == "fall" and utterance.follows(name, " (?:in|of) ")
    )
    sure = name.article == "el" or utterance.precedes(name, r"\bover $")
    doubt = Doubt.NONE if sure else Doubt.LONGER_PHRASE if general else Doubt.PREPOSITION
    return Term(place, "season", "year", doubt)


@named("(day of)? name:holiday")
def holiday(utterance: Utterance, name: Token) -> Term:
    general = utterance.precedes(name, r"(?<!dia)(?<!antes)(?<!despues) de $")
    doubt = (
        Doubt.LONGER_PHRASE
        if general
        else Doubt.NONE
        if utterance.follows(name, NO_NOUN)
        else Doubt.PREPOSITION
    )
    return Term(lambda day: HOLIDAYS[name.value](day.year), "day", "year", doubt)


@named("code:part (MARK? year:N)?")
def coded_part(utterance: Utterance, code: Token, year: Token | None = None) -> Term | None:
    """`Q2`, `2T23`, `H1`, `1S`."""
    letter, place = code.text.strip("f1234"), int(code.text.strip("fqths"))
    unit = "quarter" if letter in "qt" else "semester"
    term = part_of(THE_YEAR, unit, lambda span: nth(span, unit, place))
    if year and len(year.text) == 2 and not utterance.follows(year, " (?:de|of|[a-z]{3,}s)\\b"):
        return in_year(term, full_year(year.value, utterance.said_on))
    clock = code.text[-1] in "hs"
    return replace(
        term, doubt=Doubt.NONE if letter == "q" else Doubt.LONGER_PHRASE if clock else Doubt.PREPOSITION
    )


@named(
    "(year:YEAR MARK month:MONTH MARK day:N | month:MONTH MARK year:YEAR MARK day:N (?!MONTH|MARK|of)"
    " | day:N MARK year:YEAR MARK month:MONTH | year:YEAR MARK day:N MARK month:MONTH (?!MARK)"
    " | day:N mark:MARK month:MONTH MARK year:N (?!MARK|MONTH))"
)
def joined_date(
    utterance: Utterance, year: Token, month: Token, day: Token, mark: Token | None = None
) -> Term | None:
    if mark and (len(year.text) != 2 or mark.start != day.end):
        return None
    return in_year(day_of(month.meaning, day.value), full_year(year.value, utterance.said_on))


@named(
    "((?<!first|last|NTH) day? day:NUMBER day? (of | mark:MARK)? month:MONTH"
    " | month:MONTH mark:MARK? day:NUMBER (?!UNIT|hour|of MONTH)"
    " (dash|to last:NUMBER (?!UNIT|hour|MONTH|of|MARK))?)"
)
def day_and_month(
    utterance: Utterance, day: Token, month: Token, mark: Token | None = None, last: Token | None = None
) -> Term | None:
    apart = mark and " " in utterance.flat[mark.start - 1 : mark.end + 1]
    # In words, a day needs its article or its "of": "el dos de mayo", but not "one March morning".
    spoken = day.text.isalpha() and day.symbol == "N" and not utterance.follows(day, " (?:de|dias)|[.,]|$")
    spoken = spoken or utterance.follows(day, " days")  # "The first days of May".
    if apart or spoken or day.text in ("a", "un", "una") or not 1 <= day.value <= 31:
        return None
    term = day_of(month.meaning, day.value)
    return between(term, day_of(month.meaning, last.value)) if last and last.value > day.value else term


@named("day:N of month:N of year:YEAR")
def spoken_numeric_date(utterance: Utterance, day: Token, month: Token, year: Token) -> Term:
    return fixed(days(dt.date(year.value, month.value, day.value)), "day")


@named("inner:TERM|MONTH link:of|comma? year:N (?!UNIT|hour|MONTH|of|MARK|to|and|comma)")
def with_short_year(
    utterance: Utterance, inner: Token, year: Token, link: Token | None = None
) -> Term | None:
    """ "Febrero del 24", "28 Feb 24"."""
    if not link and not re.fullmatch(r"\d\d? [a-z]{3}", inner.text):
        return None
    ends = utterance.follows(year, NO_NOUN if link and link.symbol == "of" else r"[.?]?\s*$")
    if inner.meaning.cycle != "year" or len(year.text) != 2 or not ends:
        return None
    return in_year(inner.meaning, full_year(year.value, utterance.said_on))


@named("(number:NTH century | century number:N)")
def century(utterance: Utterance, number: Token) -> Term:
    return fixed(holding(dt.date(number.value * 100 - 100, 1, 1), "century"), "century")


@named("(?<!NUMBER|this|last|next|previous|every) word:week|quarter number:N (?!UNIT|hour|MONTH)")
def numbered_unit(utterance: Utterance, word: Token, number: Token) -> Term | None:
    if word.text.endswith("s") or not number.text.isdigit() or number.article:
        return None
    if word.symbol == "quarter" and not 1 <= number.value <= 4:
        return None
    return part_of(THE_YEAR, word.symbol, lambda span: nth(span, word.symbol, number.value))
