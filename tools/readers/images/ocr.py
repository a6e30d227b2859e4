"""OCR: the lines of text in an image, read by Tesseract."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import count, groupby, pairwise
from statistics import median
from typing import NamedTuple

from PIL import Image

from tools.messages import Text
from tools.readers import progress
from tools.readers.pdf.lines import Line, LineCell, Row
from tools.readers.pdf.reading_order import in_reading_order
from tools.remedies import for_admins

LANGUAGES = ("spa", "eng")
LONGEST_SIDE = 3500  # An A4 page at 300 dpi.
_SURE = 60  # Confidence, of 100. Below it, Tesseract gives noise that looks like words.
_SECONDS = 120
_CELL_GAP = 12.5  # In points, once the text is scaled to ten-point type.
_AT_ONCE = min(os.cpu_count() or 1, 4)


class _OcrWord(NamedTuple):
    line: tuple[int, int, int]
    text: str
    confidence: float
    left: int
    right: int
    bottom: int
    height: int


def installed_languages() -> list[str]:
    return [language for language in LANGUAGES if shutil.which("tesseract") and language in _listed()]


class Scanner(ThreadPoolExecutor):
    """Runs OCR on images in the background. `start` waits, so that only a few are in memory at a time."""

    def __init__(self) -> None:
        super().__init__(_AT_ONCE)
        self._started: list[Future[list[Line] | None]] = []

    def start(self, image: Image.Image) -> None:
        if len(self._started) > _AT_ONCE:
            with progress.waiting():
                self._started[-_AT_ONCE - 1].result()
        self._started.append(self.submit(_scan, image))

    def results(self) -> list[list[Line] | None]:
        """Each image's lines, or None if it could not be read."""
        with progress.waiting():
            return [scan.result() for scan in self._started]


def scan_pages(images: Iterable[Image.Image]) -> list[list[Line] | None]:
    with Scanner() as scanner:
        for image in images:
            scanner.start(image)
        return scanner.results()


def why_unread() -> Text:
    if installed_languages():
        return Text("OCR found no legible text there.")
    return for_admins("Install Tesseract, with Spanish and English, and add the file again.")


@cache
def _listed() -> list[str]:
    return _tesseract("--list-langs").split()


def _scan(image: Image.Image) -> list[Line] | None:
    levels = image.histogram()
    if max(sum(levels[low : low + 48]) for low in range(0, 256, 16)) > 0.9999 * sum(levels):
        return []  # A blank sheet.
    if not installed_languages():
        return None
    with suppress(subprocess.SubprocessError):  # The page is then named as unread.
        words = _words(image)
        if not _is_legible(words) and (
            turn := re.search(r"Rotate: ([1-9]\d+)", _run_on_image(image, "--psm", "0"))
        ):
            image = image.rotate(-int(turn[1]), expand=True)
            words = _words(image)
        if _is_legible(words):
            return _lines(words, image.height)
    return None


def _run_on_image(image: Image.Image, *arguments: str) -> str:
    image.save(file := io.BytesIO(), "PPM")
    return _tesseract("stdin", "stdout", "--dpi", "300", *arguments, image=file.getvalue())


def _tesseract(*arguments: str, image: bytes = b"") -> str:
    """Run Tesseract through pipes, so that no scan is left on disk, and on one thread, which is faster."""
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", *arguments]
    done = subprocess.run(
        command, input=image, env=environment, capture_output=True, check=True, timeout=_SECONDS
    )
    return done.stdout.decode().replace("\r", "")


def _words(image: Image.Image) -> list[_OcrWord]:
    # Mode 4 keeps the cells of a row on one line.
    table = _run_on_image(image, "-l", "+".join(installed_languages()), "--psm", "4", "tsv")
    words = []
    for *numbers, confidence, text in (row.split("\t") for row in table.split("\n")[1:] if row):
        _, _, block, paragraph, line, _, left, top, width, height = map(int, numbers)
        if text.strip():
            place = block, paragraph, line
            words.append(_OcrWord(place, text, float(confidence), left, left + width, top + height, height))
    return words


def _is_legible(words: list[_OcrWord]) -> bool:
    letters = sum(len(word.text) for word in words)
    return letters >= 5 and sum(word.confidence * len(word.text) for word in words) >= _SURE * letters


def _lines(words: list[_OcrWord], page_height: int) -> list[Line]:
    """The words as lines, all scaled to ten points: sizes measured on a scan vary too much to be used."""
    scale = 7.5 / max(median(word.height for word in words), 1)
    rows: list[Row] = []
    order = count()
    for _, group in groupby(words, key=lambda word: word.line):
        found = list(group)
        base = (page_height - median(word.bottom for word in found)) * scale
        cells = [found[:1]]
        for before, word in pairwise(found):
            if (word.left - before.right) * scale > _CELL_GAP:
                cells.append([])
            cells[-1].append(word)
        rows.append(
            [
                LineCell(text, cell[0].left * scale, cell[-1].right * scale, base, order=next(order))
                for cell in cells
                if (text := " ".join(word.text for word in cell)) != "|"  # A table's rule.
            ]
        )
    return [
        line._replace(spread=any(b.left - a.right > 2 * _CELL_GAP for a, b in pairwise(line.cells)))
        for line in in_reading_order([row for row in rows if row])
    ]
