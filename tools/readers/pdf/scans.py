"""The pages, and the pictures on them, that only OCR can read."""

import re
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops, ImageDraw

from tools.language.words import words
from tools.readers.images.ocr import LONGEST_SIDE, Scanner
from tools.readers.pdf.geometry import Box, Frame
from tools.readers.pdf.lines import Line
from tools.readers.pdf.pieces import Characters, Piece
from tools.readers.pdf.shapes import Picture, Shapes

# Shares of a page.
_ANY_PICTURE = 0.02
_LARGE = 0.1
"""A picture this large is no logo or signature."""
_WHOLE = 0.6
_MARGIN = 0.15
_SHAPES_IN_A_FRAME = 10
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_GLANCE_SIDE = 1200
_EDGE = 40  # Of 255, between a pixel and the next.
_EDGES_IN_A_LINE = 10
_LINE_PIXELS = range(4, 60)


class _Region(NamedTuple):
    page: int
    top: float | None = None
    """The height of a picture's top on its page. None where the whole page is read by OCR."""
    is_page: bool = True


def is_unmapped(pieces: list[Piece]) -> bool:
    """Whether the page's fonts do not say which letters they draw, so that only OCR can read it."""
    text = "".join(piece.text for piece in pieces)
    return not text.isascii() and len(_UNMAPPED.findall(text)) > 0.3 * len(text)


class Scans:
    """Finds what needs OCR page by page, and has it read in the background. Failures are page numbers."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self.has_read = False
        self.failed_pages: set[int] = set()
        self.failed_pictures: set[int] = set()
        self._regions: list[_Region] = []
        self._seen: set[tuple[int, ...]] = set()

    def add_page(self, page: pdfium.PdfPage, index: int) -> None:
        self._regions.append(_Region(index))
        self._scanner.start(_rendered(page, _ocr_scale(page))[0])

    def look_at(
        self, page: pdfium.PdfPage, index: int, characters: Characters, pieces: list[Piece], shapes: Shapes
    ) -> None:
        frame = characters.frame
        if not pieces:
            covered = sum(_share(each.box, frame) for each in shapes.pictures)
            # Many shapes and no text are letters drawn as shapes.
            if covered > _ANY_PICTURE or shapes.paths > _SHAPES_IN_A_FRAME:
                self.add_page(page, index)
            return
        for box, pictures in _joined(shapes.pictures):
            place = frame.box(*box)
            over = _text_over(place, pieces) if _share(box, frame) >= _LARGE else []
            if any(map(characters.is_invisible, over[:: len(over) // 10 + 1])):
                continue  # A scan with a text layer.
            if not _is_covered(place, over):
                self._look_at_picture(page, index, frame, box, pictures, pieces)
                continue
            for each in pictures[1:]:  # A background, with other pictures on it.
                self._look_at_picture(page, index, frame, each.box, [each], pieces)

    def _look_at_picture(
        self,
        page: pdfium.PdfPage,
        index: int,
        frame: Frame,
        box: Box,
        parts: list[Picture],
        pieces: list[Piece],
    ) -> None:
        place, share = frame.box(*box), _share(box, frame)
        if share < _LARGE or _is_covered(place, over := _text_over(place, pieces)) or not self._is_new(parts):
            return
        # A letterhead has its own print in the margins, around the text. A stamped scan is the reverse.
        margin = _MARGIN * place.height
        middle = place._replace(foot=place.foot + margin, top=place.top - margin)
        is_background = any(middle.foot + margin < piece.base < middle.top for piece in over)
        _hide_text(page)
        texts = [frame.stored(piece.box) for piece in over]
        printed, is_blank = _estimate_print(page, frame.stored(middle if is_background else place), texts)
        # A line or two may be an emblem behind the text, and one line a wide logo.
        if printed > (2 if is_background else 1 if share < 2 * _LARGE else 0):
            image, to_pixels = _rendered(page, _ocr_scale(page))
            self._regions.append(_Region(index, place.top, is_page=share > _WHOLE))
            self._scanner.start(image.crop(_pixels(box, to_pixels, image)))
        elif not (is_blank or is_background) and share > 2 * _LARGE:
            self.failed_pictures.add(index + 1)

    def _is_new(self, pictures: list[Picture]) -> bool:
        """True the first time only, so that a repeated picture, such as a letterhead, is looked at once."""
        key = tuple(picture.checksum() for picture in pictures)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def put_into(self, pages: list[list[Line]]) -> None:
        for region, lines in zip(self._regions, self._scanner.results(), strict=True):
            if lines is None:
                (self.failed_pages if region.is_page else self.failed_pictures).add(region.page + 1)
            elif lines:
                self.has_read = True
                pages[region.page] = _inserted(pages[region.page], lines, region)


def _joined(pictures: list[Picture]) -> list[tuple[Box, list[Picture]]]:
    """Pictures that touch, grouped with their joint box. Scanners may store one as layers or strips."""
    groups: list[tuple[Box, list[Picture]]] = []
    for picture in pictures:
        new = picture.box
        if groups and groups[-1][0].touches(new):
            old, members = groups.pop()
            members.append(picture)
            groups.append((Box(*map(min, old[:2], new[:2]), *map(max, old[2:], new[2:])), members))
        else:
            groups.append((new, [picture]))
    return groups


def _share(box: Box, frame: Frame) -> float:
    return box.width * box.height / max(frame.page.width * frame.page.height, 1)


def _text_over(picture: Box, pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if not piece.askew and picture.holds(*piece.box.middle)]


def _is_covered(picture: Box, over: list[Piece]) -> bool:
    """Whether text runs all the way down a picture, which is then a background, or already transcribed."""
    return len({int(10 * (piece.base - picture.foot) / picture.height) for piece in over}) > 6


def _estimate_print(page: pdfium.PdfPage, box: Box, texts: list[Box]) -> tuple[int, bool]:
    """How many lines of print a picture seems to have outside those boxes, and whether it is blank there.

    A line of print is a band with many sharp edges, between bands with few.
    """
    image, to_pixels = _rendered(page, _GLANCE_SIDE / max(*page.get_size(), 1))
    edges = ImageChops.difference(image, ImageChops.offset(image, 2, 0)).point(
        lambda step: 255 * (step > _EDGE)
    )
    pen = ImageDraw.Draw(edges)
    for text in texts:
        pen.rectangle(
            _pixels(Box(text.left - 3, text.foot - 1, text.right + 3, text.top + 1), to_pixels, image), 0
        )
    edges = edges.crop(_pixels(Box(box.left + 3, box.foot + 3, box.right - 3, box.top - 3), to_pixels, image))
    if not edges.getbbox():
        return 0, True
    # Both ways, since a scan may lie on its side.
    return max(_printed_lines(edges), _printed_lines(edges.transpose(Image.Transpose.ROTATE_90))), False


def _printed_lines(edges: Image.Image) -> int:
    """How many lines of print there are. Counted in narrow strips, as sloping lines overlap in wide ones."""
    most = 0
    for left in range(0, edges.width, 150):
        strip = edges.crop((left, 0, min(left + 200, edges.width), edges.height))
        data = strip.tobytes()
        counts = [data.count(255, at, at + strip.width) for at in range(0, len(data), strip.width)]
        quiet = sorted(counts)[len(counts) // 5]
        busy = (count > 2 * quiet + _EDGES_IN_A_LINE for count in counts)
        most = max(most, sum(is_busy and len(list(band)) in _LINE_PIXELS for is_busy, band in groupby(busy)))
    return most


def _hide_text(page: pdfium.PdfPage) -> None:
    """Keep the page's own text out of the rendering, so that OCR does not read it a second time."""
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)


