"""RTF, through its plain text."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from tools.readers.characters import text_of, tidy
from tools.readers.material import Block, Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions
from tools.readers.tables import add_table
from tools.readers.text import text_blocks

# A tracked deletion is a style, which lasts until it is turned off or its group ends.
_DELETED = re.compile(r"\\deleted1?(?![a-z\d])(?:\\[\\{}]|[^{}])*?(?=\\deleted0|\\plain|[{}])")


def read_rtf(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    text: str = rtf_to_text(_DELETED.sub("", text_of(data)), errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells an emoji as two halves.
    lines = tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).split("\n")
    blocks: list[Block] = []
    for is_table, group in groupby(lines, key=lambda line: line.endswith("|")):
        if is_table:
            add_table(blocks, (line.split("|") for line in group))
        else:
            blocks += text_blocks("\n\n".join(group))
    return [describe(name, blocks, options)]
