"""The search arrays of runs of versions, saved for a quick start. They are made again if lost."""

from sqlalchemy import Column, Integer, LargeBinary, String, Table, Text

from tools.storage.tables import metadata

segments = Table(
    "segments",
    metadata,
    # The ids of its first and last versions.
    Column("first", Integer, primary_key=True, autoincrement=False),
    Column("last", Integer, nullable=False),
    Column("embedder", String, nullable=False),
    Column("layout", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    # Its terms that may have a word vector, so that an erasure need not read every passage.
    Column("words", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Column("message_vectors", LargeBinary, nullable=False),
)
