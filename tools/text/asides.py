"""Lines that a source holds but does not itself say, such as a struck clause or a comment."""

import datetime as dt
import re
from typing import Literal

from tools.result import Language

Kind = Literal["struck", "deleted", "inserted", "comment", "hidden", "signature", "quoted"]

_LABELS: dict[Kind, dict[Language, str]] = {
    "struck": {"es": "Tachado", "en": "Struck out"},
    "deleted": {"es": "Eliminado con control de cambios", "en": "Deleted in a tracked change"},
    "inserted": {"es": "Añadido con control de cambios", "en": "Inserted in a tracked change"},
    "comment": {"es": "Comentario al margen", "en": "Comment in the margin"},
    "hidden": {"es": "Oculto", "en": "Hidden"},
    "signature": {"es": "Pie", "en": "Signature"},
    "quoted": {"es": "Citado, sin fecha", "en": "Quoted, undated"},
}
_OPENINGS = "|".join(label for labels in _LABELS.values() for label in labels.values())
_ASIDE = re.compile(rf"\[(?:{_OPENINGS})[,:] .*»\]$|(?<!\S)↪ .*", re.MULTILINE)


def aside_line(
    kind: Kind, text: str, language: Language, author: str, day: dt.date | None, about: str
) -> str:
    """An aside as it is stored in a source's text: `[Struck out, author, day: «text»]`."""
    beside = about and f"{'junto a' if language == 'es' else 'beside'} «{about}»"
    label = ", ".join(map(str, filter(None, [_LABELS[kind][language], author, day, beside])))
    return f"[{label}: «{text}»]"


def quotation_line(sentence: str, author: str | None = None, day: dt.date | None = None) -> str:
    """The stored line for someone else's words in a message, which it answers or forwards."""
    label = ", ".join(map(str, filter(None, [author, day])))
    # Without a stop, a reply in lower case would read as the rest of the sentence.
    return f"↪ {label and f'{label}: '}{sentence}{'.' * (sentence[-1:] not in '.!?:')}"


def is_aside(sentence: str) -> bool:
    return bool(_ASIDE.match(sentence))


def inner_text(line: str, kind: Kind) -> str:
    """The text inside an aside of that kind. Any other line is returned as it is."""
    is_one = line.startswith(tuple(f"[{label}: «" for label in _LABELS[kind].values()))
    return line.partition("«")[2].removesuffix("»]") if is_one else line


def without_asides(text: str) -> str:
    """The text with its asides blanked, so that offsets still hold."""
    return _ASIDE.sub(lambda found: " " * len(found[0]), text)
