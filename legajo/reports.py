"""Web reports, and the outlines that they follow. Both belong to the user who made them."""

import datetime as dt
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, Literal

from legajo.operations import Operations
from tools.errors import LegajoError, NotAllowed
from tools.messages import say
from tools.readers.material import Material
from tools.remedies import resume_report
from tools.result import Language, Result
from tools.storage import audit
from tools.storage.threads import redact_turns
from tools.turn import TraceEvent
from tools.web.document import assemble, file_name, title_of
from tools.web.outlines import Outline, Outlines, parse_outline
from tools.web.reports import Report, ReportStore
from tools.web.settings import WebSettings

if TYPE_CHECKING:
    from tools.library.report import ImportReport

Listener = Callable[[TraceEvent], None] | None


@dataclass(frozen=True)
class ReportSummary:
    id: str
    title: str
    date: dt.date
    sections: int
    filled: int
    finished: bool
    """`resume` takes an unfinished report up where it stopped."""


class Reports(Operations):
    def outlines(self, language: Language | None = None) -> list[Outline]:
        """The user's outlines, then the bundled ones. `chat.ask(subject, outline=name)` follows one."""
        return self._outlines.all(language or self.services.region.language)

    def outline_called(self, name: str, language: Language | None = None) -> Outline | None:
        """The outline that saving under this name would replace."""
        return self._outlines.find(name, language or self.services.region.language)

    def save_outline(self, name: str, lines: Iterable[str] | str) -> Outline:
        """Save an outline, replacing any of that name. Each line is a section: `Heading: what to cover`."""
        outline = parse_outline([lines] if isinstance(lines, str) else lines, " ".join(name.split()))
        self._outlines.save(outline)
        return outline

    def delete_outline(self, name: str) -> None:
        self._outlines.delete(name)

    def resume(
        self, report_id: str, thread: str | None = None, on_event: Listener = None, stop: Event | None = None
    ) -> Result:
        """Take a turn that does the remaining steps of an interrupted or blocked report."""
        from legajo.chat import Chat

        language = self._store.get(report_id).commission.language
        message = say(language, "Resume the report {report_id}", report_id=report_id)
        return Chat(self.services, self.user).ask(
            message, thread=thread, agent="web", on_event=on_event, stop=stop
        )

    def read_page(self, url: str) -> Material:
        """A page or PDF as the web agent reads it."""

        limits = self.services.workspace.preferences.get(WebSettings)
        if not limits.enabled:
            raise NotAllowed("The web is switched off. Ask an administrator to turn it on.")
        return self.services.web_pages.read(url, limits)

    def get(self, report_id: str) -> Result:
        return assemble(self._store.get(report_id))

    def export(self, report_id: str, kind: Literal["md", "docx"] = "md") -> tuple[str, bytes]:
        """A file's name and bytes."""
        report = self._store.get(report_id)
        markdown = assemble(report).downloads[0].text
        if kind == "md":
            return file_name(report, kind), markdown.encode()
        from tools.web.word import to_docx

        return file_name(report, kind), to_docx(markdown, title_of(report.commission))

    def save(self, report_id: str, collection: str | None = None) -> "ImportReport":
        """Add the report to the workspace as a dated source.

        Unless `collection` says otherwise, a report that quotes documents goes in their collection or is
        private, so that it shows them to nobody new.
        """
        from legajo.sources import Sources

        if not self.get(report_id).evidence:
            raise LegajoError(
                "That report has no text yet.",
                remedy=resume_report(report_id),
                cli=f"Report {report_id} has no text yet.",
            )
        drawn = self._store.collections(report_id)
        if collection is None and len(drawn) == 1 and drawn <= self.scope.editable:
            [collection] = drawn
        name, data = self.export(report_id)
        return Sources(self.services, self.user).upload(
            name.replace(".md", f"-{report_id}.md"),
            data,
            collection,
            replace=True,
            private=bool(drawn) and not collection,
        )

    def delete(self, report_id: str) -> None:
        """Delete the report, and redact the turns that showed it."""
        report_id = self._store.get(report_id).id
        with self.services.workspace.write() as db:
            self._store.delete(db, report_id)
            changed = redact_turns(db, "report", [report_id])
            audit.record(db, self.user, "delete report", report_id)
        self.services.checkpoints.forget(changed)
        self.services.workspace.flush_log()

    def list(self) -> list[ReportSummary]:
        """Newest first."""
        return [_summary(report) for report in self._store.all()]

    @property
    def _store(self) -> ReportStore:
        return ReportStore(self.services.workspace, self.scope)

    @property
    def _outlines(self) -> Outlines:
        return Outlines(self.services.workspace, self.scope.user)


def _summary(report: Report) -> ReportSummary:
    filled = sum(bool(section.text) for section in report.sections)
    commission = report.commission
    return ReportSummary(
        report.id, title_of(commission), commission.day, len(report.sections), filled, report.finished
    )
