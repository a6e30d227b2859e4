"""A draft's text as it is exported: its lines as they were typed, and no citations."""

from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tools.citations.numbering import uncited

# Lists stay text, so that a clause keeps the number that it was given. Nothing becomes a link or an image.
_PARSER = MarkdownIt("zero").enable(["heading", "table", "emphasis", "escape", "newline"])


class Run(NamedTuple):
    text: str
    bold: bool
    italic: bool


class Block(NamedTuple):
    rows: list[list[list[Run]]]
    """A table's rows of cells. A paragraph or a heading is one cell."""
    is_table: bool
    heading: int
    """Its level, or 0."""


def blocks(text: str) -> list[Block]:
    found = []
    for node in SyntaxTreeNode(_PARSER.parse(uncited(text))).children:
        is_table = node.type == "table"
        rows = [row.children for part in node.children for row in part.children] if is_table else [[node]]
        level = int(node.tag[1]) if node.type == "heading" else 0
        found.append(Block([[_runs(cell) for cell in row] for row in rows], is_table, level))
    return found


def as_plain_text(text: str) -> str:
    return "\n\n".join(
        "\n".join("\t".join("".join(run.text for run in cell) for cell in row) for row in block.rows)
        for block in blocks(text)
    )


def _runs(node: SyntaxTreeNode, bold: bool = False, italic: bool = False) -> list[Run]:
    if not node.children:
        return [Run("\n" if node.type.endswith("break") else node.content, bold, italic)]
    bold, italic = bold or node.type == "strong", italic or node.type == "em"
    return [run for child in node.children for run in _runs(child, bold, italic)]
