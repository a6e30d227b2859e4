"""DOCX as it reads with its tracked changes accepted. The changes and the comments stand beside the text."""

import email
import email.policy
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from tools.readers.blocks.marks import Aside
from tools.readers.blocks.merged_cells import CellSpan, whole_number
from tools.readers.blocks.paragraphs import Item, Look, Paragraph, blocks_of, day_of, live_text
from tools.readers.blocks.tick_boxes import UNKNOWN
from tools.readers.chats.teams import meeting_transcript
from tools.readers.containers.attachments import read_enclosed
from tools.readers.documents.marked_document import marked_document
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.html import html_blocks
from tools.readers.markup.tree import Element, Role, roles, tag_of
from tools.readers.material import Block, Material
from tools.readers.office.drawings import DRAWINGS, OfficeMarkup, is_true
from tools.readers.office.parts import Part, R, W, skipping_damage
from tools.readers.office.word_forms import prompts_in, spell_out_fields
from tools.readers.office.word_numbering import Numbering, spell_number
from tools.readers.office.word_styles import Styles, value_of
from tools.readers.options import ReadOptions
from tools.text.asides import Kind

_CHANGES: dict[str, Kind] = {"ins": "inserted", "del": "deleted"}
_NOTE_NUMBERS = {"footnote": "decimal", "endnote": "lowerRoman"}


