"""Rules that count from the day on which something is said."""

from functools import partial

from tools.language.dates.rewriting import Rule, Scene, rule
from tools.language.dates.terms import DAY, Doubt, Span, Term, days, fixed, holding, part_of, shift, third
from tools.language.dates.tokens import Token

RULES: list[Rule] = []
relative = partial(rule, RULES)

FEW = 4
# What makes a length of time a term in a contract, and not a date.
_A_TERM = r"\b(?:plazo|termino|deber?\w*|pag\w+|abon\w+|must|shall|payable|pay|paid|within)\b[^.;]*$"
_FROM_AN_EVENT = r" (?:a|al|de|del|desde|contad\w+|tras|of|from|after|to|following)\b(?! \d| las \d)"


@relative("name:near|now")
def nearby_day(scene: Scene, name: Token) -> Term | None:
    if (
        name.text == "manana"
        and scene.precedes(name, r"\b(?:de|por) $")
        and scene.precedes(name, "turno|hora")
    ):
        return None
    doubt = Doubt.COMPANY if name.symbol == "now" else Doubt.NONE
    return fixed(days(scene.today + DAY * name.value), "day", doubt)


@relative("same of|in? way:last|previous|next unit:UNIT", "same of|in? unit:UNIT way:previous|next")
def same_day(scene: Scene, way: Token, unit: Token) -> Term:
    return fixed(days(shift(scene.today, unit.symbol, 1 if way.symbol == "next" else -1)), "day")


@relative("name:closing (of? year:YEAR)?")
def closing(scene: Scene, name: Token, year: Token | None = None) -> Term | None:
    unit = ("month", "quarter", "year")[name.value]
    if year:
        return part_of(year.meaning, "range", lambda span: third(span, 2)) if unit == "year" else None
    return fixed(third(holding(scene.today, unit), 2), "range", Doubt.PREPOSITION)


@relative("(sofar this? unit:UNIT | this? unit:UNIT dash? todate)")
def so_far(scene: Scene, unit: Token) -> Term:
    return fixed(Span(holding(scene.today, unit.symbol).start, scene.today + DAY), "range")


