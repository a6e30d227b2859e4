"""Date rules that count from the day on which something is said: "yesterday", "last week", "2 years ago"."""

from functools import partial

from tools.language.dates.rewriting import Rule, Utterance, rule
from tools.language.dates.terms import DAY, Doubt, Span, Term, days, fixed, holding, part_of, shift, third
from tools.language.dates.tokens import Token

RULES: list[Rule] = []
relative = partial(rule, RULES)

FEW = 4
# What makes a length of time a term in a contract, and not a date.
_A_TERM = r"\b(?:plazo|termino|deber?\w*|pag\w+|abon\w+|must|shall|payable|pay|paid|within)\b[^.;]*$"
_FROM_AN_EVENT = r" (?:a|al|de|del|desde|contad\w+|tras|of|from|after|to|following)\b(?! \d| las \d)"


@relative("name:near|now")
def nearby_day(utterance: Utterance, name: Token) -> Term | None:
    if (
        name.text == "manana"
        and utterance.precedes(name, r"\b(?:de|por) $")
        and utterance.precedes(name, "turno|hora")
    ):
        return None
    doubt = Doubt.LONGER_PHRASE if name.symbol == "now" else Doubt.NONE
    return fixed(days(utterance.today + DAY * name.value), "day", doubt)


@relative("same of|in? way:last|previous|next unit:UNIT", "same of|in? unit:UNIT way:previous|next")
def same_day(utterance: Utterance, way: Token, unit: Token) -> Term:
    return fixed(days(shift(utterance.today, unit.symbol, 1 if way.symbol == "next" else -1)), "day")


@relative("name:closing (of? year:YEAR)?")
def closing(utterance: Utterance, name: Token, year: Token | None = None) -> Term | None:
    unit = ("month", "quarter", "year")[name.value]
    if year:
        return part_of(year.meaning, "range", lambda span: third(span, 2)) if unit == "year" else None
    return fixed(third(holding(utterance.today, unit), 2), "range", Doubt.PREPOSITION)


@relative("(sofar this? unit:UNIT | this? unit:UNIT dash? todate)")
def so_far(utterance: Utterance, unit: Token) -> Term:
    return fixed(Span(holding(utterance.today, unit.symbol).start, utterance.today + DAY), "range")


