"""Date rules that combine phrases: "March of last year", "two weeks before 13 May", "from 4 to 22 June"."""

import datetime as dt
from dataclasses import replace
from functools import partial

from dateutil.relativedelta import relativedelta, weekday

from tools.language.dates.calendar import full_year
from tools.language.dates.direction import Lean, read_lean
from tools.language.dates.named import NO_NOUN, THE_YEAR, day_of, in_year
from tools.language.dates.rewriting import Rule, Utterance, rule
from tools.language.dates.tense import read_tense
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
    third,
)
from tools.language.dates.tokens import Token

RULES: list[Rule] = []
composed = partial(rule, RULES)


@composed(
    "(?<!N) word:day? number:NUMBER (?!UNIT|hour|half|weekend|few|NUMBER|WEEKDAY|last|first)"
    " (?!dash half|quarter) (of month)?",
    makes="DAY",
)
def day_of_month(utterance: Utterance, number: Token, word: Token | None = None) -> Term | None:
    if not 1 <= number.value <= 31 or (word and word.text not in ("dia", "dias", "day")):
        return None
    if number.article in ("la", "las", "los"):
        return None
    if word:
        sure = word.article == "el"
    elif number.symbol == "NTH":
        english = number.text[0].isdigit() and (
            number.article == "the" or utterance.precedes(number, r"\bon $")
        )
        sure = english and utterance.follows(number, rf"{NO_NOUN}| of (?:the|each) month")
    else:
        sure = number.article == "el" and number.text.isdigit()
    sure = sure and not utterance.follows(number, r" (?:de|del) (?!mes|corriente)| por (?:ciento|100)")
    doubt = Doubt.NONE if sure else Doubt.LONGER_PHRASE
    return Term(lambda day: days(day.replace(day=number.value)), "day", "month", doubt)


@composed("this? way:this|next|last|previous? name:WEEKDAY comma|dash? date:TERM|DAY")
def weekday_and_date(utterance: Utterance, name: Token, date: Token, way: Token | None = None) -> Term | None:
    """ "Monday 3 June": the date wins. In a question, "Friday the 13th" is a 13th that is a Friday."""
    meaning = date.meaning
    if meaning.grain != "day" or meaning.cycle == "week" or (date.text.isalpha() and not date.article):
        return None
    if " -" in utterance.flat[name.end : date.start] and not meaning.cycle:
        return None
    if not utterance.asking:
        return replace(meaning, doubt=Doubt.NONE, weekday=name.value)

    def on_that_weekday(span: Span) -> Span:
        if span.start.weekday() != name.value:
            raise ValueError("another weekday")
        return span

    if date.symbol == "DAY":
        meaning = part_of(meaning, "day", on_that_weekday)
    if way and meaning.cycle:
        return fixed(
            min(meaning.around(utterance.today), key=lambda span: abs(span.start - utterance.today)), "day"
        )
    return replace(meaning, doubt=Doubt.NONE)


@composed(
    "(this? way:this|last|previous|next term:ANY (?!of|in ANY|every|UNIT)"
    " | term:ANY way:previous|next|last (?!UNIT|ANY))"
)
def neighbouring_occurrence(utterance: Utterance, way: Token, term: Token) -> Term | None:
    meaning = term.meaning
    if meaning.cycle is None or (term.symbol == "DAY" and not any(map(str.isdigit, term.text))):
        return None
    if term.symbol == "DAY" and not (way.symbol in ("next", "previous") and utterance.follows(term, NO_NOUN)):
        return None
    if (
        way.start > term.start
        and way.text in ("last", "next", "past")
        and not utterance.follows(way, NO_NOUN)
    ):
        return None
    today = utterance.today
    # In English "next Friday" is next week's. "El próximo viernes" and "this coming Friday" are the nearest.
    if way.symbol == "next" and way.text == "next" and meaning.cycle == "week":
        span = meaning.place(shift(today, "week", 1))
    elif way.symbol == "next":
        span = meaning.first(today, lambda span: span.start > today)
    elif way.symbol != "this":
        span = meaning.last(today, lambda span: span.end <= today)
        if way.value:  # "The Thursday before last".
            span = meaning.last(span.start, span.__gt__)
    elif meaning.grain == "season":
        span = meaning.nearest(today, 0 if utterance.looks_back(term) else 180)
    elif meaning.cycle == "week" and _has_a_direction(utterance, term):
        span = meaning.nearest(today, 0 if utterance.looks_back(term) else 7)
    else:
        span = meaning.place(today)
    return fixed(span, meaning.grain)


