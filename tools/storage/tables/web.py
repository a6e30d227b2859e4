"""Pages read lately, saved outlines, and reports with their sections."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, String, Table, Text

from tools.storage.tables import metadata

web_pages = Table(
    "web_pages",
    metadata,
    Column("key", String, primary_key=True),
    Column("read_at", Float, nullable=False, index=True),
    Column("material", Text, nullable=False),
)

outlines = Table(
    "outlines",
    metadata,
    Column("user", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("outline", JSON, nullable=False),
)

reports = Table(
    "reports",
    metadata,
    Column("id", String, primary_key=True),
    Column("user", String, nullable=False, index=True),
    Column("begun_at", Float, nullable=False),
    Column("commission", JSON, nullable=False),
)

report_sections = Table(
    "report_sections",
    metadata,
    Column("report", ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("stage", String, nullable=False),
    Column("progress", JSON, nullable=False),
)

report_sources = Table(
    "report_sources",
    metadata,
    Column("report", ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True),
    Column("source", String, primary_key=True, index=True),
    Column("collection", String, nullable=False),
)
