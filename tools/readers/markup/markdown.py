"""Markdown to blocks, for Markdown files and for the pages that LlamaParse returns."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tools.readers.blocks.marks import tick
from tools.readers.blocks.merged_cells import TableCell, add_merged_table
from tools.readers.blocks.paragraphs import STRUCK, Item, Look, Paragraph, blocks_of
from tools.readers.material import Block

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
# Markdown has no superscript, so its writers borrow these from HTML.
_TAGGED = re.compile(r"<(sup|s|del|strike)>([^<]*)</\1>")
_TASK = re.compile(r"\A\[([ xX])\](?= )")


def markdown_blocks(text: str, page: int | None = None) -> list[Block]:
    items: list[Item] = []
    rows: list[list[TableCell]] = []
    paragraph = Paragraph()
    for before, token in pairwise([Token("start", "", 0), *_PARSER.parse(text)]):
        if token.type == "list_item_open":
            paragraph.label = f"{token.info}{token.markup} " if token.info else "- "
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            add_merged_table(items, rows)
            rows = []
        elif token.type == "inline":
            _write(token.children or [], paragraph)
            if rows:
                rows[-1].append(TableCell(paragraph.close()))
            else:
                items += paragraph.close("heading" if before.type == "heading_open" else "paragraph")
        elif token.type in ("fence", "code_block") and token.content.strip():
            items.append(Block("paragraph", paragraph.label + token.content.strip()))
            paragraph.label = ""
    return blocks_of(items, page)


def _write(parts: list[Token], paragraph: Paragraph) -> None:
    strikes = 0
    for part in parts:
        strikes += part.nesting * (part.tag == "s")
        look = Look(STRUCK if strikes else None)
        if part.type != "text":
            paragraph.add("\n" if part.type.endswith("break") else part.content, look)
            continue
        text = part.content
        if paragraph.label and part is parts[0]:
            text = _TASK.sub(lambda box: tick(box[1] != " "), text)
        first, *rest = _TAGGED.split(text)
        paragraph.add(first, look)
        for tag, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            paragraph.add(inside, look._replace(is_raised=True) if tag == "sup" else look.marked(STRUCK))
            paragraph.add(after, look)
