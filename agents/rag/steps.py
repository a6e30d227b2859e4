"""The RAG agent's steps."""

from dataclasses import replace

from langgraph.runtime import Runtime
from pydantic import BaseModel, Field

from agents.rag import errands
from agents.rag.choosing import choose_documents
from agents.rag.completing import complete
from agents.rag.offers import has_material
from agents.rag.presenting import present
from agents.rag.requests import about_talk, everyday, points_at_attachment
from agents.rag.searches import Searches
from agents.rag.state import MOST_LOOPS, RagState
from agents.rag.writing import Writer
from tools.context.query import Findings, Query
from tools.models.chat import ModelError
from tools.models.prompts import render
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.text.language import say
from tools.turn import Turn

MOST_WORDINGS = 3


class Wordings(BaseModel):
    queries: list[str] = Field(description="Other ways to search for it")
    hypothetical_answer: str = Field(description="A sentence or two, as a document that answers would put it")


class RagSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def understand(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        task = state["task"]
        request = everyday(task.message)
        if not request or not (request.on_previous or request.on_attached):
            request = everyday(task.question)
        if request and request.on_previous and request.subject and not task.previous:
            request = replace(request, on_previous=False)
        if not request or request.on_previous:
            return {"request": request, "documents": []}
        documents = choose_documents(request, task, self.services, runtime.context.scope)
        # With nothing attached, "summarise this contract" can only mean what was just said.
        if request.on_attached and not documents and request.kind != "compare":
            cited = {piece.source for piece in task.previous.evidence} if task.previous else set()
            if request.subject and len(cited) == 1:
                task = task.model_copy(update={"attached": list(cited)})
                documents = choose_documents(request, task, self.services, runtime.context.scope)
            request = replace(request, on_previous=not request.subject)
        return {"request": request, "documents": documents}

    def rework(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        task, turn = state["task"], runtime.context
        previous = task.previous or Result()
        _tell(
            task,
            turn,
            "rework",
            es="Parto de la última respuesta.",
            en="Working from the last answer.",
            sources=sorted({piece.source for piece in (*previous.evidence, *previous.outside)}),
            # Another agent's answer does not say what it shows, so it may be anything of the user's.
            collections=sorted(turn.scope.readable) if set(previous.route) - {"rag", "web"} else [],
        )
        return {"part": errands.rework(task, turn, self.services.region.day_first)}

    def digest(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        task, turn, request = state["task"], runtime.context, state["request"]
        read = (self.services.retriever.read(source.id, turn.scope) for source in state["documents"])
        documents = [pieces for pieces in read if pieces]
        count = len(documents)
        _tell(
            task,
            turn,
            "read",
            es=f"Documentos leídos: {count}.",
            en=f"Documents read: {count}.",
            sources=[source.id for source in state["documents"]],
        )
        if not request or not documents:
            return {"part": Result(answer=errands.nothing_to_work_on(task.language), abstained=True)}
        part = errands.digest(documents, request.kind, task, turn, self.services.region.day_first)
        part.notices += [sentence for source in state["documents"] for sentence in source.unread]
        return {"part": part}

    def search(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        task, turn = state["task"], runtime.context
        # A summary of what was said needs every conversation, not the best few passages.
        wants_all = state["request"] and state["request"].kind == "summarise" and about_talk(task.question)
        query = Query(task.question, task.now, task.filters, shape="list" if wants_all else None)
        attached = replace(query, filters=task.filters.model_copy(update={"sources": task.attached}))
        if task.attached and points_at_attachment(task.message):
            query = attached
        found = self._find(query, task, turn)
        if task.attached and query is not attached and found.shape == "fact" and not task.filters.sources:
            # What was just attached is meant, unless something else answers better.
            within = self._find(attached, task, turn)
            if within.evidence and within.strength >= found.strength:
                query, found = attached, within
        return {
            "query": query,
            "found": found,
            "widened": found,
            "has_material": bool(found.evidence) or has_material(self.services, turn.scope),
            "expansions": 0,
            "revisits": 0,
            "draft": None,
        }

    def expand(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        """One call writes other wordings and a hypothetical answer, whose rankings are fused."""
        task, turn, query = state["task"], runtime.context, state["query"]
        assert turn.model
        _tell(
            task,
            turn,
            "expand",
            es="Hay poca evidencia: pruebo con otras palabras.",
            en="The evidence is weak: trying other wordings.",
        )
        try:
            system = render("agents.rag", "expand", tried=query.expansions, memory=task.memory)
            wordings = turn.model.decide(system, task.question, Wordings, planning=True)
        except ModelError as error:
            # The evidence that there is can still be written from, if the model is up.
            if state["widened"].evidence:
                return {"expansions": MOST_LOOPS}
            return {"failure": error.told(task.language)}
        added = [*wordings.queries[:MOST_WORDINGS], wordings.hypothetical_answer]
        query = replace(
            query, expansions=(*query.expansions, *(each[:500] for each in added if each.strip()))
        )
        widened = _joined(self._find(query, task, turn), state["widened"])
        return {"query": query, "widened": widened, "expansions": state["expansions"] + 1}

    def write(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        task, turn, found = state["task"], runtime.context, state["widened"]
        assert turn.model
        is_list = found.shape == "list" and bool(state["found"].evidence)
        is_email = state["request"] and state["request"].kind == "email"
        writer = Writer(task, turn, turn.model, "draft" if is_email else "overview" if is_list else "answer")
        try:
            # Code lists every match anyway, so a long list is read in parts only for a summary.
            if is_list and not state["request"] and len(writer.parts(found.evidence)) > 1:
                return {}
            return {"draft": writer.write(found.evidence)}
        except ModelError as error:
            return {"failure": error.told(task.language), "draft": None}

    def look_further(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        """Search for what the model said was missing. Its draft stands unless something new turns up."""
        task, turn, draft, widened = state["task"], runtime.context, state["draft"], state["widened"]
        assert draft
        _tell(
            task,
            turn,
            "look_further",
            es="Falta algo: vuelvo a buscar.",
            en="Something is missing: searching again.",
        )
        for missing in draft.missing:
            query = Query(missing, task.now, state["query"].filters)
            widened = _joined(widened, self._find(query, task, turn))
        is_new = len(widened.evidence) > len(state["widened"].evidence)
        return {"widened": widened, "revisits": state["revisits"] + 1, "draft": None if is_new else draft}

    def present(self, state: RagState, runtime: Runtime[Turn]) -> RagState:
        return {"part": present(state, runtime.context, self.services)}

    def _find(self, query: Query, task: Task, turn: Turn) -> Findings:
        found = self.services.retriever.find(query, turn.scope)
        if found.shape == "fact":
            searches = Searches(replace(query, text=task.question), self.services, turn.scope)
            found.evidence = complete(found.evidence, searches)
        listed = self.services.library.sources(turn.scope) if found.unread else []
        unread = {each.id for each in listed if any(line.startswith(each.file) for line in found.unread)}
        count, sources = len(found.evidence), len({piece.source for piece in found.evidence})
        _tell(
            task,
            turn,
            "search",
            es=f"Pasajes encontrados: {count}. Fuentes: {sources}.",
            en=f"Passages found: {count}. Sources: {sources}.",
            intent=found.intent,
            shape=found.shape,
            window=found.window and found.window.model_dump(mode="json"),
            strength=found.strength,
            searched=found.searched,
            audit=found.audit,
            # Erasure finds a turn by these, and the model may draw on a passage without citing it.
            sources=sorted({piece.source for piece in (*found.evidence, *found.outside)} | unread),
        )
        return found


def _joined(known: Findings, more: Findings) -> Findings:
    seen = {piece.fragment for piece in known.evidence}
    evidence = known.evidence + [piece for piece in more.evidence if piece.fragment not in seen]
    return replace(known, evidence=evidence, strength=max(known.strength, more.strength))


def _tell(task: Task, turn: Turn, step: str, *, es: str, en: str, **details: object) -> None:
    turn.trace("rag", step, say(task.language, es=es, en=en), **details)
