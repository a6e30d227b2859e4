"""The workspace's settings and its audit log."""

from sqlalchemy import JSON, Column, Float, Integer, String, Table

from tools.storage.tables import metadata

preferences = Table(
    "preferences",
    metadata,
    Column("section", String, primary_key=True),
    Column("values", JSON, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Float, nullable=False),
    Column("user", String, nullable=False),
    Column("action", String, nullable=False),
    Column("subject", String, nullable=False),
)
