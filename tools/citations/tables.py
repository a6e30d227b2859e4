"""The row, the column and the scale that give a table's figure its meaning."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tools.citations.extracts import keywords
from tools.citations.facts import Figure
from tools.language.words import flatten

_SCALES = {
    "miles de millones": 10**9,
    "billions": 10**9,
    "millones": 10**6,
    "millions": 10**6,
    "miles": 10**3,
    "thousands": 10**3,
    "000s": 10**3,
}
_SCALE_NOTE = re.compile(rf"(?:\b(?:in|en) |\((?:\W|usd|eur|us)*|^)({'|'.join(_SCALES)})\b", re.MULTILINE)
_IN_THE_SINGULAR = re.compile(r"(?<=[$£¤]) ?(?:[mb]illion|thousand)\b")
_SCALE_WORD = re.compile(r"\b(?:(billion|bn\b|miles de millones)|(mill?ion|millon|mm?\b)|(thousand|miles))")
_NEVER_SCALED = re.compile(r"per (?:\w+ ){0,2}share|por accion|%|\beps\b")
_TRAILING = re.compile(r"(?:\s+(?:[$£¤]\s*)?(?:[(-]?\d[\d.,]*\s?\)?\s?[%¤]?\)?|-+)(?=\s|$))+\s*$")
_CELL = re.compile(r"[(-]?\d[\d.,]*|(?<!\S)-+(?!\S)")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d|[.,]\d)")
_TOO_GENERAL = {"total", "net", "subtot", "subtotal"}


@dataclass(frozen=True)
class Cell:
    figure: Figure
    line: int
    row: frozenset[str]
    column: frozenset[str]
    """Empty when the heads cannot be lined up with the figures."""
    scale: Decimal | None
    """None when the passage does not say, or has several."""


def scale_named(text: str) -> Decimal | None:
    """The scale that a claim gives once for all its figures, as in "USD millions"."""
    found = _SCALE_WORD.search(re.sub(r"\d ?[a-z]+", "", flatten(text)))
    return Decimal(10) ** (12 - 3 * (found.lastindex or 0)) if found else None


def scales_noted(text: str) -> Iterator[Decimal]:
    """The scales that a text declares for its figures, as with "in thousands"."""
    return (
        Decimal(_SCALES[found[1]])
        for found in _SCALE_NOTE.finditer(_IN_THE_SINGULAR.sub(r"\g<0>s", flatten(text)))
    )


def read_cells(text: str, heading: str, figures: Sequence[Figure]) -> list[Cell]:
    flat = flatten(text)
    notes = set(scales_noted(text)) or set(scales_noted(heading))
    note = notes.pop() if len(notes) == 1 else None
    cells: list[Cell] = []
    heads: list[str] = []
    for number, line in enumerate(re.finditer(r"^.*$", flat, re.MULTILINE)):
        label, spans = _split(line[0])
        texts = [line[0][start:end] for start, end in spans]
        years = _YEAR.findall(line[0])
        if "|" in line[0] and (not heads or (len(years) > 1 and all(map(_YEAR.search, texts)))):
            heads = texts
        elif "|" not in line[0] and len(years) > 1 and len(line[0].split()) < 8 * len(years):
            heads = years
        else:
            lined_up = len(heads) == len(spans) or ("|" in line[0] and len(heads) > len(spans))
            for place, (start, end) in enumerate(spans):
                column = keywords(heads[place]) if lined_up else frozenset()
                for figure in figures:
                    if start <= figure.start - line.start() < end:
                        exempt = figure.unit == "%" or figure.scale > 1 or _NEVER_SCALED.search(label)
                        scale = Decimal(1) if exempt else next(scales_noted(label), note)
                        cells.append(Cell(figure, number, keywords(label), column, scale))
    return cells


def is_misplaced(
    cell: Cell, table: Sequence[Cell], said: frozenset[str], beside: frozenset[str], stated: set[Cell]
) -> bool:
    """Whether a claim gives this cell's figure to another row or column.

    `said` are the claim's keywords, `beside` the year written next to the figure, and `stated` all the
    cells whose figures it gives: a claim may name a row and go on to another's, if it gives both.
    """
    row = [other for other in table if other.line == cell.line]
    if beside and cell.column and not beside & cell.column and any(beside & other.column for other in row):
        return True
    named_columns = [other for other in row if _outdoes(other.column, cell.column, said)]
    column = [other for other in table if other.column == cell.column]
    is_a_total = cell.row <= _TOO_GENERAL
    named_rows = [other for other in column if _outdoes(other.row, cell.row, said) and not is_a_total]
    return any(named and stated.isdisjoint(named) for named in (named_columns, named_rows))


def _split(line: str) -> tuple[str, list[tuple[int, int]]]:
    """A row's label, and where its other cells lie. Cells are parted by bars or, in a PDF, by spaces."""
    if "|" in line:
        found = list(re.finditer(r"(?:^|(?<=\|))[^|]*", line.rstrip(" |")))[line.startswith("|") :]
        return (found[0][0], [each.span() for each in found[1:]]) if found else ("", [])
    trailing = _TRAILING.search(line) if not line.rstrip().endswith((".", ",")) else None
    if not trailing or (":" in line[: trailing.start() - 1] and len(_CELL.findall(trailing[0])) < 2):
        return line, []
    return line[: trailing.start()], [each.span() for each in _CELL.finditer(line, trailing.start())]


def _outdoes(label: frozenset[str], own: frozenset[str], said: frozenset[str]) -> bool:
    """Whether the claim's words `said` name all of `label`, and so more of it than of the cell's `own`."""
    return bool(own and label - _TOO_GENERAL) and label <= said and len(label) > len(own & said)