@relative(
    "(way:last|previous|next (N dash|to|or)? count:N|few unit:UNIT|hour"
    " | count:N way:last|previous|next unit:UNIT"
    " | count:N unit:UNIT way:last|previous|next) (?!of|in ANY|this|last|previous|next|UNIT)"
    " (and|comma more:N small:UNIT)? (and|comma yet:N smaller:UNIT)?"
)
def stretch(utterance: Utterance, way: Token, count: Token, unit: Token, **extra: Token) -> Term | None:
    """ "The last 10 days" reach back ten days and include today. Quarters and fiscal years are whole ones."""
    plural = unit.text.split()[0].endswith("s") or unit.text.endswith("s")
    if not plural or (way.start > unit.start and utterance.follows(way, _FROM_AN_EVENT)):
        return None
    if way.symbol != "next" and utterance.follows(unit, r" (?:de|del|of) "):
        return None
    sign, number, name = 1 if way.symbol == "next" else -1, count.value or FEW, unit.symbol
    if name == "hour":
        name, number = "day", -(-number // 24) if unit.text[0] == "h" else 0
    if name in ("quarter", "trimester", "semester") or unit.value:
        ends = holding(utterance.today, name, sign), holding(utterance.today, name, sign * number)
        return fixed(Span(min(ends).start, max(ends).end), "range")
    far = shift(utterance.today, name, sign * number)
    for amount, size in (("more", "small"), ("yet", "smaller")):
        if size in extra:
            far = shift(far, extra[size].symbol, sign * extra[amount].value)
    first, last = (utterance.today, far) if sign > 0 else (far, utterance.today)
    return fixed(Span(first, last + DAY), "range")


@relative(
    "(this? way:this|last|previous|next unit:UNIT (?!of|in ANY|this|last|previous|next|UNIT)"
    " | this? unit:UNIT way:previous|next|this (?!UNIT|ANY))"
)
def neighbouring_unit(utterance: Utterance, way: Token, unit: Token) -> Term | None:
    name, last = unit.symbol, max(way, unit, key=lambda token: token.end)
    definite = way.symbol == "last" and (way.article or way.text.startswith("ultim") or way.text == "past")
    anchored = way.text.startswith(("sig", "ant", "pen", "pre", "pri", "fol")) or definite
    if name == "day" and utterance.follows(unit, r" \d"):
        return None  # "El pasado día 5".
    if (anchored and utterance.follows(last, _FROM_AN_EVENT)) or (
        definite and name == "day" and unit.text[-1] != "s"
    ):
        return None
    today, sign = utterance.today, {"this": 0, "next": 1}.get(way.symbol, -1)
    if unit.text.split()[0] in ("dias", "days", "semanas", "weeks", "meses", "months", "anos", "years"):
        if way.symbol == "this" and unit.text not in ("dias", "semanas"):
            return None
        far = shift(today, name, (sign or -1) * (7 if name == "day" else 3))
        return fixed(Span(min(today, far), max(today, far) + DAY), "range")
    if definite and name in ("week", "fortnight", "month", "year", "decade") and not unit.value:
        return fixed(Span(shift(today, name, -1), today + DAY), "range")
    return fixed(holding(today, name, sign * (1 + way.value)), name)


@relative("count:N unit:UNIT ago base:TERM", "base:TERM hace count:N unit:UNIT")
def anniversary(utterance: Utterance, count: Token, unit: Token, base: Token) -> Term | None:
    """ "A week ago today", "a year ago this week", "hoy hace un año"."""
    if not base.text.startswith(("today", "yesterday", "this ", "hoy", "ayer")):
        return None
    grain = base.meaning.grain
    return part_of(
        base.meaning, grain, lambda span: holding(shift(span.start, unit.symbol, -count.value), grain)
    )


@relative(
    "(between? hace between|few? least:N dash|to|or|and | hace about:less|more? few?)"
    " count:N|few unit:UNIT|hour",
    "((between least:N and | least:N dash|to|or) | about:less|more|in?) count:N|few unit:UNIT|hour ago",
)
def ago(
    utterance: Utterance,
    count: Token,
    unit: Token,
    about: Token | None = None,
    least: Token | None = None,
) -> Term | None:
    """ "Two months ago". Nobody means one exact day by that, so it is the whole of that month."""
    if (about and about.symbol == "in" and about.text != "over") or (least and least.value >= count.value):
        return None
    today, name = utterance.today, unit.symbol
    if name == "hour":
        return fixed(days(today - DAY * (count.value // 24 if unit.text[0] == "h" else 0)), "day")
    then = shift(today, name, -(count.value or 2 * FEW))
    if least:
        return fixed(Span(holding(then, name).start, holding(today, name, -least.value).end), "range")
    if count.symbol == "few" or (about and about.symbol == "less"):
        return fixed(Span(then, today + DAY), "range")
    if about:
        return fixed(days(then), "before")
    if utterance.precedes(count, r"\b(?:desde hace|since) $"):
        return fixed(days(then), "day")
    return fixed(holding(then, name), name)


@relative(
    "(name:WEEKDAY comma?)? lead:in count:N|few unit:UNIT (?!of|from|since|after|before|next|previous|ended)"
    " (in name:WEEKDAY)?"
)
def ahead(
    utterance: Utterance, lead: Token, count: Token, unit: Token, name: Token | None = None
) -> Term | None:
    """ "In 4 weeks", unless it tells how long something took or may take."""
    if not (lead.value or lead.text in ("en", "in")) or count.article or unit.symbol == "workday":
        return None
    if utterance.looks_back(lead) or utterance.precedes(lead, _A_TERM, 60):
        return None
    if utterance.follows(unit, " (?:contad|habil|a contar|corrid|following)"):
        return None
    if count.symbol == "few":
        far = shift(utterance.today, unit.symbol, 2 * FEW)
        return (
            fixed(Span(utterance.today, far + DAY), "range") if lead.value or count.text == "a few" else None
        )
    day = shift(utterance.today, unit.symbol, count.value)
    return fixed(name.meaning.place(day) if name else days(day), "day")


@relative("(count:N | (?<!N)) unit:UNIT way:before|after|shade (?!ANY|N|UNIT)")
def before_or_after_today(
    utterance: Utterance, unit: Token, way: Token, count: Token | None = None
) -> Term | None:
    """ "The week before", "tres días después", where nothing says before what."""
    if not utterance.follows(way, r"\s*(?:$|[.,;?!])") or not (count or unit.article == "the"):
        return None
    if count and (
        utterance.precedes(count, _A_TERM, 60)
        or not (way.value or way.symbol == "after")
        or not utterance.asking
    ):
        return None
    number = (count.value if count else 1) * (1 if way.value or way.symbol == "after" else -1)
    return fixed(
        holding(shift(utterance.today, unit.symbol, number), "day" if count else unit.symbol), "range"
    )
