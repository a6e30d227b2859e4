"""The `<draft>`, `<general>` and `<missing>` tags of a model's answer, and the labels shown for them."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from tools.messages import Text
from tools.result import Language

Mark = Literal["draft", "general"]

_ATTRIBUTES = r"""(?: (?:"[^"\n]*"|[^<>"\n])*)?"""
_ATTRIBUTE = re.compile(r"""(\w+)(?: ?= ?(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_TAG = re.compile(rf"<(/?)(draft|general)({_ATTRIBUTES})>", re.IGNORECASE)
_MISSING = re.compile(r"</?missing>", re.IGNORECASE)
_OPENS_AS_MISSING = re.compile(r"[\s*_]*<missing>", re.IGNORECASE)
_ANY_TAG = re.compile(
    rf"""</?(?:(?:draft|general){_ATTRIBUTES}|missing)>|</?[a-z]{{0,7}}$|<(?:draft|general) [^\n]*\Z""",
    re.IGNORECASE,
)
_LABELS: dict[Mark, Text] = {
    "draft": Text("*Draft, in the model's words:*"),
    "general": Text("*From the model, not from your files:*"),
}
END = "* * *"


class Stretch(NamedTuple):
    text: str
    mark: Mark | None
    attributes: Mapping[str, str] = {}
    """Those of its tag, as in `<draft new subject="Rent">`."""


def stretches(text: str) -> Iterator[Stretch]:
    """`text` split at its tags. A tag that is never closed runs to the next one, or to the end."""
    text, start = _MISSING.sub("", text), 0
    mark: Mark | None = None
    attributes: dict[str, str] = {}
    for tag in (*_TAG.finditer(text), None):
        piece = text[start : tag.start() if tag else None].strip()
        if re.search(r"\w", piece):
            yield Stretch(piece, mark, attributes)
        if tag:
            start, mark = tag.end(), None if tag[1] else "draft" if tag[2].lower() == "draft" else "general"
            given = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag[3])}
            attributes = {name: value for name, value in given.items() if value.lower() != "false"}


def says_it_is_missing(text: str) -> bool:
    """Whether an answer opens with `<missing>`, by which the model says that the sources do not tell."""
    return bool(_OPENS_AS_MISSING.match(text))


def labelled(checked: list[Stretch], language: Language) -> str:
    """The answer as users see it, with a label above each marked stretch."""
    blocks = []
    for text, mark, _ in checked:
        blocks += [_LABELS[mark].shown(language), text, END] if mark else [text]
    return "\n\n".join(blocks[:-1] if checked and checked[-1].mark else blocks)


def tagged(answer: str) -> str:
    """An earlier answer with its labels turned back into tags, so that the model marks the next one too."""
    for mark, label in _LABELS.items():
        labels = label.shown("es"), label.shown("en")
        shown = rf"(?:{'|'.join(map(re.escape, labels))})\n\n(.*?)(?:\n\n{re.escape(END)}|\Z)"
        answer = re.sub(shown, rf"<{mark}>\n\1\n</{mark}>", answer, flags=re.DOTALL)
    return answer


def untagged(unfinished: str) -> str:
    """A streaming answer without its tags. What may be the start of a tag is held back."""
    return _ANY_TAG.sub("", unfinished)
