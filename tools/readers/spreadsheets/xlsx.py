"""XLSX, Strict too, in one pass over each sheet.

openpyxl streams either values or formulas, and neither with merged cells, hidden rows or comments.
"""

import datetime as dt
import posixpath
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from tools.readers.blocks.marks import Aside, raised
from tools.readers.characters import tidy
from tools.readers.containers.zip_limits import open_package, parse_xml
from tools.readers.markup.tree import Element, tag_of
from tools.readers.spreadsheets.formats import EPOCH, EPOCH_1904, Formatted, formatted
from tools.readers.spreadsheets.formulas import summed_from
from tools.readers.spreadsheets.grids import Book, Font, Grid, Place, Runs, places, put

_YES = ("1", "true")
_LAST_COLUMN = 16384
# openpyxl's copy of the accounting format lacks its semicolons.
_FORMATS = BUILTIN_FORMATS | {44: '"$"#,##0.00'}
_PLAIN = "General", Font()


def read_xlsx(data: bytes) -> Book:
    return _Workbook(data).read()


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = open_package(data)
        self._unread = {name.lower(): name for name in self._package.namelist()}
        self._book = Book()
        self._links = cache(self._read_links)
        self._main = next(self._linked("", "officeDocument"), "xl/workbook.xml")
        self._root = parse_xml(self._package.read(self._unread[self._main]))
        is_1904 = any(one.get("date1904") in _YES for one in self._root.iter("{*}workbookPr"))
        self._epoch = EPOCH_1904 if is_1904 else EPOCH
        self._styles = dict(enumerate(self._read_styles()))
        self._strings = [
            _text(item)
            for part in self._linked(self._main, "sharedStrings")
            for item in self._stream(part, "si")
        ]
        self._people = {
            person.get("id"): person.get("displayName")
            for part in self._linked(self._main, "person")
            for person in self._stream(part, "person")
        }

    def read(self) -> Book:
        for sheet in self._root.iter("{*}sheet"):
            if part := self._target(self._main, sheet):
                if part not in self._unread:
                    raise ValueError(f"{part} is missing")
                grid = self._book.add_grid(sheet.get("name"), sheet.get("state", "visible") != "visible")
                self._read_cells(grid, part)
                grid.asides += self._comments(part)
                grid.drawings += (
                    one for found in self._linked(part, "drawing") for one in self._drawn(found)
                )
        # Pictures placed in cells, or in a page's header, belong to no drawing.
        self._book.pictures = [self._take(part) for part in list(self._unread) if "/media/" in part]
        self._book.unopened = sum("/embeddings/" in part and part[-1] != "/" for part in self._unread)
        return self._book

    def _read_cells(self, grid: Grid, part: str) -> None:
        number = -1
        shared: dict[str, Place | None] = {}
        filters = [
            one.get("ref", "")
            for table in self._linked(part, "table")
            for one in self._stream(table, "autoFilter")
            if len(one)
        ]
        for element in self._stream(part, "row", "col", "mergeCell", "autoFilter"):
            is_hidden = element.get("hidden") in _YES and element.get("outlineLevel", "0") == "0"
            match tag_of(element):
                case "row":
                    number = int(float(element.get("r") or number + 2)) - 1
                    self._book.add_row(number, self._row(grid, element, number, shared))
                    if is_hidden:
                        grid.hidden_rows.add(number)
                case "col" if is_hidden and len(grid.hidden_columns) < _LAST_COLUMN:
                    last = min(int(element.get("max")), _LAST_COLUMN)
                    grid.hidden_columns.update(range(max(int(element.get("min")) - 1, 0), last))
                case "mergeCell" if corners := places(element.get("ref", "")):
                    grid.merges[corners[0]] = corners[-1]
                case "autoFilter" if len(element):
                    filters.append(element.get("ref", ""))
        if filtered := [row for cells in filters for row, _ in places(cells)]:
            first, last = min(filtered), max(filtered)
            grid.hidden_rows = {row for row in grid.hidden_rows if not first < row <= last}

    def _row(self, grid: Grid, row: Element, number: int, shared: dict[str, Place | None]) -> list[Formatted]:
        cells: list[Formatted] = []
        column = -1
        for cell in row:
            name = cell.get("r")
            column = column_index_from_string(name.rstrip("0123456789")) - 1 if name else column + 1
            stored = formula = None
            for child in cell:
                if child.tag.endswith("}f"):
                    formula = child
                elif child.tag.endswith(("}v", "}is")):
                    stored = _text(child) if len(child) else child.text
            if formula is not None:
                # A formula that was filled across cells is spelt out only in the first.
                if formula.text:
                    shared[formula.get("si")] = summed_from(formula.text, (number, column))
                if away := shared.get(formula.get("si")):
                    grid.summaries[number, column] = number + away[0], column + away[1]
                grid.uncalculated += stored is None and cell.get("t") != "str"
            if stored:
                code, font = self._styles.get(int(cell.get("s") or 0), _PLAIN)
                value = stored if isinstance(stored, list) else self._value(stored, cell.get("t"), code)
                put(cells, column, grid.live((number, column), value, font))
        return cells

    def _value(self, stored: str, kind: str | None, code: str) -> Formatted | Runs:
        match kind:
            case None | "n":
                return formatted(float(stored), code, self._epoch)
            case "s":
                return self._strings[int(stored)]
            case "b":
                return str(stored in _YES)
            case "d":
                serial = to_excel(from_ISO8601(stored), self._epoch)  # type: ignore[no-untyped-call]
                return formatted(float(serial), "yyyy" if code == "General" else code, self._epoch)
        return stored

    def _read_styles(self) -> Iterator[tuple[str, Font]]:
        for part in self._linked(self._main, "styles"):
            root = self._xml(part)
            own = root.iterfind("{*}numFmts/{*}numFmt")
            codes = _FORMATS | {int(one.get("numFmtId")): one.get("formatCode", "") for one in own}
            fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts/{*}font"))))
            for style in root.iterfind("{*}cellXfs/{*}xf"):
                code = codes.get(int(style.get("numFmtId", 0)), "General")
                yield code, fonts.get(int(style.get("fontId", 0)), Font())

    def _comments(self, sheet: str) -> Iterator[tuple[Place, Aside]]:
        threads = set()
        for part in self._linked(sheet, "threadedComment"):
            for one in self._stream(part, "threadedComment"):
                threads.add(one.get("ref"))
                day = dt.date.fromisoformat(one.get("dT")[:10]) if one.get("dT") else None
                said = Aside(
                    "comment", one.findtext("{*}text", ""), self._people.get(one.get("personId")), day
                )
                yield from ((place, said) for place in places(one.get("ref", ""))[:1])
        for root in map(self._xml, self._linked(sheet, "comments")):
            authors = {str(at): author.text for at, author in enumerate(root.iter("{*}author"))}
            # Excel repeats each thread as a note, for its older versions.
            for one in (one for one in root.iter("{*}comment") if one.get("ref") not in threads):
                author = authors.get(one.get("authorId"))
                text = "".join(piece.text or "" for piece in one.iter("{*}t"))
                said = Aside("comment", unescape(text).removeprefix(f"{author}:"), author)
                yield from ((place, said) for place in places(one.get("ref", ""))[:1])

    def _drawn(self, part: str) -> Iterator[str | bytes]:
        """Text boxes and pictures, and the words of the charts and diagrams that the drawing holds."""
        root = self._xml(part)
        etree.strip_elements(root, "{*}Fallback")
        for element in root.iter("{*}blip", "{*}txBody", "{*}title", "{*}t"):
            if tag_of(element) == "blip":
                yield self._take(self._target(part, element) or "")
            elif len(element) and not element.xpath("../*/*[local-name()='cNvPr'][@hidden='1']"):
                lines = ["".join(map(_drawn_text, line)) for line in element.iter("{*}p")]
                yield "\n".join(lines + [cell.text or "" for cell in element.iter("{*}v")])
        for inner in self._linked(part, "chart", "chartEx", "diagramData", "chartUserShapes"):
            yield from self._drawn(inner)

    def _take(self, part: str) -> bytes:
        """A part's bytes, the first time only, however many other parts point to it."""
        name = self._unread.pop(part, None)
        return self._package.read(name) if name else b""

    def _xml(self, part: str) -> Element:
        return parse_xml(self._take(part) or b"<empty/>")

    def _stream(self, part: str, *tags: str) -> Iterator[Element]:
        with self._package.open(self._unread.pop(part)) as file:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False, remove_comments=True):
                yield element
                element.clear()

    def _read_links(self, part: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[1:].lower(),
            )
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels")).iter("{*}Relationship")
        }

    def _linked(self, part: str, *kinds: str) -> Iterator[str]:
        return (to for kind, to in self._links(part).values() if kind in kinds and to in self._unread)

    def _target(self, part: str, element: Element) -> str | None:
        ids = (value for name, value in element.items() if name.endswith(("}id", "}embed")))
        return next((self._links(part)[one][1] for one in ids if one in self._links(part)), None)


def _text(item: Element) -> str | Runs:
    runs: Runs = []
    for child in item:
        if tag_of(child) in ("t", "r"):
            text = (child.findtext("{*}t") if len(child) else child.text) or ""
            look = child.find("{*}rPr") if len(child) else None
            runs.append(
                (tidy(unescape(text)) if "_x" in text else text, None if look is None else _font(look))
            )
    is_plain = not any(font for _, font in runs)
    return "".join(text for text, _ in runs) if is_plain else runs


def _font(element: Element) -> Font:
    values = {tag_of(child): child.get("val", "1") for child in element}
    return Font(
        values.get("strike") in _YES, values.get("vertAlign") == "superscript", values.get("b") in _YES
    )


def _drawn_text(run: Element) -> str:
    text = "\n" if tag_of(run) == "br" else run.findtext("{*}t", "")
    return raised(text) if run.xpath("*[@baseline > 0]") else text
