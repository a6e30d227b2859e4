"""Which whole documents a request to summarise or compare is about."""

import re

from agents.rag.requests import DOCUMENT, Request
from tools.citations.extracts import keywords
from tools.context.query import Query
from tools.library.catalogue import Source
from tools.scope import Scope
from tools.services import Services
from tools.task import Task

MOST_NAMESAKES = 3

_BETWEEN = re.compile(r" (?:con|y|e|contra|frente a|with|and|to|against|vs|versus) ")
_MANNER = re.compile(
    r" (?:(?:en|in) (?:\w+ )?(?:frases?|lineas?|puntos|palabras|sentences?|lines?|bullets?|points|words)|por favor|please)\b.*"
)
_PREPOSITION = re.compile(r" (?:de|del|en|sobre|con|of|in|on|for|from|about|with) ")


def choose_documents(request: Request, task: Task, services: Services, scope: Scope) -> list[Source]:
    """None when the request is about a subject ("the fees in 2023"), which is a question like any other."""
    readable = services.library.sources(scope)
    attached = [source for source in readable if source.id in task.attached] if request.on_attached else []
    if request.on_attached and (request.kind != "compare" or len(attached) != 1):
        return attached
    filters = task.filters
    known = [
        source
        for source in readable
        if source.collection in (filters.collections or [source.collection])
        and source.id in (filters.sources or [source.id])
        and source not in attached
    ]
    subject = _MANNER.sub("", request.subject).removeprefix("de ").removeprefix("of ")
    if request.kind != "compare":
        return _titled(subject, known) or _found(subject, known, task, services, scope)
    first, *others = _BETWEEN.split(subject)
    # "El contrato de Ibarra con el de Valdeluz" says the noun once.
    noun = found[0] if (found := DOCUMENT.search(first)) else ""
    sides = [side if DOCUMENT.search(side) else f"{noun} {side}" for side in others]
    chosen = {source.id: source for source in attached}
    for side in sides if attached else [first, *sides]:
        left = [source for source in known if source.id not in chosen]
        matches = _titled(side, left) or _found(side, left, task, services, scope)
        chosen |= {source.id: source for source in (matches[:1] if sides else matches)}
    return list(chosen.values()) if len(chosen) > 1 else []


def _titled(subject: str, known: list[Source]) -> list[Source]:
    asked = keywords(subject)
    titled = [source for source in known if asked and asked <= _name(source)]
    exact = [source for source in titled if asked == keywords(source.title)]
    names_a_text = exact or DOCUMENT.search(subject) or len(titled) == 1
    return (exact or titled) if names_a_text and len(exact or titled) <= MOST_NAMESAKES else []


def _found(subject: str, known: list[Source], task: Task, services: Services, scope: Scope) -> list[Source]:
    """The document that best fits "the Valdeluz lease", whatever its title and language."""
    noun = DOCUMENT.search(_PREPOSITION.split(subject)[0])
    if not noun or noun[0].endswith("s") != (noun[0] == "minutes"):
        return []
    found = services.retriever.find(Query(subject, task.now, task.filters), scope)
    by_id = {source.id: source for source in known}
    ranked = sorted(found.evidence, key=lambda piece: -piece.score)
    candidates = [
        by_id[each] for each in (*(piece.source for piece in ranked), *found.named) if each in by_id
    ]
    asked = keywords(subject)
    return sorted(candidates, key=lambda source: (source.kind != "document", -len(asked & _name(source))))[:1]


def _name(source: Source) -> frozenset[str]:
    return keywords(
        f"{source.title} {source.file} {source.collection} {source.date.year if source.date else ''}"
    )
