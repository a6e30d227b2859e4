"""A PDF page's annotations: comments, strikeouts, stamps and form fields."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.readers.blocks.marks import Aside, tick
from tools.readers.characters import one_line
from tools.readers.pdf.geometry import Box, Frame

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKS = {raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON}
_CHOICES = {raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX}
_FLAT_INK = 12

_Handle = Any


class Remark(NamedTuple):
    """An aside, and the place on the page that it is about."""

    aside: Aside
    box: Box


class Field(NamedTuple):
    text: str
    box: Box
    is_tick: bool = False


@dataclass
class Annotations:
    comments: list[tuple[Aside, list[Box]]] = field(default_factory=list)
    """Each comment with the boxes of the text that it marks, or else its own box."""
    strikes: list[Remark] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    """Lines drawn by hand, which strike only what they happen to cross."""
    fields: list[Field] = field(default_factory=list)
    has_stamps: bool = False


def annotations_of(page: pdfium.PdfPage, frame: Frame) -> Annotations:
    found = Annotations()
    for annotation in _shown(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            continue
        found.has_stamps |= _is_stamp(page, annotation)
        raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
        box = frame.box(rect.left, rect.bottom, rect.right, rect.top)
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += (
                _field(page.formenv, annotation, box) if page.formenv else _orphan(annotation, box)
            )
            continue
        text, author, day = _contents(annotation), _entry(annotation, "T"), _day(annotation)
        boxes = list(_marked(annotation, frame)) or [box]
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += [Remark(Aside("struck", "", author, day), each) for each in boxes]
        elif kind in (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK) and box.height < min(_FLAT_INK, box.width):
            found.strokes.append(box)
        if kind == raw.FPDF_ANNOT_FREETEXT and "typewriter" in _entry(annotation, "IT").lower():
            found.fields.append(Field(text, box))
        elif text:
            found.comments.append((Aside("comment", text, author, day), boxes))
    return found


def flatten_stamps(page: pdfium.PdfPage) -> bool:
    """Flatten stamps and signatures into the page, since they have words only in their appearance.

    This removes the page's annotations. If it returns True, the page must be loaded again.
    """
    for annotation in _shown(page):
        if not _is_stamp(page, annotation):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)


def _is_stamp(page: pdfium.PdfPage, annotation: _Handle) -> bool:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
        return bool(raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation) == raw.FPDF_FORMFIELD_SIGNATURE)
    return bool(kind == raw.FPDF_ANNOT_STAMP)


def _shown(page: pdfium.PdfPage) -> Iterator[_Handle]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                    yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _string(get: Callable[..., int], *arguments: object) -> str:
    size = get(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    get(*arguments, buffer, size)
    return one_line(bytes(buffer).decode("utf-16-le", "ignore"))


def _entry(annotation: _Handle, key: str) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key.encode())


def _contents(annotation: _Handle) -> str:
    plain, rich = _entry(annotation, "Contents"), _entry(annotation, "RC")
    if plain or not rich:
        return plain
    from tools.readers.markup.html import html_blocks  # Slow to import, and seldom needed.

    return " ".join(block.text for block in html_blocks(rich))


def _day(annotation: _Handle) -> dt.date | None:
    for key in ("M", "CreationDate"):
        with suppress(ValueError):
            return dt.date.fromisoformat(_entry(annotation, key).removeprefix("D:")[:8])
    return None


def _marked(annotation: _Handle, frame: Frame) -> Iterator[Box]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF()):
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield frame.box(min(xs), min(ys), max(xs), max(ys))


def _field(form: _Handle, widget: _Handle, box: Box) -> list[Field]:
    """A form field, read from its value, since its appearance may be missing or out of date."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in _TICKS:
        # With no appearance, a box has no states to choose from, and only its value tells.
        state = _entry(widget, "AS") or (value if kind == raw.FPDF_FORMFIELD_CHECKBOX else "")
        own = _string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget)
        is_ticked = state != "Off" if state else value == own not in ("", "Off")
        return [Field(tick(is_ticked), box, is_tick=True)]
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = (at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at))
        value = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen) or value
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return []
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return [Field("" if is_secret else value, box)]


def _orphan(widget: _Handle, box: Box) -> list[Field]:
    """A field that belongs to no form. Programs that merge files may keep the fields and lose the form."""
    if state := _entry(widget, "AS"):
        return [Field(tick(state != "Off"), box, is_tick=True)]
    return [Field(_entry(widget, "V"), box)]
