"""Add connectors, filing, channels and saved search arrays."""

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
    if op.get_bind().dialect.name == "postgresql":
        # Unpacking them would take longer than reading them whole.
        op.execute(
            "ALTER TABLE segments ALTER data SET STORAGE EXTERNAL, ALTER message_vectors SET STORAGE EXTERNAL"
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
        "filing_rules",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_filing_rules_collection", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_filing_rules"),
    )
    with op.batch_alter_table("filing_rules", schema=None) as batch_op:
        batch_op.create_index("ix_filing_rules_owner", ["owner"])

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
        "mail_places",
        sa.Column("connector", sa.String(), nullable=False),
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("uid", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["connector"], ["connectors.id"], name="fk_mail_places_connector", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("connector", "folder", "uid", name="pk_mail_places"),
    )
    with op.batch_alter_table("mail_places", schema=None) as batch_op:
        batch_op.create_index("ix_mail_places_key_owner", ["key", "owner"])

    op.create_table(
        "mailbox_folders",
        sa.Column("connector", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("validity", sa.BigInteger(), nullable=True),
        sa.Column("status", sa.String(), nullable=True),
        sa.Column("is_refused", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["connector"], ["connectors.id"], name="fk_mailbox_folders_connector", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("connector", "name", name="pk_mailbox_folders"),
    )
    op.create_table(
        "seen_mails",
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("connector", sa.String(), nullable=True),
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("sent_at", sa.Float(), nullable=False),
        sa.Column("rank", sa.Float(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("retry_at", sa.Float(), nullable=True),
        sa.Column("is_missing", sa.Boolean(), nullable=False),
        sa.Column("is_spared", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["connector"], ["connectors.id"], name="fk_seen_mails_connector", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("owner", "key", name="pk_seen_mails"),
    )
    with op.batch_alter_table("seen_mails", schema=None) as batch_op:
        batch_op.create_index("ix_seen_mails_connector", ["connector"])
        batch_op.create_index("ix_seen_mails_key", ["key"])
        batch_op.create_index("ix_seen_mails_owner_state_rank", ["owner", "state", "rank"])
        batch_op.create_index("ix_seen_mails_thread", ["thread"])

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
        "stored_mails",
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("mail", sa.String(), nullable=False),
        sa.Column("people", sa.JSON(), nullable=False),
        sa.Column("attachments", sa.JSON(), nullable=False),
        sa.Column("is_dismissed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source"], ["sources.id"], name="fk_stored_mails_source", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("owner", "key", name="pk_stored_mails"),
    )
    with op.batch_alter_table("stored_mails", schema=None) as batch_op:
        batch_op.create_index("ix_stored_mails_source", ["source"])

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
        batch_op.drop_index("ix_sources_revision")
        batch_op.create_index("ix_sources_file_collection_origin", ["file", "collection", "origin"])
        batch_op.create_index("ix_sources_revision_id", ["revision", "id"])
