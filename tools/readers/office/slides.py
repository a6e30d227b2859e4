"""PPTX: each slide is a page, with its speaker's notes."""

import io
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from tools.readers.characters import one_line, tidy
from tools.readers.material import Block, Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions
from tools.readers.packages import open_package
from tools.readers.pictures import PastedPictures
from tools.readers.tables import add_table


def read_pptx(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    open_package(data)
    slides = Presentation(io.BytesIO(data)).slides
    blocks: list[Block] = []
    pictures = PastedPictures()
    for page, slide in enumerate(slides, 1):
        title = slide.shapes.title
        if title is not None and one_line(title.text):
            blocks.append(Block("heading", one_line(title.text), page))
        _add_shapes(blocks, (shape for shape in slide.shapes if shape != title), page)
        for link in slide.element.xpath(".//p:pic//a:blip/@r:embed"):
            blocks += (
                replace(block, page=page) for block in pictures.blocks(slide.part.related_part(link).blob)
            )
        if slide.has_notes_slide and slide.notes_slide.notes_placeholder is not None:
            _add_shapes(blocks, [slide.notes_slide.notes_placeholder], page)
    material = describe(name, blocks, options)
    material.pages = len(slides)
    return [pictures.report(material)]


def _add_shapes(blocks: list[Block], shapes: Iterable[Any], page: int) -> None:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            _add_shapes(blocks, shape.shapes, page)
        elif getattr(shape, "has_table", False):
            add_table(blocks, ([cell.text for cell in row.cells] for row in shape.table.rows), page)
        elif getattr(shape, "has_chart", False):
            for plot in shape.chart.plots:
                series = (
                    [one.name, *("" if value is None else f"{value:.15g}" for value in one.values)]
                    for one in plot.series
                )
                add_table(blocks, [["", *map(str, plot.categories)], *series], page)
        elif shape.has_text_frame and (text := tidy(shape.text_frame.text).strip()):
            blocks.append(Block("paragraph", text, page))
