"""Letters, mails and memos that users draft. The table called `drafts` holds half-filled forms."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
)

from tools.storage.tables import metadata

text_drafts = Table(
    "text_drafts",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False, index=True),
    Column("collection", String),
    Column("thread", ForeignKey("threads.id", ondelete="SET NULL"), index=True),
    Column("recipient", Text),
    # The mail that the user chose to answer, as a `Mail.id`, which holds nothing of the mail.
    Column("reply_to", String),
    # The last version's number. The numbers of erased versions are never used again.
    Column("length", Integer, nullable=False),
    Column("updated", Float, nullable=False),
)

text_draft_versions = Table(
    "text_draft_versions",
    metadata,
    Column("draft", ForeignKey("text_drafts.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("author", String, nullable=False),
    Column("at", Float, nullable=False),
    Column("subject", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("evidence", JSON, nullable=False),
    # The sentences that the user wrote or changed in this version.
    Column("typed", JSON, nullable=False),
    Column("merges", JSON, nullable=False),
    Column("overruled", Integer),
    Column("reduced", Boolean, nullable=False),
)

# What a version cites or its model saw, and the same for the versions that it was built on.
text_draft_grounds = Table(
    "text_draft_grounds",
    metadata,
    Column("draft", String, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", String, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("cited", Boolean, nullable=False),
    ForeignKeyConstraint(
        ["draft", "number"], ["text_draft_versions.draft", "text_draft_versions.number"], ondelete="CASCADE"
    ),
    Index(None, "kind", "name"),
)

# The firm's Word template: one row at most.
word_template = Table(
    "word_template",
    metadata,
    Column("name", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