def _ocr_scale(page: pdfium.PdfPage) -> float:
    return float(min(300 / 72, LONGEST_SIDE / max(*page.get_size(), 1)))


def _rendered(page: pdfium.PdfPage, scale: float) -> tuple[Image.Image, pdfium.PdfPosConv]:
    with closing(page.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)) as bitmap:
        return bitmap.to_pil().convert("L"), bitmap.get_posconv(page)


def _pixels(box: Box, to_pixels: pdfium.PdfPosConv, image: Image.Image) -> tuple[int, int, int, int]:
    corners = to_pixels.to_bitmap(box.left, box.foot), to_pixels.to_bitmap(box.right, box.top)
    xs, ys = (
        sorted(min(max(at, 0), most) for at in both) for *both, most in zip(*corners, image.size, strict=True)
    )
    return xs[0], ys[0], xs[1], ys[1]


def _inserted(lines: list[Line], scanned: list[Line], region: _Region) -> list[Line]:
    """The page's lines with a picture's put in at its height, less those that the page already has."""
    if (start := region.top) is None:
        return scanned + lines
    known = " ".join(word for line in lines for word in words(line.text))
    new = [line for line in scanned if len(line.text) < 25 or " ".join(words(line.text)) not in known]
    if not new:
        return lines
    # Scanned lines are on a scale of their own. They take the size of the page's text, so as not to
    # pass for headings beside a footer in small print, and start at the picture's top.
    size = max(lines, key=lambda line: len(line.text) * (not line.running), default=new[0]).size
    scale, top = size / new[0].size, max(line.top for line in new)

    def height(scanned: float) -> float:
        return start - 30 + (scanned - top) * scale

    new = [
        line._replace(pictured=True, size=size, top=height(line.top), bottom=height(line.bottom))
        for line in new
    ]
    at = next((at for at, line in enumerate(lines) if line.top < start - 40 or line.running), len(lines))
    return lines[:at] + new + lines[at:]
