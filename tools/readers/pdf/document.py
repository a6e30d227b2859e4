"""A PDF as a document."""

from contextlib import closing
from dataclasses import replace

from tools.readers import progress
from tools.readers.material import Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions
from tools.readers.pdf.layout import Layout
from tools.readers.pdf.lines import opened, page_lines
from tools.readers.pdf.margins import strip_margins


def read_pdf(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    pages, given = [], []
    with opened(data) as document:
        for index in range(len(document)):
            with closing(document[index]) as page:
                pages.append(page_lines(page))
            given.append(document.get_page_label(index))
            progress.advance()
    bodies, printed = strip_margins(pages)
    layout = Layout(bodies)
    blocks = []
    for number, lines in enumerate(bodies, 1):
        label = next(
            (found for found in (given[number - 1], printed[number - 1]) if found and found != str(number)),
            None,
        )
        blocks += [replace(block, page=number, page_label=label) for block in layout.blocks(lines)]
    material = describe(name, blocks, options)
    material.pages = len(pages)
    return [material]
