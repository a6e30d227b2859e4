"""Which document tool a message calls for: a search, a list, or the reading of whole documents."""

from dataclasses import replace

from agents.rag.calls import ListAgenda, ListSources, Period, Read, ReadBrief, Search
from agents.rag.matter_steps import pending_items
from graph.planner.named_documents import choose_documents
from graph.planner.questions import asks_for_the_agenda, read_question
from graph.planner.text_requests import TextRequest, about_talk, points_at_attachment, read_text_request
from tools.calls import Call
from tools.citations.extracts import extract, without_headings
from tools.citations.numbering import keep_cited
from tools.citations.passages import quote
from tools.language.dates.windows import covering_window
from tools.language.words import content_words
from tools.messages import Text, say
from tools.remedies import CHOOSE_MODEL
from tools.result import Result, Window
from tools.scope import Scope
from tools.services import Services
from tools.task import Filters, Task

KEY_EXTRACTS = 3

NEEDS_A_MODEL = Text("Drafting, summarising and translating need a language model.", remedy=CHOOSE_MODEL)


def text_request_of(task: Task) -> TextRequest | None:
    """The work on a text that the task asks for, if any, such as a summary or a translation."""
    request = read_text_request(task.message)
    if not request or not (request.on_previous or request.on_attached):
        request = read_text_request(task.question)
    if request and request.on_previous and request.subject and not task.previous:
        return replace(request, on_previous=False)
    return request


def document_call(task: Task, services: Services, scope: Scope, on_attachment: bool = False) -> Call | Result:
    """The call for a message, or a result if it is about the last answer or its text cannot be found.

    `on_attachment` says that the message follows up a question about the attached files.
    """
    request, on_attachment = text_request_of(task), on_attachment or points_at_attachment(task.message)
    if not request:
        return _search(task, services, scope, on_attachment, everything=False)
    matter = _matter_named(request.subject, task, scope) if request.kind == "summarise" else None
    if matter and services.briefs.get(matter, scope).lines:
        return ReadBrief(collection=matter)
    documents = [] if request.on_previous else choose_documents(request, task, services, scope)
    # With nothing attached, "summarise this contract" can only mean what was just said.
    if request.on_attached and not documents and request.kind != "compare":
        cited = {piece.source for piece in task.previous.evidence} if task.previous else set()
        if request.subject and len(cited) == 1:
            documents = choose_documents(
                request, task.model_copy(update={"attached": list(cited)}), services, scope
            )
        request = replace(request, on_previous=not request.subject)
    if documents:
        layout = "comparison" if request.kind == "compare" else "outline"
        return Read.model_validate({"sources": [source.id for source in documents], "layout": layout})
    if request.on_previous and task.previous and task.previous.answer:
        return _key_extracts(task.previous, task)
    if request.on_previous or request.on_attached:
        return Result(
            answer=say(
                task.language,
                "I don't know which text you mean. Attach the document, give its title, or ask a question"
                " first.",
            ),
            abstained=True,
        )
    if matter:
        return ListSources(collection=matter, summarise=True)
    # A summary of what was said needs every conversation, not the best few passages.
    everything = request.kind == "summarise" and about_talk(task.question)
    return _search(task, services, scope, on_attachment, everything)


def _matter_named(subject: str, task: Task, scope: Scope) -> str | None:
    """The collection whose name is the whole subject, unless a filter is set."""
    named = set(content_words(subject))
    readable = sorted(scope.readable) if named and task.filters == Filters() else ()
    return next((collection for collection in readable if named == set(content_words(collection))), None)


def _search(task: Task, services: Services, scope: Scope, on_attachment: bool, everything: bool) -> Call:
    query = read_question(task.question, task.now, services)
    if not (everything or on_attachment) and asks_for_the_agenda(query):
        window = covering_window(query.windows) or Window()
        if pending_items(services, task, scope, window):
            return ListAgenda(period=Period.of(window))
    periods, hints = [Period.of(window) for window in query.windows], query.hints
    # What was attached may have been removed since.
    sources = list(services.retriever.described(task.attached, scope)) if on_attachment else []
    if everything or query.shape != "fact":
        return ListSources(
            topic=query.text,
            periods=periods,
            sources=sources,
            chronology=query.shape == "chronology" and not everything,
            summarise=bool(text_request_of(task)),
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
    lead = say(language, "The last answer's first extracts:")
    return Result(answer="\n\n".join([lead, *quotes]), evidence=evidence[:KEY_EXTRACTS])
