"""Markdown to blocks. Formats that convert well to Markdown come through here too."""

from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tools.readers.material import Block
from tools.readers.tables import add_table

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def markdown_blocks(text: str, page: int | None = None) -> list[Block]:
    blocks: list[Block] = []
    rows: list[list[str]] = []
    marker = ""
    for before, token in pairwise([Token("start", "", 0), *_PARSER.parse(text)]):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else "- "
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            add_table(blocks, rows, page)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(_plain(token))
        elif token.type in ("inline", "fence", "code_block") and (content := _plain(token)):
            is_heading = before.type == "heading_open"
            blocks.append(Block("heading" if is_heading else "paragraph", marker + content, page))
            marker = ""
    return blocks


def _plain(token: Token) -> str:
    if token.children is None:
        return token.content.strip()
    return "".join("\n" if part.type.endswith("break") else part.content for part in token.children).strip()
