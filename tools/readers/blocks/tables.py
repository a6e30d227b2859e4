"""Rows of cells as a table block."""

from collections.abc import Iterable, Sequence

from tools.readers.characters import one_line
from tools.readers.material import Block

_CAPTION_CHARS = 160


def row_text(cells: Iterable[str]) -> str:
    """The cells joined by bars. Empty ones keep their place, so that a value stays under its column."""
    return " | ".join(map(one_line, cells)).rstrip(" |").lstrip()


def add_table(blocks: list[Block], rows: Iterable[Sequence[str]], page: int | None = None) -> None:
    """Append the rows as a table: the first is its column heads, and a short block above is its caption."""
    lines = [line for line in map(row_text, rows) if line]
    if len(lines) == 1:
        blocks.append(Block("paragraph", lines[0], page))
    elif lines:
        above = blocks[-1] if blocks and blocks[-1].kind != "table" else None
        caption = [above.text] if above and len(above.text) <= _CAPTION_CHARS else []
        blocks.append(Block("table", "\n".join(lines[1:]), page, header="\n".join([*caption, lines[0]])))
