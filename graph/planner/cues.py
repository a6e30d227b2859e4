"""Cues for routing: phrases that say outright where to look, and the splitting of a message into requests."""

import re

from tools.language.sentences import cut_at, stops
from tools.language.words import content_words, fold


def _any(wordings: str) -> str:
    """A pattern for any of these wordings, which are separated by commas or line ends."""
    return r"\b(?:" + "|".join(re.split(r"(?:, |\n *)", wordings.strip())) + r")\b"


_SEARCH = _any(r"""
    search, look, check, find, verify, research, browse, see
    bus[cq]\w*, mira\w*, consulta(?:r|lo)?, averigu\w+, investig\w+, verific\w+, comprueb\w+, fijate
    revis[ae]r?
""")
_THE_WEB = _any("""
    (?:on|in|from|with|against|and|use) the (?:web|internet), (?:en|por|con|y) (?:internet|la web)
    online, en linea, en la red, (?:on|en) google
""")
_OUTRIGHT = _any(r"""
    https?(?=://), www(?=\.), ^google(?:a\w*)? (?:the|for|it|that|el|l[ao]s?), (?:web|internet) search
    (?:search|check|browse) (?:the )?(?:web|internet), busqueda (?:web|en internet)
    (?:internet|web) (?:says?|dice), dice (?:internet|la web)
""")
# Documents can be about "online" things too, so such words count only after a verb of searching.
_ASKS_FOR_THE_WEB = re.compile(f"{_OUTRIGHT}|{_SEARCH}.*{_THE_WEB}")
_PUBLIC = _any(r"""
    news, headlines, the press, publicly, public (?:sources|records|information|data), published, internet
    weather, exchange rate, (?:share|stock) price, due diligence, look (?:it )?up
    noticias?, titulares, prensa, publicad[oa]s?, (?:fuentes|informacion) publicas?, cotiza\w*, tipo de cambio
""")
_PRESENT = _any(r"""
    today, tonight, tomorrow, now, nowadays, these days, (?:this|next) (?:week|year), current(?:ly)?, latest
    newest, new, recent(?:ly)?, lately, up.to.date, announced, trends, happening
    hoy, manana, ahora, este ano, esta semana, actual(?:es|mente|izad[oa]s?|idad)?, ultim[oa]s?, recientes?
    nuev[oa]s?, novedad(?:es)?, vigentes?, tendencias, pasando, a cuanto
    ^(?:research|investig\w+|search|find|busca\w*|averigu\w+), online, web(?:site)?, en linea
    profile, screening, report (?:on|about), perfil, informe (?:\w+ )?(?:sobre|de la empresa)
""")
_YEAR = re.compile(r"(?<![\d:/-])(?:19|20)\d\d\b")
_OURS = _any(r"""
    we, our, my, uploaded, attached, internal, said, the (?:annual )?report, documents, contract, meetings?
    minutes, nosotros, nuestr[oa]s?, mis?, subi, adjunt[oa]s?, intern[oa]s?, \w\w\w+[aei]mos, dijo
    (?:d?el|su) informe, documentos, contrato, reunion(?:es)?, actas?
""")
_REQUESTING = _any(rf"""
    {_SEARCH}, what, who, which, when, where, why, how, tell, show, give, list, count, write, summari[sz]e
    compare, open, create, log, file, report, request, book, que, quien\w*, cual\w*, cuando, donde, como
    cuant\w+, dime, dame, muestra\w*, lista\w*, cuenta\w*, haz\w*, resume\w*, compara, abre, crea, registra\w*
    pide\w*, solicita
""")
_MORE = _any(r"""(?:me|any) more, \w+me mas, what else, que mas, (?:why|por que|how so)(?=\W*$)""")

