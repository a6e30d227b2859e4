"""Users, their API tokens and sessions, and the collections that they may read or edit."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, String, Table

from tools.storage.tables import metadata

users = Table(
    "users",
    metadata,
    Column("name", String, primary_key=True),
    Column("full_name", String),
    Column("email", String, unique=True),
    Column("identity", String, unique=True),
    Column("admin", Boolean, nullable=False, default=False),
    Column("disabled", Boolean, nullable=False, default=False),
)

collections = Table("collections", metadata, Column("name", String, primary_key=True))

grants = Table(
    "grants",
    metadata,
    Column("user", ForeignKey("users.name", ondelete="CASCADE"), primary_key=True),
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    Column("editor", Boolean, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("user", ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
    Column("label", String, nullable=False),
    Column("created", Float, nullable=False),
    Column("expires", Float),
)

# Signed-in browsers. Each session came from a token or from the sign-in provider, and ends with it.
sessions = Table(
    "sessions",
    metadata,
    Column("digest", String, primary_key=True),
    Column("user", ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
    Column("token", ForeignKey("tokens.id", ondelete="CASCADE")),
    # The provider asks for the ID token back at sign-out. It lets nobody in.
    Column("id_token", String),
    Column("expires", Float, nullable=False),
)
