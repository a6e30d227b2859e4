"""Contracts run a clause's heading into its text: "TERCERA.- Renta. La arrendataria abonará…"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tools.readers.material import Block
from tools.text.sentences import ORDINAL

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
