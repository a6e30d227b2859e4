"""Sources, their versions, messages, fragments and passages, and their vectors and neighbours."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from tools.storage.tables import metadata

# One row, counting the changes to sources, so that a process knows when its arrays are stale.
revision = Table(
    "revision",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, nullable=False),
    Column("rewritten_at", Integer, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("id", String, primary_key=True),
    Column("collection", ForeignKey("collections.name"), nullable=False),
    Column("origin", String, nullable=False),
    Column("key", String, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("title", String, nullable=False),
    Column("title_digest", String, nullable=False, index=True),
    Column("file", String, nullable=False),
    Column("file_digest", String, index=True),
    Column("url", String),
    Column("day", Date),
    Column("precision", String, nullable=False),
    Column("date_origin", String),
    # For a conversation whose date was corrected: the day that each day of its messages counts as.
    Column("moved_days", JSON(none_as_null=True)),
    Column("period_start", Date),
    Column("period_end", Date),
    Column("attached_to", ForeignKey("sources.id", ondelete="SET NULL"), index=True),
    # Names of the columns that a user has set, which a new version leaves alone. It also holds the `from:`
    # and `over:` marks of `tools/library/origins.py`.
    Column("corrected", JSON, nullable=False),
    Column("unread", JSON, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Index(None, "revision", "id"),
    UniqueConstraint("collection", "origin", "key"),
    Index(None, "file", "collection", "origin"),
)

originals = Table(
    "originals",
    metadata,
    Column("digest", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# A document has one current version. A conversation has one for each file that brought new messages.
versions = Table(
    "versions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("digest", String, nullable=False, index=True),
    Column("file", String),
    Column("original", String, index=True),
    # The edition of the readers that made it.
    Column("edition", Integer, nullable=False, server_default="1"),
    # Once superseded: the title, date and so on that it had given its source.
    Column("described", JSON(none_as_null=True)),
    Column("day", Date),
    Column("first", String),
    Column("last", String),
    Column("messages", Integer, nullable=False),
    Column("fragments", Integer, nullable=False),
    Column("passages", Integer, nullable=False),
    Column("added_at", Float, nullable=False),
    Column("rewritten_at", Float),
    Column("superseded_at", Float),
    # The embedder that its edges were made with. NULL while it waits to be indexed.
    Column("indexed_with", String, index=True),
    Column("leased_until", Float, nullable=False),
    sqlite_autoincrement=True,
)

messages = Table(
    "messages",
    metadata,
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("given_id", String, index=True),
    Column("reply_to", String, index=True),
    Column("quoted_by", String),
    Column("speaker", String),
    # ISO 8601 as the file gave it, so that the local day is kept.
    Column("time", String, index=True),
    Column("text", Text, nullable=False),
    Column("fingerprint", String, nullable=False, index=True),
)

# The files in which each mail has been found.
mail_files = Table(
    "mail_files",
    metadata,
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("origin", String, primary_key=True, index=True),
    Column("mail", String, primary_key=True),
    Column("subject", String, nullable=False),
    Column("digest", String, index=True),
    # Whether the file still held this thread when it was last read.
    Column("is_held", Boolean, nullable=False),
)

# Which sources quote which. The quoted text is not stored twice, but the mail's file still holds it.
quotations = Table(
    "quotations",
    metadata,
    Column("quoted", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True, index=True),
)

fragments = Table(
    "fragments",
    metadata,
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("page_label", String),
    Column("heading", String),
    Column("text", Text, nullable=False),
    Column("keywords", String, nullable=False),
    Column("type", String, nullable=False),
    Column("decay", String, nullable=False),
)

# What is ranked: a message inside its fragment, or a document's fragment. `terms` is the lexical index.
passages = Table(
    "passages",
    metadata,
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("fragment", Integer, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("message", String),
    Column("speaker", String),
    Column("day", Date),
    Column("page", Integer),
    Column("is_table", Boolean, nullable=False),
    Column("words", Integer, nullable=False),
    Column("terms", Text, nullable=False),
    # The terms of its heading, or of its speaker's name.
    Column("label_terms", Text, nullable=False),
    Column("mentions", JSON(none_as_null=True)),
    Column("digest", String, nullable=False, index=True),
)

# Keyed by the text's digest, so that equal text is embedded once.
vectors = Table(
    "vectors",
    metadata,
    Column("digest", String, primary_key=True),
    Column("embedder", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

word_vectors = Table(
    "word_vectors",
    metadata,
    Column("term", String, primary_key=True),
    Column("embedder", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
    Column("revision", Integer, nullable=False, index=True),
)

# Each fragment's nearest neighbours. Which of them are edges follows from the graph's settings.
neighbours = Table(
    "neighbours",
    metadata,
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("fragment", Integer, primary_key=True),
    Column("other_version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("other_fragment", Integer, primary_key=True),
    Column("cosine", Float, nullable=False),
    Column("overlap", Float, nullable=False),
    Index(None, "other_version", "other_fragment"),
)
