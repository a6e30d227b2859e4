"""A mail's body as plain text, with `>` before what it quotes."""

import re
from collections.abc import Iterable

from tools.readers.characters import tidy
from tools.readers.markup.html import element_blocks, parse_html
from tools.readers.material import Block

_MARKS = re.compile(r"<(?:s|strike|del|sup|input)[\s>]|line-through|vertical-align: ?super", re.IGNORECASE)
# A blockquote with none of these is only an indent.
_QUOTES = (
    "//blockquote[@type='cite' or @cite or contains(@class, 'quote') or contains(@style, 'border-left')]"
)
_OPENS, _CLOSES = "\U000f0000", "\U000f0001"


def has_marks(markup: str) -> bool:
    """Whether HTML has struck text, superscripts or fields, which the plain-text version would lose."""
    return bool(_MARKS.search(markup))


def html_text(markup: str) -> str:
    root = parse_html(tidy(markup))
    for quote in root.xpath(_QUOTES):
        for sign, place in ((_OPENS, quote.addprevious), (_CLOSES, quote.addnext)):
            place(paragraph := root.makeelement("p"))
            paragraph.text = sign
    lines, depth = [], 0
    for line in blocks_text(element_blocks(root)).split("\n"):
        depth += line.count(_OPENS) - line.count(_CLOSES)
        if said := line.replace(_OPENS, "").replace(_CLOSES, ""):
            lines.append("> " * min(depth, 100) + said)
    return "\n".join(lines)


def blocks_text(blocks: Iterable[Block]) -> str:
    return "\n".join(f"{block.header}\n{block.text}".strip() for block in blocks)


def unflowed(text: str, without_space: bool) -> str:
    """Unwrap format=flowed text (RFC 3676): a line that ends in a space goes on in the next of its depth."""
    pieces, open_depth = [], None
    for line in tidy(text).split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        said = line[depth:].removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + "> " * depth)
        open_depth = depth if said.endswith(" ") and said != "-- " else None
        pieces.append(said[:-1] if without_space and open_depth is not None else said)
    return "".join(pieces)[1:]
