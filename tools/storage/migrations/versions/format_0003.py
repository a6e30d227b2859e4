"""Add matters' briefs and agendas, drafts and review tables."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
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
