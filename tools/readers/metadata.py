"""A document's title, date and period, from its content and its name."""

import re
from pathlib import PurePosixPath

from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions


def title_from_name(name: str) -> str:
    stem = PurePosixPath(name.replace("\\", "/")).stem
    return " ".join(re.sub(r"_| \(\d+\)$", " ", stem).split()) or stem


def describe(name: str, blocks: list[Block], options: ReadOptions, title: str | None = None) -> Material:
    return Material("document", title or title_from_name(name), blocks=blocks)
