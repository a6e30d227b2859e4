"""Rows as people read them: numbers in the reader's notation, and a chart where one suits."""

import re
from collections.abc import Sequence
from typing import Any

from tools.result import Chart, Language
from tools.sql.catalog import name_words

MOST_BARS = 30
MOST_POINTS = 500
LONGEST_CELL = 200
_LABELS = frozenset({"id", "year", "ano", "anio", "month", "mes", "code", "codigo", "zip", "postal", "phone"})
_MOMENT = re.compile(r"(19|20)\d\d(-Q?\d\d?(-\d\d.*)?)?")


def spell(cell: object, language: Language, column: str = "") -> str:
    if cell is None or isinstance(cell, bool):
        return {None: "", True: "sí" if language == "es" else "yes", False: "no"}[cell]
    if not isinstance(cell, int | float) or (isinstance(cell, int) and _is_label(column)):
        return str(cell) if len(str(cell)) <= LONGEST_CELL else f"{str(cell)[:LONGEST_CELL]}…"
    # A whole number of four digits may be a year.
    grouped = "," if abs(cell) >= 10_000 or cell != int(cell) else ""
    if isinstance(cell, int) or cell.is_integer():
        text = f"{int(cell):{grouped}}"
    elif abs(cell) < 0.01:
        text = f"{cell:.4g}"
    else:
        text = re.sub(r"(\.\d\d\d??)0+$", r"\1", f"{cell:{grouped}.4f}")
    return text.translate(str.maketrans(",.", ".,")) if language == "es" else text


def suitable_chart(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Chart | None:
    """One row for each label or moment, and nothing beside it but figures."""
    if len(columns) < 2 or len(set(columns)) < len(columns) or not 2 <= len(rows) <= MOST_POINTS:
        return None
    labels, *figures = zip(*rows, strict=True)
    numeric = all(type(cell) in (int, float, type(None)) for cells in figures for cell in cells)
    if not numeric or any(map(_is_label, columns[1:])) or len(set(map(str, labels))) < len(rows):
        return None
    if all(_MOMENT.fullmatch(str(label)) for label in labels) and len(rows) > 2:
        return Chart(kind="line", x=columns[0], y=list(columns[1:]))
    return Chart(kind="bar", x=columns[0], y=list(columns[1:])) if len(rows) <= MOST_BARS else None


def _is_label(column: str) -> bool:
    """Of a number that names something, and is no amount."""
    parts = name_words(column)
    return (
        "(" not in column
        and not _LABELS.isdisjoint(parts)
        and not {"per", "por", "this", "este"} & set(parts)
    )
