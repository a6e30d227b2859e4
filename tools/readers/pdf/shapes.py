"""What a page draws besides text: strokes, small squares and pictures."""

import ctypes
import math
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.readers.pdf import engine
from tools.readers.pdf.geometry import Box, Frame

# In points. The library's box around a stroked line is twice as thick as the line.
_THICKEST_STROKE = 4.2
_SQUARE_SIDES = (6.0, 22.0)
_RECTANGLE_POINTS = 5
_MOST_POINTS = 400
_MOST_COVERS = 200
_DEEPEST = 15
_PALE = 210  # Of 255.

_Handle = Any


class DrawnPath(NamedTuple):
    box: Box
    handle: _Handle
    order: int
    """Its position in the order of painting."""

    def is_opaque(self) -> bool:
        return bool(self._modes()[0]) and not raw.FPDFPageObj_HasTransparency(self.handle)

    def is_inked(self) -> bool:
        return self.is_outlined() or self.is_filled()

    def is_outlined(self) -> bool:
        return bool(self._modes()[1]) and self._shows(raw.FPDFPageObj_GetStrokeColor)

    def is_filled(self) -> bool:
        return bool(self._modes()[0]) and self._shows(raw.FPDFPageObj_GetFillColor)

    def is_loop(self) -> bool:
        """Whether it is one line that ends where it began, as a square or a circle does."""
        parts = list(_parts(self.handle))
        return len(parts) == 1 and math.dist(parts[0][0], parts[0][-1]) < 0.01 * math.dist(
            min(parts[0]), max(parts[0])
        )

    def _modes(self) -> tuple[int, int]:
        filled, outlined = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(self.handle, filled, outlined)
        return filled.value, outlined.value

    def _shows(self, colour_of: Any) -> bool:
        *colour, alpha = [ctypes.c_uint() for _ in range(4)]
        colour_of(self.handle, *colour, alpha)
        return alpha.value > 0 and sum(part.value for part in colour) < 3 * _PALE


class Picture(NamedTuple):
    box: Box
    """On the page as it is stored, not turned."""
    handle: _Handle

    def checksum(self) -> int:
        size = raw.FPDFImageObj_GetImageDataRaw(self.handle, None, 0)
        data = ctypes.create_string_buffer(size)
        raw.FPDFImageObj_GetImageDataRaw(self.handle, data, size)
        return zlib.crc32(data)


@dataclass
class Shapes:
    strokes: list[DrawnPath] = field(default_factory=list)
    """Level lines and thin rectangles."""
    small: list[DrawnPath] = field(default_factory=list)
    """What may be a box to tick, or the mark in one."""
    areas: list[DrawnPath] = field(default_factory=list)
    """Larger rectangles."""
    pictures: list[Picture] = field(default_factory=list)
    paths: int = 0

    def shows(self, stroke: DrawnPath) -> bool:
        """Whether a stroke is visible: it has ink, and nothing was painted over it."""
        later = bisect_right(self.areas, stroke.order, key=lambda area: area.order)
        over = (
            area for area in self.areas[later : later + _MOST_COVERS] if area.box.holds(*stroke.box.middle)
        )
        return stroke.is_inked() and not any(area.is_opaque() for area in over)

    @cached_property
    def squares(self) -> list[DrawnPath]:
        return [
            each
            for each in self.small
            if each.box.width >= _SQUARE_SIDES[0]
            and abs(each.box.width - each.box.height) < 1
            and each.is_inked()
        ]


def shapes_of(page: pdfium.PdfPage, frame: Frame) -> Shapes:
    shapes = Shapes()
    left, foot, right, top = sides = [ctypes.c_float() for _ in range(4)]
    to_sides = [ctypes.byref(side) for side in sides]
    for handle, kind, matrix in _drawn(page.raw, None, 0):
        engine.object_bounds(handle, *to_sides)
        edges = left.value, foot.value, right.value, top.value
        edges = matrix.on_rect(*edges) if matrix else edges
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            shapes.pictures.append(Picture(Box(*edges), handle))
            continue
        shapes.paths += 1
        box = frame.box(*edges) if frame.turns else Box(*edges)
        width, height = box.right - box.left, box.top - box.foot
        if height <= _THICKEST_STROKE and width > 1.2 * height:
            shapes.strokes.append(DrawnPath(box, handle, shapes.paths))
        elif width <= _SQUARE_SIDES[1] >= height:
            if width > 2.5 < height:
                shapes.small.append(DrawnPath(box, handle, shapes.paths))
        elif (points := raw.FPDFPath_CountSegments(handle)) == _RECTANGLE_POINTS:
            shapes.areas.append(DrawnPath(box, handle, shapes.paths))
        elif 4 <= points <= _MOST_POINTS:
            parts = (frame.box(*part) for part in _boxes_of_parts(handle, matrix))
            shapes.strokes += [
                DrawnPath(part, handle, shapes.paths) for part in parts if part.height < 2 < part.width
            ]
    return shapes


def _drawn(
    holder: _Handle, matrix: pdfium.PdfMatrix | None, depth: int
) -> Iterator[tuple[_Handle, int, pdfium.PdfMatrix | None]]:
    """Paths and pictures, each with the matrix of the groups that it is in."""
    for handle, kind in _objects(holder, is_page=not depth):
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield handle, kind, matrix
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            yield from _drawn(handle, _matrix(handle, matrix), depth + 1)


def _objects(holder: _Handle, is_page: bool) -> list[tuple[_Handle, int]]:
    """The objects of a page, or of a group in it, that are not text, with their types."""
    count, get = (
        (raw.FPDFPage_CountObjects, engine.page_object)
        if is_page
        else (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
    )
    handles = map(get, repeat(holder), range(count(holder)))
    text, type_of = raw.FPDF_PAGEOBJ_TEXT, engine.object_type
    return [(handle, kind) for handle in handles if (kind := type_of(handle)) != text]


def _matrix(handle: _Handle, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def _parts(path: _Handle) -> Iterator[list[tuple[float, float]]]:
    """The points of each separate line in a path."""
    segments = [raw.FPDFPath_GetPathSegment(path, at) for at in range(raw.FPDFPath_CountSegments(path))]
    kinds = map(raw.FPDFPathSegment_GetType, segments)
    starts = [at for at, kind in enumerate(kinds) if kind == raw.FPDF_SEGMENT_MOVETO]
    x, y = ctypes.c_float(), ctypes.c_float()
    for start, end in pairwise([*starts, len(segments)]):
        yield [(x.value, y.value) for each in segments[start:end] if raw.FPDFPathSegment_GetPoint(each, x, y)]


def _boxes_of_parts(path: _Handle, outer: pdfium.PdfMatrix | None) -> Iterator[Box]:
    """The box of each separate line in a path, since one path may hold all of a page's strokes."""
    matrix = _matrix(path, outer)
    for points in _parts(path):
        xs, ys = zip(*points, strict=True)
        yield Box(*matrix.on_rect(min(xs), min(ys), max(xs), max(ys)))
