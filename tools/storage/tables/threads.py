"""Conversations with the assistant. These rows are the truth on every interface; checkpoints are not."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from tools.storage.tables import metadata

threads = Table(
    "threads",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False),
    Column("name", Text),
    Column("collection", String),
    Column("created", Float, nullable=False),
    Column("updated", Float, nullable=False),
    Column("length", Integer, nullable=False, default=0),
    Column("holder", String),
    Column("held_until", Float, nullable=False, default=0),
    Column("stopping", Boolean, nullable=False, default=False),
    Column("asking", Text),
    Index(None, "owner", "updated"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", String, primary_key=True),
    Column("thread", ForeignKey("threads.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("message_id", String, nullable=False),
    Column("at", Float, nullable=False),
    Column("erased", Boolean, nullable=False, default=False),
    Column("collections", JSON, nullable=False),
    Column("message", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("result", JSON, nullable=False),
    Column("waiting", JSON, nullable=False),
    Column("attached", JSON, nullable=False),
    Column("trace", JSON, nullable=False),
    # A query's rows can be many, so they are apart from the result, and the next turn does not read them.
    Column("rows", JSON, nullable=False),
    # What is left of the answer once its reader loses something that was only in view.
    Column("cited_answer", Text),
    Index(None, "thread", "position", unique=True),
    Index(None, "thread", "message_id"),
)

# What the turns of a thread from `first` to `last` cite, or had in view. See `tools/storage/grounds.py`.
grounds = Table(
    "grounds",
    metadata,
    Column("thread", ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
    Column("first", Integer, primary_key=True),
    Column("kind", String, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("cited", Boolean, primary_key=True),
    Column("last", Integer, nullable=False),
    Index(None, "kind", "name"),
    Index(None, "thread", "last"),
)

feedback = Table(
    "feedback",
    metadata,
    Column("turn", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("user", String, nullable=False, index=True),
    Column("at", Float, nullable=False),
    Column("routed", String, nullable=False),
    Column("helpful", Boolean),
    Column("agent", String),
    Column("correction", Text),
)


# What API clients noted on a thread. LangGraph's server would lose it when it stops.
thread_metadata = Table(
    "thread_metadata",
    metadata,
    Column("thread", ForeignKey(threads.c.id, ondelete="CASCADE"), primary_key=True),
    Column("values", JSON, nullable=False),
)

# How a server in another process learns that its copy of a thread must go.
forgotten_threads = Table(
    "forgotten_threads",
    metadata,
    Column("thread", String, primary_key=True),
    Column("at", Float, nullable=False, index=True),
)
