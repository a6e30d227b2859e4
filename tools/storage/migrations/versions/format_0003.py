"""Add matters' briefs and agendas, drafts and review tables."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "word_template",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_word_template"),
    )
    op.create_table(
        "agenda_edits",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("fragments", sa.JSON(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("due", sa.Date(), nullable=False),
        sa.Column("time", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("working", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("seen_due", sa.Date(), nullable=True),
        sa.Column("seen_time", sa.String(), nullable=True),
        sa.Column("seen_status", sa.String(), nullable=True),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("created", sa.Float(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_agenda_edits_collection", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_agenda_edits"),
    )
    with op.batch_alter_table("agenda_edits", schema=None) as batch_op:
        batch_op.create_index("ix_agenda_edits_collection", ["collection"])

    op.create_table(
        "calendar_events",
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("item", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("changed_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_calendar_events_collection", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("collection", "item", name="pk_calendar_events"),
    )
    op.create_table(
        "matter_visits",
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_matter_visits_collection", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user", "collection", name="pk_matter_visits"),
    )
    op.create_table(
        "matters",
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("keep_current", sa.Boolean(), nullable=False),
        sa.Column("brief", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("language", sa.String(), nullable=True),
        sa.Column("written_at", sa.Float(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.Float(), nullable=False),
        sa.Column("resets", sa.Integer(), nullable=False),
        sa.Column("leased_until", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_matters_collection", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("collection", name="pk_matters"),
    )
    op.create_table(
        "reviews",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=True),
        sa.Column("questions", sa.JSON(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("created", sa.Float(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("leased_until", sa.Float(), nullable=False),
        sa.Column("stopping", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_reviews_collection", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_reviews"),
        sa.UniqueConstraint("user", "key", name="uq_reviews_user_key"),
    )
    op.create_table(
        "text_drafts",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=True),
        sa.Column("thread", sa.String(), nullable=True),
        sa.Column("recipient", sa.Text(), nullable=True),
        sa.Column("reply_to", sa.String(), nullable=True),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("updated", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread"], ["threads.id"], name="fk_text_drafts_thread", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_text_drafts"),
    )
    with op.batch_alter_table("text_drafts", schema=None) as batch_op:
        batch_op.create_index("ix_text_drafts_owner", ["owner"])
        batch_op.create_index("ix_text_drafts_thread", ["thread"])

    op.create_table(
        "review_rows",
        sa.Column("review", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["review"], ["reviews.id"], name="fk_review_rows_review", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source"], ["sources.id"], name="fk_review_rows_source", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("review", "source", name="pk_review_rows"),
    )
    with op.batch_alter_table("review_rows", schema=None) as batch_op:
        batch_op.create_index("ix_review_rows_source", ["source"])

    op.create_table(
        "text_draft_versions",
        sa.Column("draft", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("typed", sa.JSON(), nullable=False),
        sa.Column("merges", sa.JSON(), nullable=False),
        sa.Column("overruled", sa.Integer(), nullable=True),
        sa.Column("reduced", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["draft"], ["text_drafts.id"], name="fk_text_draft_versions_draft", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("draft", "number", name="pk_text_draft_versions"),
    )
    op.create_table(
        "extracts",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("applied", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["versions.id"], name="fk_extracts_version", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", name="pk_extracts"),
    )
    op.create_table(
        "facts",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("stored_at", sa.Float(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("said", sa.Date(), nullable=True),
        sa.Column("fragments", sa.JSON(), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("due", sa.Date(), nullable=True),
        sa.Column("time", sa.String(), nullable=False),
        sa.Column("lapses", sa.Boolean(), nullable=False),
        sa.Column("is_sure", sa.Boolean(), nullable=False),
        sa.Column("working", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("derived", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["versions.id"], name="fk_facts_version", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_facts"),
    )
    with op.batch_alter_table("facts", schema=None) as batch_op:
        batch_op.create_index("ix_facts_version", ["version"])

    op.create_table(
        "review_cells",
        sa.Column("review", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("seen", sa.JSON(), nullable=False),
        sa.Column("cell", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["review", "source"],
            ["review_rows.review", "review_rows.source"],
            name="fk_review_cells_review",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review", "source", "question", name="pk_review_cells"),
    )
    with op.batch_alter_table("review_cells", schema=None) as batch_op:
        batch_op.create_index("ix_review_cells_source", ["source"])

    op.create_table(
        "text_draft_grounds",
        sa.Column("draft", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("cited", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["draft", "number"],
            ["text_draft_versions.draft", "text_draft_versions.number"],
            name="fk_text_draft_grounds_draft",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("draft", "number", "kind", "name", name="pk_text_draft_grounds"),
    )
    with op.batch_alter_table("text_draft_grounds", schema=None) as batch_op:
        batch_op.create_index("ix_text_draft_grounds_kind_name", ["kind", "name"])

    op.create_table(
        "fact_links",
        sa.Column("earlier", sa.String(), nullable=False),
        sa.Column("later", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("earlier_version", sa.Integer(), nullable=False),
        sa.Column("earlier_fragment", sa.Integer(), nullable=False),
        sa.Column("later_version", sa.Integer(), nullable=False),
        sa.Column("later_fragment", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["earlier"], ["facts.id"], name="fk_fact_links_earlier", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["later"], ["facts.id"], name="fk_fact_links_later", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("earlier", "later", name="pk_fact_links"),
    )
    with op.batch_alter_table("fact_links", schema=None) as batch_op:
        batch_op.create_index(
            "ix_fact_links_earlier_version_earlier_fragment", ["earlier_version", "earlier_fragment"]
        )
        batch_op.create_index("ix_fact_links_later", ["later"])
        batch_op.create_index(
            "ix_fact_links_later_version_later_fragment", ["later_version", "later_fragment"]
        )