def read_docx(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    document = _Document(Part.main(data), options)
    blocks = blocks_of(document.body())
    meeting = meeting_transcript(name, blocks, options)
    return [document.embedded.report(meeting or marked_document(name, blocks, options, document.margins()))]


class _Document:
    """The state that the parts of one Word file share: styles, numbering, notes and comments."""

    def __init__(self, main: Part, options: ReadOptions) -> None:
        self.options = options
        self.embedded = EmbeddedObjects()
        self._main = main
        self._root = main.xml()
        if self._root.tag != W + "document":
            raise ValueError("it is not a Word document")
        self._prompts: dict[str | None, str] = {}
        for _, glossary in self._parts("glossaryDocument"):
            self._prompts = prompts_in(glossary)
        spell_out_fields(self._root, self._prompts)
        self.styles = Styles(next((root for _, root in self._parts("styles")), None))
        self.numbering = Numbering(
            next((root for _, root in self._parts("numbering")), None), self.styles.by_id
        )
        self.waiting = {
            (tag_of(entry), entry.get(W + "id")): (_WordMarkup(part, self), entry)
            for part, root in self._parts("footnotes", "endnotes", "comments")
            for entry in root.iterchildren("{*}*")
            if entry.get(W + "type", "normal") == "normal"
        }
        """The notes and comments that nothing has pointed to yet."""
        self._counts: Counter[str] = Counter()
        settings = [
            *self._root.iterfind(f"{W}body/{W}sectPr"),
            *(root for _, root in self._parts("settings")),
        ]
        self._note_rules = {
            (kind, rule): next(
                filter(None, (value_of(each, f"w:{kind}Pr/w:{rule}") for each in settings)), None
            )
            for kind in _NOTE_NUMBERS
            for rule in ("numFmt", "numStart")
        }

    def body(self) -> list[Item]:
        return _WordMarkup(self._main, self).items(self._root)

    def margins(self) -> list[Item]:
        items = [
            item
            for part, root in self._parts("header", "footer")
            for item in _MarginMarkup(part, self).items(root)
        ]
        # Notes and comments that nothing points to.
        while self.waiting:
            waiting, self.waiting = self.waiting, {}
            for (kind, _), (markup, entry) in waiting.items():
                items += [markup.comment(entry)] if kind == "comment" else markup.items(entry)
        return items

    def next_number(self, kind: str) -> str:
        self._counts[kind] += 1
        number = self._counts[kind] + whole_number(self._note_rules[kind, "numStart"]) - 1
        return spell_number(number, self._note_rules[kind, "numFmt"] or _NOTE_NUMBERS[kind])

    def _parts(self, *kinds: str) -> Iterator[tuple[Part, Element]]:
        for part in self._main.of_kind(*kinds):
            with skipping_damage(part.name, self.embedded):
                spell_out_fields(root := part.xml(), self._prompts)
                yield part, root


class _WordMarkup(OfficeMarkup):
    ROLES = roles(
        {
            "table": "tbl",
            "row": "tr",
            "cell": "tc",
            "break": "br cr",
            "space": "tab ptab",
            "drawing": f"{DRAWINGS} altChunk subDoc",
            "reference": "footnoteReference endnoteReference commentRangeStart commentReference control",
            # Moved text is read where it went, and `Fallback` repeats a text box for older programs.
            "hidden": "moveFrom pPr rPr tblPr trPr tcPr tblGrid sdtPr ffData Fallback",
        }
    )

    def __init__(self, part: Part, document: _Document) -> None:
        super().__init__(part, document.embedded)
        self._document = document
        self._paragraph_styles: dict[Element, str | None] = {}

    def role(self, element: Element, tag: str) -> Role:
        if tag == "p":
            return "heading" if self._document.styles.is_heading(element) else "paragraph"
        return self.ROLES.get(tag, "inline")

    def look(self, element: Element, tag: str, around: Look) -> Look:
        if tag == "r":
            paragraph = next(element.iterancestors(W + "p"), element)
            if paragraph not in self._paragraph_styles:
                self._paragraph_styles = {paragraph: value_of(paragraph, "w:pPr/w:pStyle")}
            return self._document.styles.look(element, self._paragraph_styles[paragraph], around)
        if tag in _CHANGES:
            return around.marked(_change(element))
        if tag == "tr":
            for change in (*element.iterfind(f"{W}trPr/{W}ins"), *element.iterfind(f"{W}trPr/{W}del")):
                around = around.marked(_change(change))
        if tag == "sym":
            return around._replace(font=element.get(W + "font", ""))
        # A text box is not struck or raised with the run that it is anchored in, but is deleted with it.
        if tag == "txbxContent":
            return Look(None if around.aside and around.aside.kind == "struck" else around.aside)
        return around

    def label(self, paragraph: Element) -> str:
        return self._document.numbering.label(paragraph) if paragraph.tag == W + "p" else ""

    def text(self, element: Element, tag: str) -> str | None:
        if tag == "sym":
            try:
                return chr(int(element.get(W + "char", "")[:4], 16))
            except ValueError:
                return None
        if tag == "textpath":
            # A watermark.
            return str(element.get("string", ""))
        return "-" if tag == "noBreakHyphen" else super().text(element, tag)

    def span(self, cell: Element) -> CellSpan:
        merge = value_of(cell, "w:tcPr/w:vMerge", missing="restart")
        return CellSpan(whole_number(value_of(cell, "w:tcPr/w:gridSpan")), continues=merge != "restart")

    def columns_before(self, row: Element) -> int:
        return whole_number(value_of(row, "w:trPr/w:gridBefore"), missing=0)

    def reference(self, element: Element, look: Look, paragraph: Paragraph) -> None:
        tag, key = tag_of(element), element.get(W + "id")
        kind = tag.removesuffix("Reference")
        if tag == "commentRangeStart":
            paragraph.open_comment(key)
        elif tag == "control":
            # An ActiveX box. Its label must not read as if it were ticked.
            paragraph.add(f" {UNKNOWN} ", look)
            self.embedded.skip(f"ActiveX {element.get(W + 'name', '')}")
        elif found := self._document.waiting.pop((kind, key), None):
            markup, entry = found
            if kind == "comment":
                paragraph.comment(key, markup.comment(entry))
                return
            # A mark of the author's own is typed after the reference, and again in the note.
            is_deleted = look.aside and look.aside.kind == "deleted"
            is_numbered = not is_deleted and not is_true(element.get(W + "customMarkFollows"))
            number = self._document.next_number(kind) if is_numbered else ""
            paragraph.note(number, markup.items(entry, Look(look.aside)), look)

    def comment(self, entry: Element) -> Aside:
        return Aside(
            "comment", live_text(self.items(entry)), entry.get(W + "author"), day_of(entry.get(W + "date"))
        )

    def drawing(self, element: Element) -> list[Item]:
        part = self.part.linked(element.get(R + "id")) if element.tag == W + "altChunk" else None
        if part is None:
            return super().drawing(element)
        if self.embedded.is_new(part.path):
            with skipping_damage(part.name, self.embedded):
                return [*self._inserted_file(part)]
        return []

    def _inserted_file(self, part: Part) -> list[Block]:
        """The blocks of a whole file that a report generator pasted in, for Word to convert on opening."""
        if PurePosixPath(part.name).suffix.lower() in (".mht", ".mhtml"):
            page = email.message_from_bytes(part.data(), policy=email.policy.default).get_body(("html",))
            if page is not None:
                return html_blocks(page.get_content())
        materials = read_enclosed(part.name, part.data(), self._document.options, self.embedded.unread)
        self.embedded.unread += [why for material in materials for why in material.unread]
        said = [
            Block("paragraph", f"{one.speaker}: {one.text}") for each in materials for one in each.messages
        ]
        return [*(block for material in materials for block in material.blocks), *said]


class _MarginMarkup(_WordMarkup):
    """Walks a header or a footer, and skips its pictures, which are only a letterhead."""

    ROLES = _WordMarkup.ROLES | roles({"hidden": "blip imagedata"})


def _change(element: Element) -> Aside:
    return Aside(_CHANGES[tag_of(element)], "", element.get(W + "author"), day_of(element.get(W + "date")))
