"""Cutting conversations and documents into fragments."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tools.language.sentences import stops
from tools.library.fragments.replies import PlacedMessage, place
from tools.readers.material import Block, Material, Message, Replies

CUT_FROM_WORDS = 50
MOST_CONVERSATION_WORDS = 300
SMALLEST_REMAINDER = 20
AIM_CHARACTERS = 1000
MOST_DOCUMENT_WORDS = 500
MOST_TABLE_CHARACTERS = 4000

_SEPARATOR = re.compile(r"\s*([-=_*]{3,}|#+ .*|[^a-z\W\d][^a-z\n]{2,40}:)\s*(\n|$)")
_LINE_END, _SPACE = re.compile(r"\n"), re.compile(r"\s")
_BREAKS: list[Callable[[str], Iterable[int]]] = [
    stops,
    lambda text: (found.start() for found in _LINE_END.finditer(text)),
    lambda text: (found.start() for found in _SPACE.finditer(text)),
]


@dataclass(frozen=True)
class Line:
    """A message, or one piece of a message too long for a fragment."""

    message: Message
    number: int
    body: str
    whole: bool

    @property
    def text(self) -> str:
        return f"{self.message.speaker}: {self.body}" if self.message.speaker else self.body

    @property
    def size(self) -> int:
        return len(self.text.split())


@dataclass
class Cut:
    """A fragment as it was cut, before it is analysed."""

    text: str
    lines: list[Line] = field(default_factory=list)
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    is_table: bool = False


def cut(material: Material, earlier: Sequence[Message] = ()) -> list[Cut]:
    """Cut a source into fragments. `earlier` has the stored messages of a chat that it continues."""
    if material.kind == "conversation":
        return cut_conversation(material.messages, material.replies, earlier)
    return list(cut_document(material.blocks))


def cut_conversation(
    messages: Sequence[Message], replies: Replies | None = None, earlier: Sequence[Message] = ()
) -> list[Cut]:
    """Group messages into fragments, and then join each very small one to the one before it."""
    groups: list[list[Line]] = []
    sizes: list[int] = []
    apart: set[int] = set()
    for placed in place(messages, replies, earlier):
        for at, line in enumerate(_lines(placed)):
            is_apart, follows = placed.is_apart and not at, placed.follows and not at
            explained = replace(line, body=f"{placed.answered}\n{line.body}")
            line = explained if placed.answered and not (follows or at) else line
            if not groups or is_apart or _starts_fragment(groups[-1], line, sizes[-1], follows):
                line = explained if follows else line
                if is_apart:
                    apart.add(len(groups))
                groups.append([])
                sizes.append(0)
            groups[-1].append(line)
            sizes[-1] += line.size
    for at in range(len(groups) - 1, 0, -1):
        small = sizes[at] < SMALLEST_REMAINDER and sizes[at - 1] + sizes[at] <= MOST_CONVERSATION_WORDS
        if small and at not in apart and _same_day(groups[at - 1], groups[at]):
            groups[at - 1] += groups[at]
            sizes[at - 1] += sizes[at]
            groups[at] = []
    return [Cut("\n".join(line.text for line in group), group) for group in groups if group]


def _lines(placed: PlacedMessage) -> Iterator[Line]:
    message = placed.message
    fits = len(f"{message.speaker} {placed.answered} {message.text}".split()) <= MOST_CONVERSATION_WORDS
    whole = fits and len(message.text) <= MOST_TABLE_CHARACTERS
    for body in [message.text] if whole else split_text(message.text, AIM_CHARACTERS // 2):
        yield Line(message, placed.number, body, whole)


def _starts_fragment(group: Sequence[Line], line: Line, size: int, answers_last: bool) -> bool:
    if size + line.size > MOST_CONVERSATION_WORDS or not _same_day(group, [line]):
        return True
    turns = line.message.speaker != group[-1].message.speaker or bool(_SEPARATOR.match(line.body))
    return turns and size >= CUT_FROM_WORDS and not answers_last


def _same_day(one: Sequence[Line], other: Sequence[Line]) -> bool:
    """Whether two runs of lines may share a fragment. It has one date, so a chat is cut at midnight."""
    days = [
        next((line.message.time.date() for line in reversed(lines) if line.message.time), None)
        for lines in (one, other)
    ]
    return None in days or days[0] == days[1]


def cut_document(blocks: Sequence[Block]) -> Iterator[Cut]:
    """Group blocks into fragments. None crosses a page, so that its citation is exact."""
    heading: str | None = None
    run: list[Block] = []

    def joined(texts: list[str], like: Block) -> Cut:
        return Cut("\n".join(texts), [], heading, like.page, like.page_label, like.kind == "table")

    for block in _pieces(blocks):
        only_headings = all(held.kind == "heading" for held in run)
        size = sum(len(held.text) for held in run)
        full = size + len(block.text) // 2 > AIM_CHARACTERS and (size > AIM_CHARACTERS or not only_headings)
        full = full or sum(len(held.text.split()) for held in (*run, block)) > MOST_DOCUMENT_WORDS
        if run and (block.page != run[0].page or full or (block.kind != "paragraph" and not only_headings)):
            yield joined([held.text for held in run], run[-1])
            run = []
        run.append(block)
        if block.kind == "heading":
            heading = " · ".join(held.text for held in run[-2:])
        elif block.kind == "table":
            yield joined([held.text for held in run], block)
            run = []
    if run:
        yield joined([held.text for held in run], run[-1])


def _pieces(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        texts = _table_pieces(block) if block.kind == "table" else split_text(block.text, AIM_CHARACTERS)
        yield from (Block(block.kind, text, block.page, block.page_label) for text in texts if text.strip())


def _table_pieces(table: Block) -> Iterator[str]:
    """Cut a table between rows, repeating its header in each piece."""
    head = [table.header] if table.header else []
    rows: list[str] = []
    words = characters = 0
    # The headings above the table join its first piece, and must fit too.
    room = MOST_DOCUMENT_WORDS - 50 - len(table.header.split())
    for row in (piece for line in table.text.splitlines() for piece in split_text(line, 2 * AIM_CHARACTERS)):
        if rows and (words + len(row.split()) > room or characters + len(row) > MOST_TABLE_CHARACTERS):
            yield "\n".join(head + rows)
            rows, words, characters = [], 0, 0
        rows.append(row)
        words += len(row.split())
        characters += len(row)
    yield "\n".join(head + rows)


def split_text(text: str, size: int, level: int = 0) -> list[str]:
    """Pieces of at most `size` characters, cut at sentences, or else at lines, or else at words."""
    if len(text) <= size:
        return [text.strip()]
    if level == len(_BREAKS):
        return [text[at : at + size].strip() for at in range(0, len(text), size)]
    pieces = [""]
    for start, end in pairwise([0, *_BREAKS[level](text), len(text)]):
        part = text[start:end]
        if len(pieces[-1]) + len(part) > size:
            pieces.append("")
        pieces[-1] += part
    return [small for piece in pieces for small in split_text(piece, size, level + 1) if small]
