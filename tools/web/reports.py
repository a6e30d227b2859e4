"""Reports in the database. Each section is saved after every step, so a restart loses one step at most."""

import datetime as dt
import uuid
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from tools.errors import NotFound
from tools.remedies import LIST_REPORTS
from tools.result import Evidence, Language
from tools.scope import Scope
from tools.storage.database import upsert
from tools.storage.tables.sources import sources
from tools.storage.tables.web import report_sections, report_sources, reports
from tools.storage.workspace import Workspace
from tools.task import Filters
from tools.web.outlines import Outline

Stage = Literal["write_queries", "search", "compile", "revise", "done"]

_SOURCE_COLLECTIONS = select(sources.c.collection).join_from(
    report_sources, sources, report_sources.c.source == sources.c.id
)
"""The collections that hold a report's sources now, as a source may have been moved since."""


class ReportRequest(BaseModel):
    """What was asked for. Asking for the same again resumes an unfinished report."""

    subject: str
    outline: Outline
    language: Language
    day: dt.date
    documents: Filters | None = None
    """The part of the workspace that the report may draw on. None is the web alone."""
    borrowed: list[str] = []
    """Words of the subject that came from private material rather than from the user."""


class ReportSection(BaseModel):
    stage: Stage = "write_queries"
    """The step that comes next."""
    queries: list[str] = []
    """Search queries that are written but not yet sent."""
    sent: list[str] = []
    rounds: int = 0
    passages: list[Evidence] = []
    """The best of what was read."""
    outdated: bool = False
    """Passages have arrived since `text` was written."""
    text: str = ""
    evidence: list[Evidence] = []
    """What `text` cites."""
    missing: str = ""
    """What the outline asks for and `text` lacks, or why there is no text."""
    findings: list[str] = []
    """What the citation check said of `text`."""
    notices: list[str] = []


class Report(BaseModel):
    id: str
    commission: ReportRequest
    sections: list[ReportSection]

    @property
    def finished(self) -> bool:
        return all(section.stage == "done" for section in self.sections)


class ReportStore:
    """One user's reports, less those that drew on a collection which they can no longer read."""

    def __init__(self, workspace: Workspace, scope: Scope) -> None:
        self._workspace, self._scope = workspace, scope

    def all(self) -> list[Report]:
        """All of the user's reports, newest first."""
        return self._load()

    def unfinished(self) -> list[Report]:
        left = report_sections.alias()
        return self._load(reports.c.id.in_(select(left.c.report).where(left.c.stage != "done")))

    def get(self, report_id: str) -> Report:
        for report in self._load(reports.c.id == report_id):
            return report
        raise NotFound(
            "That report no longer exists, or is not yours.",
            remedy=LIST_REPORTS,
            cli=f"You have no report {report_id}.",
        )

    def begin(self, commission: ReportRequest) -> Report:
        """Start a report, or resume the unfinished one that asked for the same."""
        for report in self.unfinished():
            if report.commission == commission:
                return report
        sections = [ReportSection() for _ in commission.outline.sections]
        report = Report(id=uuid.uuid4().hex[:10], commission=commission, sections=sections)
        row = {"id": report.id, "user": self._scope.user, "begun_at": self._workspace.clock().timestamp()}
        with self._workspace.write() as db:
            db.execute(insert(reports), {**row, "commission": commission.model_dump(mode="json")})
            db.execute(
                insert(report_sections),
                [
                    {"report": report.id, "position": at, **_row(section)}
                    for at, section in enumerate(sections)
                ],
            )
        return report

    def save(self, report_id: str, position: int, section: ReportSection) -> None:
        own = (report_sections.c.report == report_id) & (report_sections.c.position == position)
        with self._workspace.write() as db:
            if not db.execute(update(report_sections).where(own).values(_row(section))).rowcount:
                raise NotFound(
                    "The report was deleted while it was written. Ask for it again.",
                    cli=f"The report {report_id} was deleted while it was written. Ask for it again.",
                )

    def draws_on(self, report_id: str, passages: list[Evidence]) -> None:
        """Record the passages' sources before they are used, so that removing one erases the report."""
        with self._workspace.write() as db:
            for source, collection in {(piece.source, piece.collection) for piece in passages}:
                row = {"report": report_id, "source": source, "collection": collection}
                db.execute(upsert(db, report_sources).values(row).on_conflict_do_nothing())

    def collections(self, report_id: str) -> set[str]:
        drawn = _SOURCE_COLLECTIONS.where(report_sources.c.report == report_id)
        with self._workspace.read() as db:
            return set(db.scalars(drawn))

    def delete(self, db: Connection, report_id: str) -> None:
        db.execute(delete(reports).where(reports.c.id == report_id, reports.c.user == self._scope.user))

    def _load(self, *conditions: ColumnElement[bool]) -> list[Report]:
        forbidden = _SOURCE_COLLECTIONS.where(
            report_sources.c.report == reports.c.id, sources.c.collection.not_in(self._scope.readable)
        ).exists()
        query = (
            select(reports.c.id, reports.c.commission, report_sections.c.progress)
            .join_from(reports, report_sections)
            .where(reports.c.user == self._scope.user, ~forbidden, *conditions)
            .order_by(reports.c.begun_at.desc(), report_sections.c.position)
        )
        found: dict[str, Report] = {}
        with self._workspace.read() as db:
            for row in db.execute(query):
                report = found.setdefault(row.id, Report(id=row.id, commission=row.commission, sections=[]))
                report.sections.append(ReportSection.model_validate(row.progress))
        return list(found.values())


def _row(section: ReportSection) -> dict[str, object]:
    return {"stage": section.stage, "progress": section.model_dump(mode="json")}
