"""A cited page as a picture, with the cited passage marked."""

import io
from contextlib import closing
from difflib import SequenceMatcher

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import ImageDraw

from tools.errors import NotFound
from tools.language.words import WORD
from tools.readers.pdf.engine import opened
from tools.readers.reading import errors_named_after

_LONGEST_SIDE = 1600
_MARKER = (255, 214, 0, 90)
_SHORTEST_RUN = 3


def render_page(data: bytes, page: int, marked_text: str = "") -> bytes:
    """The page as a PNG, with `marked_text` highlighted. Pages count from 1, in the file's order."""
    with errors_named_after("document.pdf"), opened(data) as document:
        if 1 <= page <= len(document):
            with closing(document[page - 1]) as found:
                return _render(found, marked_text)
    raise NotFound("The document has no page {page}.", page=page)


def _render(page: pdfium.PdfPage, marked_text: str) -> bytes:
    bitmap = page.render(scale=_LONGEST_SIDE / max(*page.get_size(), 1))
    image = bitmap.to_pil().convert("RGB")
    to_pixels = bitmap.get_posconv(page).to_bitmap
    pen = ImageDraw.Draw(image, "RGBA")
    for left, foot, right, top in _boxes(page, marked_text):
        xs, ys = zip(to_pixels(left - 1, top + 1), to_pixels(right + 1, foot - 1), strict=True)
        pen.rectangle((min(xs), min(ys), max(xs), max(ys)), fill=_MARKER)
    bitmap.close()
    picture = io.BytesIO()
    image.save(picture, "PNG", compress_level=3)
    return picture.getvalue()


def _boxes(page: pdfium.PdfPage, marked_text: str) -> list[tuple[float, float, float, float]]:
    """The rectangles to highlight.

    Matched word by word, since a passage has lost its line breaks and may start on another page.
    """
    wanted = WORD.findall(marked_text.lower())
    with closing(page.get_textpage()) as characters:
        printed = list(WORD.finditer(characters.get_text_range()))
        matcher = SequenceMatcher(None, [word[0].lower() for word in printed], wanted, autojunk=False)
        boxes: list[tuple[float, float, float, float]] = []
        for at, _, length in matcher.get_matching_blocks():
            if length and length >= min(_SHORTEST_RUN, len(wanted)):
                offsets = printed[at].start(), printed[at + length - 1].end() - 1
                first, last = (
                    raw.FPDFText_GetCharIndexFromTextIndex(characters, offset) for offset in offsets
                )
                boxes += map(characters.get_rect, range(characters.count_rects(first, last - first + 1)))
        return boxes
