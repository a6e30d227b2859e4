"""Parts of a message that name their field: "Amount: 300", "the reason is ...", "change the notes to ..."."""

import dataclasses
import re
from functools import lru_cache

from tools.forms.definition import spaced
from tools.forms.form import Field, Form
from tools.forms.understanding.message import FormContext, Message
from tools.forms.understanding.placing import FoundValues, place, read_as
from tools.language.words import flatten

_CLAUSE_START = re.compile(r"(^|[,;.\n] *|\b(but|and|no|pero|y) )$")
_CODE = re.compile(r"\w[\w/-]{2,}(?![\w/-]| [A-Z\d]| (?!and )[a-z]{3})")
_VALUE_END = re.compile(r"[;\n]|(?<=\w{3})\. |$")
_PARAGRAPH_END = re.compile(r"\n\n|$")
_TRAILING = re.compile(r"( (and|y))?[\s,;}]{0,9}$")


def read_labelled(message: Message, situation: FormContext, found: FoundValues) -> None:
    """Add to `found` the values that follow a field's label, and mark their text as taken."""
    pattern, named = _labels(situation.form)
    matches = [match for match in pattern.finditer(message.flat) if _is_a_label(match, named[match["label"]])]
    limits = [match.start() for match in matches[1:]] + [len(message.text)]
    for match, limit in zip(matches, limits, strict=False):
        field, start = named[match["label"]], match.end()
        # Without a colon, only descriptions and codes are read here: other values are found by their shape.
        describes = field.kind == "prose" and _CLAUSE_START.search(message.flat, 0, match.start())
        code = field.kind == "text" and match["code"] is not None and _CODE.match(message.text, start)
        if field.read_only or not (match["colon"] or describes or code):
            continue
        so_far = dataclasses.replace(situation, values=situation.values | found.values)
        if text := code[0] if code else _value(message.text[start:limit], field, so_far):
            readings = read_as(field, text, so_far)
            if len(readings) == 1:
                found.values[field.name] = readings[0]
            else:
                found.doubts[field.name] = readings
            message.take(match.start(), start + len(text))


def _is_a_label(match: re.Match[str], field: Field) -> bool:
    return bool(match["verb"]) if match["into"] else match["code"] is None or field.kind in ("text", "prose")


def _value(text: str, field: Field, situation: FormContext) -> str:
    """The text up to the value's end: "Lisbon" in "Lisbon, for 3 nights", but all of "Mill Lane, Leeds"."""
    ends = _PARAGRAPH_END if field.kind == "prose" else _VALUE_END
    text = _TRAILING.sub("", text[: next(ends.finditer(text)).start()])
    if field.kind == "prose":
        return text
    head, _, tail = text.removesuffix(".").partition(", ")
    others = place(Message(tail), dataclasses.replace(situation, asked=[]))
    apart = any(
        tied[0].mention.kind != "text" and field.name not in tied[0].mention.readings for tied in others
    )
    return head if apart else text.removesuffix(".")


@lru_cache(maxsize=512)
def _labels(form: Form) -> tuple[re.Pattern[str], dict[str, Field]]:
    named = {
        flatten(text): field
        for field in reversed(form.fields.values())
        for title in (field.name, spaced(field.name), *field.title.both, *field.words)
        for text in (title, title.partition(" (")[0])
    }
    labels = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    lead = r"(?P<verb>(?:change|set|update|cambia|cambiar|corrige) )?(?:(?:the|my|el|la|mi) )?"
    link = r"(?P<colon>\"? ?[:=] *)| (?P<into>to|a|por) "
    link += r"| (?:(?:is|es) )?(?P<code>(?=\w*-?\d))| (?:is|should be|will be|es|sera|debe ser) "
    return re.compile(rf"(?<!\w){lead}\"?(?P<label>{labels})(?:{link})"), named
