"""Sources that are pictures, made ready for a model that takes them."""

import io
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from tools.calls import Picture
from tools.errors import NotFound
from tools.library.catalogue import Source
from tools.library.library import Library
from tools.scope import Scope

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
MOST_PICTURES = 4
LONGEST_SIDE = 1568
"""Providers scale anything larger down."""


def pictures_of(sources: Iterable[Source], library: Library, scope: Scope) -> list[Picture]:
    """The first few pictures as new JPEGs, without the metadata on where and when they were taken."""
    pictures = []
    for source in [*filter(_is_a_picture, sources)][:MOST_PICTURES]:
        from PIL import Image, ImageOps

        with suppress(NotFound):
            image = Image.open(io.BytesIO(library.original(source.id, scope)[1]))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
            flat.save(drawn := io.BytesIO(), "JPEG", quality=90)
            pictures.append(Picture(source.id, "image/jpeg", drawn.getvalue()))
    return pictures


def _is_a_picture(source: Source) -> bool:
    return PurePath(source.file).suffix.lower() in SUFFIXES
