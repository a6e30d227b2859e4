"""Clause numbers in a contract: the clauses that a text contains, and the clauses that it refers to."""

import re
from collections.abc import Iterator

from tools.language.numbers import CARDINALS, ORDINALS
from tools.language.words import flatten

NOUNS = "clausula estipulacion apartado articulo punto seccion clause section article paragraph"

_TENS = {"decim": 10, "vigesim": 20, "trigesim": 30, "cuadragesim": 40}
_UNITS = "|".join(word for word, number in ORDINALS.items() if number < 10)
_WORDS = CARDINALS["es"] | CARDINALS["en"] | ORDINALS
_COMPOUND = rf"({'|'.join(_TENS)})[oa](?:[ -]?({_UNITS}|ctav[oa]))?"
_ORDINAL = rf"(?:{re.sub(r'[(](?![?])', '(?:', _COMPOUND)}|{'|'.join(ORDINALS)})\b"
_FIGURES = r"\d\d?(?:\.\d\d?)*(?!\d|[.,/:]\d)"
_NUMBER = rf"(?:{_FIGURES}|{_ORDINAL})"
_NOUN = rf"(?:(?:{NOUNS.replace(' ', '|')})(?:e?s)?|cl\.)"
_OPENS = re.compile(rf"[#*\s]*(?:{_NOUN} ({_NUMBER})|({_NUMBER})(?:\S?[.):–-]|(?<=\.\d) |$))")
_CITES = re.compile(
    rf"\b{_NOUN} ?(?:n\S{{1,5}} )?((?:{_NUMBER}|[a-z]+\b)(?:\S?(?:,| y| e| and) {_NUMBER})*)"
    rf"|\b({_ORDINAL}) {_NOUN}\b"
)


def set_out(text: str, headings: str | None = None) -> set[str]:
    """The numbers, in figures, of the clauses that begin in the text: "7.", "UNDÉCIMA.-", "Clause 4.2"."""
    lines = [(headings or "").rpartition(" · ")[2], *text.splitlines()]
    openings = (_OPENS.match(flatten(line[:60])) for line in lines)
    return {in_figures(found[1] or found[2]) for found in openings if found}


def referred_to(text: str) -> set[str]:
    return {number for _, numbers in references(text) for number in numbers}


def references(text: str) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """Each reference's span and numbers. A heading, as "Clause 7. Subletting", is not a reference."""
    flat = flatten(text)
    for found in _CITES.finditer(flat):
        said = re.findall(rf"{_NUMBER}|^[a-z]+", found[1] or found[2])
        numbers = [number for number in map(in_figures, said) if number[0].isdigit()]
        opens_a_line = not text[text.rfind("\n", 0, found.start()) + 1 : found.start()].strip("#* ")
        if numbers and not (opens_a_line and re.match(r"\S? ?(?:[.:–—-]|$)", flat[found.end() :])):
            yield found.span(), numbers


def overlap(some: set[str], others: set[str]) -> bool:
    """Whether a clause of one set equals or contains a clause of the other, as 4 contains 4.2."""
    return any(f"{a}.".startswith(f"{b}.") or b.startswith(f"{a}.") for a in some for b in others)


def in_figures(number: str) -> str:
    if compound := re.fullmatch(_COMPOUND, number):
        unit = ORDINALS.get(compound[2], 8) if compound[2] else 0  # "decimoctava" shares its "o".
        return str(_TENS[compound[1]] + unit)
    return str(_WORDS.get(number, number))
