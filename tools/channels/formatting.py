"""Untrusted Markdown as runs of styled text, which no service reads as markup, in parts that fit it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Style = Literal["bold", "italic", "code", "link"]

_DEEPEST = 40
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST}).enable("table").disable("reference")
)
_STYLES: dict[str, Style] = {"strong": "bold", "heading": "bold", "th": "bold", "em": "italic"}
# Control characters, half characters, and those that reverse how an address reads.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_ADDRESS = re.compile(r"""(https?://[^\s<>()"]*[\w/=%#-])""")
_MOST_COLUMNS_IN_A_LINE = 3
# Telegram drops the styles of a message that has more.
_MOST_RUNS = 100


class Run(NamedTuple):
    text: str
    styles: frozenset[Style] = frozenset()


Line = list[Run]


def styled(markdown: str) -> list[Run]:
    """A link shows its real address, and an image only its description."""
    markdown = _UNSAFE.sub("", markdown)
    tokens = _PARSER.parse(markdown)
    deepest = max((one.level for token in tokens for one in (token, *(token.children or ()))), default=0)
    if deepest >= _DEEPEST - 1:  # The parser leaves out what lies deeper.
        return [Run(markdown)]
    lines = _blocks(SyntaxTreeNode(tokens).children)
    runs = (run for run in _joined(lines, "\n") if run.text)
    return [
        Run(_UNSAFE.sub("", plain(same)), styles) for styles, same in groupby(runs, lambda run: run.styles)
    ]


def plain(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def units(text: str) -> int:
    """Its length in UTF-16, where an emoji counts twice."""
    return len(text.encode("utf-16-le")) // 2


def with_links(runs: Iterable[Run]) -> list[Run]:
    """Each web address as a run of its own, so that a link's text is always where it leads."""
    return [
        Run(text, run.styles | {"link"} if at % 2 else run.styles)
        for run in runs
        for at, text in enumerate([run.text] if "code" in run.styles else _ADDRESS.split(run.text))
        if text
    ]


def split(runs: Sequence[Run], limit: int) -> list[list[Run]]:
    """Parts of at most `limit` units, cut after a paragraph if possible, or else a line or a word."""
    text, starts = plain(runs), [0, *accumulate(len(run.text) for run in runs)]
    parts, start = [], 0
    while start < len(text):
        first = bisect_right(starts, start) - 1
        window = text[start : min(start + limit, starts[min(first + _MOST_RUNS, len(runs))])]
        window = window.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
        if start + len(window) < len(text):
            window = window[: _cut(window)]
        if window.strip():
            begin, end = start + len(window) - len(window.lstrip("\n")), start + len(window.rstrip())
            parts.append(
                [
                    Run(piece, runs[at].styles)
                    for at in range(first, bisect_right(starts, end - 1))
                    if (piece := text[max(starts[at], begin) : min(starts[at + 1], end)])
                ]
            )
        start += len(window)
    return parts


def _cut(window: str) -> int:
    """A break in the first third is the last resort, as it would leave a heading in a part by itself."""
    places = (window.rfind(gap, least) for least in (len(window) // 3, 0) for gap in ("\n\n", "\n", " "))
    return next((place + 1 for place in places if place >= 0), len(window))


def _joined(pieces: Iterable[Line], between: str) -> Line:
    return [run for piece in pieces for run in (Run(between), *piece)][1:]


def _blocks(nodes: Iterable[SyntaxTreeNode], is_spaced: bool = True) -> list[Line]:
    lines: list[Line] = []
    for node in nodes:
        if lines and is_spaced:
            lines.append([])
        lines += _block(node)
    return lines


def _block(node: SyntaxTreeNode) -> Iterator[Line]:
    match node.type:
        case "bullet_list" | "ordered_list":
            for item in node.children:
                # The numbers are those written, as they may be a contract's clauses.
                marker = f"{item.info}{item.markup} " if item.info else "• "
                for at, line in enumerate(_blocks(item.children, is_spaced=False) or [[]]):
                    yield [Run("   " if at else marker), *line]
        case "blockquote":
            yield from ([Run("│ "), *line] for line in _blocks(node.children))
        case "fence" | "code_block":
            yield from ([Run(line, frozenset({"code"}))] for line in node.content.splitlines())
        case "table":
            yield from _table(node)
        case "hr":
            yield [Run("———")]
        case _:
            for is_break, runs in groupby(_inline(node), lambda run: run.text == "\n"):
                if not is_break:
                    yield list(runs)


def _table(node: SyntaxTreeNode) -> Iterator[Line]:
    """A phone has no room for columns, so a row is a line, or a line for each cell if it has many."""
    header, *rows = (
        [list(_inline(cell)) for cell in row.children] for part in node.children for row in part.children
    )
    if len(header) <= _MOST_COLUMNS_IN_A_LINE or not rows:
        yield _joined(header, " · ")
        yield from ([Run("• "), *_joined((cell or [Run("–")] for cell in row), " · ")] for row in rows)
        return
    for at, row in enumerate(rows):
        if at:
            yield []
        for name, cell in zip(header, row, strict=True):
            yield _joined(filter(None, [name, cell or [Run("–")]]), ": ")


def _inline(node: SyntaxTreeNode, styles: frozenset[Style] = frozenset()) -> Iterator[Run]:
    if node.type in _STYLES:
        styles |= {_STYLES[node.type]}
    if node.type in ("softbreak", "hardbreak"):
        yield Run("\n")
    elif node.type == "code_inline":
        yield Run(node.content, frozenset({"code"}))
    elif node.type in ("text", "text_special") and node.content:
        yield Run(node.content, styles)
    inner = [run for child in node.children for run in _inline(child, styles)]
    if node.type == "link":
        address = str(node.attrs["href"]).replace("(", "%28").replace(")", "%29")
        if node.markup == "autolink" or plain(inner) in ("", address):
            inner = [Run(address.removeprefix("mailto:"), styles)]
        elif address:
            inner.append(Run(f" ({address})", styles))
    yield from inner
