"""Disagreements: where two specialists' sources give different figures for the same thing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from tools.language.detection import detect_language
from tools.language.quantities import UNITS, Quantity, Unit, find_quantities
from tools.language.sentences import split_sentences
from tools.language.words import content_words, fold, words
from tools.messages import say
from tools.models.embedder import Embedder
from tools.result import Evidence, Language, Result
from tools.sql.names import database_title
from tools.text.markdown import plain

SAME_SUBJECT = 0.6
"""The least similarity at which two sentences, without their figures, are about the same thing."""
PASSAGES_READ, CLAIMS_COMPARED, MOST_NAMED = 6, 30, 3

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Claim:
    """A figure that one source gives, with the sentence or question that says what it measures."""

    agent: str
    origin: str
    """A citation, or a database's name."""
    subject: str
    said: str
    value: Decimal
    unit: Unit | None
    """None for a database's bare figure, whose unit is somewhere in its question."""

    def measures(self, other: "Claim") -> bool:
        """Whether the two claims are comparable: the same unit, and no clash of currency or year."""
        if self.unit is None or other.unit is None:
            bare, worded = (self, other) if self.unit is None else (other, self)
            return worded.unit is not None and _is_named(worded.unit, bare.subject)
        years, other_years = (set(_YEAR.findall(claim.subject)) for claim in (self, other))
        currencies = {self.unit.currency, other.unit.currency} - {None}
        alike = self.unit.name == other.unit.name and len(currencies) < 2
        return alike and not (years and other_years and years.isdisjoint(other_years))


def disagreements(
    parts: list[Result], evidence: list[Evidence], embedder: Embedder, language: Language
) -> list[str]:
    """A list item for each disagreement, citing `evidence`. Code cannot tell which figure is right."""
    numbers = {(piece.fragment, piece.text): number for number, piece in enumerate(evidence, 1)}
    claims = [claim for part in parts for claim in list(_claims(part, numbers, language))[:CLAIMS_COMPARED]]
    stated = {(claim.agent, claim.subject, claim.value) for claim in claims}
    pairs = [
        (one, other)
        for one, other in combinations(claims, 2)
        if one.agent != other.agent
        and one.origin != other.origin
        and one.measures(other)
        and not {(one.agent, one.subject, other.value), (other.agent, other.subject, one.value)} & stated
    ]
    subjects = list({claim.subject for pair in pairs for claim in pair})
    if not subjects:
        return []
    vectors = dict(
        zip(subjects, embedder.embed([re.sub(r"\d[\d.,]*", "", s) for s in subjects]), strict=True)
    )
    likeness = {pair: float(vectors[pair[0].subject] @ vectors[pair[1].subject]) for pair in pairs}
    against = say(language, "against")
    lines = (
        f"- {plain(one.said)} {one.origin} {against} {plain(other.said)} {other.origin}"
        for one, other in sorted(pairs, key=lambda pair: -likeness[pair])
        if likeness[one, other] >= SAME_SUBJECT
    )
    return list(dict.fromkeys(lines))[:MOST_NAMED]


def _claims(part: Result, numbers: dict[tuple[str, str], int], language: Language) -> Iterator[Claim]:
    agent, sql = part.route[0], part.sql
    if sql and sql.question and len(sql.rows) == len(sql.columns) == 1:
        figure = sql.rows[0][0]
        if isinstance(figure, int | float):
            name = plain(database_title(sql.database).shown(language))
            yield Claim(agent, f"({name})", sql.question, str(figure), Decimal(str(figure)), None)
    for piece in part.evidence[:PASSAGES_READ]:
        origin, written_in = f"[{numbers[piece.fragment, piece.text]}]", detect_language(piece.text)
        sentences = split_sentences(piece.text)
        for sentence in (clause for each in sentences for clause in each.text.split("; ")):
            for quantity in find_quantities(sentence, written_in):
                number, unit, start, end = (
                    quantity if quantity.unit else _with_noun_as_unit(quantity, sentence)
                )
                if unit and not number.ambiguous:
                    yield Claim(agent, origin, sentence, sentence[start:end], number.value, unit)


def _with_noun_as_unit(bare: Quantity, sentence: str) -> Quantity:
    """The quantity with the noun that follows it as its unit ("12 employees"), if there is one."""
    noun = re.match(r"\s?([^\W\d]+)", sentence[bare.end :])
    if not noun or not content_words(noun[1]) or _YEAR.fullmatch(sentence[bare.start : bare.end]):
        return bare
    return bare._replace(unit=Unit(fold(noun[1])[:5]), end=bare.end + noun.end())


def _is_named(unit: Unit, question: str) -> bool:
    return unit.name in fold(question) or unit in map(UNITS.get, words(question))
