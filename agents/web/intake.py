"""Working out what is wanted: an answer, a report, or the rest of something that awaited approval."""

from typing import Any

from langgraph.runtime import Runtime

from agents.web.approval import read_verdict
from agents.web.privacy import borrowed_words
from agents.web.request import RESUME, ReportRequest, as_query, read_report_request
from agents.web.state import Inquiry, WebState
from tools.result import Pending, Result
from tools.services import Services
from tools.task import Filters, Task
from tools.text.language import detect_language, say
from tools.text.words import content_words, words
from tools.turn import Turn
from tools.web.links import ADDRESS
from tools.web.outlines import Outlines
from tools.web.preferences import Web
from tools.web.providers import choose_provider
from tools.web.reports import Commission, ReportStore

MOST_ADDRESSES = 10


class Intake:
    def __init__(self, services: Services) -> None:
        self.services = services

    def understand(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        task, turn = state["task"], runtime.context
        if task.pending and read_verdict(task, task.pending) is None:
            return {"part": None}
        if not self.services.workspace.preferences.get(Web).enabled:
            return _cannot(
                task,
                es="Un administrador desactivó la web. Se activa con `legajo config web.enabled true`.",
                en="An administrator has switched the web off. `legajo config web.enabled true` turns it on.",
            )
        if choose_provider(self.services.settings) is None:
            return _cannot(
                task,
                es="No hay ningún buscador configurado. Define TAVILY_API_KEY o LEGAJO_SEARXNG_URL.",
                en="No search service is set up. Set TAVILY_API_KEY or LEGAJO_SEARXNG_URL.",
            )
        if task.pending:
            return self._resume(task, task.pending, turn)
        store = ReportStore(self.services, turn.scope)
        if resume := RESUME.fullmatch(task.message):
            waiting = [store.get(resume["id"])] if resume["id"] else store.unfinished()
            if not waiting:
                return _cannot(task, es="No tienes informes a medias.", en="You have no unfinished report.")
            return {"report": waiting[0], "verdict": {}}
        if task.outline and words(task.message) == content_words(task.message):
            # A bare name says nothing of the user's language, and their outline does.
            written = task.outline if isinstance(task.outline, str) else " ".join(task.outline)
            task = task.model_copy(
                update={"language": detect_language(written, self.services.region.language)}
            )
        outlines = Outlines(self.services.workspace, turn.scope.user)
        request = read_report_request(task.question, task.outline, outlines, task.language)
        if not words(request.subject if request else as_query(task.question)):
            return _cannot(task, es="¿Qué quieres que busque?", en="What should I look for?")
        if request:
            return {"report": store.begin(_commission(request, task)), "verdict": {}}
        urls = [url if "://" in url else f"https://{url}" for url in ADDRESS.findall(task.message)]
        if len(urls) > MOST_ADDRESSES:
            return _cannot(
                task,
                es=f"Leo hasta {MOST_ADDRESSES} direcciones a la vez. Envía menos.",
                en=f"I read up to {MOST_ADDRESSES} addresses at a time. Send fewer.",
            )
        inquiry = Inquiry(
            question=task.question,
            language=task.language,
            query="" if urls else as_query(task.question),
            urls=urls,
            borrowed=borrowed_words(task),
        )
        return {"inquiry": inquiry, "verdict": {}}

    def _resume(self, task: Task, pending: Pending, turn: Turn) -> dict[str, Any]:
        verdict = read_verdict(task, pending) or {}
        if "report" in pending.details:
            return {
                "report": ReportStore(self.services, turn.scope).get(pending.details["report"]),
                "verdict": verdict,
            }
        inquiry = Inquiry.model_validate(pending.details["inquiry"])
        if not any(verdict.values()) and not inquiry.passages:
            answer = say(inquiry.language, es="De acuerdo, no envié nada.", en="All right, nothing was sent.")
            return {"part": Result(answer=answer, language=inquiry.language)}
        return {"inquiry": inquiry, "verdict": verdict}


def _commission(request: ReportRequest, task: Task) -> Commission:
    """A report is often passed on, so it uses the firm's documents only when the user points to them."""
    earlier = [piece.source for part in task.earlier for piece in part.evidence if not piece.url]
    documents: Filters | None = None
    if request.with_documents or task.filters != Filters():
        documents = task.filters
    elif task.attached or earlier:
        documents = Filters(sources=sorted({*task.attached, *earlier}))
    said = content_words(" ".join([request.subject, *(topic.line for topic in request.outline.sections)]))
    return Commission(
        subject=request.subject,
        outline=request.outline,
        language=task.language,
        day=task.now.date(),
        documents=documents,
        borrowed=[word for word in borrowed_words(task) if word in said],
    )


def _cannot(task: Task, *, es: str, en: str) -> dict[str, Any]:
    return {"part": Result(answer=say(task.language, es=es, en=en), abstained=True, language=task.language)}
