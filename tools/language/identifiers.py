"""Identifiers in text (laws, articles, case files, codes, amounts), each with one key however it is spelt.

To match them, look a question's `key` up among a text's `key` and `also`, and fall back on the question's own
`also`.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from tools.language.dates.calendar import MONTH_WORD
from tools.language.numbers import DIGITS, SCALES, SHORT_SCALES, find_numbers, read_digits
from tools.language.quantities import CURRENCY_NAME, CURRENCY_SIGN, SCALE
from tools.language.words import EURO, FUNCTION_WORDS, flatten
from tools.result import Language


class Identifier(NamedTuple):
    key: str
    start: int
    end: int
    kind: Literal["reference", "code", "amount"]
    also: tuple[str, ...] = ()
    """Broader keys, the nearest first."""


_LABELS = {
    "ley": r"ley(?:es)?(?: organica| nacional| provincial| federal)?|(?:organic |public )?laws?",
    "decreto": r"(?:real )?decreto(?:[ -]ley| legislativo| supremo)?|(?:royal )?decree|dnu|dto|rdl?",
    "resolucion": r"resolucion(?: general)?|resolution",
    "reglamento": r"(?:reglamento|regulation)(?: \((?:ue|eu|ce|ec)\))?",
    "directiva": r"(?:directiva|directive)(?: \((?:ue|eu|ce|ec)\))?",
    "convenio": r"convenio colectivo|cct",
    "sentencia": r"sentencia|judge?ment|sts|stc",
    "expediente": r"expediente|expte|exp|legajo|autos|causa|caso|case|file|docket|matter",
    "factura": r"factura|fra|invoice",
    "pedido": r"pedido|orden de compra|(?:purchase )?order",
    "poliza": r"poliza|policy",
    "contrato": r"contrato|contract",
    "ticket": r"ticket|incidencia|siniestro|reclamo|claim",
    "id": r"dni|nif|cif|nie|cui[tl]|rut|ruc|ein|ssn|tax id|pasaporte|passport",
    "iso": r"iso(?:/iec)?",
    "niif": r"niif|ifrs",
}
# Labels that are also verbs or everyday nouns ("causa 3 bajas", "el contrato 2019"). After one of them, a
# short number or a year is not an identifier.
_EVERYDAY = re.compile("caus|cas|file|matter|autos|order|pedido|polic|contra|claim|reclamo|exp$|laws|leyes")
_SIGN = r"(?:n(?:um(?:ero|ber)?|ro|o)?\.? ?º?\.?|#)"
_MONEY = rf"{CURRENCY_NAME}\b"
_SCALES = SCALES["es"] | SCALES["en"] | SHORT_SCALES | {"mil millones": 10**9}
_ARTICLE = r"\d{1,4}(?:\.\d{1,3}){0,2}º?(?: ?(?:bis|ter|quater)\b)?"

_CANDIDATE = re.compile(
    r"(?<![a-z0-9])(?:"
    rf"(?:arts?|articulos?|articles?|§§?)\.?\s?{_SIGN}?\s?(?P<articles>{_ARTICLE}"
    rf"(?:(?:, |,? (?:y|e|and) ){_ARTICLE}(?!\d| (?:d[ia]|mes|ano|year|month))){{0,12}})(?!\d)"
    rf"|(?P<label>{'|'.join(_LABELS.values())})\.?:? ?(?P<sign>{_SIGN})? ?"
    r"(?P<number>\d{1,12}(?:[./:-]\d{1,12}){0,4}+)(?:-?(?P<letter>[a-z]))?(?![a-z0-9%]|,\d)"
    rf"|(?P<before>{CURRENCY_SIGN} ?)?(?<!\d[.,/-])(?P<digits>(?>{DIGITS}))"
    rf"(?: ?(?P<scale>{SCALE})| ?(?P<short>k|mm?|mn|bn?)\b)?"
    rf"(?P<after> ?(?:de )?(?:{_MONEY}|{CURRENCY_SIGN}(?! ?\d)))?(?(before)|(?![a-z0-9]|[./-]\d|-[a-z]))"
    r"|(?P<spaced>[a-z]{2,4} \d{4}[ /-]\d{1,6})(?![a-z0-9%-]|[.,/:]\d)"
    r"|(?:[a-z]{1,6}[_-]){0,3}[a-z]{0,6}\d[a-z0-9]{0,30}(?:[_/-][a-z]{0,6}\d[a-z0-9]{0,20}){0,6}(?:-[a-z]\b)?"
    rf"|(?P<money>{_MONEY}))"
)
_WORTH_READING = re.compile(r"\d|pesos|euros|dol[al]")
_PART = re.compile(r"\d+|[a-z]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CALENDAR = re.compile(
    rf"{MONTH_WORD}"
    r"|[fc]y|[qthsw]|fq|de|del|to|al|pre|post|mid|early|late|year|ano|week|st|nd|rd|th|[ap]m|hs|z|top"
)
_COUNTED = re.compile(r" ?(?:%|(?:dias?|days?|mes(?:es)?|months?|anos?|years?|veces|times|de \w+ de \d)\b)")
_STATUTE = re.compile(
    r"(?:,? (?:inc(?:iso)?|ap(?:artado)?|parr(?:afo)?)\.? ?\w{1,2}\b\)?|\.?\(?[a-z]\))?"
    r",? \(?(?:(?:de la|del|de|of the|of) )?"
    r"(?:(?:ley|law) (?:n\S{0,4} )?(?P<law>\d[\d./]{0,10}\d)"
    r"|(?P<name>(?:ley|codigo|estatuto|constitucion|reglamento)(?: [a-z]+){1,7})"
    r"|(?P<initials>(?:[a-z]\.){2,5}|[a-z]{2,6}\b))"
)
_LINKS = {"de", "del", "la", "las", "los", "y"}


def find_identifiers(text: str) -> list[Identifier]:
    """The identifiers, in order. Not years, dates, periods (`FY2018`, `Q2`) or short names (`10-K`, `3M`)."""
    return list(_identifiers(text))


@lru_cache(maxsize=1)  # A passage is read for its terms, and straight away for its dates.
def _identifiers(text: str) -> tuple[Identifier, ...]:
    flat = flatten(text)
    if not _WORTH_READING.search(flat):
        return ()
    found: list[Identifier] = []
    position = 0
    while match := _CANDIDATE.search(flat, position):
        if match["articles"]:
            new = list(_articles(match, text))
        elif match["digits"]:
            new = _amount(match)
        elif match["money"]:
            new = _amount_in_words(match)
        else:
            new = _reference(match) if match["label"] else _code(match, text)
        found += new
        # A refused label or prefix may still be followed by an amount.
        retry = not new and (match["label"] or match["spaced"])
        position = match.start() + len(retry.split()[0]) if retry else match.end()
    return tuple(found)


def _plain(number: str) -> str:
    """`24.013` as `24013`, and `0001-0042` as `1/42`."""
    parts = [part.lstrip("0") or "0" for part in re.split("[./:-]", re.sub(r"\.(?=\d{3}\b)", "", number))]
    return "/".join(parts)


def _reference(match: re.Match[str]) -> list[Identifier]:
    label, number = match["label"], match["number"]
    kind = next(kind for kind, pattern in _LABELS.items() if re.fullmatch(pattern, label))
    if not match["sign"]:
        slight = len(number) < 3 or _YEAR.fullmatch(number)
        dated = re.fullmatch(r"\d\d?([/-])\d\d?\1(\d\d){1,2}|\d{4}-\d\d-\d\d", number)
        if dated or _COUNTED.match(match.string, match.end()) or (slight and _EVERYDAY.match(label)):
            return []
        if re.match(rf" (?:{_MONEY}|{SCALE}|{EURO})", match.string[match.end() : match.end() + 15]):
            return []
    if kind == "id":
        digits, letter = "".join(_PART.findall(number)), match["letter"] or ""
        return [Identifier(digits + letter, *match.span(), "code", _bare(digits) if letter else ())]
    plain = _plain(number)
    first, _, rest = plain.partition("/")
    also = _bare(plain)
    if _YEAR.fullmatch(rest):
        also = (f"{kind}:{first}/{rest[2:]}", *also, f"{kind}:{first}")
    return [
        Identifier(f"{kind}:{plain}{match['letter'] or ''}", match.start(), match.end(), "reference", also)
    ]


def _bare(number: str) -> tuple[str, ...]:
    """The number as a key by itself, but only if it is too long to be a count or a year."""
    return (number,) if len(number.partition(".")[0]) >= 5 else ()


def _articles(match: re.Match[str], text: str) -> Iterator[Identifier]:
    statute, end = _statute(match, text)
    for article in re.findall(_ARTICLE, match["articles"]):
        number = re.sub(r"[ º]|\.(?=\d{3}\b)", "", article)
        numbers = dict.fromkeys([number, number.partition(".")[0]])
        keys = [f"art:{each}{suffix}" for suffix in dict.fromkeys([statute, ""]) for each in numbers]
        yield Identifier(keys[0], match.start(), end, "reference", tuple(keys[1:]))


def _statute(article: re.Match[str], text: str) -> tuple[str, int]:
    """The key suffix for the law that an article belongs to (its number or initials), and where that ends."""
    match = _STATUTE.match(article.string, article.end())
    if match and match["law"]:
        return f":{_plain(match['law'])}", article.end()
    if match and match["name"]:
        initials, end = "", match.start("name")
        for word in _PART.finditer(match.string, *match.span("name")):
            if word[0] in _LINKS:
                continue
            if initials and not text[word.start()].isupper():
                break
            initials, end = initials + word[0][0], word.end()
        if len(initials) > 1:
            return f":{initials}", end
    elif match:
        initials, written = match["initials"].replace(".", ""), text[slice(*match.span("initials"))]
        shouting = text[article.start() : article.start() + 2].isupper() and initials in FUNCTION_WORDS["es"]
        if (sum(map(str.isupper, written)) > 1 and not shouting) or not re.search("[aeiouy]", initials):
            return f":{initials}", match.end()
    return "", article.end()


def _amount(match: re.Match[str]) -> list[Identifier]:
    digits, scale = match["digits"], match["scale"] or match["short"]
    money = match["before"] or match["after"]
    if not money and (len(digits) < 5 if not scale else match["short"]):
        return []
    value = read_digits(digits) * _SCALES.get(scale, 1)
    if scale in SCALES["en"] and re.fullmatch(r"\d+\.\d{3}", digits) and digits[0] != "0":
        value /= 1000
    if money or scale:
        return [_money(value, *match.span())]
    number = f"{value.normalize():f}"
    return [Identifier(key, *match.span(), "amount", (f"amount:{key}",)) for key in _bare(number)]


def _amount_in_words(match: re.Match[str]) -> list[Identifier]:
    start = max(match.start() - 100, 0)
    before = match.string[start : match.start()]
    language: Language = "en" if match[0].startswith(("dollar", "pound")) else "es"
    numbers = find_numbers(before, language) or find_numbers(before, "en")
    if not numbers or numbers[-1].ambiguous or before[numbers[-1].end :] not in (" ", " de "):
        return []
    return [_money(numbers[-1].value, start + numbers[-1].start, match.end())]


def _money(value: Decimal, start: int, end: int) -> Identifier:
    number = f"{value.normalize():f}"
    return Identifier(f"amount:{number}", start, end, "amount", _bare(number))


def _code(match: re.Match[str], text: str) -> list[Identifier]:
    parts = _PART.findall(match[0])
    letters = [part for part in parts if part.isalpha()]
    numbers = [part for part in parts if part.isdigit()]
    digits = "".join(numbers)
    if not letters:
        return _numeric_code(match, numbers)
    if re.fullmatch(r"[a-z]?-?\d{7,8}-?[a-z]?", match[0]):  # A tax id, often typed without its letters.
        return [Identifier("".join(parts), *match.span(), "code", (digits,))]
    capitals = text[slice(*match.span())].isupper()
    if match["spaced"]:
        initials = capitals or numbers[1][0] == "0" or not re.search("[aeiouy]", letters[0])
        word = any(letters[0] in words for words in FUNCTION_WORDS.values())
        if word or not initials or not _YEAR.fullmatch(numbers[0]) or _YEAR.fullmatch(numbers[1]):
            return []
    # "Q22023" is a quarter and its year, run together.
    longest = 5 if letters == ["q"] and _YEAR.fullmatch(digits[1:]) else 4
    calendar = all(_CALENDAR.fullmatch(part) for part in letters) and max(map(len, numbers)) <= longest
    if calendar or (parts[0].isdigit() and len(digits) < 6):
        return []
    if len(numbers) == 1:
        named_year = _YEAR.fullmatch(digits) and (not capitals or len(letters[0]) > 4)
        if (
            named_year
            or len(digits) < 2
            or (len(digits) == 2 and digits[0] != "0" and not 1 < len(letters[0]) < 5)
        ):
            return []
    if letters == ["iso"]:
        return [Identifier(f"iso:{numbers[0]}", *match.span(), "reference")]
    key = "-".join(part.lstrip("0") or "0" for part in parts)
    also = _bare(_plain("/".join(numbers))) if len(numbers) > 1 or not _YEAR.fullmatch(digits) else ()
    return [Identifier(key, *match.span(), "code", also)]


def _numeric_code(match: re.Match[str], numbers: list[str]) -> list[Identifier]:
    """`39/2015`, `0001-00004567` or `20-12345678-9`, but no date, fraction or range."""
    if [len(number) for number in numbers] in ([2, 8, 1], [3, 2, 4], [2, 7]):
        return [Identifier("".join(numbers), *match.span(), "code")]
    years = [number for number in numbers if _YEAR.fullmatch(number)]
    others = [number for number in numbers if number not in years]
    if len(numbers) == 2 and len(years) == 1:
        serial = len(others[0]) > 2 or (numbers[0] == others[0] and int(others[0]) > 12 and "/" in match[0])
    else:
        serial = any(len(number) > 2 and (number[0] == "0" or len(numbers) > 2) for number in others)
    return [Identifier(_plain(match[0]), *match.span(), "code")] if serial and len(numbers) > 1 else []
