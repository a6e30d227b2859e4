"""The walk from an HTML or XML tree to blocks, shared by HTML, Word, PowerPoint and OpenDocument."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal

from tools.readers.blocks.merged_cells import CellSpan, TableCell, add_merged_table
from tools.readers.blocks.paragraphs import PLAIN, Item, Look, Paragraph, live_text, set_aside
from tools.readers.blocks.tick_boxes import BOXES, form_line
from tools.readers.characters import one_line
from tools.readers.material import Block

Element = Any  # lxml has no types of its own.
Role = Literal[
    "heading",
    "paragraph",
    "table",
    "row",
    "cell",
    "break",
    "space",
    "drawing",
    "reference",
    "hidden",
    "inline",
]
_Row = tuple[Element, list[tuple[Element, Look]]]

_BLOCKS = ("heading", "paragraph", "table", "row", "cell")
_GAPS = {"break": "\n", "space": " "}
_LAYOUT_CELL_CHARS = 1500


def tag_of(element: Element) -> str:
    """An element's tag without its namespace. Empty for a comment."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def roles(tags: dict[Role, str]) -> dict[str, Role]:
    return {"": "hidden", **{tag: role for role, names in tags.items() for tag in names.split()}}


class Markup:
    """Walks a tree and collects its items. A subclass for each format says what its elements mean."""

    ROLES: ClassVar[dict[str, Role]]
    TABLE: ClassVar[str]
    """The tag of a table, as lxml searches for it."""

    def role(self, element: Element, tag: str) -> Role:
        return self.ROLES.get(tag, "inline")

    def look(self, element: Element, tag: str, around: Look) -> Look:
        return around

    def label(self, paragraph: Element) -> str:
        """A paragraph's bullet or number, which the tree does not spell out."""
        return ""

    def text(self, element: Element, tag: str) -> str | None:
        return element.text  # type: ignore[no-any-return]

    def tail(self, element: Element) -> str | None:
        return element.tail  # type: ignore[no-any-return]

    def children(self, element: Element, tag: str) -> Iterable[Element]:
        return element  # type: ignore[no-any-return]

    def span(self, cell: Element) -> CellSpan:
        return CellSpan()

    def columns_before(self, row: Element) -> int:
        return 0

    def drawing(self, element: Element) -> list[Item]:
        """The text in a picture, a chart or another object."""
        return []

    def reference(self, element: Element, look: Look, paragraph: Paragraph) -> None:
        """Adds to the paragraph the footnote, comment or change that the element points to."""

    def write(self, text: str, look: Look, paragraph: Paragraph) -> None:
        paragraph.add(text, look)

    def items(self, root: Element, look: Look = PLAIN) -> list[Item]:
        items: list[Item] = []
        paragraph = Paragraph()
        self._walk(root, look, items, paragraph)
        return items + paragraph.close()

    def _walk(self, element: Element, look: Look, items: list[Item], paragraph: Paragraph) -> None:
        tag = tag_of(element)
        role = self.role(element, tag)
        if role == "hidden":
            return
        look = self.look(element, tag, look)
        if role == "reference":
            self.reference(element, look, paragraph)
            return
        if role == "drawing":
            if shown := self.drawing(element):
                items += [*paragraph.close(), *set_aside(shown, look)]
            return
        if is_block := role in _BLOCKS:
            if paragraph.has_text:
                items += paragraph.close()
            if role == "table" and self._add_table(element, look, items):
                return
            paragraph.label = self.label(element) or paragraph.label
        first = len(items)
        if text := _GAPS.get(role) or self.text(element, tag):
            self.write(text, look, paragraph)
        for child in self.children(element, tag):
            self._walk(child, look, items, paragraph)
            if tail := self.tail(child):
                self.write(tail, look, paragraph)
        if is_block:
            items += paragraph.close("heading" if role == "heading" and len(items) == first else "paragraph")
        if role == "row" or (is_block and len(items) == first + 2):
            items[first:] = _with_box_and_label_joined(items[first:])

    def _add_table(self, table: Element, look: Look, items: list[Item]) -> bool:
        """Add the table and return True, unless it is only for layout, as in emails and old pages."""
        rows = [
            (row, list(self._inside(row, "cell", of_row))) for row, of_row in self._inside(table, "row", look)
        ]
        if not self._holds_data(rows):
            return False
        for caption in table.iterchildren("caption"):
            items += self.items(caption, look)
        add_merged_table(items, map(self._cells, rows))
        return True

    def _holds_data(self, rows: list[_Row]) -> bool:
        """False for a layout table: one with a single column, or with tables or long texts in its cells."""
        return any(len(cells) > 1 for _, cells in rows) and not any(
            next(cell.iterdescendants(self.TABLE), None) is not None
            or len(one_line("".join(cell.itertext()))) > _LAYOUT_CELL_CHARS
            for _, cells in rows
            for cell, _ in cells
        )

    def _cells(self, row: _Row) -> list[TableCell]:
        skipped = self.columns_before(row[0])
        cells = [TableCell(self.items(cell, look), self.span(cell)) for cell, look in row[1]]
        return [TableCell([], CellSpan(skipped)), *cells] if skipped else cells

    def _inside(self, element: Element, role: Role, look: Look) -> Iterator[tuple[Element, Look]]:
        for child in element:
            tag = tag_of(child)
            found = self.role(child, tag)
            if found == role:
                yield child, self.look(child, tag, look)
            elif found != "hidden":
                yield from self._inside(child, role, self.look(child, tag, look))


def _with_box_and_label_joined(row: list[Item]) -> list[Item]:
    """The items as one line, if a tick box has a cell or a paragraph to itself, apart from its label."""
    blocks = [item for item in row if isinstance(item, Block)]
    if any(block.kind == "table" for block in blocks) or not any(block.text in BOXES for block in blocks):
        return row
    joined = Block("paragraph", form_line([live_text([block]) for block in blocks]))
    return [joined, *(item for item in row if not isinstance(item, Block))]
