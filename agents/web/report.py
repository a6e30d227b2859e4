"""A report's steps: research its sections side by side, and then assemble them."""

from typing import Any

from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from agents.web.approval import ask_approval
from agents.web.state import WebState
from tools.messages import say
from tools.remedies import resume_report
from tools.result import Result
from tools.services import Services
from tools.text.markdown import plain
from tools.turn import Turn
from tools.web.document import assemble, title_of
from tools.web.reports import Report, ReportStore
from tools.web.settings import WebSettings

CALLS_A_SECTION = 6
"""Model calls: three for a section, and one more for each in case its reply is malformed."""


class ReportSteps:
    def __init__(self, services: Services, section_flow: CompiledStateGraph[Any, Turn, Any, Any]) -> None:
        self.services, self.section_flow = services, section_flow

    def research_sections(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        report, turn = state["report"], runtime.context
        left, title = len(_unfinished(report)), title_of(report.commission)
        if turn.model:
            turn.model.allow(left * CALLS_A_SECTION)
        total = len(report.sections)
        text = say(
            report.commission.language,
            "{title}. Sections to research: {left} of {total}.",
            title=title,
            left=left,
            total=total,
        )
        headings = [topic.heading for topic in report.commission.outline.sections]
        turn.trace("web", "outline", text, report=report.id, sections=headings)
        shared = {"task": state["task"], "verdict": state["verdict"], "report": report}
        ended = self.section_flow.batch(
            [{**shared, "position": at, "section": report.sections[at]} for at in _unfinished(report)],
            {"max_concurrency": self.services.workspace.preferences.get(WebSettings).at_once},
            context=turn,
        )
        return {"halts": [section["halt"] for section in ended if "halt" in section]}

    def assemble_report(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        store = ReportStore(self.services.workspace, runtime.context.scope)
        report = store.get(state["report"].id)
        language = report.commission.language
        halts = state["halts"]
        if queries := [query for halt in halts for query in halt.queries]:
            private = [word for halt in halts for word in halt.private]
            provider = self.services.web_search.name
            return {"part": ask_approval(queries, private, provider, language, report=report.id)}
        part = assemble(report)
        if not part.evidence:
            with self.services.workspace.write() as db:
                store.delete(db, report.id)
            return {"part": _no_report(report)}
        if not report.finished:
            remedy = resume_report(report.id)
            part.notices.append(remedy.shown(language))
            part.commands += remedy.commands
        return {"part": part}


def _unfinished(report: Report) -> list[int]:
    return [position for position, section in enumerate(report.sections) if section.stage != "done"]


def _no_report(report: Report) -> Result:
    subject, language = report.commission.subject, report.commission.language
    lead = say(language, "There is no report on {subject}.", subject=subject)
    reasons = dict.fromkeys(section.missing for section in report.sections)
    notices = dict.fromkeys(notice for section in report.sections for notice in section.notices)
    return Result(
        answer=plain(" ".join([lead, *reasons])),
        abstained=report.finished,
        failed=not report.finished,
        notices=list(notices),
        language=language,
    )
