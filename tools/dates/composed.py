"""Rules that count from today, and rules that build one phrase out of others."""

import datetime as dt
from dataclasses import replace
from functools import partial

from dateutil.relativedelta import relativedelta, weekday

from tools.dates.named import NO_NOUN, THE_YEAR
from tools.dates.rewriting import Rule, Scene, rule
from tools.dates.tense import read_tense
from tools.dates.terms import (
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
from tools.dates.tokens import Token

RULES: list[Rule] = []
composed = partial(rule, RULES)

FEW = 4
# What makes a length of time a term in a contract, and not a date.
_A_TERM = r"\b(?:plazo|termino|deber?\w*|pag\w+|abon\w+|must|shall|payable|pay|paid|within)\b[^.;]*$"
_FROM_AN_EVENT = r" (?:a|al|de|del|desde|contad\w+|tras|of|from|after|to|following)\b(?! \d| las \d)"


@composed("name:near|now")
def nearby_day(scene: Scene, name: Token) -> Term | None:
    if (
        name.text == "manana"
        and scene.precedes(name, r"\b(?:de|por) $")
        and scene.precedes(name, "turno|hora")
    ):
        return None
    doubt = Doubt.COMPANY if name.symbol == "now" else Doubt.NONE
    return fixed(days(scene.today + DAY * name.value), "day", doubt)


@composed("(sofar this? unit:UNIT | this? unit:UNIT todate | ytd)")
def so_far(scene: Scene, unit: Token | None = None) -> Term:
    return fixed(
        Span(holding(scene.today, unit.symbol if unit else "year").start, scene.today + DAY), "range"
    )


@composed(
    "(way:last|previous|next count:N|few unit:UNIT|hour | count:N way:last|previous|next unit:UNIT"
    " | count:N unit:UNIT way:last|previous|next) (?!of|in ANY|this|last|previous|next|UNIT)"
    " (and|comma N small:UNIT)? (and N smaller:UNIT)?"
)
def stretch(scene: Scene, way: Token, count: Token, unit: Token, **smaller: Token) -> Term | None:
    """ "The last 10 days" include today. Quarters and longer units are whole ones."""
    plural = unit.text.split()[0].endswith("s") or unit.text.endswith("s")
    if not plural or (way.start > unit.start and scene.follows(way, _FROM_AN_EVENT)):
        return None
    if way.symbol != "next" and scene.follows(unit, r" (?:de|del|of) "):
        return None
    sign, number, name = 1 if way.symbol == "next" else -1, count.value or FEW, unit.symbol
    if name == "hour":
        name, number = "day", 1 + (-(-number // 24) if unit.text[0] == "h" else 0) - (sign > 0)
    if name in ("quarter", "trimester", "semester"):
        ends = holding(scene.today, name, sign), holding(scene.today, name, sign * number)
        return fixed(Span(min(ends).start, max(ends).end), "range")
    far = shift(scene.today, name, sign * number)
    for extra in smaller.values():
        far = shift(far, extra.symbol, sign * _count_before(scene, extra))
    first, last = (scene.today, far) if sign > 0 else (far + DAY, scene.today)
    return fixed(Span(first, last + DAY), "range")


def _count_before(scene: Scene, unit: Token) -> int:
    from tools.text.numbers import find_numbers

    word = scene.flat[max(unit.start - 20, 0) : unit.start].split()[-1]
    found = find_numbers(word, "es") or find_numbers(word, "en")
    return int(found[0].value) if found else 1


@composed(
    "(this? way:this|last|previous|next unit:UNIT (?!of|in ANY|this|last|previous|next|UNIT) | this? unit:UNIT way:previous|next|this (?!UNIT|ANY))"
)
def neighbouring_unit(scene: Scene, way: Token, unit: Token) -> Term | None:
    name, last = unit.symbol, max(way, unit, key=lambda token: token.end)
    definite = way.symbol == "last" and (way.article or way.text.startswith("ultim") or way.text == "past")
    anchored = way.text.startswith(("sig", "ant", "pre", "pri", "fol")) or definite
    if (anchored and scene.follows(last, _FROM_AN_EVENT)) or (
        definite and name == "day" and unit.text[-1] != "s"
    ):
        return None
    today, sign = scene.today, {"this": 0, "next": 1}.get(way.symbol, -1)
    if unit.text.split()[0] in ("dias", "days", "semanas", "weeks", "meses", "months", "anos", "years"):
        if way.text == "these":
            return None
        far = shift(today, name, (sign or -1) * (7 if name == "day" else 3))
        return fixed(Span(min(today, far + DAY), max(today, far) + DAY), "range")
    if definite and name in ("week", "fortnight", "month", "year", "decade"):
        return fixed(Span(shift(today, name, -1) + DAY, today + DAY), "range")
    return fixed(holding(today, name, sign * (1 + way.value)), name)


@composed(
    "(this? way:this|last|previous|next term:ANY (?!of|in ANY) | term:ANY way:previous|next|last (?!UNIT|ANY))"
)
def neighbouring_occurrence(scene: Scene, way: Token, term: Token) -> Term | None:
    meaning = term.meaning
    if meaning.cycle is None or (term.symbol == "DAY" and not term.text[0].isdigit()):
        return None
    if term.symbol == "DAY" and not (way.symbol in ("next", "previous") and scene.follows(term, NO_NOUN)):
        return None
    if way.start > term.start and way.text in ("last", "next", "past") and not scene.follows(way, NO_NOUN):
        return None
    today = scene.today
    # In English "next Friday" is next week's. "El próximo viernes" and "this coming Friday" are the nearest.
    if way.symbol == "next" and way.text == "next" and meaning.cycle == "week":
        span = meaning.place(shift(today, "week", 1))
    elif way.symbol == "next":
        span = meaning.first(today, lambda span: span.start > today)
    elif way.symbol != "this":
        span = meaning.last(today, lambda span: span.end <= today)
    elif meaning.grain == "season":
        span = meaning.nearest(today, 0 if read_tense(scene.text, term.start) == "past" else 180)
    elif meaning.cycle == "week" and (tense := read_tense(scene.text, term.start)):
        span = meaning.nearest(today, 0 if tense == "past" else 7)
    else:
        span = meaning.place(today)
    return fixed(span, meaning.grain)


@composed(
    "(inner:TERM|MONTH (of|in|comma|MARK)? outer:YEAR | outer:YEAR MARK? inner:TERM|MONTH (?!of|MARK? YEAR))"
)
@composed("(?<!DAY) inner:ANY (of|in|comma)? outer:TERM")
def within(scene: Scene, inner: Token, outer: Token) -> Term | None:
    """ "March of last year", "Q2 2023", "Tuesday next week", "the 15th of last month"."""
    small, large = inner.meaning, outer.meaning
    if small.cycle != large.grain:
        return None
    if (
        inner.symbol == "DAY"
        and small.doubt
        and not (inner.article and scene.follows(inner, " (?:de|del|of) "))
    ):
        return None
    return part_of(large, small.grain, lambda span: small.place(span.start))


@composed("(outer:TERM (dash|comma|in)? inner:WEEKDAY)")
def weekday_after_week(scene: Scene, inner: Token, outer: Token) -> Term | None:
    return within(scene, inner, outer)


@composed("this|next|last|previous? name:WEEKDAY comma|dash? date:TERM|DAY")
def weekday_and_date(scene: Scene, name: Token, date: Token) -> Term | None:
    """The date decides. A bare day is looked for on that weekday."""
    meaning = date.meaning
    if meaning.grain != "day" or meaning.cycle == "week" or (date.text.isalpha() and not date.article):
        return None
    if " -" in scene.flat[name.end : date.start] and not meaning.cycle:
        return None

    def on_that_weekday(span: Span) -> Span:
        if span.start.weekday() != name.value:
            raise ValueError("another weekday")
        return span

    return (
        part_of(meaning, "day", on_that_weekday)
        if date.symbol == "DAY"
        else replace(meaning, doubt=Doubt.NONE)
    )


@composed(
    "(place:NTH|last|first count:N? | count:N place:first|last) unit:UNIT|half|WEEKDAY (of|in|comma)? (outer:ANY | this whole:UNIT | whole:UNIT)"
)
@composed("place:NTH unit:bimester|quarter|trimester|semester|fortnight")
def numbered_part(
    scene: Scene,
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
    large = outer.meaning if outer else Term(lambda day: holding(day, cycle), cycle, cycle)
    number = -1 if place.symbol == "last" else place.value or 1
    several = count.value if count else 7 if unit.text in ("dias", "days") else 1
    several = 2 if not count and unit.text in ("semanas", "weeks", "meses", "months") else several

    def part(span: Span) -> Span:
        if unit.symbol == "WEEKDAY":
            edge = span.start if number > 0 else span.end - DAY
            return days(edge + relativedelta(weekday=weekday(unit.value, number)))
        ends = [
            nth(span, unit.symbol, number + step * (1 if number > 0 else -1)) for step in (0, several - 1)
        ]
        return Span(min(ends).start, max(ends).end)

    return part_of(
        large, "day" if unit.symbol == "WEEKDAY" else unit.symbol if several == 1 else "range", part
    )


@composed("unit:week|weekend of inner:TERM|DAY")
def week_holding(scene: Scene, unit: Token, inner: Token) -> Term | None:
    if inner.meaning.grain != "day":
        return None
    return part_of(inner.meaning, "week", lambda span: holding(span.start, "week"))


@composed("which:third|rest of|dash|in? (outer:ANY | unit:week|month|quarter|semester|year (?!of))")
def portion(scene: Scene, which: Token, outer: Token | None = None, unit: Token | None = None) -> Term | None:
    if outer and outer.meaning.grain == "day":
        return None
    name = unit.symbol if unit else ""
    if unit and scene.follows(unit, r" (?:\d|fiscal|en que|in which|following|siguiente)"):
        return None
    large = outer.meaning if outer else fixed(holding(scene.today, name), name)
    if which.symbol == "rest":
        return fixed(Span(scene.today, large.nearest(scene.today, 0).end), "range")
    if which.text in ("start", "end", "final", "fin") and not scene.follows(which, " (?:of|de|del) |-"):
        return None
    if unit and name in ("month", "year"):
        large = THE_YEAR if name == "year" else Term(lambda day: holding(day, "month"), name, name)
    return part_of(large, "range", lambda span: third(span, which.value))


@composed(
    "(hace about:less|more? count:N|few unit:UNIT|hour | about:less|more? count:N|few unit:UNIT|hour ago)"
)
def ago(scene: Scene, count: Token, unit: Token, about: Token | None = None) -> Term | None:
    """Nobody means one exact day by "two months ago", so it is that month."""
    today, name = scene.today, unit.symbol
    if name == "hour":
        return fixed(days(today - DAY * (count.value // 24 if unit.text[0] == "h" else 0)), "day")
    then = shift(today, name, -(count.value or 2 * FEW))
    if count.symbol == "few" or (about and about.symbol == "less"):
        return fixed(Span(then, today + DAY), "range")
    if about:
        return fixed(days(then), "before")
    if scene.precedes(count, r"\b(?:desde hace|since) $"):
        return fixed(days(then), "day")
    return fixed(holding(then, name), name)


@composed("(name:WEEKDAY comma?)? in? about:more? count:N unit:UNIT way:after|before|from|since base:ANY")
def offset(
    scene: Scene,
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
    lasting = way.symbol in ("from", "since") and scene.precedes(count, r"\b(?:for|por|durante) $")
    lasting = lasting or way.text.startswith(("starting", "beginning"))

    def moved(span: Span) -> Span:
        day = shift(span.start, unit.symbol, number)
        if lasting:
            return Span(span.start, day)
        return name.meaning.place(day) if name else days(day)

    grain = "range" if lasting else ("before" if number < 0 else "after") if about else "day"
    return part_of(base.meaning, grain, moved)


@composed(
    "(name:WEEKDAY comma?)? lead:in count:N unit:UNIT (?!of|from|since|after|before|next|previous) (in name:WEEKDAY)?"
)
def ahead(scene: Scene, lead: Token, count: Token, unit: Token, name: Token | None = None) -> Term | None:
    """ "In 4 weeks", unless it tells how long something took or may take."""
    if not (lead.value or lead.text in ("en", "in")) or count.article or unit.symbol == "workday":
        return None
    if read_tense(scene.text, lead.start) == "past" or scene.precedes(lead, _A_TERM, 60):
        return None
    if scene.follows(unit, " (?:contad|habil|a contar|corrid|following)"):
        return None
    day = shift(scene.today, unit.symbol, count.value)
    return fixed(name.meaning.place(day) if name else days(day), "day")


@composed("lead:between|from|of|since|in? first:ANY link:to|until|dash|and last:ANY")
def span(scene: Scene, first: Token, link: Token, last: Token, lead: Token | None = None) -> Term | None:
    one, other = first.meaning, last.meaning
    if link.symbol == "and" and not (lead and lead.symbol == "between"):
        return None
    if "DAY" in (first.symbol, last.symbol):
        if not one.grain == other.grain == "day" or min(one.doubt, other.doubt) == Doubt.COMPANY:
            return None
        # "El lunes a 3 clientes" goes nowhere.
        if last.symbol == "DAY" and other.doubt and not scene.follows(last, NO_NOUN):
            return None
    elif min(one.doubt, other.doubt) == Doubt.COMPANY and not lead:
        return None
    if one.cycle is None and other.cycle is None:
        start, end = one.place(dt.date.min).start, other.place(dt.date.min).end
        if start >= end:
            return None
    return between(one, other)
