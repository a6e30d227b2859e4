"""Rows as people read them: a table with numbers in the reader's notation, and a chart where one suits."""

import re
from collections.abc import Sequence
from typing import Any

from tools.messages import say
from tools.result import Chart, Language
from tools.sql.catalog import name_words
from tools.sql.queries.engines import Rows
from tools.text.markdown import plain, table

SHOWN_ROWS = 25
SHOWN_COLUMNS = 20
MOST_BARS = 30
MOST_POINTS = 500
LONGEST_CELL = 200
_LABELS = frozenset({"id", "year", "ano", "anio", "month", "mes", "code", "codigo", "zip", "postal", "phone"})
_MOMENT = re.compile(r"(19|20)\d\d(-Q?\d\d?(-\d\d.*)?)?")


def show_rows(found: Rows, language: Language) -> list[str]:
    columns, rows = found.columns[:SHOWN_COLUMNS], found.rows
    if not rows:
        return [say(language, "No rows match.")]
    if rows == [[None] * len(found.columns)]:
        return [say(language, "There is no data: the result is NULL.")]
    cells = [
        [spell(cell, language, name) for name, cell in zip(columns, row, strict=False)]
        for row in rows[:SHOWN_ROWS]
    ]
    blocks, count = [table(columns, cells)], spell(len(rows), language)
    if len(rows) == len(columns) == 1 and cells[0][0]:
        blocks = [f"{plain(columns[0])}: **{plain(' '.join(cells[0][0].split()))}**"]
    shown = len(cells)
    if found.truncated:
        blocks.append(
            say(
                language,
                "There are more rows: the result was cut at the limit of {count}, and {shown} are shown.",
                count=count,
                shown=shown,
            )
        )
    elif len(rows) > SHOWN_ROWS:
        blocks.append(
            say(
                language,
                "Showing {shown} of {count} rows; the download has them all.",
                shown=shown,
                count=count,
            )
        )
    if (total := len(found.columns)) > SHOWN_COLUMNS:
        blocks.append(say(language, "Showing {count} of {total} columns.", count=len(columns), total=total))
    return blocks


def spell(cell: object, language: Language, column: str = "") -> str:
    """A cell as text, with numbers in the reader's notation."""
    if cell is None or isinstance(cell, bool):
        return {None: "", True: say(language, "yes"), False: "no"}[cell]
    if not isinstance(cell, int | float) or (isinstance(cell, int) and _is_label(column)):
        return str(cell) if len(str(cell)) <= LONGEST_CELL else f"{str(cell)[:LONGEST_CELL]}…"
    # No thousands separator in a whole number of four digits, which may be a year.
    grouped = "," if abs(cell) >= 10_000 or cell != int(cell) else ""
    if isinstance(cell, int) or cell.is_integer():
        text = f"{int(cell):{grouped}}"
    elif abs(cell) < 0.01:
        text = f"{cell:.4g}"
    else:
        text = re.sub(r"(\.\d\d\d??)0+$", r"\1", f"{cell:{grouped}.4f}")
    return text.translate(str.maketrans(",.", ".,")) if language == "es" else text


def suitable_chart(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Chart | None:
    """A chart, if each row has its own label or date and every other column holds figures."""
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
    """Whether a column's numbers are labels, such as ids or years, and not amounts."""
    parts = name_words(column)
    return (
        "(" not in column
        and not _LABELS.isdisjoint(parts)
        and not {"per", "por", "this", "este"} & set(parts)
    )
