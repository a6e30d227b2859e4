"""What a folder's connector knows of each file, and of the sources that the file gave."""

from sqlalchemy import Column, ForeignKey, ForeignKeyConstraint, String, Table, Text

from tools.storage.tables import metadata

folder_files = Table(
    "folder_files",
    metadata,
    Column("connector", ForeignKey("connectors.id", ondelete="CASCADE"), primary_key=True),
    Column("origin", String, primary_key=True),
    # Its size and time of change when it was read. Without one, it is read at the next run.
    Column("stamp", String),
    Column("digest", String, index=True),
    # Where it is read into. A user may have moved its sources since.
    Column("collection", String, nullable=False),
    Column("state", String, nullable=False),
    Column("failure", Text),
)

folder_sources = Table(
    "folder_sources",
    metadata,
    Column("connector", String, primary_key=True),
    Column("origin", String, primary_key=True),
    # A digest, as the key itself may hold a title, and the row outlives an erasure.
    Column("key", String, primary_key=True),
    # No foreign key: an id with no source says that a user removed it, and that it must not come back.
    Column("source", String, primary_key=True, index=True),
    Column("state", String, nullable=False),
    ForeignKeyConstraint(
        ["connector", "origin"], ["folder_files.connector", "folder_files.origin"], ondelete="CASCADE"
    ),
)
