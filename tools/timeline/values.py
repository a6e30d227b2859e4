"""The values that a clause gives: amounts, percentages, lengths of time, days, people and addresses."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tools.language.dates.terms import DAY
from tools.language.dates.windows import Mention
from tools.language.identifiers import find_identifiers
from tools.language.names import Name
from tools.language.numbers import find_numbers
from tools.language.quantities import LENGTH, UNITS, find_quantities
from tools.language.words import blanked, content_words, flatten
from tools.timeline import vocabulary as says
from tools.timeline.parties import find_entities

ValueKind = Literal["amount", "percent", "length", "date", "person", "text"]

_REPLACED = re.compile(
    r"\b(?:en (?:lugar|vez) del?|antes|ya no es|no(?: es| son)?|instead of|not|previously|formerly"
    r"|up from|down from"
    r"|sustituye a|reemplaza a|replaces|replacing|over from|sube|baja|aumenta(?: en)?|(?:aumento|subida) del?"
    r"|(?:increase|rise) of|(?:up|down|rises|increases?d?|reduced) by)(?: de| el| la| un| los)? ?$"
)
_MATTER = re.compile(r"\b(?:caso|asunto|expediente|cuenta|cliente|proyecto|del?|con|the|of|for|case|with) $")
_CURRENCY_BEFORE = re.compile(r"(?:[a-z]{3} |[^\w\s:]+ ?)$(?<!now )(?<!son )(?<!are )")
_LINKED = re.compile(r"(?:\b(?:es|son|de|a|en|is|are|of|to|at|be|now|from)|:) $")


class StatedValue(NamedTuple):
    kind: ValueKind
    key: str
    start: int
    end: int


def read_values(
    text: str, attribute: str | None, where: tuple[int, int], dates: list[Mention]
) -> list[StatedValue]:
    """A clause's values, one of each kind. `where` is the span in `text` of the word for `attribute`."""
    flat = flatten(text)
    return _final(_values(text, flat, attribute, where, dates), flat)


def amounts(text: str) -> list[StatedValue]:
    return [
        StatedValue("amount", found.key.removeprefix("amount:"), found.start, found.end)
        for found in find_identifiers(text)
        if found.kind == "amount"
    ]


def is_given_outright(value: StatedValue, flat: str) -> bool:
    before_its_currency = _CURRENCY_BEFORE.sub("", flat[: value.start])
    return bool(_LINKED.search(before_its_currency))


def without(text: str, parts: Sequence[StatedValue | Mention | Name]) -> str:
    return blanked(text, ((part.start, part.end) for part in parts), "·")


def without_holders(text: str) -> str:
    """`text` without the names of the people who handle a case, which leaves the names of the cases."""
    return without(text, [name for name in find_entities(text) if not _is_matter(text, name)])


def _is_matter(text: str, name: Name) -> bool:
    before = flatten(text[: name.start])
    holds = re.search(r"(?:cargo|manos|lugar|vez) de $|instead of $", before) and "caso" in before
    named = re.search(r"(?:handles?|handling|over|lleva) $", before) and any(
        find_entities(text[: name.start])
    )
    return bool((_MATTER.search(before) and not holds) or named)


def _values(
    text: str, flat: str, attribute: str | None, where: tuple[int, int], dates: list[Mention]
) -> list[StatedValue]:
    if attribute in says.WRITTEN:
        written = re.search(r"(?:\b(?:es|is|sera|a|to|en)\b|:) (?:ahora |now )?(.+)", flat[where[1] :])
        key = written and " ".join(content_words(written[1]))
        return [StatedValue("text", key, where[1] + written.start(1), len(text))] if written and key else []
    if attribute == "holder":
        people = (name for name in find_entities(text) if not _is_matter(text, name))
        return [StatedValue("person", " ".join(sorted(name.words)), name.start, name.end) for name in people]

    taken: list[StatedValue | Mention] = [*dates]
    identifiers = find_identifiers(text)
    values = amounts(text)
    for length in LENGTH.finditer(flatten(without(text, taken))):
        count = find_numbers(length["count"], "es") or find_numbers(length["count"], "en")
        unit = UNITS[length["unit"]].name[0]
        values.append(StatedValue("length", f"{count[0].value}{unit}", *length.span()))
    taken += [*values, *(StatedValue("text", "", found.start, found.end) for found in identifiers)]
    for number, measure, _, _ in find_quantities(without(text, taken), "es"):
        key = f"{number.value.normalize():f}"
        if measure and measure.name == "%":
            values.append(StatedValue("percent", key, number.start, number.end))
        elif text[number.start].isdigit() and (
            number.start == where[1] + 1 or _LINKED.search(flat[: number.start])
        ):
            values += (
                [StatedValue("amount", key, number.start, number.end)] if attribute not in says.DATED else []
            )
    if attribute in says.DATED and not values:
        for mention in dates:
            # In "moved from 3 March to 10 March", the range's far end is the new day.
            moved = says.CHANGE.search(flat) and re.search(r" (?:al|to) ", flat[mention.start : mention.end])
            day = mention.span.end - DAY if moved else mention.span.start
            values.append(StatedValue("date", day.isoformat(), mention.start, mention.end))
    return sorted(values, key=lambda value: value.start)


def _final(values: list[StatedValue], flat: str) -> list[StatedValue]:
    """One value a kind: the new one of "from 900 to 950" or "950 instead of 900", never a difference."""
    final: dict[ValueKind, StatedValue] = {}
    for value in values:
        before = flat[: value.start]
        if _REPLACED.search(before):
            continue
        onward = (
            re.search(
                r"\b(?:al?|to|sino|ahora|now|(?:replaced|substituted) (?:by|with)|sustitu\w+ por)\b",
                flat[final[value.kind].end : value.start + 4],
            )
            if value.kind in final
            else True
        )
        if onward:
            final[value.kind] = value
    return list(final.values())