# The patterns below are matched in the unfolded message, since parts of it are kept.
_SAID = _any("""
    discussed, talked, agreed, mentioned, said, raised, decided, came up
    habl(?:amos|[oó]), coment(?:amos|[oó]), acord(?:amos|[oó]), discutimos, tratamos, dijo, dijimos
    mencion[oó]
""")
_RECORD = _any("""
    meeting, call, minutes, report, e-?mail, conversation, chat, document
    reuni[oó]n, llamada, acta, informe, correo, conversaci[oó]n, documento
""")
_DISCUSSED = re.compile(
    rf"\b(?:what|that|which|as|lo que|que|como)\s(?:\w+\s){{0,2}}?{_SAID}.*"
    r"|\b(?:based on|according to|from|a partir del?|según|con los datos del?)"
    rf"\s(?:\S+\s){{0,3}}?{_RECORD}.*",
    re.IGNORECASE,
)
_LINKING = _any("also, then, tambi[eé]n, luego, despu[eé]s, adem[aá]s")
_OPENING = _any(r"""
    what, how, who, which, when, tell, search, look, find, check, show, list, open, create, log, file, report
    qué, cu[aá]nt\w+, cu[aá]l\w*, qui[eé]n, cu[aá]ndo, dime, busca, mira, mu[eé]strame, lista, abre, crea
    registra
""")
_CLAUSE_END = re.compile(
    rf"(?<=\?)\s+|;\s+|,?(?<!\s)\s++(?:and|y)\s+(?=¿|{_LINKING}|{_OPENING})|,\s+(?={_LINKING})",
    re.IGNORECASE,
)
_LINK = re.compile(rf"^(?:(?:and\b|y\b|{_LINKING})[\s,]*)+", re.IGNORECASE)
_GREETING = _any(r"""
    hi, hello, hey, good \w+, thanks, thank you, great, perfect, ok(?:ay)?, sorry, (?:a )?quick question, wait
    by the way, hola, buen[ao]s(?: \w+)?, buen d[ií]a, (?:muchas )?gracias, genial, perfecto, vale, bueno, oye
    che, perd[oó]n, espera, una (?:pregunta|consulta|duda), por cierto
""")
_COURTESY = re.compile(rf"^(?:¡?{_GREETING} ?[,.:!]+\s*)+", re.IGNORECASE)


def asks_for_the_web(message: str) -> bool:
    return bool(_ASKS_FOR_THE_WEB.search(fold(message)))


def without_courtesy(message: str) -> str:
    """The message without its opening greeting, which says nothing of where a question should go."""
    rest = _COURTESY.sub("", message)
    return rest if len(content_words(rest)) > 1 else message


def is_a_request(message: str) -> bool:
    """Whether the message asks or orders something, and does not just tell."""
    return "?" in message or bool(re.match(rf"\W*(?:please |por favor,? )?{_REQUESTING}", fold(message)))


def asks_for_a_fact(message: str) -> bool:
    """Whether the message asks for an amount, a day or a place, and is not about the assistant itself."""
    said = fold(message)
    asks = re.match(r"\W*(?:cuant[oa]s?|cuando|donde|how (?:much|many)|when|where)\b", said)
    return bool(asks) and not re.search(r"\b(?:your?|te|tus?|eres|sos|estas|tienes|tenes)\b", said)


def asks_for_more(message: str) -> bool:
    return bool(re.search(_MORE, fold(message)))


def speaks_of_the_public(message: str) -> bool:
    return bool(re.search(_PUBLIC, fold(message)))


def looks_outward(message: str, year: int) -> bool:
    """Whether the message is about the public world or the present, of which documents know little."""
    named = [int(found) for found in _YEAR.findall(message)]
    past = bool(named) and max(named) < year - 1
    return speaks_of_the_public(message) or (not past and bool(re.search(_PRESENT, fold(message))))


def looks_inward(message: str) -> bool:
    """Whether the message is about the firm's own affairs: "we", "our", "the contract"."""
    return bool(re.search(_OURS, fold(message)))


def what_was_discussed(message: str) -> str | None:
    """In "open a finding for what we discussed yesterday", the part to be looked up first."""
    found = _DISCUSSED.search(message)
    return found[0] if found else None


def clauses(message: str) -> list[str]:
    """The separate requests that a message may hold."""
    # Do not split after a short word, which may be an unlisted abbreviation: half a request is worse
    # than two together.
    ends = (stop for stop in stops(message) if re.fullmatch(r"\w{4}\.", message[max(stop - 5, 0) : stop]))
    parts = (clause for sentence in cut_at(message, ends) for clause in _CLAUSE_END.split(sentence))
    return [_LINK.sub("", clause) for clause in parts if clause.strip()]
