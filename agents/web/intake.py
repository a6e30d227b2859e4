"""The web agent's first step: start a quick answer or a report, or resume one that was waiting."""

from typing import Any

from langgraph.runtime import Runtime

from agents.web.approval import keep_edits, read_verdict
from agents.web.calls import ReadPage, ResumeReport, SearchWeb, WriteReport
from agents.web.privacy import borrowed_words
from agents.web.research import as_query
from agents.web.state import Inquiry, WebState
from tools.language.detection import detect_language
from tools.language.words import content_words, words
from tools.messages import Text, say
from tools.remedies import TURN_WEB_ON
from tools.result import Pending, Result
from tools.services import Services
from tools.task import Decision, Filters, Task
from tools.turn import Turn
from tools.web.links import whole_address
from tools.web.outlines import TOPIC, Outlines, parse_outline
from tools.web.reports import ReportRequest, ReportStore
from tools.web.settings import NO_PROVIDER, WebSettings, choose_provider

MOST_ADDRESSES = 10


class Intake:
    def __init__(self, services: Services) -> None:
        self.services = services

    def understand(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        task, turn = state["task"], runtime.context
        if not self.services.workspace.preferences.get(WebSettings).enabled:
            off = Text("The web is switched off.", remedy=TURN_WEB_ON)
            return {"part": task.reply(off, abstained=True)}
        if choose_provider(self.services.settings) is None:
            return {"part": task.reply(NO_PROVIDER, abstained=True)}
        call, store = task.call, ReportStore(self.services.workspace, turn.scope)
        if task.pending and task.decision and task.decision.action == "save":
            return {"part": keep_edits(task.decision, task.pending, task.language)}
        if task.pending and task.decision:
            return self._resume(task.decision, task.pending, turn)
        if isinstance(call, ResumeReport):
            waiting = [store.get(call.id)] if call.id else store.unfinished()
            if not waiting:
                return _cannot(task, Text("You have no unfinished report."))
            return {"report": waiting[0], "verdict": {}}
        if isinstance(call, ReadPage):
            return self._read(call, task)
        if not words(call.subject if isinstance(call, WriteReport) else task.called(SearchWeb).query):
            return _cannot(task, Text("What should I look for?"))
        if isinstance(call, WriteReport):
            return {"report": store.begin(self._commission(call, task, turn)), "verdict": {}}
        search = task.called(SearchWeb)
        query = as_query(search.query)
        # Of what the supervisor's model wrote, the web model gets only the query, which the user will see.
        question = task.question if task.planned and not task.approved else f"{task.message} ({query})"
        inquiry = Inquiry(
            question=question,
            language=task.language,
            query=query,
            with_files=search.with_files,
            borrowed=borrowed_words(query, task),
        )
        return {"inquiry": inquiry, "verdict": {}}

    def _read(self, call: ReadPage, task: Task) -> dict[str, Any]:
        if len(call.urls) > MOST_ADDRESSES:
            return _cannot(
                task,
                Text(
                    "I read up to {most_addresses} addresses at a time. Send fewer.",
                    most_addresses=MOST_ADDRESSES,
                ),
            )
        urls = [whole_address(url) for url in call.urls]
        inquiry = Inquiry(
            question=task.message, language=task.language, urls=urls, with_files=call.with_files
        )
        return {"inquiry": inquiry, "verdict": {}}

    def _commission(self, call: WriteReport, task: Task, turn: Turn) -> ReportRequest:
        language = task.language
        if task.outline and words(task.message) == content_words(task.message):
            # A bare name does not reveal the user's language, so detect it from their outline.
            written = task.outline if isinstance(task.outline, str) else " ".join(task.outline)
            language = detect_language(written, self.services.region.language)
        outlines = Outlines(self.services.workspace, turn.scope.user)
        outline = (
            parse_outline(call.sections) if call.sections else outlines.named(call.outline or TOPIC, language)
        )
        return ReportRequest(
            subject=as_query(call.subject),
            outline=outline,
            language=language,
            day=task.now.date(),
            documents=_documents(call, task),
            borrowed=borrowed_words(" ".join([call.subject, *call.sections]), task),
        )

    def _resume(self, decision: Decision, pending: Pending, turn: Turn) -> dict[str, Any]:
        verdict = read_verdict(decision, pending)
        if "report" in pending.details:
            return {
                "report": ReportStore(self.services.workspace, turn.scope).get(pending.details["report"]),
                "verdict": verdict,
            }
        inquiry = Inquiry.model_validate(pending.details["inquiry"])
        if not any(verdict.values()) and not inquiry.passages:
            answer = say(inquiry.language, "All right, nothing was sent.")
            return {"part": Result(answer=answer, language=inquiry.language)}
        return {"inquiry": inquiry, "verdict": verdict}


def _documents(call: WriteReport, task: Task) -> Filters | None:
    """Which documents a report may use. Reports get passed on, so None unless the user points to some."""
    earlier = [piece.source for part in task.earlier for piece in part.evidence if not piece.url]
    if call.with_documents or task.filters != Filters():
        return task.filters
    return Filters(sources=sorted({*task.attached, *earlier})) if task.attached or earlier else None


def _cannot(task: Task, why: Text) -> dict[str, Any]:
    return {"part": Result(answer=why.shown(task.language), abstained=True, language=task.language)}
