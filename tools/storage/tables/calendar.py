"""When each event of an exported calendar last changed. It holds no text."""

from sqlalchemy import BigInteger, Column, ForeignKey, String, Table

from tools.storage.tables import metadata

calendar_events = Table(
    "calendar_events",
    metadata,
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    Column("item", String, primary_key=True),
    Column("digest", String, nullable=False),
    # In whole seconds. It rises by at least one at each change.
    Column("changed_at", BigInteger, nullable=False),
)
