"""Which whole documents a request to summarise or compare is about."""

import re
from dataclasses import replace

from graph.planner.questions import read_question
from graph.planner.text_requests import TextRequest
from tools.citations.extracts import keywords
from tools.language.words import WORD, fold
from tools.library.catalogue import Source
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.timeline.vocabulary import AMENDMENT, DOCUMENT

MOST_NAMESAKES = 3

_BETWEEN = re.compile(r" (?:con|y|e|contra|frente a|with|and|to|against|vs|versus) ")
_PLURAL = re.compile(rf"(?!minutes){DOCUMENT.pattern}(?<=s)")
_PREPOSITION = re.compile(r" (?:de|del|en|sobre|con|of|in|on|for|from|about|with) ")


def choose_documents(request: TextRequest, task: Task, services: Services, scope: Scope) -> list[Source]:
    """The documents meant. Empty for a subject ("the fees in 2023"), which is a question like any other."""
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
    subject = request.subject.removeprefix("de ").removeprefix("of ")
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
    """The sources whose title, file name, collection and year hold all the subject's words."""
    asked = keywords(subject)
    titled = [source for source in known if asked and asked <= _name(source)]
    if not _PLURAL.search(subject):
        # "The lease" means the lease itself, rather than the "Amendment to the lease".
        titled = [source for source in titled if not AMENDMENT.search(fold(source.title))] or titled
        spare = {source.id: len(keywords(source.title) - asked) for source in titled}
        closest = [source for source in titled if spare[source.id] == min(spare.values())]
        if DOCUMENT.search(subject) or len(titled) == 1 or 0 in spare.values():
            return closest if len(closest) <= MOST_NAMESAKES else []
    return titled if DOCUMENT.search(subject) and len(titled) <= MOST_NAMESAKES else []


def _found(subject: str, known: list[Source], task: Task, services: Services, scope: Scope) -> list[Source]:
    """The document that best fits "the Valdeluz lease", whatever its title and language."""
    if not DOCUMENT.search(_PREPOSITION.split(subject)[0]) or _PLURAL.search(subject):
        return []
    query = read_question(_as_typed(subject, f"{task.message} {task.question}"), task.now, services)
    found = services.retriever.find(replace(query, filters=task.filters), scope)
    ids = {piece.source for piece in found.evidence} | set(found.named if found.evidence else ())
    candidates = [source for source in known if source.id in ids]
    amendments = [source for source in known if AMENDMENT.search(fold(source.title))]
    if not AMENDMENT.search(subject):
        candidates = [source for source in candidates if source not in amendments] or candidates
    elif len(amendments) == len(keywords(subject)) == 1:  # "The amendment", whatever its own word for that.
        return amendments
    candidates = [source for source in candidates if source.kind == "document"] or candidates
    if len(candidates) < 2:
        return candidates
    titles = services.embedder.embed([f"{source.title} {source.file}" for source in candidates])
    return [candidates[int((titles @ services.embedder.embed([subject], query=True)[0]).argmax())]]


def _as_typed(subject: str, message: str) -> str:
    """The subject with the capitals that the user typed, since search recognises names by them."""
    typed = {fold(word): word for word in WORD.findall(message)}
    return " ".join(typed.get(word, word) for word in subject.split())


def _name(source: Source) -> frozenset[str]:
    return keywords(
        f"{source.title} {source.file} {source.collection} {source.date.year if source.date else ''}"
    )
