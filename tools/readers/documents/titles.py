"""A document's own title (not a stamp, a table's heads or part of a word), and its clauses' headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tools.language.sentences import ORDINAL
from tools.language.words import fold, words
from tools.readers.material import Block
from tools.text.asides import is_aside

_OPENING_BLOCKS = 6
_SEARCHED_BLOCKS, _SEARCHED_CHARS = 400, 100_000
_STAMP = re.compile(
    r"confiden[ct]ial|draft|borrador|(news|press) release|for immediate release|nota de prensa|exhibit [\d.]+"
)
_NOT_A_TITLE = re.compile(
    rf"{_STAMP.pattern}|(table of )?contents|indice|introduc(tion|cion)|(1|i)[.)] .*|\W*|[☐☒].*"
)
_SPLIT_WORD = re.compile(r"(?<![\w.'’&-])([A-ZÁÉÍÓÚ])\s([A-ZÁÉÍÓÚÑ]{2,})\b")
# Where a filing's cover names its company, the surest first.
_REGISTRANT = [
    re.compile(r"(?im)^(?:.*file (?:number|no)\D*[\d-]++ *)?(.{2,80}?)\s*\(exact name of"),
    re.compile(r"(?im)file (?:number|no)\D{0,3}[\d-]++\s+(.{2,80})$"),
]
_COMPANY = re.compile(
    r"(?:\b[A-Z\d][\w.&'’-]{0,30},? (?:& )?){1,5}?(?i:inc\.|incorporated|corporation|corp\.|plc|ltd\.?)(?!\w)"
)
_COVER_WORDS = re.compile(r"\b(?:commission|transition|registrant|pursuant|incorporation|washington)\b|[:(|]")

_RUN_IN = re.compile(
    rf"^((?i:(?:cl[aá]usula )?{ORDINAL}|(?:cl[aá]usula|art[ií]culo|clause) \d+[ªº]?)[.:)–-]+ ?"
    r"[A-ZÁÉÍÓÚ][^\W\d]{3,}(?: [^\W\d]+){0,2})[.:]-? (?=[A-ZÁÉÍÓÚ])",
    re.MULTILINE,
)


def own_title(declared: str | None, blocks: list[Block], name: str) -> str:
    """The title that the format declares, or else an opening heading. Empty if neither is a real title."""
    opening = [block for block in blocks[:_OPENING_BLOCKS] if not is_aside(block.text)]
    first = next((block for block in opening if not _STAMP.fullmatch(fold(block.text))), None)
    offered = filter(None, (declared, first.text if first and _is_title(first) else None))
    titles = (
        _mended_title(title, blocks, name)
        for title in offered
        if not (is_aside(title) or _NOT_A_TITLE.fullmatch(fold(title)) or _is_a_row(title, opening))
    )
    return next(filter(None, titles), "")


def registrant(cover: str, blocks: list[Block], name: str) -> str:
    """The company of a filing. Where the cover shows only a logo, it is the one that the text names most."""
    placed = (found[1].strip() for pattern in _REGISTRANT if (found := pattern.search(cover)))
    for company in placed:
        is_a_name = re.search(r"[^\W\d]{2}", company) and not _COVER_WORDS.search(fold(company))
        if is_a_name and (whole := _mended_title(company, blocks, name)):
            return whole
    named = Counter(found[0] for found in _COMPANY.finditer(_first_pages(blocks)))
    # The exchange is named once for each security that it lists.
    companies = (each for each, count in named.most_common() if count > 2 and "Exchange" not in each)
    return next(companies, "")


def with_clause_headings(blocks: list[Block]) -> Iterator[Block]:
    """The blocks, with each heading that runs into its clause, as "PRIMERA.- Objeto.", made a block."""
    for block in blocks:
        parts = _RUN_IN.split(block.text) if block.kind == "paragraph" else []
        if len(parts) < 2:
            yield block
            continue
        for place, text in enumerate(parts):
            if text.strip():
                yield replace(block, kind="heading" if place % 2 else "paragraph", text=text.strip())


def _is_title(block: Block) -> bool:
    """Whether it is a heading or a line in capitals, with which many documents that have no styles open."""
    in_capitals = (
        block.text.isupper() and 2 < len(block.text.split()) < 16 and not re.search(r"[\n:|]", block.text)
    )
    return block.kind == "heading" or (block.kind == "paragraph" and in_capitals)


def _is_a_row(title: str, opening: list[Block]) -> bool:
    """Whether the title is only a table's first cell or column heads.

    A caption passes, since it is also a block of its own above the table.
    """
    for block, following in zip(opening, [*opening[1:], None], strict=False):
        if block.kind == "table":
            rows = f"{block.header}\n{block.text}".split("\n")[:_OPENING_BLOCKS]
            heads = [row for row in rows if "|" in row] or block.header.split("\n")[-1:]
            cells = [cell for row in heads for cell in (row, *row.split("|"))]
            return any(words(cell)[: len(words(title))] == words(title) for cell in cells)
        if title in block.text:
            below = following.text.partition("\n")[0] if following else ""
            return any(0 < title.count(mark) == below.count(mark) for mark in "|\t;")
    return False


def _mended_title(title: str, blocks: list[Block], name: str) -> str:
    """The title with its split words mended, or empty if it is only a piece of a word.

    Small capitals part a word from its first letter. The document and its name show which words exist.
    """
    if not any(word.isupper() for word in title.split()):
        return title
    text = _first_pages(blocks)
    known = Counter(words(f"{name.replace('_', ' ')} {text}"))
    rests = Counter(fold(found[2]) for found in _SPLIT_WORD.finditer(text))
    tails = {word[1:] for word in known if known[word[1:]] <= max(rests[word[1:]], 1)}

    def is_split(found: re.Match[str]) -> bool:
        return fold(found[1] + found[2]) in known and fold(found[2]) in tails

    mended = _SPLIT_WORD.sub(lambda found: found[1] + found[2] if is_split(found) else found[0], title)
    start = text.find(title)
    edges = (start, start + len(title)) if start >= 0 else ()
    cuts = filter(is_split, _SPLIT_WORD.finditer(text))
    is_cut = any(found.start() < edge < found.end() for found in cuts for edge in edges)
    # A short word is often the tail of another by chance, as "acta" is of "pacta".
    only_tails = tails.issuperset(words(mended)) and any(len(word) > 7 for word in words(mended))
    only_initials = all(len(word) == 1 for word in mended.split())
    return "" if is_cut or only_tails or only_initials else mended


def _first_pages(blocks: list[Block]) -> str:
    lines = (part for block in blocks[:_SEARCHED_BLOCKS] for part in (block.header, block.text) if part)
    return "\n".join(lines)[:_SEARCHED_CHARS]
