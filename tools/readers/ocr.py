"""Scans and photographs of text, through Tesseract."""

import io
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import groupby, islice, pairwise
from statistics import median
from typing import NamedTuple

import pytesseract
from PIL import Image, ImageOps, ImageSequence

from tools.readers import progress
from tools.readers.material import Material
from tools.readers.options import MAX_PIXELS, ReadOptions, Unreadable
from tools.readers.pdf.document import from_pages
from tools.readers.pdf.lines import Line

LANGUAGES = ("spa", "eng")
LONGEST_SIDE = 3500  # An A4 page at 300 dpi.
_SURE = 60  # Of 100. Below it, what Tesseract gives is noise that looks like words.
_SECONDS = 120
_AT_ONCE = min(os.cpu_count() or 1, 4)


class _Word(NamedTuple):
    line: tuple[int, int, int]
    text: str
    confidence: float
    left: int
    right: int
    bottom: int
    height: int


@cache
def installed_languages() -> list[str]:
    try:
        return [language for language in LANGUAGES if language in pytesseract.get_languages()]
    except pytesseract.TesseractNotFoundError:
        return []


def read_image(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP"])
    if image.width * image.height > MAX_PIXELS:
        raise Unreadable(f"has more than {MAX_PIXELS // 10**6} megapixels. Save a smaller copy and add that.")
    frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
    scans = list(scan_pages(map(_prepared, frames)))
    failed = [number for number, lines in enumerate(scans, 1) if lines is None]
    return [from_pages(name, [lines or [] for lines in scans], {}, failed, options)]


def scan_pages(images: Iterable[Image.Image]) -> Iterator[list[Line] | None]:
    """Each page's lines, or None if it could not be read. Only a few images are in memory at a time."""
    remaining = iter(images)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while batch := list(islice(remaining, _AT_ONCE)):
            yield from pool.map(_scan, batch)
            progress.advance()


def why_unread() -> str:
    if installed_languages():
        return "OCR found no legible text there."
    return "Install Tesseract, with Spanish and English, and add the file again."


def _prepared(frame: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(frame).convert("RGBA")
    grey = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("L")
    side = min(max(*grey.size, 1500), LONGEST_SIDE)
    return ImageOps.contain(grey, (side, side))


def _scan(image: Image.Image) -> list[Line] | None:
    levels = image.histogram()
    if max(sum(levels[low : low + 48]) for low in range(0, 256, 16)) > 0.9999 * sum(levels):
        return []  # A blank sheet.
    if not installed_languages():
        return None
    # Its own failures, a time-out among them, are RuntimeErrors. The page is then named as unread.
    with suppress(RuntimeError):
        words = _words(image)
        if not _is_legible(words):
            turn = pytesseract.image_to_osd(image, output_type=pytesseract.Output.DICT, timeout=_SECONDS)[
                "rotate"
            ]
            image = image.rotate(-turn, expand=True)
            words = _words(image) if turn else words
        if _is_legible(words):
            return _lines(words, image.height)
    return None


def _words(image: Image.Image) -> list[_Word]:
    image.format = "BMP"  # It goes to Tesseract in a file, and PNG takes long to write.
    # Mode 4 keeps the cells of a row on one line.
    table = pytesseract.image_to_data(image, "+".join(installed_languages()), "--psm 4", timeout=_SECONDS)
    words = []
    for *numbers, confidence, text in (row.split("\t") for row in table.split("\n")[1:] if row):
        _, _, block, paragraph, line, _, left, top, width, height = map(int, numbers)
        if text.strip():
            words.append(
                _Word(
                    (block, paragraph, line),
                    text,
                    float(confidence),
                    left,
                    left + width,
                    top + height,
                    height,
                )
            )
    return words


def _is_legible(words: list[_Word]) -> bool:
    letters = sum(len(word.text) for word in words)
    return letters >= 5 and sum(word.confidence * len(word.text) for word in words) >= _SURE * letters


def _lines(words: list[_Word], page_height: int) -> list[Line]:
    """Scaled to ten points throughout, since sizes measured on a scan vary too much to mean anything."""
    scale = 7.5 / max(median(word.height for word in words), 1)
    lines = []
    for _, group in groupby(words, key=lambda word: word.line):
        found = list(group)
        base = (page_height - median(word.bottom for word in found)) * scale
        spread = any((after.left - before.right) * scale > 25 for before, after in pairwise(found))
        text = " ".join(word.text for word in found)
        lines.append(
            Line(text, 10.0, False, base, base, found[0].left * scale, found[-1].right * scale, spread)
        )
    return lines
