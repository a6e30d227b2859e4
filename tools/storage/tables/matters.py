"""What a model has read from each source, each matter's brief, and what people did to the agenda."""

from sqlalchemy import JSON, Boolean, Column, Date, Float, ForeignKey, Index, Integer, String, Table, Text

from tools.storage.tables import metadata

matters = Table(
    "matters",
    metadata,
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    Column("keep_current", Boolean, nullable=False, default=False),
    Column("brief", JSON(none_as_null=True)),
    Column("language", String),
    Column("written_at", Float),
    Column("failure", Text),
    Column("failures", Integer, nullable=False, default=0),
    Column("retry_at", Float, nullable=False, default=0),
    # Raised whenever the brief is dropped, so that an update which was under way stores nothing.
    Column("resets", Integer, nullable=False, default=0),
    Column("leased_until", Float, nullable=False, default=0),
)

# A row says that a model has read this version, even if it found no facts there.
extracts = Table(
    "extracts",
    metadata,
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    # Whether its facts have been worked into its matter's brief and links.
    Column("applied", Boolean, nullable=False),
)

facts = Table(
    "facts",
    metadata,
    Column("id", String, primary_key=True),
    Column("version", ForeignKey("versions.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("stored_at", Float, nullable=False),
    Column("kind", String, nullable=False),
    Column("text", Text, nullable=False),
    Column("said", Date),
    Column("fragments", JSON, nullable=False),
    Column("who", Text, nullable=False),
    Column("due", Date),
    Column("time", String, nullable=False),
    Column("lapses", Boolean, nullable=False),
    Column("is_sure", Boolean, nullable=False),
    Column("working", JSON(none_as_null=True)),
    # Worked out from several sources, so it is dropped with the brief.
    Column("derived", Boolean, nullable=False),
)

# "This replaces that" and "this closes that". The fragments make each an edge of the context graph too.
fact_links = Table(
    "fact_links",
    metadata,
    Column("earlier", ForeignKey("facts.id", ondelete="CASCADE"), primary_key=True),
    Column("later", ForeignKey("facts.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("kind", String, nullable=False),
    Column("earlier_version", Integer, nullable=False),
    Column("earlier_fragment", Integer, nullable=False),
    Column("later_version", Integer, nullable=False),
    Column("later_fragment", Integer, nullable=False),
    Index(None, "earlier_version", "earlier_fragment"),
    Index(None, "later_version", "later_fragment"),
)

# An item as a person last confirmed, edited, added or dismissed it.
agenda_edits = Table(
    "agenda_edits",
    metadata,
    Column("id", String, primary_key=True),
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), nullable=False, index=True),
    Column("sources", JSON, nullable=False),
    Column("fragments", JSON, nullable=False),
    Column("what", Text, nullable=False),
    Column("who", Text, nullable=False),
    Column("due", Date, nullable=False),
    Column("time", String, nullable=False),
    Column("status", String, nullable=False),
    Column("working", JSON(none_as_null=True)),
    # What the sources said at the time. If they come to say otherwise, that is a proposal.
    Column("seen_due", Date),
    Column("seen_time", String),
    Column("seen_status", String),
    Column("user", String, nullable=False),
    Column("created", Float, nullable=False),
    Column("at", Float, nullable=False),
)

matter_visits = Table(
    "matter_visits",
    metadata,
    Column("user", String, primary_key=True),
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    Column("at", Float, nullable=False),
)
