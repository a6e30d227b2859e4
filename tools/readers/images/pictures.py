"""Reading images by OCR: image files, and the pictures pasted into documents."""

import io

from PIL import Image, ImageOps, ImageSequence

from tools.messages import Text
from tools.readers.documents.metadata import title_from_name
from tools.readers.images.ocr import LONGEST_SIDE, scan_pages, why_unread
from tools.readers.material import Block, Material
from tools.readers.options import MAX_PIXELS, ReadOptions, Unreadable
from tools.readers.pdf.document import OCR_NOTICE, from_pages
from tools.readers.pdf.layout import Layout

_FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF"]
# Anything smaller is an icon, a logo or a signature.
_SMALLEST_PIXELS = 100_000
_SMALLEST_DRAWING_BYTES = 4000


def read_image(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    image = _opened(data)
    frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
    scans = scan_pages(map(_prepared, frames))
    if not any(scans):
        # A photograph is kept for a model that takes pictures, and found by its name.
        unread = Text(
            "It is a picture in which no text could be read.", remedy=why_unread() if None in scans else None
        )
        title = title_from_name(name)
        return [Material("document", title, blocks=[Block("paragraph", f"[{title}]")], unread=[unread])]
    failed = [number for number, lines in enumerate(scans, 1) if lines is None]
    material = from_pages(name, [lines or [] for lines in scans], {}, failed, options)
    material.notices.append(OCR_NOTICE)
    return [material]


class PastedPictures:
    """Reads the pictures of one document by OCR, and counts the failures for `report`."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()
        self._read = self._illegible = self._unopened = 0

    def blocks(self, data: bytes) -> list[Block]:
        """A picture's text. A picture that is repeated, as a letterhead is, gives it only the first time."""
        if data in self._seen:
            return []
        self._seen.add(data)
        try:
            image = _opened(data)
            if image.width * image.height < _SMALLEST_PIXELS:
                return []
            (lines,) = scan_pages([_prepared(image)])
        except (OSError, SyntaxError, Unreadable, Image.DecompressionBombError):
            self._unopened += len(data) >= _SMALLEST_DRAWING_BYTES
            return []
        self._read += bool(lines)
        self._illegible += lines is None
        return Layout([lines]).blocks(lines) if lines else []

    def report(self, material: Material) -> Material:
        material.notices += [OCR_NOTICE] * bool(self._read)
        if self._illegible:
            material.unread.append(
                Text(
                    "{illegible} of its pictures could not be read.",
                    remedy=why_unread(),
                    illegible=self._illegible,
                )
            )
        if self._unopened:
            material.unread.append(
                Text(
                    "{unopened} of its pictures or drawings could not be opened. If they hold text, save the"
                    " document as PDF and add that.",
                    unopened=self._unopened,
                )
            )
        return material


def _opened(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        megapixels = MAX_PIXELS // 10**6
        raise Unreadable(
            "has more than {megapixels} megapixels. Save a smaller copy and add that.", megapixels=megapixels
        )
    return image


def _prepared(frame: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(frame).convert("RGBA")
    grey = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("L")
    side = min(max(*grey.size, 1500), LONGEST_SIDE)
    return ImageOps.contain(grey, (side, side))
