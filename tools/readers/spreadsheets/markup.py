"""What banks and accounting programs name `.xls`: a web page, or Excel 2003's XML."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import count, islice

from openpyxl.utils import get_column_letter

from tools.readers.blocks.marks import Aside
from tools.readers.containers.zip_limits import parse_xml
from tools.readers.markup.html import parse_html
from tools.readers.markup.tree import Element, tag_of
from tools.readers.spreadsheets.formats import EPOCH, Formatted, formatted
from tools.readers.spreadsheets.formulas import summed_from
from tools.readers.spreadsheets.grids import Book, Font, Grid, Place, Runs, check_size, put

_WIDEST = 1000
_INVISIBLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_UNSEEN = ("", "head", "script", "style", "template")
_BLOCKS = frozenset({"br", "p", "div", "li", "td", "th", "caption", "h1", "h2", "h3", "h4", "h5", "h6"})
_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_R1C1 = re.compile(r"\bR(?:\[(-?\d+)\]|(\d+))?C(?:\[(-?\d+)\]|(\d+))?(?![A-Z(])")
_NAMED_FORMATS = {
    "Percent": "0.00%",
    "Standard": "#,##0.00",
    "Currency": "#,##0.00",
    "Euro Currency": "#,##0.00 €",
    "Fixed": "0.00",
}


def read_html_sheet(name: str, markup: str) -> Book:
    """An HTML page as one sheet, with its tables and other lines one under another, as Excel opens it."""
    book = Book(decimal_mark=None)
    grid, numbers = book.add_grid(name), count()
    line: Runs = []

    def end_line() -> None:
        if any(text.strip() for text, _ in line):
            number = next(numbers)
            book.add_row(number, [grid.live((number, 0), line, Font())])
        line.clear()

    def walk(element: Element) -> None:
        if tag_of(element) in _UNSEEN or _is_hidden(element):
            return
        if element.tag in _BLOCKS or element.tag == "table":
            end_line()
        if element.tag == "table" and _holds_data(element):
            for caption in element.iterchildren("caption"):
                walk(caption)
            _add_table(book, element, numbers)
        elif next(element.iterdescendants("table", *_BLOCKS), None) is None:
            line.extend(_runs(element, Font()))
        else:
            line.append((element.text or "", None))
            for child in element:
                walk(child)
                line.append((child.tail or "", None))
        if element.tag in _BLOCKS:
            end_line()

    walk(parse_html(markup))
    end_line()
    return book


def _inside(element: Element, *tags: str) -> Iterator[Element]:
    """An element's own rows or cells, and not those of tables nested in them."""
    for child in element:
        yield from [child] if child.tag in tags else _inside(child, *tags)


def _holds_data(table: Element) -> bool:
    """False for a table that only lays the page out, and has the data in tables nested in it."""
    inner = [row.find(".//table") for row in _inside(table, "tr")]
    return all(one is None or len(list(islice(one.iter("tr"), 2))) < 2 for one in inner) and (
        not inner or inner.count(None) > 0
    )


def _add_table(book: Book, table: Element, numbers: Iterator[int]) -> None:
    grid = book.grids[-1]
    taken: dict[int, int] = {}  # For a column, the last row that a cell from above covers.
    steps = 0
    # A foot may be written before the body.
    for row in sorted(_inside(table, "tr"), key=lambda row: row.getparent().tag == "tfoot"):
        number, column = next(numbers), 0
        cells: list[Formatted] = []
        for cell in _inside(row, "td", "th"):
            while taken.get(column, -1) >= number:
                column += 1
            down, across = (_span(cell.get(name, "")) for name in ("rowspan", "colspan"))
            if _is_hidden(cell):
                continue
            put(cells, column, grid.live((number, column), list(_runs(cell, Font())), _look(cell, Font())))
            if down > 1 or across > 1:
                grid.merges[number, column] = number + down - 1, column + across - 1
                taken |= dict.fromkeys(range(column, column + across), number + down - 1)
            column += across
        check_size(steps := steps + column)
        book.add_row(number, cells)
        if _is_hidden(row):
            grid.hidden_rows.add(number)
    next(numbers)


def _span(value: str) -> int:
    return min(max(int(value[:9]), 1), _WIDEST) if value.isdecimal() else 1


def _is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or bool(_INVISIBLE.search(element.get("style", "")))


