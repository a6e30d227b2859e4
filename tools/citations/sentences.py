"""Where sentences end."""

import re

Span = tuple[int, int]

_END = re.compile(r"[.!?…][\"”»)*_]*(?: ?\[\d+\])*\.?[ \t]+(?=[^\sa-záéíóúñ\[])|\n")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(.])(?:[^\W\d]|arts?|sra?|sres|dra?|d[ñn]a|mrs?|ms|no|nro|n[uú]m|p[aá]gs?|pp|inc|co|corp|ltd|vs"
    r"|exp|expte|aprox|approx|av|avda|st|ee|lic|ing|cl|sec|fig|jan|ene|feb|abr|apr|aug|sept?|oct|nov|dec|dic)$"
    r"|^\W*\d+(?:\.\d+)*$",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|«[^»\n]*»")


def sentence_spans(text: str) -> list[Span]:
    """A sentence keeps the citations that follow it, and a quotation is never cut. A line ends one too."""
    quoted = [found.span() for found in _QUOTED.finditer(text)]
    spans, start = [], 0
    for end in _END.finditer(text):
        at = end.start()
        abbreviated = (
            text[at] == "." and "[" not in end[0] and _ABBREVIATION.search(text[max(start, at - 12) : at])
        )
        if not abbreviated and not any(first < at < last - 2 for first, last in quoted):
            spans.append((start, end.end()))
            start = end.end()
    spans.append((start, len(text)))
    return [(a, a + len(text[a:b].rstrip())) for a, b in spans if text[a:b].strip()]
