"""A PDF as a document, with OCR for its scans and large pictures."""

from dataclasses import replace
from itertools import groupby, islice

from tools.language.detection import detect_language
from tools.messages import Text, joined
from tools.readers import progress
from tools.readers.documents.metadata import describe
from tools.readers.images.ocr import Scanner, installed_languages, why_unread
from tools.readers.material import Material
from tools.readers.options import ReadOptions, Unreadable
from tools.readers.pdf.annotations import Remark
from tools.readers.pdf.engine import opened
from tools.readers.pdf.layout import Layout
from tools.readers.pdf.lines import Line
from tools.readers.pdf.margins import strip_margins
from tools.readers.pdf.page import read_page
from tools.readers.pdf.remarks import with_asides
from tools.readers.pdf.scans import Scans

OCR_NOTICE = Text("It was read with the help of OCR, so check its figures against the original.")

# A long document is reopened after this many pages: PDFium keeps all it has parsed until it is closed.
_PAGES_AN_OPENING = 250
_SAMPLE_LINES = 100


def read_pdf(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    pages: list[list[Line]] = []
    labels: dict[int, str] = {}
    remarks: dict[int, list[Remark]] = {}
    with Scanner() as scanner:
        scans = Scans(scanner)
        total = 1
        while len(pages) < total:
            with opened(data) as document:
                total = len(document)
                for index in range(len(pages), min(total, len(pages) + _PAGES_AN_OPENING)):
                    lines, found = read_page(document, index, scans)
                    pages.append(lines)
                    if found:
                        remarks[index + 1] = found
                    labels[index + 1] = document.get_page_label(index)
                    progress.advance()
        scans.put_into(pages)
    material = from_pages(name, pages, labels, sorted(scans.failed_pages), options, remarks)
    if scans.has_read:
        material.notices.append(OCR_NOTICE)
    if scans.failed_pictures:
        material.unread.append(
            Text(
                "No text could be read in a large picture, on page {pages}.",
                pages=_ranges(sorted(scans.failed_pictures)),
                remedy=None if installed_languages() else why_unread(),
            )
        )
    return [material]


def from_pages(
    name: str,
    pages: list[list[Line]],
    labels: dict[int, str],
    failed: list[int],
    options: ReadOptions,
    remarks: dict[int, list[Remark]] | None = None,
) -> Material:
    """A document from its pages' lines. `labels`, `failed` and `remarks` go by page number, from 1."""
    bodies, printed = strip_margins(pages)
    layout = Layout(bodies)
    blocks = []
    language = detect_language(_sample(bodies, remarks)) if remarks else "en"
    for number, lines in enumerate(bodies, 1):
        known = (printed[number - 1], labels.get(number))
        label = next((found for found in known if found and found != str(number)), None)
        found = with_asides(layout.parts(lines), (remarks or {}).get(number, []), language)
        blocks += [replace(block, page=number, page_label=label) for block in found]
    material = describe(name, blocks, options, layout.title(bodies[0]) if bodies else None)
    material.pages = len(pages)
    if failed:
        if not blocks:
            raise Unreadable("is a scan or a picture, and could not be read.", remedy=why_unread())
        page = failed[0]
        one = Text("Page {page} is an image that could not be read.", page=page)
        several = Text("Pages {pages} are images that could not be read.", pages=_ranges(failed))
        material.unread.append(joined(" ", [one if len(failed) == 1 else several, why_unread()]))
    return material


def _sample(pages: list[list[Line]], remarks: dict[int, list[Remark]]) -> str:
    """Some text to tell the language by: from the remarks, if all of the file's text is struck."""
    live = (line.text for lines in pages for line in lines)
    marked = (remark.aside.text for found in remarks.values() for remark in found)
    return " ".join(islice(live, _SAMPLE_LINES)) or " ".join(islice(marked, _SAMPLE_LINES))


def _ranges(numbers: list[int]) -> Text:
    """Sorted page numbers as "1 to 3, 7"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return joined(", ", (_range(run[0], run[-1]) for run in runs))


def _range(first: int, last: int) -> str:
    return str(first) if first == last else Text("{first} to {last}", first=first, last=last)
