"""A report's Markdown as a Word document, with real headings, lists, tables and links."""

import io
import re

from docx import Document
from docx.document import Document as WordFile
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STYLES = {"bullet_list": "List Bullet", "ordered_list": "List Number", "blockquote": "Quote"}


def to_docx(markdown: str, title: str) -> bytes:
    document = Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = _NOT_XML.sub("", title)[:255], "Legajo", ""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    _add_blocks(document, SyntaxTreeNode(tokens), None)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add_blocks(document: WordFile, parent: SyntaxTreeNode, style: str | None) -> None:
    for node in parent.children:
        if node.type == "heading":
            _add_text(document.add_heading(level=int(node.tag[1]) - 1), node)
        elif node.type == "table":
            _add_table(document, [row for part in node.children for row in part.children])
        elif node.type in ("paragraph", "fence", "code_block"):
            _add_text(document.add_paragraph(style=style), node)
        else:
            _add_blocks(document, node, _STYLES.get(node.type, style))


def _add_table(document: WordFile, rows: list[SyntaxTreeNode]) -> None:
    table = document.add_table(0, len(rows[0].children), style="Light Grid Accent 1")
    for row in rows:
        for cell, node in zip(table.add_row().cells, row.children, strict=True):
            _add_text(cell.paragraphs[0], node)


def _add_text(paragraph: Paragraph, node: SyntaxTreeNode, within: tuple[SyntaxTreeNode, ...] = ()) -> None:
    for child in node.children:
        _add_text(paragraph, child, (*within, node))
    if node.children:
        return
    text = {"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content)
    run = paragraph.add_run(_NOT_XML.sub("", text))
    marks = {parent.type: parent for parent in within}
    run.bold, run.italic = "strong" in marks or None, "em" in marks or None
    if link := marks.get("link"):
        target = paragraph.part.relate_to(str(link.attrs["href"]), RELATIONSHIP_TYPE.HYPERLINK, True)
        # The library reads hyperlinks but has no call that writes one.
        anchor = OxmlElement("w:hyperlink", {qn("r:id"): target})
        run.underline = True
        run.element.addprevious(anchor)
        anchor.append(run.element)