def _look(element: Element, around: Font) -> Font:
    tag = tag_of(element).lower()
    return Font(
        around.struck or tag in ("s", "strike", "del") or "line-through" in element.get("style", ""),
        around.raised or tag == "sup",
        tag == "th",
    )


def _runs(element: Element, around: Font) -> Iterator[tuple[str, Font]]:
    font = _look(element, around)
    yield " " * (element.tag in _BLOCKS) + (element.text or ""), font
    for child in element:
        if tag_of(child) not in _UNSEEN and not _is_hidden(child):
            yield from _runs(child, font)
        yield child.tail or "", font


def read_xml_workbook(markup: str) -> Book:
    # The text is decoded already, whatever its declaration says.
    root = parse_xml(re.sub(r"^\s*<\?xml [^>]*>", "", markup).encode())
    styles = {style.get(f"{_SS}ID"): _style(style) for style in root.iter(f"{_SS}Style")}
    book = Book()
    for sheet in root.iter(f"{_SS}Worksheet"):
        is_hidden = "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", "")
        grid = book.add_grid(sheet.get(f"{_SS}Name", ""), is_hidden)
        for first, last, column in _numbered(sheet.iter(f"{_SS}Column"), "Span"):
            grid.hidden_columns.update(range(first, last + 1) if column.get(f"{_SS}Hidden") == "1" else ())
        is_filtered = sheet.find("{*}AutoFilter/{*}AutoFilterColumn") is not None
        for number, _, row in _numbered(sheet.iter(f"{_SS}Row"), "Span"):
            cells: list[Formatted] = []
            for first, last, cell in _numbered(row.iter(f"{_SS}Cell"), "MergeAcross"):
                if (corner := (number + int(cell.get(f"{_SS}MergeDown", 0)), last)) != (number, first):
                    grid.merges[number, first] = corner
                code, font = styles.get(cell.get(f"{_SS}StyleID"), ("General", Font()))
                put(cells, first, _xml_cell(grid, (number, first), cell, code, font))
            book.add_row(number, cells)
            if row.get(f"{_SS}Hidden") == "1" and not is_filtered:
                grid.hidden_rows.add(number)
    return book


def _numbered(elements: Iterator[Element], span: str) -> Iterator[tuple[int, int, Element]]:
    """Each row, column or cell with its first and last index. With no `Index`, it follows the one before."""
    last = -1
    for element in elements:
        first = int(element.get(f"{_SS}Index", last + 2)) - 1
        last = first + min(int(element.get(_SS + span, 0)), _WIDEST)
        yield first, last, element


def _style(style: Element) -> tuple[str, Font]:
    said = {name.removeprefix(_SS): value for child in style for name, value in child.items()}
    code = said.get("Format", "General")
    is_named = re.fullmatch(r"[A-Z][a-z]+([ /][A-Z][a-z]+)?", code)
    font = Font(said.get("StrikeThrough") == "1", said.get("VerticalAlign") == "Superscript")
    return _NAMED_FORMATS.get(code, "General" if is_named else code), font._replace(
        bold=said.get("Bold") == "1"
    )


def _xml_cell(grid: Grid, place: Place, cell: Element, code: str, font: Font) -> Formatted:
    def in_a1(found: re.Match[str]) -> str:
        row = int(found[2] or place[0] + 1 + int(found[1] or 0))
        return get_column_letter(max(int(found[4] or place[1] + 1 + int(found[3] or 0)), 1)) + str(row)

    if away := summed_from(_R1C1.sub(in_a1, cell.get(f"{_SS}Formula", "")), place):
        grid.summaries[place] = place[0] + away[0], place[1] + away[1]
    for comment in cell.iterfind(f"{_SS}Comment"):
        author = comment.get(f"{_SS}Author")
        text = "".join(comment.itertext()).strip().removeprefix(f"{author}:")
        grid.asides.append((place, Aside("comment", text, author)))
    data = cell.find(f"{_SS}Data")
    if data is None:
        return None
    kind, text = data.get(f"{_SS}Type"), (data.text or "").strip()
    if kind == "DateTime" and text:
        days = (dt.datetime.fromisoformat(text).replace(tzinfo=None) - EPOCH) / dt.timedelta(days=1)
        # Times and durations count from the last day of 1899.
        return grid.live(place, formatted(days - (days < 61), "yyyy" if code == "General" else code), font)
    if kind == "Number" and re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?", text):
        return grid.live(place, formatted(float(text), code), font)
    return grid.live(place, list(_runs(data, font)), font)
