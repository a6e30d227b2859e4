"""Review tables, their rows and their cells."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from tools.storage.tables import metadata

reviews = Table(
    "reviews",
    metadata,
    Column("id", String, primary_key=True),
    Column("user", String, nullable=False),
    # A digest of what was first asked for, by which the same request finds its table again.
    Column("key", String, nullable=False),
    # If it is set, each document of this collection gets a row, later ones included.
    Column("collection", ForeignKey("collections.name", ondelete="SET NULL")),
    Column("questions", JSON, nullable=False),
    Column("language", String, nullable=False),
    Column("created", Float, nullable=False),
    Column("failure", Text),
    Column("holder", String),
    Column("leased_until", Float, nullable=False, default=0),
    Column("stopping", Boolean, nullable=False, default=False),
    UniqueConstraint("user", "key"),
)

review_rows = Table(
    "review_rows",
    metadata,
    Column("review", ForeignKey("reviews.id", ondelete="CASCADE"), primary_key=True),
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True, index=True),
)

review_cells = Table(
    "review_cells",
    metadata,
    Column("review", String, primary_key=True),
    Column("source", String, primary_key=True, index=True),
    Column("question", String, primary_key=True),
    # A digest of what there was to read. The cell is out of date once that changes.
    Column("basis", String, nullable=False),
    # The sources that its call was shown, all of its row's collection.
    Column("seen", JSON, nullable=False),
    Column("cell", JSON, nullable=False),
    ForeignKeyConstraint(
        ["review", "source"], ["review_rows.review", "review_rows.source"], ondelete="CASCADE"
    ),
)
