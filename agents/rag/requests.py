"""Recognising the everyday requests that are work on a text, not questions about the workspace."""

import re
from dataclasses import dataclass
from typing import Literal

from tools.text.words import words

Kind = Literal["summarise", "compare", "shorten", "translate", "email", "rewrite"]

_COURTESY = re.compile(
    r"(?:(?:por favor|porfa|please|ahora|now|ok|vale|bien|gracias|thanks|hola|hi|y|and|just|me|nos|lo|la"
    r"|puedes|podes|podrias?|puede|quiero|quisiera|necesito|que|ayudame a|help me|(?:can|could|would|will) you"
    r"|i (?:need|want|would like|d like)(?: you)?(?: to)?) )*"
)
_TO_ME = r"(?:me|nos)?(?:l[oa]s?)?"
_MAKE = rf"(?:(?:haz|hace|hacer|haga|da|dar|pon|poner|di|deci|decir|prepara|escribe|make|give|put|say|write|keep){_TO_ME} )"
_VERBS: dict[Kind, str] = {
    "email": rf"(?:(?:redact|escrib|prepar|arm|conviert|convert|pas|pon|haz)(?:[aei]r?|es|as)?{_TO_ME}|draft|write|compose"
    r"|prepare|turn|put|make) (?:(?:me|it|that|this|eso|esto) )?(?:(?:into|in|as|en|a|como) )?(?:(?:an?|una?|the|el|la) )?"
    r"(?:\w+ )?(?:correo|e ?mail|mail|carta|letter|mensaje|message|reply|respuesta|memo)",
    "translate": rf"tradu(?:c[ei]r?|zcas?){_TO_ME}|translate|{_MAKE}?(?:(?:it|that|this|eso|esto) )?"
    r"(?:en|in|into|al) (?:ingles|espanol|castellano|english|spanish|frances|french|aleman|german)(?= ?(?:por favor|please)?$)",
    "shorten": rf"(?:acort|abrevi)(?:ar?|es?){_TO_ME}|shorten|condense|tl ?dr|{_MAKE}?(?:(?:it|that|this|eso|esto) )?"
    r"(?:un poco |a bit |much |mucho )?(?:mas (?:cort[oa]|breve|concis[oa]|resumid[oa])|shorter|briefer|more concise"
    r"|en (?:una|dos|tres|\d) (?:frases?|lineas?)|in (?:one|a|two|three|\d) (?:sentences?|lines?))(?= ?(?:por favor|please)?$)",
    "rewrite": rf"(?:reescrib|reformul|simplific)[aei]r?{_TO_ME}|rewrite|rephrase|reword|simplify"
    rf"|{_MAKE}(?:(?:it|that|this|eso|esto) )?(?:mas formal|more formal|simpler|(?:en|as|in|into) (?:a |una )?"
    r"(?:tabla|table|lista|list|vinetas|puntos|bullets?(?: points)?))",
    "summarise": rf"resum(?:i|ir|as?){_TO_ME}|resume(?:me|nos)?l[oa]s?|resume(?:me|nos)|resume(?! (?:the|my|our|it|that|this)\b)"
    rf"|sintetizar?{_TO_ME}|summari[sz]e|sum (?:it |this |that )?up|outline|{_MAKE}?(?:me )?(?:un |an? |el |the )?"
    r"(?:breve |short |brief |quick )?(?:resumen|summary|overview|outline|puntos clave|key points)"
    r"|de que (?:trata|va)|what (?:is|s) (?=this (?:\w+ )?about$)",
    "compare": rf"compar(?:ar?|es?){_TO_ME}|contrast|(?:(?:cuales son |what are |what is |what s )?(?:las |the )?"
    r"(?:diferencias?|differences?)(?: hay)? (?:entre|between))|en que se diferencian",
}
_REQUEST = re.compile("|".join(rf"(?P<{kind}>{pattern})\b" for kind, pattern in _VERBS.items()))

_DOCUMENT_NOUN = (
    r"(?:documentos?|archivos?|ficheros?|adjuntos?|contratos?|convenios?|acuerdos?|informes?|actas?|escritos?"
    r"|demandas?|sentencias?|polizas?|facturas?|procedimientos?|politicas?|manual(?:es)?|anexos?|adendas?"
    r"|cartas?|correos?|memorias?|propuestas?|ofertas?|textos?|documents?|files?|attachments?|contracts?"
    r"|agreements?|leases?|reports?|minutes|filings?|complaints?|judge?ments?|polic(?:y|ies)|invoices?"
    r"|procedures?|manuals?|amendments?|letters?|emails?|memos?|proposals?|pdfs?|10 [kq]|chats?|transcripts?)"
)
DOCUMENT = re.compile(rf"\b{_DOCUMENT_NOUN}\b")
_ATTACHED = re.compile(
    rf"\b(?:est[eao]s?|this|these|ambos|ambas|both|los dos|las dos|the two)(?: dos| two)? {_DOCUMENT_NOUN}\b"
    r"|\b(?:adjunt[oa]s?|adjuntad[oa]s?|attached|attachments?|acabo de (?:subir|adjuntar)|(?:just )?uploaded)\b"
)
_LAST_ANSWER = re.compile(r"\b(?:eso|lo anterior|respuesta|that|answer|above|reply|response)\b")
# What may follow "summarise" without naming anything: a pointer, a length or a courtesy.
_NO_SUBJECT = re.compile(
    r"(?:\b(?:(?:en|in|into|as|to) (?:\w+ ){0,3}(?:frases?|lineas?|puntos|palabras|parrafos?|vinetas|sentences?|lines?"
    r"|points|bullets?|words|paragraphs?)|(?:en|in|into|to|al) (?:ingles|espanol|castellano|english|spanish|frances|french"
    r"|aleman|german|portugues|portuguese|italiano|italian|catalan)|por favor|please|brevemente|briefly|for me|un poco"
    r"|est[oa]s?|eso|this|these|that|it|them|both|ambos|of|de|about|todo|all|lo|la|the|tu|your|last|ultima|previous|anterior"
    r"|respuesta|answer|above)\b ?)*"
)
_ABOUT = re.compile(
    r"\b(?:sobre|acerca de|about|on|regarding) (?!(?:est[eoa]|eso|ello|lo anterior|this|that|it)\b)"
)


@dataclass(frozen=True)
class Request:
    kind: Kind
    subject: str
    """What it is to be done to, in folded words. Empty if the message only points."""
    on_previous: bool
    """It reworks the last answer."""
    on_attached: bool
    """It works on the files last attached or, if it only points and there are none, on the last answer."""


def everyday(message: str) -> Request | None:
    text = " ".join(words(message[:500]))
    courtesy = _COURTESY.match(text)
    found = _REQUEST.match(text, courtesy.end() if courtesy else 0)
    if not found:
        return None
    kind = next(kind for kind in _VERBS if found[kind])
    rest = text[found.end() :].strip()
    attached = points_at_attachment(rest)
    if kind == "email":
        return Request(kind, rest, not (attached or _ABOUT.search(rest) or DOCUMENT.search(rest)), attached)
    if not _NO_SUBJECT.fullmatch(rest):
        return Request(kind, rest, False, attached)
    previous = kind != "compare" and (kind != "summarise" or bool(_LAST_ANSWER.search(rest)))
    return Request(kind, "", previous, not previous)


def points_at_attachment(message: str) -> bool:
    return bool(_ATTACHED.search(" ".join(words(message))))
