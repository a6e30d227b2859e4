"""Building a document from blocks that include asides, with its headers and footers at the end."""

from collections.abc import Sequence

from tools.readers.blocks.paragraphs import Item, blocks_of, language_of
from tools.readers.documents.metadata import describe
from tools.readers.documents.titles import with_clause_headings
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.text.asides import is_aside


def marked_document(
    name: str,
    blocks: list[Block],
    options: ReadOptions,
    margins: Sequence[Item] = (),
    title: str | None = None,
    stated_date: str = "",
) -> Material:
    """The document, titled and dated from its live text alone, since asides may crowd its opening.

    `margins` are its headers and footers. Each is added once, and bare page numbers not at all.
    """
    live = [block for block in blocks if not is_aside(block.text)]
    material = describe(name, live, options, title, stated_date)
    if len(live) < len(blocks):
        material.blocks = list(with_clause_headings(blocks))
    if margins:
        beside = blocks_of([*margins], language=language_of(live))
        material.blocks += dict.fromkeys(block for block in beside if not block.text.isdigit())
    return material