def _has_a_direction(utterance: Utterance, token: Token) -> bool:
    if utterance.asking:
        return read_tense(utterance.text, token.start) is not None
    return read_lean(utterance.text, token.opening, token.end) not in (Lean.NEITHER, Lean.MAYBE_PAST)


@composed(
    "(inner:TERM|MONTH (of|in|comma|MARK)? outer:YEAR | outer:YEAR MARK? inner:TERM|MONTH (?!of|MARK? YEAR))",
    "(?<!DAY) inner:ANY (of|in|comma)? outer:TERM",
)
def within(utterance: Utterance, inner: Token, outer: Token) -> Term | None:
    """ "March of last year", "Q2 2023", "Tuesday next week", "the 15th of last month"."""
    small, large = inner.meaning, outer.meaning
    if small.cycle != large.grain:
        return None
    if inner.symbol == "DAY" and small.doubt and not utterance.follows(inner, " (?:de|del|of) "):
        return None
    return part_of(large, small.grain, lambda span: small.place(span.start))


@composed("(between|from|of? first:DAY to|until|dash|and last:DAY of|in? outer:TERM)")
def days_within(utterance: Utterance, first: Token, last: Token, outer: Token) -> Term | None:
    """ "From 4 to 22 next month"."""
    if outer.meaning.grain != "month" or first.value >= last.value:
        return None
    return between(day_of(outer.meaning, first.value), day_of(outer.meaning, last.value))


@composed("outer:TERM (dash|comma|in)? inner:WEEKDAY|TERM|MONTH")
def within_what_came_first(utterance: Utterance, inner: Token, outer: Token) -> Term | None:
    """ "Next week on Tuesday", "last year's Q1"."""
    return within(utterance, inner, outer)


@composed(
    "(place:NTH|last|first|third dash? count:N|few? | count:N place:first|last)"
    " unit:UNIT|half|WEEKDAY|weekend (of|in|comma)? (outer:ANY | this whole:UNIT | whole:UNIT)",
    "outer:YEAR comma? place:NTH unit:quarter|semester|half",
    "place:NTH unit:bimester|quarter|trimester|semester|fortnight",
)
def numbered_part(
    utterance: Utterance,
    place: Token,
    unit: Token,
    count: Token | None = None,
    outer: Token | None = None,
    whole: Token | None = None,
) -> Term | None:
    """ "The first half of 2023", "la última semana de marzo", "the first Monday in June"."""
    cycle = whole.symbol if whole else "month" if unit.symbol == "fortnight" else "year"
    if cycle not in ("month", "year") or (outer and outer.meaning.grain == "day"):
        return None
    if place.symbol == "third" and place.text not in ("final", "latter"):
        return None
    large = outer.meaning if outer else Term(lambda day: holding(day, cycle), cycle, cycle)
    number = -1 if place.symbol in ("last", "third") else place.value or 1
    several = (count.value or 3) if count else 7 if unit.text in ("dias", "days") else 1
    several = 2 if not count and unit.text in ("semanas", "weeks", "meses", "months") else several

    def part(span: Span) -> Span:
        if unit.symbol in ("WEEKDAY", "weekend"):
            edge = span.start if number > 0 else span.end - DAY
            opens, length = (5, 2) if unit.symbol == "weekend" else (unit.value, 1)
            return days(edge + relativedelta(weekday=weekday(opens, number)), length)
        ends = [
            nth(span, unit.symbol, number + step * (1 if number > 0 else -1)) for step in (0, several - 1)
        ]
        return Span(min(ends).start, max(ends).end)

    return part_of(
        large, "day" if unit.symbol == "WEEKDAY" else unit.symbol if several == 1 else "range", part
    )


