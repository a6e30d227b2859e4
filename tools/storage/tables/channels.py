"""Telegram, Slack and email: the channels, whose accounts are linked, and the messages to be answered."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from tools.storage.tables import metadata

channels = Table(
    "channels",
    metadata,
    Column("kind", String, primary_key=True),
    # What people write to: a bot's name, or an address.
    Column("name", String, nullable=False),
    # All of its setup but the secrets.
    Column("options", JSON, nullable=False),
    Column("failure", Text),
    Column("holder", String),
    Column("leased_until", Float, nullable=False, default=0),
)

channel_links = Table(
    "channel_links",
    metadata,
    Column("id", String, primary_key=True),
    Column("channel", ForeignKey("channels.kind", ondelete="CASCADE"), nullable=False),
    Column("account", String, nullable=False),
    # Not a foreign key, since the local user has no row.
    Column("user", String, nullable=False),
    Column("conversation", String, nullable=False),
    Column("thread", String, nullable=False),
    Column("language", String, nullable=False),
    # As HH:MM on the workspace's clock, and the last day whose summary is settled.
    Column("summary_at", String),
    Column("summary_day", Date),
    UniqueConstraint("channel", "account"),
    UniqueConstraint("channel", "user"),
)

channel_codes = Table(
    "channel_codes",
    metadata,
    Column("digest", String, primary_key=True),
    Column("channel", ForeignKey("channels.kind", ondelete="CASCADE"), nullable=False),
    Column("user", String, nullable=False),
    Column("expires", Float, nullable=False),
)

# An answer is never stored here: it is read from its turn when it is sent, so erasure and lost access apply.
channel_inbox = Table(
    "channel_inbox",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("key", String, nullable=False, unique=True),
    Column("link", ForeignKey("channel_links.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Float, nullable=False),
    Column("proven", Boolean, nullable=False),
    # Both are null once the message is done with.
    Column("message", JSON(none_as_null=True)),
    Column("due", Float, index=True),
    Column("attempts", Integer, nullable=False, default=0),
    # The reply: its thread, the id and version of what it left pending, and a digest of its proof.
    Column("thread", String),
    Column("pending", String, nullable=False, default=""),
    Column("version", Integer, nullable=False, default=0),
    Column("proof", String, index=True),
    Column("shown_at", Float),
)

# A message's files, until they are transcribed or added as sources.
channel_files = Table(
    "channel_files",
    metadata,
    Column("message", ForeignKey("channel_inbox.key", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("is_voice", Boolean, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
