"""Paragraphs and tables from RTF, which has no tree: each is known by the control word that ends it."""

from tools.readers.blocks.merged_cells import CellSpan, TableCell, add_merged_table
from tools.readers.blocks.paragraphs import Item, Paragraph
from tools.readers.material import Block
from tools.readers.text import text_blocks


class Story:
    """The text of the body, or of one note, comment, header or text box."""

    def __init__(self) -> None:
        self.paragraph = Paragraph()
        self._items: list[Item] = []
        self._is_in_table = self._continues = False
        self._cell: list[Item] = []
        self._row: list[list[Item]] = []
        self._layout: list[tuple[int, bool]] = []
        """Each cell's right edge, and whether it continues the cell above."""
        self._rows: list[list[tuple[list[Item], tuple[int, bool]]]] = []

    def lay_out(self, word: str, number: int) -> None:
        match word:
            case "par" | "sect" | "page":
                self.add([])
            case "pard" | "intbl":
                self._is_in_table = word == "intbl"
            case "trowd":
                self._is_in_table, self._layout = True, []
            case "clvmrg":
                self._continues = True
            case "cellx":
                self._layout.append((number, self._continues))
                self._continues = False
            case "cell":
                self._row.append(self._cell + self.paragraph.close())
                self._cell = []
            case "row":
                layout = self._layout[: len(self._row)] + [(0, False)] * len(self._row)
                self._rows.append(list(zip(self._row, layout, strict=False)))
                self._row, self._is_in_table = [], False

    def add(self, items: list[Item]) -> None:
        """End the current paragraph, and add the items after it."""
        if self._is_in_table or self._row:
            self._cell += self.paragraph.close() + items
            return
        self._end_table()
        for item in self.paragraph.close():
            self._items += text_blocks(item.text) if isinstance(item, Block) else [item]
        self._items += items

    def end(self) -> list[Item]:
        self.lay_out("row", 0)
        self.add(self._cell)
        return self._items

    def _end_table(self) -> None:
        """Add the pending rows as a table. The longest gives the columns, and a cell's edge its span."""
        widest = max(self._rows, key=len, default=[])
        columns = {edge: column for column, (_, (edge, _)) in enumerate(widest, 1) if edge}
        rows = []
        for row in self._rows:
            cells, start = [], 0
            for items, (edge, continues) in row:
                end = max(columns.get(edge, 0), start + 1)
                cells.append(TableCell(items, CellSpan(end - start, continues=continues)))
                start = end
            rows.append(cells)
        if rows:
            add_merged_table(self._items, rows)
        self._rows = []