@composed("part:TERM of year:DAY|N")
def part_of_short_year(utterance: Utterance, part: Token, year: Token) -> Term | None:
    """ "El segundo semestre del 24"."""
    named = part.meaning.cycle == "year" and part.meaning.grain in ("quarter", "trimester", "semester")
    if not (named and len(year.text) == 2 and utterance.follows(year, NO_NOUN)):
        return None
    return in_year(part.meaning, full_year(year.value, utterance.said_on))


@composed("unit:week|weekend of inner:TERM|DAY")
def week_holding(utterance: Utterance, unit: Token, inner: Token) -> Term | None:
    if inner.meaning.grain != "day":
        return None
    first = DAY * (5 if unit.symbol == "weekend" else 0)
    return part_of(
        inner.meaning, "week", lambda span: days(holding(span.start, "week").start + first, 7 - first.days)
    )


@composed("which:third|rest|shade of|dash|in? (outer:ANY | unit:week|month|quarter|semester|year (?!of))")
def portion(
    utterance: Utterance, which: Token, outer: Token | None = None, unit: Token | None = None
) -> Term | None:
    if outer and outer.meaning.grain == "day":
        return None
    name = unit.symbol if unit else ""
    if unit and utterance.follows(unit, r" (?:\d|fiscal|en que|in which|following|siguiente)"):
        return None
    large = outer.meaning if outer else fixed(holding(utterance.today, name), name)
    if which.symbol == "shade":  # "Earlier this year", "later in March".
        whole = large.nearest(utterance.today, 183)
        start, end = (utterance.today, whole.end) if which.value else (whole.start, utterance.today + DAY)
        return fixed(Span(start, end) if whole.start <= utterance.today < whole.end else whole, "range")
    if which.symbol == "rest":
        whole = large.nearest(utterance.today, 0)
        return fixed(
            Span(utterance.today, whole.end) if whole.start <= utterance.today < whole.end else whole, "range"
        )
    if which.text in ("start", "end", "inicio", "final", "fin") and not utterance.follows(
        which, " (?:of|de|del) |-"
    ):
        return None
    if unit and name in ("month", "year") and utterance.looks_back(which):
        large = THE_YEAR if name == "year" else Term(lambda day: holding(day, "month"), name, name)
    return part_of(large, "range", lambda span: third(span, which.value))


@composed("count:N? unit:UNIT way:ended|until|to in|to? base:TERM|MONTH")
def period_ended(
    utterance: Utterance, unit: Token, way: Token, base: Token, count: Token | None = None
) -> Term | None:
    """ "The six months ended 30 June". A question means the whole period; a report names only that day."""
    closes = way.symbol == "ended" or way.text.startswith("ending") or (way.text == "to" and count)
    if not (utterance.asking and closes and (count or unit).article) or base.meaning.cycle == "week":
        return None
    number = count.value if count else 1
    return part_of(base.meaning, "range", lambda span: Span(shift(span.end, unit.symbol, -number), span.end))


@composed("count:N? unit:UNIT way:after|before base:TERM|MONTH|YEAR|DAY")
def period_beside(
    utterance: Utterance, unit: Token, way: Token, base: Token, count: Token | None = None
) -> Term | None:
    """ "The 30 days before 1 March", "el día siguiente al 5 de mayo"."""
    several = unit.text.endswith("s") and unit.text != "mes"
    if not (count or unit).article or several != bool(count) or base.meaning.doubt == Doubt.LONGER_PHRASE:
        return None
    if count and utterance.precedes(count, r"\ba $"):
        return None  # "A los 10 días" is the tenth.
    number = count.value if count else 1

    def beside(span: Span) -> Span:
        if way.symbol == "before":
            return Span(shift(span.start, unit.symbol, -number), span.start)
        return Span(span.end, shift(span.end, unit.symbol, number))

    return part_of(base.meaning, "range", beside)


@composed("name:WEEKDAY way:after|before base:TERM")
def weekday_beside(utterance: Utterance, name: Token, way: Token, base: Token) -> Term | None:
    """ "The Monday after Easter"."""

    def beside(span: Span) -> Span:
        if way.symbol == "before":
            return name.meaning.last(span.start, lambda day: day.end <= span.start)
        return name.meaning.first(span.end, lambda day: day.start >= span.end)

    return part_of(base.meaning, "day", beside) if name.article else None


