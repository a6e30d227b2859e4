"""A marked-up document's tree to blocks. HTML, Word and OpenDocument differ only in their tags."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from tools.readers.characters import one_line, tidy
from tools.readers.material import Block
from tools.readers.tables import add_table

Element = Any  # lxml has no types of its own.
Role = Literal[
    "heading", "paragraph", "table", "row", "cell", "break", "space", "picture", "hidden", "inline"
]

_WIDEST_SPAN = 50
_LAYOUT_CELL_CHARS = 1500


def tag_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@dataclass(frozen=True)
class Markup:
    role: Callable[[Element], Role]
    span: Callable[[Element], str | None]
    """How many columns a cell covers."""
    prefix: Callable[[Element], str] = lambda _: ""
    """A paragraph's bullet or number, which the tree does not spell out."""
    picture: Callable[[Element], list[Block]] = lambda _: []
    """The text in an element that is a picture."""

    def blocks(self, root: Element) -> list[Block]:
        blocks: list[Block] = []
        pending: list[str] = []
        self._walk(root, blocks, pending)
        _flush("paragraph", pending, blocks)
        return blocks

    def _walk(self, element: Element, blocks: list[Block], pending: list[str]) -> None:
        role = self.role(element) if tag_of(element) else "hidden"
        if role == "hidden":
            return
        if role == "picture":
            if shown := self.picture(element):
                _flush("paragraph", pending, blocks)
                blocks += shown
            return
        is_block = role not in ("inline", "break", "space")
        if is_block and "".join(pending).strip() != "-":
            _flush("paragraph", pending, blocks)
        if role == "table" and self._holds_data(element):
            self._table(element, blocks)
            return
        first = len(blocks)
        pending += [{"break": "\n", "space": " "}.get(role, self.prefix(element)), element.text or ""]
        for child in element:
            self._walk(child, blocks, pending)
            pending.append(child.tail or "")
        if is_block:
            _flush("heading" if role == "heading" and len(blocks) == first else "paragraph", pending, blocks)

    def _table(self, table: Element, blocks: list[Block]) -> None:
        for caption in table.iterchildren("caption"):
            blocks += self.blocks(caption)
        rows = [
            [text for cell in self._inside(row, "cell") for text in self._cells(cell)]
            for row in self._inside(table, "row")
        ]
        add_table(blocks, rows)

    def _cells(self, cell: Element) -> list[str]:
        span = self.span(cell) or ""
        text = " ".join(f"{block.header} {block.text}" for block in self.blocks(cell))
        return [text] + [""] * (min(int(span), _WIDEST_SPAN) - 1 if span.isdecimal() else 0)

    def _inside(self, element: Element, role: Role) -> Iterator[Element]:
        for child in element:
            found = self.role(child) if tag_of(child) else "hidden"
            if found == role:
                yield child
            elif found != "hidden":
                yield from self._inside(child, role)

    def _holds_data(self, table: Element) -> bool:
        """Emails and old pages use tables for layout: one column, tables in cells, or whole texts in them."""
        rows = [list(self._inside(row, "cell")) for row in self._inside(table, "row")]
        return any(len(row) > 1 for row in rows) and not any(
            next(self._inside(cell, "table"), None) is not None
            or len(one_line("".join(cell.itertext()))) > _LAYOUT_CELL_CHARS
            for row in rows
            for cell in row
        )


def _flush(kind: Literal["heading", "paragraph"], pending: list[str], blocks: list[Block]) -> None:
    lines = [" ".join(line.split()) for line in tidy("".join(pending)).split("\n")]
    pending.clear()
    if text := (" " if kind == "heading" else "\n").join(filter(None, lines)):
        blocks.append(Block(kind, text))
