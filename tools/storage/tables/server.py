"""What a server needs beside the threads themselves."""

from sqlalchemy import JSON, Column, Float, ForeignKey, String, Table

from tools.storage.tables import metadata
from tools.storage.tables.threads import threads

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