@composed("from|of first:ANY todate")
def up_to_today(utterance: Utterance, first: Token) -> Term:
    return between(first.meaning, fixed(days(utterance.today), "day"))


@composed("lead:in last:ANY")
def from_today(utterance: Utterance, lead: Token, last: Token) -> Term | None:
    """ "De aquí al viernes"."""
    return between(fixed(days(utterance.today), "day"), last.meaning) if "aqui" in lead.text else None


@composed("(name:WEEKDAY comma?)? in? about:more? count:N unit:UNIT way:after|before|from|since base:ANY")
def offset(
    utterance: Utterance,
    count: Token,
    unit: Token,
    way: Token,
    base: Token,
    name: Token | None = None,
    about: Token | None = None,
) -> Term | None:
    """ "Two weeks before 13 May", "3 días a partir de hoy", "for a month from Monday"."""
    if base.meaning.doubt and base.symbol == "DAY":
        return None
    number = -count.value if way.symbol == "before" else count.value
    lasting = way.symbol in ("from", "since") and utterance.precedes(count, r"\b(?:for|por|durante) $")
    lasting = lasting or way.text.startswith(("starting", "beginning"))

    def moved(span: Span) -> Span:
        day = shift(span.start, unit.symbol, number)
        if lasting:
            return Span(span.start, day)
        return name.meaning.place(day) if name else days(day)

    grain = "range" if lasting else ("before" if number < 0 else "after") if about else "day"
    start = base.meaning
    # A week from any Friday is also a Friday, so first settle which Friday is meant.
    if start.cycle == "week" and not lasting:
        start = fixed(start.nearest(utterance.today, 0 if utterance.looks_back(base) else 7), "day")
    return part_of(start, grain, moved)


@composed("(?<=in|of|for) unit:week|month|quarter|semester|year")
def current_unit(utterance: Utterance, unit: Token) -> Term | None:
    """ "Las ventas del mes", at the end of a question."""
    singular = unit.text == "mes" or not unit.text.endswith("s")
    if not (utterance.asking and singular and unit.article and utterance.follows(unit, r"\s*(?:$|[.?!])")):
        return None
    if utterance.precedes(unit, r"\b(?:dias?|days?|mes|month|time|epoca|veces|vez|once|twice|times)\b", 16):
        return None
    return fixed(holding(utterance.today, unit.symbol), unit.symbol)


@composed("after first:ANY and? before last:ANY")
def gap(utterance: Utterance, first: Token, last: Token) -> Term:
    def inside(whole: Span) -> Span:
        start = first.meaning.first(whole.start, lambda span: span.start >= whole.start).end
        end = last.meaning.last(whole.end - DAY, lambda span: span.end <= whole.end).start
        return Span(start, end) if start < end else whole

    return part_of(between(first.meaning, last.meaning), "range", inside)


@composed("lead:between|from|of|since|in? first:ANY link:to|until|dash|and last:ANY")
def span(
    utterance: Utterance, first: Token, link: Token, last: Token, lead: Token | None = None
) -> Term | None:
    one, other = first.meaning, last.meaning
    if link.symbol == "and" and not (lead and lead.symbol == "between"):
        return None
    if {first.symbol, last.symbol} == {"WEEKDAY", "MONTH"}:
        return None
    if "DAY" in (first.symbol, last.symbol):
        if not one.grain == other.grain == "day" or min(one.doubt, other.doubt) == Doubt.LONGER_PHRASE:
            return None
        # "El lunes a 3 clientes" is not a range.
        if last.symbol == "DAY" and other.doubt and not utterance.follows(last, NO_NOUN):
            return None
    elif min(one.doubt, other.doubt) == Doubt.LONGER_PHRASE and not lead:
        return None
    if one.cycle is None and other.cycle is None:
        start, end = one.place(dt.date.min).start, other.place(dt.date.min).end
        if start >= end:
            return None
    return between(one, other)
