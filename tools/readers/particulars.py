"""The lines of a block that may date its document. Most of a table's dates are only its data."""

import re
from collections import Counter
from collections.abc import Iterator

from tools.dates.written import written_dates
from tools.readers.dating import is_dating
from tools.readers.material import Block
from tools.text.words import fold

_MOST_ROWS = 30
_WHICH_DATE = re.compile(r"(?i)fecha \w.*|\w+ date|date of \w+")


def prose_and_particulars(block: Block) -> list[str]:
    lines = [line for line in f"{block.header}\n{block.text}".split("\n") if line]
    # A PDF's rows may have no bars.
    is_table = block.kind == "table"
    rows = [line for line in lines if is_table or "|" in line][:_MOST_ROWS]
    prose = [line for line in lines if not is_table and "|" not in line]
    return [*prose, *_particulars([[cell.strip() for cell in row.split("|")] for row in rows])]


def _particulars(rows: list[list[str]]) -> Iterator[str]:
    """What comes again in the next row or column is a series."""
    whole = [cells for row in rows if (cells := list(filter(is_dating, row)))]
    if len({cells[0].partition(":")[0] if ":" in cells[0] else "" for cells in whole}) == len(whole):
        yield from (cell for cells in whole for cell in cells)
    counts = Counter(cell for row in rows for cell in row)
    for row in rows:
        for label, value, beyond in zip(row, row[1:], [*row[2:], ""], strict=False):
            is_series = counts[label] > 1 or any(
                date.start == 0 for date in written_dates(fold(beyond), True)
            )
            if not is_series and is_dating(f"{label}: {value}") and not is_dating(value):
                yield f"{label}: {value}"
    barred = [row for row in rows if len(row) > 1]
    if len(barred) == 2:  # An invoice's particulars, side by side under their heads.
        pairs = zip(*barred, strict=False)
        yield from (f"{head}: {value}" for head, value in pairs if _WHICH_DATE.fullmatch(head))
