"""Erasing the reports that drew on a source."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from tools.storage.database import batches
from tools.storage.tables.web import report_sources, reports


def erase_reports(db: Connection, source_ids: Sequence[str]) -> None:
    for ids in batches(source_ids):
        drew_on = select(report_sources.c.report).where(report_sources.c.source.in_(ids))
        db.execute(delete(reports).where(reports.c.id.in_(drew_on)))
