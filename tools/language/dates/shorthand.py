"""Date rules that expand shorthand ("YTD", "April 5th and 6th"), so that later rules see plain wordings."""

from dataclasses import replace
from functools import partial

from tools.language.dates.lexicon import SHORTHAND
from tools.language.dates.named import NO_NOUN
from tools.language.dates.rewriting import Rule, Utterance, rule
from tools.language.dates.tokens import Token, tokenize

RULES: list[Rule] = []
shorthand = partial(rule, RULES)

# The next unit down, and how many of those make one.
_SMALLER = {"year": ("month", 12), "month": ("day", 30), "week": ("day", 7)}


@shorthand("name:shorthand")
def spelt_out(utterance: Utterance, name: Token) -> list[Token]:
    plain = SHORTHAND[name.value]
    tokens = [
        replace(token, start=name.start, end=name.end, opening=name.opening)
        for token in tokenize(plain, plain)
    ]
    tokens[0].article = tokens[0].article or name.article
    return tokens


@shorthand(
    "count:N? unit:year|month|week and to? half:half",
    "count:N unit:year and more:N small:month",
    "count:N unit:year|month|week",
)
def in_one_unit(
    utterance: Utterance,
    unit: Token,
    count: Token | None = None,
    half: Token | None = None,
    more: Token | None = None,
    small: Token | None = None,
) -> list[Token] | None:
    """ "Año y medio", "one and a half years" and "a year and 6 months" are 18 months."""
    if count and not (half or more or utterance.flat.endswith(("half", "medio"), 0, count.end)):
        return None
    name, size = _SMALLER[unit.symbol]
    total = (count.value if count else 1) * size + (more.value if more else size // 2)
    return [
        replace(count or unit, symbol="N", text=str(total), value=total),
        replace(half or small or unit, symbol=name, text=f"{name}s", value=0),
    ]


@shorthand("count:N dash? unit:UNIT word:period", "word:period of count:N unit:UNIT (?=ended)")
def period_of_units(utterance: Utterance, count: Token, unit: Token, word: Token) -> list[Token]:
    """ "The last twelve-month period", "el periodo de seis meses terminado en junio"."""
    plural = f"{unit.text.removesuffix('s')}s"
    return [
        replace(count, article=count.article or word.article),
        replace(unit, text=plural, end=max(unit.end, word.end)),
    ]


@shorthand("month:month_name|month_short first:NUMBER (comma NUMBER)* link:and|or last:NUMBER (?!UNIT|of)")
def shared_month(
    utterance: Utterance, month: Token, first: Token, link: Token, last: Token
) -> list[Token] | None:
    """ "April 5th and 6th"."""
    if not (first.value < last.value <= 31 and utterance.follows(last, NO_NOUN)):
        return None
    return [month, first, link, replace(month, start=last.start, end=last.end, opening=last.opening), last]


@shorthand("first:NTH link:and|or|to second:NTH unit:quarter|trimester|semester|half")
def shared_unit(utterance: Utterance, first: Token, link: Token, second: Token, unit: Token) -> list[Token]:
    """ "El primer y el segundo trimestre"."""
    return [first, replace(unit, start=first.start, end=first.end), link, second, unit]


@shorthand(
    "(?<=this|last|next unit:UNIT and|or) way:this|last|previous|next",
    "(?<=unit:UNIT previous|next and|or) way:this|previous|next",
)
def unit_left_out(utterance: Utterance, unit: Token, way: Token) -> list[Token] | None:
    """ "This week or next", "el año pasado y este"."""
    if not utterance.follows(way, r"\s*(?:$|[.,;?!])"):
        return None
    symbol = "previous" if way.symbol == "last" else way.symbol
    return [replace(way, symbol=symbol), replace(unit, start=way.start, end=way.end)]
