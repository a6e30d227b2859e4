"""Numbers as people write them: `1.234,5`, `1,234.5`, `600 mil`, `treinta y dos`, `two and a half`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tools.language.words import flatten
from tools.result import Language


class Number(NamedTuple):
    value: Decimal
    start: int
    end: int
    ambiguous: bool = False
    """It has another reading: `1,500` in Spanish, `1.500` in English, or `una`, which may be an article."""
    other: Decimal | None = None
    """Its value in the other notation, where that differs."""


def numbered(names: str, start: int, step: int = 1) -> dict[str, int]:
    """Map the words in `names` to numbers that count up from `start`. Words joined by `|` share a number."""
    return {
        name: start + step * place for place, group in enumerate(names.split()) for name in group.split("|")
    }


CARDINALS: dict[Language, dict[str, int]] = {
    "es": numbered(
        """cero un|uno|una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
        dieciseis diecisiete dieciocho diecinueve veinte veintiun|veintiuno|veintiuna veintidos veintitres
        veinticuatro veinticinco veintiseis veintisiete veintiocho veintinueve""",
        0,
    )
    | numbered("treinta cuarenta cincuenta sesenta setenta ochenta noventa cien|ciento", 30, 10)
    | numbered(
        """doscientos|doscientas trescientos|trescientas cuatrocientos|cuatrocientas quinientos|quinientas
        seiscientos|seiscientas setecientos|setecientas ochocientos|ochocientas novecientos|novecientas""",
        200,
        100,
    ),
    "en": numbered(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen""",
        0,
    )
    | numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
ORDINALS = numbered(
    """primer|primero|primera|first segundo|segunda|second tercer|tercero|tercera|third
        cuarto|cuarta|fourth quinto|quinta|fifth sexto|sexta|sixth septimo|septima|seventh
        octavo|octava|eighth noveno|novena|ninth decimo|decima|tenth
        undecimo|undecima|eleventh duodecimo|duodecima|twelfth
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
    1,
) | {"thirtieth": 30}
# A Spanish "billón" is a million millions.
SCALES: dict[Language, dict[str, int]] = {
    "es": {"mil": 10**3, "millon": 10**6, "millones": 10**6, "billon": 10**12, "billones": 10**12},
    "en": {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}

DIGITS = (
    r"(?:[1-9]\d{0,2}(?:(?:\.\d{3}){1,6}(?:,\d{1,9})?|(?:,\d{3}){1,6}(?:\.\d{1,9})?"
    r"|(?:[ ']000){1,4}(?:[.,]\d{1,2})?)(?!\d)|\d{1,24}(?:[.,]\d{1,9})?(?!\d))"
)
_TOKEN = re.compile(rf"(?<!\d){DIGITS}|[a-z]+")
_EITHER_NOTATION = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_HALVES = (("y", "medio"), ("y", "media"), ("and", "a", "half"))
_HALF = Decimal("0.5")
_LONGEST = 24


def read_digits(digits: str) -> Decimal:
    """The value of a match of `DIGITS`, in either notation.

    A lone mark before three digits separates thousands.
    """
    digits = digits.replace(" ", "").replace("'", "")
    *groups, last = re.split("[.,]", digits)
    two_marks = "." in digits and "," in digits
    if groups and (two_marks or (len(groups) == 1 and not _EITHER_NOTATION.fullmatch(digits))):
        return Decimal(f"{''.join(groups)}.{last}")
    return Decimal("".join(groups) + last)


def read_words(words: Sequence[str], language: Language, first: Decimal | None = None) -> tuple[Decimal, int]:
    """The number that `words` begin with, and how many of them it takes.

    `first` is a number in digits that came just before them, as 600 does in "600 mil".
    """
    cardinals, scales = CARDINALS[language], SCALES[language]
    total, group, taken = Decimal(0), first or Decimal(0), 0
    room = 1000 if first is None else 0  # What may still be added: "veinte" leaves room for less than ten.
    last_scale = 0
    for place, word in enumerate(words):
        if word in cardinals and cardinals[word] < room:
            value = cardinals[word]
            group += value
            room = 100 if value >= 100 else 10 if value >= 20 and value % 10 == 0 else 0
        elif word == "hundred" and language == "en" and group < 100:
            group, room = (group or Decimal(1)) * 100, 100
        elif word in scales and scales[word] != last_scale:
            if scales[word] > last_scale:
                total, group = Decimal(0), total + group
            last_scale = scales[word]
            total += (group or 1) * last_scale
            group, room = Decimal(0), 1000
        elif taken == place > 0 and ((word == "y" and room == 10) or (word == "and" and room >= 100)):
            continue
        else:
            break
        taken = place + 1
    for half in _HALVES:
        if (taken or first) and tuple(words[taken : taken + len(half)]) == half:
            scale = scales.get(words[taken - 1], 1) if taken else 1
            return total + group + _HALF * scale, taken + len(half)
    return total + group, taken


def find_numbers(text: str, language: Language) -> list[Number]:
    flat = flatten(text)
    tokens = list(_TOKEN.finditer(flat))
    found: list[Number] = []
    for place, token in enumerate(tokens):
        word = token[0]
        starts = word[0].isdigit() or word in CARDINALS[language] or word in SCALES[language]
        if starts and not (found and token.start() < found[-1].end):
            found.append(_number(flat, tokens[place : place + _LONGEST], language))
    return found


def _number(flat: str, tokens: list[re.Match[str]], language: Language) -> Number:
    head, start = tokens[0][0], tokens[0].start()
    words = [head]
    for before, token in pairwise(tokens):
        if flat[before.end() : token.start()] not in ("", " ", "-", "\n"):
            break
        words.append(token[0])
    if not head[0].isdigit():
        value, taken = read_words(words, language)
        if flat.endswith(("medio ", "half a "), 0, start) and head in SCALES[language]:
            return Number(value * _HALF, start - (6 if language == "es" else 7), tokens[taken - 1].end())
        return Number(value, start, tokens[taken - 1].end(), taken == 1 and head in ("un", "una"))

    plain = read_digits(head)
    value, taken = read_words(words[1:], language, plain)
    short = words[1] if len(words) > 1 and not taken and tokens[1].start() == tokens[0].end() else ""
    if short in ("k", "bn") or (short in SHORT_SCALES and flat.endswith(("$", "¤", "£"), 0, start)):
        value, taken = value * SHORT_SCALES[short], 1
    if flat.endswith("-", 0, start) and flat[max(start - 2, 0) : start - 1] in ("", " ", "(", "\t"):
        value, start = -value, start - 1
    end = tokens[taken].end()
    if not _EITHER_NOTATION.fullmatch(head):
        return Number(value, start, end)
    if language == "en" and "." in head:
        return Number(value / 1000, start, end, True, value)
    return Number(value, start, end, language == "es" and "," in head, value / 1000)
