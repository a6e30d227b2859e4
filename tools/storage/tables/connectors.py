"""The folders and mailboxes that are kept in step, and how each one's last run went."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from tools.storage.tables import metadata

connectors = Table(
    "connectors",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False),
    Column("name", String, nullable=False),
    Column("kind", String, nullable=False),
    # A folder's full path, or a mailbox's URL with no password.
    Column("place", String, nullable=False),
    # What only this kind understands.
    Column("options", JSON, nullable=False),
    Column("prune", Boolean, nullable=False, default=False),
    Column("paused", Boolean, nullable=False, default=False),
    Column("tried_at", Float),
    # When a run last ended with nothing left to fetch.
    Column("current_at", Float),
    Column("due_at", Float, nullable=False, default=0),
    Column("waiting", Integer, nullable=False, default=0),
    Column("failure", Text),
    Column("failures", Integer, nullable=False, default=0),
    Column("holder", String),
    Column("leased_until", Float, nullable=False, default=0),
    UniqueConstraint("owner", "name"),
)

# The sources whose file or mail a connector no longer finds.
missing_sources = Table(
    "missing_sources",
    metadata,
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("connector", ForeignKey("connectors.id", ondelete="CASCADE"), primary_key=True, index=True),
)
