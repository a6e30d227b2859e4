"""From a reader's blocks to a document: clause headings set apart, and headers and footers at the end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tools.language.sentences import ORDINAL
from tools.readers.material import Block, Material
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions
from tools.readers.runs import Item, blocks_of, language_of
from tools.text.asides import is_aside

_RUN_IN = re.compile(
    rf"^((?i:(?:cl[aá]usula )?{ORDINAL}|(?:cl[aá]usula|art[ií]culo|clause) \d+[ªº]?)[.:)–-]+ ?"
    r"[A-ZÁÉÍÓÚ][^\W\d]{3,}(?: [^\W\d]+){0,2})[.:]-? (?=[A-ZÁÉÍÓÚ])",
    re.MULTILINE,
)


def with_clause_headings(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        parts = _RUN_IN.split(block.text) if block.kind == "paragraph" else []
        if len(parts) < 2:
            yield block
            continue
        for place, text in enumerate(parts):
            if text.strip():
                yield replace(block, kind="heading" if place % 2 else "paragraph", text=text.strip())


def marked_document(
    name: str,
    blocks: list[Block],
    options: ReadOptions,
    margins: Sequence[Item] = (),
    title: str | None = None,
    stated_date: str = "",
) -> Material:
    """Its title and date are those that it would have with no asides, however many crowd its opening."""
    live = [block for block in blocks if not is_aside(block.text)]
    material = describe(name, live, options, title, stated_date)
    if len(live) < len(blocks):
        material.blocks = list(with_clause_headings(blocks))
    if margins:
        beside = blocks_of([*margins], language=language_of(live))
        material.blocks += dict.fromkeys(block for block in beside if not block.text.isdigit())
    return material
