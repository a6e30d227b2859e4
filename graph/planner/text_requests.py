"""Recognising requests for work on a text: summarise, compare, shorten, translate, email or rewrite."""

import re
from dataclasses import dataclass
from typing import Literal

from tools.language.words import words
from tools.timeline.vocabulary import DOCUMENT, DOCUMENT_NOUN

Kind = Literal["summarise", "compare", "shorten", "translate", "email", "rewrite"]

# All of these match folded words, with one space between them and no punctuation.
_COURTESY = re.compile(
    r"(?:(?:por favor|porfa|please|ahora|now|ok|vale|bien|gracias|thanks|hola|hi|y|and|just|me|nos|lo|la"
    r"|puedes|podes|podrias?|puede|quiero|quisiera|necesito|que|ayudame a|help me"
    r"|(?:can|could|would|will) you|i (?:need|want|would like|d like)(?: you)?(?: to)?) )*"
)
_TO_ME = r"(?:me|nos)?(?:l[oa]s?)?"
_IT = r"(?:(?:me|it|that|this|eso|esto) )?"
_A = r"(?:(?:an?|una?|the|el|la|los) )?"
_MAKE = rf"(?:ha(?:z|cer?|ga)|dar?|pon(?:er)?|di|prepara|escribe|make|give|put|say|write|keep){_TO_ME}"
_MAKE_IT = rf"(?:{_MAKE} )?{_IT}"
_LANGUAGE = (
    r"(?:en|in|into|to|al) (?:ingles|espanol|castellano|frances|aleman|portugues|italiano|catalan"
    r"|english|spanish|french|german|portuguese|italian)"
)
_LENGTH = (
    r"(?:en|in|into|as|to) (?:\w+ ){0,2}(?:frases?|lineas?|puntos|palabras|parrafos?|vinetas"
    r"|sentences?|lines?|points|bullets?|words|paragraphs?)"
)
_THE_END = r"(?=(?: por favor| please)?$)"
_WORDINGS: dict[Kind, list[str]] = {
    "email": [
        rf"(?:(?:redact|escrib|prepar|arm|convie?rt|pas|pon|haz)(?:[aei]r?|es|as)?{_TO_ME}"
        rf"|draft|write|compose|prepare|turn|put|make) {_IT}(?:(?:into|in|as|en|a|como) )?{_A}(?:\w+ )?"
        r"(?:correo|e ?mail|mail|carta|letter|mensaje|message|reply|respuesta|memo)"
    ],
    "translate": [rf"tradu(?:c[ei]r?|ces|zcas?){_TO_ME}|translate", rf"{_MAKE_IT}{_LANGUAGE}{_THE_END}"],
    "shorten": [
        rf"(?:acort|abrevi)(?:ar?|as|es?){_TO_ME}|shorten|condense|tl ?dr",
        rf"{_MAKE_IT}(?:un poco |a bit |much |mucho )?"
        rf"(?:mas (?:cort[oa]|breve|concis[oa]|resumid[oa])|shorter|briefer|more concise"
        rf"|{_LENGTH}){_THE_END}",
    ],
    "rewrite": [
        rf"(?:reescrib|reformul|simplific)[aei]r?{_TO_ME}|rewrite|rephrase|reword|simplify",
        rf"{_MAKE_IT}(?:mas formal|more formal|simpler|(?:en|as|in|into) {_A}(?:tabl[ae]|lista?)){_THE_END}",
    ],
    "summarise": [
        # The English "resume" is something else.
        rf"(?:resum(?:e|es|ir?|as?)|sintetizar?){_TO_ME}(?! (?:the|my|our|it|that|this)\b)",
        rf"summari[sz]e|sum {_IT}up|outline",
        rf"{_MAKE_IT}{_A}(?:breve |short |brief |quick )?"
        r"(?:resumen|summary|overview|puntos clave|key points)",
        r"de que (?:trata|va)|what (?:is|s)(?= this (?:\w+ )?about$)",
    ],
    "compare": [
        rf"compar(?:ar?|as|es?){_TO_ME}|contrast|en que se diferencian",
        r"(?:cuales son |what (?:are|is|s) )?(?:las |the )?"
        r"(?:diferencias?|differences?)(?: hay)? (?:entre|between)",
    ],
}
_REQUEST = re.compile("|".join(rf"(?P<{kind}>{'|'.join(each)})\b" for kind, each in _WORDINGS.items()))

_ATTACHED = re.compile(
    rf"\b(?:est[eao]s?|this|these|ambos|ambas|both|los dos|las dos|the two)(?: dos| two)? {DOCUMENT_NOUN}\b"
    r"|\b(?:adjunt[oa]s?|adjuntad[oa]s?|attached|attachments?"
    r"|acabo de (?:subir|adjuntar)|(?:just )?uploaded)\b"
)
_TALK = re.compile(
    r"\b(?:habl|coment|discut|tratad|trato|dij|dicho|reunion|conversacion|consultas|casos|llamadas"
    r"|discuss|talk|said|spoke|meetings|conversations|calls|cases)"
)
_LAST_ANSWER = re.compile(r"\b(?:eso|lo anterior|respuesta|that|answer|above|reply|response)\b")
_MANNER = re.compile(rf" ?\b(?:{_LENGTH}|{_LANGUAGE}|por favor|please|brevemente|briefly|for me|un poco)\b")
_POINTERS = frozenset(
    words("""
    esto estos estas eso lo la todo ambos de tu última anterior respuesta
    this these that it them both all of about the your last previous answer above
    """)
)
_ABOUT = re.compile(
    r"\b(?:sobre|acerca de|about|on|regarding) (?!(?:est[eoa]|eso|ello|lo anterior|this|that|it)\b)"
)


@dataclass(frozen=True)
class TextRequest:
    kind: Kind
    subject: str
    """The text to work on, in folded words. Empty if the message only points at it ("summarise this")."""
    on_previous: bool
    """The request is about the last answer."""
    on_attached: bool
    """The request is about the last attachments or, if it only points and there are none, the last answer."""


def read_text_request(message: str) -> TextRequest | None:
    text = " ".join(words(message[:500]))
    courtesy = _COURTESY.match(text)
    found = _REQUEST.match(text, courtesy.end() if courtesy else 0)
    if not found:
        return None
    kind = next(kind for kind in _WORDINGS if found[kind])
    rest = _MANNER.sub("", text[found.end() :]).strip()
    attached = points_at_attachment(rest)
    if kind == "email":
        return TextRequest(
            kind, rest, not (attached or _ABOUT.search(rest) or DOCUMENT.search(rest)), attached
        )
    if not _POINTERS.issuperset(rest.split()):
        return TextRequest(kind, rest, False, attached)
    previous = kind != "compare" and (kind != "summarise" or bool(_LAST_ANSWER.search(rest)))
    return TextRequest(kind, "", previous, not previous)


def points_at_attachment(message: str) -> bool:
    return bool(_ATTACHED.search(" ".join(words(message))))


def about_talk(message: str) -> bool:
    """Whether the message is about conversations, meetings or calls."""
    return bool(_TALK.search(" ".join(words(message))))
