"""Add connectors and channels."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "channels",
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("leased_until", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("kind", name="pk_channels"),
    )
    op.create_table(
        "connectors",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("prune", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("tried_at", sa.Float(), nullable=True),
        sa.Column("current_at", sa.Float(), nullable=True),
        sa.Column("due_at", sa.Float(), nullable=False),
        sa.Column("waiting", sa.Integer(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("leased_until", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_connectors"),
        sa.UniqueConstraint("owner", "name", name="uq_connectors_owner_name"),
    )
    op.create_table(
        "segments",
        sa.Column("first", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("last", sa.Integer(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("layout", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("message_vectors", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("first", name="pk_segments"),
    )
    op.create_table(
        "channel_codes",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel"], ["channels.kind"], name="fk_channel_codes_channel", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name="pk_channel_codes"),
    )
    op.create_table(
        "channel_links",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("conversation", sa.String(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("summary_at", sa.String(), nullable=True),
        sa.Column("summary_day", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(
            ["channel"], ["channels.kind"], name="fk_channel_links_channel", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_channel_links"),
        sa.UniqueConstraint("channel", "account", name="uq_channel_links_channel_account"),
        sa.UniqueConstraint("channel", "user", name="uq_channel_links_channel_user"),
    )
    op.create_table(
        "folder_files",
        sa.Column("connector", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("stamp", sa.String(), nullable=True),
        sa.Column("digest", sa.String(), nullable=True),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["connector"], ["connectors.id"], name="fk_folder_files_connector", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("connector", "origin", name="pk_folder_files"),
    )
    with op.batch_alter_table("folder_files", schema=None) as batch_op:
        batch_op.create_index("ix_folder_files_digest", ["digest"])

    op.create_table(
        "channel_inbox",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("link", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("proven", sa.Boolean(), nullable=False),
        sa.Column("message", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("due", sa.Float(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("thread", sa.String(), nullable=True),
        sa.Column("pending", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("proof", sa.String(), nullable=True),
        sa.Column("shown_at", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(
            ["link"], ["channel_links.id"], name="fk_channel_inbox_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name="pk_channel_inbox"),
        sa.UniqueConstraint("key", name="uq_channel_inbox_key"),
    )
    with op.batch_alter_table("channel_inbox", schema=None) as batch_op:
        batch_op.create_index("ix_channel_inbox_due", ["due"])
        batch_op.create_index("ix_channel_inbox_link", ["link"])
        batch_op.create_index("ix_channel_inbox_proof", ["proof"])

    op.create_table(
        "folder_sources",
        sa.Column("connector", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["connector", "origin"],
            ["folder_files.connector", "folder_files.origin"],
            name="fk_folder_sources_connector",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("connector", "origin", "key", "source", name="pk_folder_sources"),
    )
    with op.batch_alter_table("folder_sources", schema=None) as batch_op:
        batch_op.create_index("ix_folder_sources_source", ["source"])

    op.create_table(
        "missing_sources",
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("connector", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["connector"], ["connectors.id"], name="fk_missing_sources_connector", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["source"], ["sources.id"], name="fk_missing_sources_source", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source", "connector", name="pk_missing_sources"),
    )
    with op.batch_alter_table("missing_sources", schema=None) as batch_op:
        batch_op.create_index("ix_missing_sources_connector", ["connector"])

    op.create_table(
        "channel_files",
        sa.Column("message", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_voice", sa.Boolean(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["message"], ["channel_inbox.key"], name="fk_channel_files_message", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("message", "position", name="pk_channel_files"),
    )
    with op.batch_alter_table("sources", schema=None) as batch_op:
        batch_op.create_index("ix_sources_file_collection_origin", ["file", "collection", "origin"])
