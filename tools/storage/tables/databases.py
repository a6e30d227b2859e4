"""The firm's databases, the queries saved over them, and the tables read from added spreadsheets."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, LargeBinary, String, Table

from tools.storage.tables import metadata
from tools.storage.tables.access import collections

databases = Table(
    "databases",
    metadata,
    Column("name", String, primary_key=True),
    Column("id", String, nullable=False),
    Column("collection", ForeignKey(collections.c.name), nullable=False),
    Column("url", String, nullable=False),
    Column("description", String, nullable=False),
    Column("limits", JSON, nullable=False),
    Column("survey", JSON, nullable=False),
    # Changes with every edit, so that a process knows when its copy is old.
    Column("revision", String, nullable=False),
)

saved_queries = Table(
    "saved_queries",
    metadata,
    Column("id", String, primary_key=True),
    Column("database", String, nullable=False, index=True),
    Column("author", String, nullable=False),
    Column("shared", Boolean, nullable=False),
    Column("template", JSON, nullable=False),
    Column("sources", JSON, nullable=False),
    Column("at", Float, nullable=False),
)

# Kept here and not in files of their own, so that they are erased in the same transaction as their source.
sheet_tables = Table(
    "sheet_tables",
    metadata,
    Column("source", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("digest", String, nullable=False),
    Column("table", JSON, nullable=False),
    Column("parquet", LargeBinary, nullable=False),
)
