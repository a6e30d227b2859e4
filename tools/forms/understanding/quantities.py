"""Numbers and amounts in a message. What follows a number tells which field it is for."""

import dataclasses
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from tools.forms.form import Field
from tools.forms.understanding.labels import FieldLabel, labels_of
from tools.forms.understanding.message import FormContext, Mention, Message
from tools.forms.understanding.vocabulary import COMMON, CURRENCIES, DAYS, HEADCOUNT, MONEY, UNITS, roots
from tools.language.numbers import Number, find_numbers
from tools.language.quantities import quantity_of

NEVER = -9.0
_GLUED = re.compile(r"(?:st|nd|rd|th|º)\b|[:/@]\w|-\d|[a-z]+\d")
_ALONE = re.compile(
    r"\b(?:(?:just|only) (?:for )?(?:me|myself)|(?:by|for) myself|solo (?:yo|para mi)|yo sol[oa])\b"
)
_ONE = re.compile(r"\b(?:an?(?: single)?|single)(?= [a-z])")
_CENTS = re.compile(r" (euros |pesos |dolares )?con ")
_MORE = re.compile(
    r"( \w+)? (more|mas|others?|extra|additional|besides me|aparte de mi|ademas de mi)\b(?! (or|o) )"
)
_FEWER = re.compile(r"( \w+)? (less|fewer|menos)\b(?! (than|de)\b)")
_ADDING = re.compile(r"\b(add|another|anade|suma|agrega) $")
_REMOVING = re.compile(r"\b(remove|drop|take off|quita|resta) $")
_SHIFT = re.compile(r" \w+ (earlier|later|sooner|antes|despues|mas tarde)\b(?! del?\b)")
_CORRECTING = re.compile(
    r"\b(make (it|that)|change|actually|i meant?|cambia\w*|que sean|fueron|en realidad)\b"
)
_COUNTING = frozenset({"for", "of", "just", "are", "para", "somos", "seremos"})


def find_quantities(message: Message, situation: FormContext) -> Iterator[Mention]:
    fields, labels = situation.fields("integer", "number"), labels_of(situation.form)
    if _CORRECTING.search(message.flat):
        situation = dataclasses.replace(situation, correcting=True)
    numbers = [number for number in _numbers(message, situation) if message.is_free(number.start, number.end)]
    for number in numbers:
        said, following = message.flat[number.start : number.end], message.after(number.end, 3)
        sign = _sign(message, number)
        nouns = [sign] if sign else _nouns(following)
        unit = {"%": "share"}.get(sign, MONEY) if sign else _unit(nouns)
        leading = message.before(number.start, 2)
        article = said in ("a", "an", "un", "una") or (said == "one" and not _COUNTING & {*leading[:1]})
        leaning = {
            field.name: _leaning(field, labels[field.name], unit, nouns, leading, situation)
            for field in fields
        }
        if article:
            leaning = _as_one(said, nouns, leading, leaning, situation)
        counted = bool(unit) or max(leaning.values(), default=0) >= 2
        # "Two days earlier" moves a date, and counts nothing.
        if _is_part_of_a_name(message, number, counted) or _SHIFT.match(message.flat, number.end):
            continue
        readings = {
            name: _readings(number, situation.form.fields[name], labels[name], unit, nouns)
            for name in leaning
        }
        step = _step(message, number)
        for name, values in readings.items() if step else ():
            # "Two more" may be the total or be added to it, and "two others" leaves out the speaker.
            if base := situation.values.get(name, labels[name].about == HEADCOUNT):
                values[:0] = [base + step * value for value in values if isinstance(base, int | float)]
        if readings or not article:
            yield Mention("number", number.start, number.end, readings, leaning)
    for alone in _ALONE.finditer(message.flat) if not numbers else ():
        counts = [field.name for field in fields if labels[field.name].about == HEADCOUNT]
        yield Mention("number", *alone.span(), {name: [1] for name in counts}, dict.fromkeys(counts, 1.0))


def _sign(message: Message, number: Number) -> str | None:
    """A number's unit when it is not a word after it: "%", "$" or a currency's code."""
    _, unit, start, end = quantity_of(number, message.flat)
    if not unit or (start == number.start and message.flat[end - 1].isalpha()):
        return None
    return (unit.currency or unit.name).lower()


def _step(message: Message, number: Number) -> int:
    """1 or -1 where the number may be how much to add or to take away."""
    for step, before, after in ((1, _ADDING, _MORE), (-1, _REMOVING, _FEWER)):
        if before.search(message.flat, 0, number.start) or after.match(message.flat, number.end):
            return step
    return 0


