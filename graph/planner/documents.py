"""Which document tool a message calls for: a search, a list, or the reading of whole documents."""

from dataclasses import replace

from agents.rag.calls import ListSources, Period, Read, Search
from graph.planner.named_documents import choose_documents
from graph.planner.questions import read_question
from graph.planner.text_requests import Errand, about_talk, points_at_attachment, read_errand
from tools.calls import Call
from tools.citations.extracts import extract, without_headings
from tools.citations.numbering import keep_cited
from tools.citations.passages import quote
from tools.messages import Text, say
from tools.remedies import CHOOSE_MODEL
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task

KEY_EXTRACTS = 3

NEEDS_A_MODEL = Text(
    es="Redactar, resumir y traducir necesitan un modelo de lenguaje.",
    en="Drafting, summarising and translating need a language model.",
    remedy=CHOOSE_MODEL,
)


def errand_of(task: Task) -> Errand | None:
    errand = read_errand(task.message)
    if not errand or not (errand.on_previous or errand.on_attached):
        errand = read_errand(task.question)
    if errand and errand.on_previous and errand.subject and not task.previous:
        return replace(errand, on_previous=False)
    return errand


def document_call(task: Task, services: Services, scope: Scope, on_attachment: bool = False) -> Call | Result:
    """A result when nothing is to be looked up: it is all that code can make of the last answer.

    `on_attachment` says that it follows up a question about the attached files.
    """
    errand, on_attachment = errand_of(task), on_attachment or points_at_attachment(task.message)
    if not errand:
        return _search(task, services, scope, on_attachment, everything=False)
    documents = [] if errand.on_previous else choose_documents(errand, task, services, scope)
    # With nothing attached, "summarise this contract" can only mean what was just said.
    if errand.on_attached and not documents and errand.kind != "compare":
        cited = {piece.source for piece in task.previous.evidence} if task.previous else set()
        if errand.subject and len(cited) == 1:
            documents = choose_documents(
                errand, task.model_copy(update={"attached": list(cited)}), services, scope
            )
        errand = replace(errand, on_previous=not errand.subject)
    if documents:
        layout = "comparison" if errand.kind == "compare" else "outline"
        return Read.model_validate({"sources": [source.id for source in documents], "layout": layout})
    if errand.on_previous and task.previous and task.previous.answer:
        return _key_extracts(task.previous, task)
    if errand.on_previous or errand.on_attached:
        es = "No sé a qué texto te refieres. Adjunta el documento, dime su título o haz antes una pregunta."
        en = "I don't know which text you mean. Attach the document, give its title, or ask a question first."
        return Result(answer=say(task.language, es=es, en=en), abstained=True)
    # A summary of what was said needs every conversation, not the best few passages.
    everything = errand.kind == "summarise" and about_talk(task.question)
    return _search(task, services, scope, on_attachment, everything)


def _search(task: Task, services: Services, scope: Scope, on_attachment: bool, everything: bool) -> Call:
    query = read_question(task.question, task.now, services)
    periods, hints = [Period.of(window) for window in query.windows], query.hints
    # What was attached may have been removed since.
    sources = list(services.retriever.described(task.attached, scope)) if on_attachment else []
    if everything or query.shape != "fact":
        return ListSources(
            topic=query.text,
            periods=periods,
            sources=sources,
            chronology=query.shape == "chronology" and not everything,
            summarise=bool(errand_of(task)),
            type=query.type,
            earlier_versions=query.earlier_versions,
            hints=replace(hints, listing=None if everything else hints.listing),
        )
    return Search(
        queries=[query.text],
        periods=periods,
        sources=sources,
        type=query.type,
        earlier_versions=query.earlier_versions,
        hints=hints,
    )


def _key_extracts(previous: Result, task: Task) -> Result:
    language = task.language
    answer, evidence = keep_cited(previous.answer, previous.evidence)
    quotes = [
        quote(extract(without_headings(piece), answer, 30), piece, number, language)
        for number, piece in enumerate(evidence[:KEY_EXTRACTS], 1)
    ]
    if not quotes:
        return task.reply(NEEDS_A_MODEL, abstained=True)
    lead = say(
        language, es="Los primeros extractos de la última respuesta:", en="The last answer's first extracts:"
    )
    return Result(answer="\n\n".join([lead, *quotes]), evidence=evidence[:KEY_EXTRACTS])
