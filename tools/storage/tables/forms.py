"""Forms, the drafts being filled, and the outbox that keeps every confirmed submission."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table

from tools.storage.tables import metadata

forms = Table(
    "forms",
    metadata,
    Column("name", String, primary_key=True),
    Column("collection", ForeignKey("collections.name"), nullable=False),
    # Text, since the order of a schema's properties is the order of its questions.
    Column("definition", String, nullable=False),
)

drafts = Table(
    "form_drafts",
    metadata,
    Column("id", String, primary_key=True),
    Column("form", ForeignKey("forms.name", ondelete="CASCADE"), nullable=False),
    Column("user", String, nullable=False),
    Column("thread", String, nullable=False),
    Column("version", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("content", JSON, nullable=False),
    Column("cites", Boolean, nullable=False),
    Column("changed", Float, nullable=False),
    Index(None, "user", "thread"),
)

submissions = Table(
    "form_submissions",
    metadata,
    Column("key", String, primary_key=True),
    Column("draft", String, nullable=False, index=True),
    Column("form", String, nullable=False, index=True),
    Column("collection", String, nullable=False),
    Column("user", String, nullable=False, index=True),
    Column("payload", JSON, nullable=False),
    Column("target", JSON(none_as_null=True)),
    Column("confirmed", Float, nullable=False),
    Column("status", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    # When a queued submission is next tried, or when the lease on one being sent runs out.
    Column("due", Float, nullable=False),
    Column("may_have_arrived", Boolean, nullable=False),
    Column("receipt", String),
    Column("problem", String),
    Index(None, "status", "due"),
)
