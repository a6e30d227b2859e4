"""RTF, through its plain text."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from tools.readers.characters import text_of, tidy
from tools.readers.material import Block, Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions
from tools.readers.pictures import PastedPictures
from tools.readers.tables import add_table
from tools.readers.text import text_blocks

# A tracked deletion is a style, which lasts until it is turned off or its group ends.
_DELETED = re.compile(r"\\deleted1?(?![a-z\d])(?:\\[\\{}]|[^{}])*?(?=\\deleted0|\\plain|[{}])")

# Word repeats each picture for older programs, under `nonshppict`.
_PICTURE = re.compile(
    r"(?<!nonshppict\{)\\pict\b.{0,5000}?[\s}]([0-9a-fA-F][0-9a-fA-F\s]{200,}+)\}", re.DOTALL
)


def read_rtf(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    marked = _DELETED.sub("", text_of(data))
    text: str = rtf_to_text(marked, errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells an emoji as two halves.
    lines = tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).split("\n")
    blocks: list[Block] = []
    for is_table, group in groupby(lines, key=lambda line: line.endswith("|")):
        if is_table:
            add_table(blocks, (line.split("|") for line in group))
        else:
            blocks += text_blocks("\n\n".join(group))
    pictures = PastedPictures()
    for written in _PICTURE.findall(marked):
        digits = "".join(written.split())
        blocks += pictures.blocks(bytes.fromhex(digits[len(digits) % 2 :]))
    return [pictures.report(describe(name, blocks, options))]
