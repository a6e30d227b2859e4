"""PPTX: each slide is a page, with its speaker's notes and its comments."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from tools.readers.blocks.marks import Aside
from tools.readers.blocks.paragraphs import (
    HIDDEN,
    PLAIN,
    Item,
    Look,
    blocks_of,
    day_of,
    language_of,
    live_text,
)
from tools.readers.documents.marked_document import marked_document
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.tree import Element, Role
from tools.readers.material import Material
from tools.readers.office.drawings import DrawingText, is_true
from tools.readers.office.parts import Part, R, skipping_damage
from tools.readers.options import ReadOptions

_Place = tuple[int, int]
"""A shape's distance from the top of the slide, and from its left."""


def read_pptx(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    deck = _Deck(Part.main(data))
    pages = deck.pages()
    language = language_of(item for items in pages for item in items)
    blocks = [block for page, items in enumerate(pages, 1) for block in blocks_of(items, page, language)]
    material = marked_document(name, blocks, options)
    material.pages = len(pages)
    return [deck.embedded.report(material)]


class _Deck:
    def __init__(self, main: Part) -> None:
        self.embedded = EmbeddedObjects()
        self._main = main
        self._places: dict[str, dict[str, _Place]] = {}
        self._authors: dict[str, str] = {}
        for part in main.of_kind("commentAuthors", "authors"):
            with skipping_damage(part.name, self.embedded):
                self._authors |= {author.get("id"): author.get("name") for author in part.xml()}

    def pages(self) -> list[list[Item]]:
        root = self._main.xml()
        if not root.tag.endswith("}presentation"):
            raise ValueError("it is not a presentation")
        pages: list[list[Item]] = []
        for entry in root.iterfind("{*}sldIdLst/{*}sldId"):
            pages.append([])
            part = self._main.linked(entry.get(R + "id"))
            if part is None:
                self.embedded.skip(f"slide{len(pages)}.xml")
            elif self.embedded.is_new(part.path):
                with skipping_damage(part.name, self.embedded):
                    self._read(part, pages[-1])
        return pages

    def _read(self, part: Part, items: list[Item]) -> None:
        root, slide = part.xml(), _Slide(part, self.embedded, self._inherited_places(part))
        titles = (shape.find("{*}txBody") for shape in root.iter("{*}sp") if _is_title(shape))
        title = next((live_text(slide.items(text)) for text in titles if text is not None), "")
        look = PLAIN if is_true(root.get("show", "1")) else Look(replace(HIDDEN, about=title))
        items += slide.items(root, look)
        for beside in part.of_kind("notesSlide", "comments"):
            if self.embedded.is_new(beside.path):
                with skipping_damage(beside.name, self.embedded):
                    items += self._notes_and_comments(beside, title, look)

    def _notes_and_comments(self, part: Part, title: str, look: Look) -> Iterator[Item]:
        root = part.xml()
        for shape in root.iter("{*}sp"):
            if _placeholder(shape).get("type") == "body":
                yield from DrawingText(part, self.embedded).items(shape, look)
        # Older comments hold plain text. Newer ones hold paragraphs, and replies.
        for comment in root.iter("{*}cm", "{*}reply"):
            bodies = map(DrawingText(part, self.embedded).items, comment.iterfind("{*}txBody"))
            text = comment.findtext("{*}text") or " ".join(map(live_text, bodies))
            day = day_of(comment.get("dt") or comment.get("created"))
            yield Aside("comment", text, self._authors.get(comment.get("authorId")), day, title)

    def _inherited_places(self, part: Part, kind: str = "slideLayout") -> dict[str, _Place]:
        """Where placeholders lie until they are moved: by number in a layout, and by type in a master."""
        is_layout = kind == "slideLayout"
        for model in part.of_kind(kind)[:1]:
            if model.path not in self._places:
                places = self._places[model.path] = {}
                with skipping_damage(model.name, self.embedded):
                    by_type = self._inherited_places(model, "slideMaster") if is_layout else {}
                    for shape in model.xml().iter("{*}sp"):
                        own = _placeholder(shape)
                        if own and (place := _place(shape) or by_type.get(own.get("type", "body"))):
                            places[own.get("idx" if is_layout else "type", "0")] = place
            return self._places[model.path]
        return {}


class _Slide(DrawingText):
    def __init__(self, part: Part, embedded: EmbeddedObjects, places: dict[str, _Place]) -> None:
        super().__init__(part, embedded)
        self._places = places

    def role(self, element: Element, tag: str) -> Role:
        return "heading" if tag == "sp" and _is_title(element) else super().role(element, tag)

    def children(self, element: Element, tag: str) -> Iterable[Element]:
        """The shapes from the title down. The file stores them from back to front."""
        if tag not in ("spTree", "grpSp"):
            return super().children(element, tag)
        return sorted(
            element.iterchildren("{*}*"),
            key=lambda shape: (
                not _is_title(shape),
                _place(shape) or self._places.get(_placeholder(shape).get("idx", ""), (0, 0)),
            ),
        )


def _placeholder(shape: Element) -> dict[str, str]:
    found = shape.find("*/{*}nvPr/{*}ph")
    return {} if found is None else dict(found.attrib)


def _is_title(shape: Element) -> bool:
    return _placeholder(shape).get("type") in ("title", "ctrTitle")


def _place(shape: Element) -> _Place | None:
    corner = shape.find(".//{*}xfrm/{*}off")
    with suppress(ValueError):
        return None if corner is None else (int(corner.get("y", "")), int(corner.get("x", "")))
    return None
