"""One numbering of citations for a whole table, where it is shown as a single text."""

from collections.abc import Sequence

from tools.citations.numbering import renumber
from tools.result import Evidence
from tools.reviews.table import Cell, Row


def numbered_together(rows: Sequence[Row]) -> tuple[list[Row], list[Evidence]]:
    """The rows, with each cell's `[n]` citing the evidence that is returned."""
    known: dict[tuple[str, str], tuple[int, Evidence]] = {}

    def renumbered(cell: Cell) -> Cell:
        numbers = {
            own: known.setdefault((piece.fragment, piece.text), (len(known) + 1, piece))[0]
            for own, piece in enumerate(cell.evidence, 1)
        }
        return cell.model_copy(update={"answer": renumber(cell.answer, numbers)})

    rows = [row.model_copy(update={"cells": [*map(renumbered, row.cells)]}) for row in rows]
    return rows, [piece for _, piece in known.values()]
