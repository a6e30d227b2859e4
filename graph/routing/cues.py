"""Wordings that say outright where to look."""

import re

from tools.text.words import fold

_SEARCH = (
    r"(?:search|look|check|find|verify|research|browse|see"
    r"|bus[cq]\w*|mira\w*|consulta(?:r|lo)?|averigu\w+|investig\w+|verific\w+|comprueb\w+|fijate|revis[ae]r?)"
)
_THE_WEB = (
    r"(?:(?:on|in|from|with|against|and|use) the (?:web|internet)|(?:en|por|con|y) (?:internet|la web))"
)
# Documents can be about "online" things too, so such words count only after a verb of searching.
_ASKS_FOR_THE_WEB = re.compile(
    rf"https?://|\bwww\.|^\W*google(?:a\w*)? (?:the|for|it|that|el|l[ao]s?)\b|\b(?:web|internet) search\b"
    rf"|\b(?:search|check|browse) (?:the )?(?:web|internet)\b|\bbusqueda (?:web|en internet)\b"
    rf"|\b{_SEARCH}\b.*\b(?:{_THE_WEB}|online|en linea|en la red|(?:on|en) google)\b"
    r"|\b(?:internet|web) (?:says?|dice)\b|\bdice (?:internet|la web)\b"
)
_IS_ABOUT_NOW = re.compile(
    r"\b(?:news|headlines|press|today|tonight|tomorrow|now|nowadays|currently|current|latest|newest|recent(?:ly)?"
    r"|up.to.date|public(?:ly)?|online|internet|web(?:site)?|market|screening|profile|due diligence|research"
    r"|noticias?|titulares|prensa|hoy|manana|ahora|actual(?:es|mente|izad[oa]s?|idad)?|ultim[oa]s?|recientes?"
    r"|novedad(?:es)?|vigentes?|public[oa]s?|en linea|mercado|perfil|investiga\w*)\b"
)
_OURS = re.compile(
    r"\b(?:we|our|my|uploaded|attached|nuestr[oa]s?|mis?|subi|adjunt[oa]s?|intern(?:al|[oa]s?)|\w{3,}[aei]mos)\b"
)
_DISCUSSED = re.compile(
    r"\b(?:what|that|which|as|lo que|que|como|según lo que)\s(?:\w+\s){0,2}?"
    r"(?:discussed|talked|agreed|mentioned|said|raised|decided|came up"
    r"|hablamos|habl[oó]|comentamos|coment[oó]|acordamos|acord[oó]|discutimos|tratamos|dijo|dijimos|mencion[oó])\b.*"
    r"|\b(?:based on|according to|from|a partir del?|según|con los datos del?)\s(?:\S+\s){0,3}?"
    r"(?:meeting|call|minutes|report|e-?mail|conversation|chat|document"
    r"|reuni[oó]n|llamada|acta|informe|correo|conversaci[oó]n|documento)\b.*",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?<=\?)\s+|;\s+|(?<=\w{4}\.)\s+(?=[¿A-Z])"
    r"|,?\s+(?:and|y)\s+(?=(?:also|then|what|how|who|which|when|tell|search|look|find|check|show|list|open|create"
    r"|log|file|report|tambi[eé]n|luego|despu[eé]s|adem[aá]s|¿|qué|cu[aá]nt|cu[aá]l|qui[eé]n|cu[aá]ndo|dime|busca"
    r"|mira|mu[eé]strame|lista|abre|crea|registra))|,\s+(?=(?:then|luego|despu[eé]s)\b)",
    re.IGNORECASE,
)
_LINK = re.compile(r"^(?:(?:and|y|also|then|tambi[eé]n|luego|despu[eé]s|adem[aá]s)\b[\s,]*)+", re.IGNORECASE)


def asks_for_the_web(message: str) -> bool:
    return bool(_ASKS_FOR_THE_WEB.search(fold(message)))


def looks_outward(message: str) -> bool:
    """It speaks of the present or of the public world, of which documents know little."""
    return bool(_IS_ABOUT_NOW.search(fold(message)))


def looks_inward(message: str) -> bool:
    return bool(_OURS.search(fold(message)))


def what_was_discussed(message: str) -> str | None:
    """In "open a finding for what we discussed yesterday", the part to be looked up first."""
    found = _DISCUSSED.search(message)
    return found[0] if found else None


def clauses(message: str) -> list[str]:
    """The separate requests that a message may hold."""
    return [_LINK.sub("", clause) for clause in _CLAUSE_END.split(message) if clause.strip()]
