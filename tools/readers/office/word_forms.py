"""A filled-in Word form: each field's value is written into the text, where its reader sees it."""

from itertools import islice

from tools.readers.blocks.marks import tick
from tools.readers.blocks.merged_cells import whole_number
from tools.readers.blocks.tick_boxes import BLANK
from tools.readers.markup.tree import Element
from tools.readers.office.drawings import is_true
from tools.readers.office.parts import W
from tools.readers.office.word_styles import is_on, value_of

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"


def prompts_in(glossary: Element) -> dict[str | None, str]:
    """The placeholder texts that content controls show while they are empty, by name."""
    parts = glossary.iterfind(f"{W}docParts/{W}docPart")
    return {value_of(part, "w:docPartPr/w:name"): _text(part) for part in parts}


def spell_out_fields(root: Element, prompts: dict[str | None, str]) -> None:
    for content in list(root.iter(W + "sdtContent")):
        control = content.getparent()
        settings = control.find(W + "sdtPr")
        if settings is not None and (value := _control_value(settings, content, prompts)):
            if control.getparent().tag == W + "p" and not len(content):
                content.append(content.makeelement(W + "r"))
            runs = [run for run in content.iter(W + "r") if run.getparent().tag != W + "del"]
            _show(value, runs[:1], instead_of=runs)
    fields = {
        run: field for field in root.iter(W + "ffData") for run in islice(field.iterancestors(W + "r"), 1)
    }
    for begin, field in fields.items():
        result = _result(begin)
        if value := _field_value(field, result):
            _show(value, [begin], instead_of=result or [])


def _control_value(settings: Element, content: Element, prompts: dict[str | None, str]) -> str | None:
    """A tick or a blank to show for a content control. None where its own text is its value."""
    if (box := settings.find(_W14 + "checkbox")) is not None:
        state = box.find(_W14 + "checked")
        return f" {tick(state is not None and is_true(state.get(_W14 + 'val', '1')))} "
    if next(content.iter(W + "sdt", W + "tbl", W + "tr"), None) is not None:
        return None
    shown = _text(content)
    # Programs that fill in templates often leave the flag set on a real value.
    if is_on(settings, "w:showingPlcHdr"):
        prompt = prompts.get(value_of(settings, "w:placeholder/w:docPart", missing=""))
        return BLANK if not shown or not prompt or prompt == shown else None
    # A choice with no value only asks for one.
    asking = (item for item in settings.iter(W + "listItem") if item.get(W + "value") == "")
    return BLANK if any(item.get(W + "displayText") == shown for item in asking) else None


def _field_value(field: Element, result: list[Element] | None) -> str | None:
    """A tick, a choice or a blank for an older form field, which keeps the first two in its settings."""
    if (box := field.find(W + "checkBox")) is not None:
        return f" {tick(is_on(box, 'w:default' if box.find(W + 'checked') is None else 'w:checked'))} "
    if (choices := field.find(W + "ddList")) is not None:
        chosen = whole_number(value_of(choices, "w:result") or value_of(choices, "w:default"), missing=0)
        entries = [entry.get(W + "val", "") for entry in choices.iterfind(W + "listEntry")]
        return "".join(entries[chosen : chosen + 1]).strip() or BLANK
    return None if result is None or any(map(_text, result)) else BLANK


def _result(begin: Element) -> list[Element] | None:
    """The runs inside a field, or None if it does not end in this paragraph."""
    runs: list[Element] = []
    for sibling in begin.itersiblings():
        for run in sibling.iter(W + "r"):
            kinds = {mark.get(W + "fldCharType") for mark in run.iterchildren(W + "fldChar")}
            if kinds & {"begin", "end"}:
                return None if "begin" in kinds else runs
            runs.append(run)
    return None


def _text(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter(W + "t")).strip()


def _show(value: str, runs: list[Element], instead_of: list[Element]) -> None:
    for run in instead_of:
        for shown in run.findall(W + "t") + run.findall(W + "sym"):
            run.remove(shown)
    for run in runs:
        run.insert(0, text := run.makeelement(W + "t"))
        text.text = value
