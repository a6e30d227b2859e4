"""Plain text and Markdown, either of which may turn out to be a conversation."""

import re

from tools.readers.characters import text_of, tidy
from tools.readers.chats.captions import as_meeting, read_captions
from tools.readers.chats.dialogue import is_dialogue, read_dialogue
from tools.readers.chats.teams import meeting_transcript
from tools.readers.chats.whatsapp import read_whatsapp
from tools.readers.chats.zoom import read_zoom
from tools.readers.documents.metadata import describe
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.text.decoding import decode

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ -].*\n){1,40}?)---\n")
_FRONT_TITLE = re.compile(r"^t[ií]t(?:le|ulo): *[\"']?(.+?)[\"']?$", re.IGNORECASE | re.MULTILINE)
_TITLE_LINE = re.compile(r"\s{0,20}([A-ZÁÉÍÓÚ][^\n:,.!?]{5,80}\w) *\n *\n(?=\s*\S)")
_UNDERLINED = re.compile(r"(.+)\n[-=]{3,}")


def read_text(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    marked = decode(data)
    text = tidy(marked)
    if text.lstrip().startswith("WEBVTT"):
        return read_captions(name, data, options)
    if chat := read_zoom(name, text, options) or read_whatsapp(name, marked, options):
        return [chat]
    blocks = text_blocks(text)
    if chat := meeting_transcript(name, blocks, options):
        return [chat]
    title = _TITLE_LINE.match(text)
    return [_document_or_dialogue(describe(name, blocks, options, title and title[1]), text)]


def read_markdown(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    from tools.readers.markup.markdown import markdown_blocks

    text = text_of(data)
    front = _FRONT_MATTER.match(text)
    body = text[front.end() :] if front else text
    blocks = markdown_blocks(body)
    title = next((block.text for block in blocks[:1] if block.kind == "heading"), None)
    if front:
        blocks.insert(0, Block("paragraph", front[1].strip()))
        title = named[1] if (named := _FRONT_TITLE.search(front[1])) else title
    return [_document_or_dialogue(describe(name, blocks, options, title), body)]


def text_blocks(text: str) -> list[Block]:
    """Blank lines part the paragraphs. A heading is a short line that is underlined or in capitals."""
    blocks = []
    for paragraph in filter(None, map(str.strip, re.split(r"\n[ \t]*\n", text))):
        first, _, rest = paragraph.partition("\n")
        if underlined := _UNDERLINED.match(paragraph):
            first, rest = underlined[1], paragraph[underlined.end() :]
        if len(first) <= 100 and (underlined or (first.isupper() and ": " not in first)):
            blocks.append(Block("heading", first.strip()))
            paragraph = rest.strip()
        if paragraph:
            blocks.append(Block("paragraph", paragraph))
    return blocks


def _document_or_dialogue(document: Material, text: str) -> Material:
    """The document, or a conversation in its place if its text is a dialogue."""
    return as_meeting(document, read_dialogue(text)) if is_dialogue(text) else document
