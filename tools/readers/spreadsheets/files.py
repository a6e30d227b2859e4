"""Reading a CSV or Excel file into grids, going by its content: programs put `.xls` on almost anything."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tools.readers.characters import text_of
from tools.readers.containers.zip_limits import OLE_SIGNATURE
from tools.readers.documents.metadata import words_of_name
from tools.readers.reading import suffix_of
from tools.readers.spreadsheets.grids import Book

_SEPARATORS = ";\t,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def read_book(name: str, data: bytes) -> Book:
    """The file's grids. Each format's reader is imported on use, so that a CSV loads none of them."""
    if suffix_of(name) == ".xls" and data.startswith(OLE_SIGNATURE):
        from tools.readers.spreadsheets.xls import read_xls

        return read_xls(data)
    if suffix_of(name) in (".xlsx", ".xlsm") or data.startswith(b"PK\3\4"):
        from tools.readers.spreadsheets.xlsx import read_xlsx

        return read_xlsx(data)
    text = text_of(data)
    if suffix_of(name) == ".xls" and text.startswith("MIME-Version:"):
        text = _pages_in_mime(data)
    if suffix_of(name) == ".xls" and text.lstrip().startswith("<"):
        from tools.readers.spreadsheets.markup import read_html_sheet, read_xml_workbook

        is_xml = re.search(r"<(\w+:)?Workbook\s", text[:2000])
        return read_xml_workbook(text) if is_xml else read_html_sheet(words_of_name(name), text)
    separator, text = _separator(text)
    # Spreadsheets choose a semicolon where the comma is the decimal mark.
    book = Book(decimal_mark="," if separator == ";" else ".")
    book.add_grid(words_of_name(name))
    for number, row in enumerate(_split(text, separator)):
        book.add_row(number, row)
    return book


def _pages_in_mime(data: bytes) -> str:
    """The HTML inside a "single file web page" (MHTML)."""
    from email import message_from_bytes

    pages = (part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    text = "".join(
        text_of(body) for page in pages if isinstance(body := page.get_payload(decode=True), bytes)
    )
    return "<html>" + re.sub(r"(?i)</(html|body)>", "", text)


def _separator(text: str) -> tuple[str, str]:
    """A CSV's separator, and the text less any line that declares it.

    csv.Sniffer is misled by titles and decimal commas.
    """
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1], text[declared.end() :]

    def rows_alike(separator: str) -> int:
        rows = islice(_split(text[:100_000], separator), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max(_SEPARATORS, key=rows_alike), text


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