def _as_one(
    said: str, nouns: list[str], leading: list[str], leaning: dict[str, float], situation: FormContext
) -> dict[str, float]:
    """The leanings of an article read as 1, lowered so that any real number wins.

    An article counts only before a measure ("a week") or the thing that was asked for.
    """
    unit, labels = _unit(nouns), labels_of(situation.form)
    alone = said == "one" and not nouns and not {"the", "that", "this", "which"} & {*leading[:1]}
    measure = (
        said == "one" or unit not in (None, HEADCOUNT, "rooms") or nouns[:1] in (["persona"], ["person"])
    )
    return {
        name: lean - 0.5
        for name, lean in leaning.items()
        if labels[name].about != MONEY
        and ((lean >= 2 and measure) or (name in situation.asked and (lean >= 2 or alone)))
    }


def _numbers(message: Message, situation: FormContext) -> list[Number]:
    """The numbers in a message. A short reply does not show its language, so both are tried."""
    found = find_numbers(message.text, situation.language)
    if len(message.words) <= 3:
        found = found or find_numbers(message.text, "en" if situation.language == "es" else "es")
    for whole, cents in list(pairwise(found)):
        if (
            _CENTS.fullmatch(message.flat, whole.end, cents.start)
            and cents.value < 100
            and not _nouns(message.after(cents.end, 1))
        ):
            place = found.index(cents)
            found[place - 1 : place + 1] = [Number(whole.value + cents.value / 100, whole.start, cents.end)]
    if situation.language == "en":
        articles = [Number(Decimal(1), *match.span()) for match in _ONE.finditer(message.flat)]
        for article in articles:
            scaled = any(0 <= number.start - article.end <= 1 for number in found)
            counted = _unit(message.after(article.end, 1)) and "of" not in message.after(article.end, 2)
            found += [article] if counted and not scaled else []
    return found


def _nouns(following: list[str]) -> list[str]:
    if following[:2] in (["of", "us"], ["de", "nosotros"]):
        return ["people"]
    rest = following[1:] if following[:1] in (["more"], ["de"]) else following
    end = next((n for n, word in enumerate(rest) if word in COMMON and not _unit([word])), len(rest))
    return rest[: min(end, 2)]


def _unit(nouns: list[str]) -> str | None:
    return next((unit for word in nouns for unit, members in UNITS.items() if word in members), None)


def _leaning(
    field: Field,
    label: FieldLabel,
    unit: str | None,
    nouns: list[str],
    leading: list[str],
    situation: FormContext,
) -> float:
    """How strongly a number's unit and nouns point to this field."""
    if roots(" ".join(nouns)) & label.named or (unit and unit == label.about):
        return 3
    if unit:
        return (
            1
            if unit == MONEY and field.kind == "number" and not label.about
            else NEVER
            if label.about
            else -1
        )
    if nouns:
        return 2 if roots(" ".join(nouns)) & label.described else -0.25
    if label.about == HEADCOUNT and _COUNTING & {*leading[:1]}:
        return 1
    # In a correction, a field that is filled is as likely to be meant as one that is empty.
    corrected = situation.correcting * (0.75 + 0.5 * (field.name in situation.values))
    return 0.5 * (len(situation.fields("integer", "number")) == 1) + corrected


def _is_part_of_a_name(message: Message, number: Number, counted: bool) -> bool:
    """Whether a number is part of a name or code: "12 Mill Lane", "Apollo 13", "3rd", "PO-17"."""
    before, after = message.text[: number.start], message.text[number.end :]
    if _GLUED.match(after) or re.search(r"(\w-|[^\W\d]|[#/])$", before[-2:]):
        return not counted or bool(_GLUED.match(after))
    inside = message.within(number.start, number.end)
    previous = message.within(0, number.start)[-1:] if before.endswith(" ") else []
    follows_name = any(
        word.clause == inside[0].clause
        and message.is_capitalised(word)
        and message.is_free(word.start, word.end)
        for word in previous
    )
    begins_name = re.match(r" (?!I\b)([A-ZÁÉÍÓÚ]|\d+(st|nd|rd|th)\b)", after) and message.after(number.end, 1)
    return not counted and bool(follows_name or begins_name or message.is_capitalised(inside[0]))


def _readings(
    number: Number, field: Field, label: FieldLabel, unit: str | None, nouns: list[str]
) -> list[int | float]:
    currency = next((code for code, names in CURRENCIES.items() if names & {*nouns}), None)
    currency = "USD" if nouns == ["$"] and label.currency in ("EUR", "GBP") else currency
    if label.currency and currency not in (None, label.currency):
        return []
    values = [number.value]
    if number.other is not None:
        # Money and counts have no third decimal, so for them `1.500` and `1,500` both mean thousands.
        if MONEY in (unit, label.about) or field.kind == "integer":
            values = [max(number.value, number.other, key=abs)]
        elif number.ambiguous:
            values.append(number.other)
    if label.about == DAYS and nouns[:1] and nouns[0].startswith(("week", "semana")):
        values = [value * (1 if roots(nouns[0]) & label.named else 7) for value in values]
    return [int(value) if value == int(value) else float(value) for value in values]