@relative(
    "(way:last|previous|next (N dash|to|or)? count:N|few unit:UNIT|hour"
    " | count:N way:last|previous|next unit:UNIT"
    " | count:N unit:UNIT way:last|previous|next) (?!of|in ANY|this|last|previous|next|UNIT)"
    " (and|comma more:N small:UNIT)? (and|comma yet:N smaller:UNIT)?"
)
def stretch(scene: Scene, way: Token, count: Token, unit: Token, **extra: Token) -> Term | None:
    """ "The last 10 days" reach back ten days and include today. Quarters and fiscal years are whole ones."""
    plural = unit.text.split()[0].endswith("s") or unit.text.endswith("s")
    if not plural or (way.start > unit.start and scene.follows(way, _FROM_AN_EVENT)):
        return None
    if way.symbol != "next" and scene.follows(unit, r" (?:de|del|of) "):
        return None
    sign, number, name = 1 if way.symbol == "next" else -1, count.value or FEW, unit.symbol
    if name == "hour":
        name, number = "day", -(-number // 24) if unit.text[0] == "h" else 0
    if name in ("quarter", "trimester", "semester") or unit.value:
        ends = holding(scene.today, name, sign), holding(scene.today, name, sign * number)
        return fixed(Span(min(ends).start, max(ends).end), "range")
    far = shift(scene.today, name, sign * number)
    for amount, size in (("more", "small"), ("yet", "smaller")):
        if size in extra:
            far = shift(far, extra[size].symbol, sign * extra[amount].value)
    first, last = (scene.today, far) if sign > 0 else (far, scene.today)
    return fixed(Span(first, last + DAY), "range")


@relative(
    "(this? way:this|last|previous|next unit:UNIT (?!of|in ANY|this|last|previous|next|UNIT)"
    " | this? unit:UNIT way:previous|next|this (?!UNIT|ANY))"
)
def neighbouring_unit(scene: Scene, way: Token, unit: Token) -> Term | None:
    name, last = unit.symbol, max(way, unit, key=lambda token: token.end)
    definite = way.symbol == "last" and (way.article or way.text.startswith("ultim") or way.text == "past")
    anchored = way.text.startswith(("sig", "ant", "pen", "pre", "pri", "fol")) or definite
    if name == "day" and scene.follows(unit, r" \d"):
        return None  # "El pasado día 5".
    if (anchored and scene.follows(last, _FROM_AN_EVENT)) or (
        definite and name == "day" and unit.text[-1] != "s"
    ):
        return None
    today, sign = scene.today, {"this": 0, "next": 1}.get(way.symbol, -1)
    if unit.text.split()[0] in ("dias", "days", "semanas", "weeks", "meses", "months", "anos", "years"):
        if way.symbol == "this" and unit.text not in ("dias", "semanas"):
            return None
        far = shift(today, name, (sign or -1) * (7 if name == "day" else 3))
        return fixed(Span(min(today, far), max(today, far) + DAY), "range")
    if definite and name in ("week", "fortnight", "month", "year", "decade") and not unit.value:
        return fixed(Span(shift(today, name, -1), today + DAY), "range")
    return fixed(holding(today, name, sign * (1 + way.value)), name)


@relative("count:N unit:UNIT ago base:TERM", "base:TERM hace count:N unit:UNIT")
def anniversary(scene: Scene, count: Token, unit: Token, base: Token) -> Term | None:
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
    scene: Scene,
    count: Token,
    unit: Token,
    about: Token | None = None,
    least: Token | None = None,
) -> Term | None:
    """Nobody means one exact day by "two months ago", so it is that month."""
    if (about and about.symbol == "in" and about.text != "over") or (least and least.value >= count.value):
        return None
    today, name = scene.today, unit.symbol
    if name == "hour":
        return fixed(days(today - DAY * (count.value // 24 if unit.text[0] == "h" else 0)), "day")
    then = shift(today, name, -(count.value or 2 * FEW))
    if least:
        return fixed(Span(holding(then, name).start, holding(today, name, -least.value).end), "range")
    if count.symbol == "few" or (about and about.symbol == "less"):
        return fixed(Span(then, today + DAY), "range")
    if about:
        return fixed(days(then), "before")
    if scene.precedes(count, r"\b(?:desde hace|since) $"):
        return fixed(days(then), "day")
    return fixed(holding(then, name), name)


@relative(
    "(name:WEEKDAY comma?)? lead:in count:N|few unit:UNIT (?!of|from|since|after|before|next|previous|ended)"
    " (in name:WEEKDAY)?"
)
def ahead(scene: Scene, lead: Token, count: Token, unit: Token, name: Token | None = None) -> Term | None:
    """ "In 4 weeks", unless it tells how long something took or may take."""
    if not (lead.value or lead.text in ("en", "in")) or count.article or unit.symbol == "workday":
        return None
    if scene.looks_back(lead) or scene.precedes(lead, _A_TERM, 60):
        return None
    if scene.follows(unit, " (?:contad|habil|a contar|corrid|following)"):
        return None
    if count.symbol == "few":
        far = shift(scene.today, unit.symbol, 2 * FEW)
        return fixed(Span(scene.today, far + DAY), "range") if lead.value or count.text == "a few" else None
    day = shift(scene.today, unit.symbol, count.value)
    return fixed(name.meaning.place(day) if name else days(day), "day")


@relative("(count:N | (?<!N)) unit:UNIT way:before|after|shade (?!ANY|N|UNIT)")
def before_or_after_today(scene: Scene, unit: Token, way: Token, count: Token | None = None) -> Term | None:
    """ "The week before", "tres días después", where nothing says before what."""
    if not scene.follows(way, r"\s*(?:$|[.,;?!])") or not (count or unit.article == "the"):
        return None
    if count and (
        scene.precedes(count, _A_TERM, 60) or not (way.value or way.symbol == "after") or not scene.asking
    ):
        return None
    number = (count.value if count else 1) * (1 if way.value or way.symbol == "after" else -1)
    return fixed(holding(shift(scene.today, unit.symbol, number), "day" if count else unit.symbol), "range")
