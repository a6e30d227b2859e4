"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
    )
    op.create_table(
        "collections",
        sa.Column("name", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_collections"),
    )
    op.create_table(
        "forgotten_threads",
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("thread", name="pk_forgotten_threads"),
    )
    op.create_index("ix_forgotten_threads_at", "forgotten_threads", ["at"])
    op.create_table(
        "form_submissions",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("draft", sa.String(), nullable=False),
        sa.Column("form", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("target", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("confirmed", sa.Float(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due", sa.Float(), nullable=False),
        sa.Column("may_have_arrived", sa.Boolean(), nullable=False),
        sa.Column("receipt", sa.String(), nullable=True),
        sa.Column("problem", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("key", name="pk_form_submissions"),
    )
    op.create_index("ix_form_submissions_draft", "form_submissions", ["draft"])
    op.create_index("ix_form_submissions_form", "form_submissions", ["form"])
    op.create_index("ix_form_submissions_status_due", "form_submissions", ["status", "due"])
    op.create_index("ix_form_submissions_user", "form_submissions", ["user"])
    op.create_table(
        "originals",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_originals"),
    )
    op.create_table(
        "outlines",
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("outline", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("user", "key", name="pk_outlines"),
    )
    op.create_table(
        "preferences",
        sa.Column("section", sa.String(), nullable=False),
        sa.Column("values", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("section", name="pk_preferences"),
    )
    op.create_table(
        "reports",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("begun_at", sa.Float(), nullable=False),
        sa.Column("commission", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_reports"),
    )
    op.create_index("ix_reports_user", "reports", ["user"])
    op.create_table(
        "revision",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("rewritten_at", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_revision"),
    )
    op.create_table(
        "saved_queries",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("database", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("template", sa.JSON(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_saved_queries"),
    )
    op.create_index("ix_saved_queries_database", "saved_queries", ["database"])
    op.create_table(
        "sheet_tables",
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("table", sa.JSON(), nullable=False),
        sa.Column("parquet", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("source", "name", name="pk_sheet_tables"),
    )
    op.create_table(
        "threads",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("collection", sa.String(), nullable=True),
        sa.Column("created", sa.Float(), nullable=False),
        sa.Column("updated", sa.Float(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("held_until", sa.Float(), nullable=False),
        sa.Column("stopping", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_threads"),
    )
    op.create_index("ix_threads_owner_updated", "threads", ["owner", "updated"])
    op.create_table(
        "users",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("full_name", sa.String(), nullable=True),
        sa.Column("email", sa.String(), nullable=True),
        sa.Column("identity", sa.String(), nullable=True),
        sa.Column("admin", sa.Boolean(), nullable=False),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_users"),
        sa.UniqueConstraint("email", name="uq_users_email"),
        sa.UniqueConstraint("identity", name="uq_users_identity"),
    )
    op.create_table(
        "vectors",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", "embedder", name="pk_vectors"),
    )
    op.create_table(
        "web_pages",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("read_at", sa.Float(), nullable=False),
        sa.Column("material", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_web_pages"),
    )
    op.create_index("ix_web_pages_read_at", "web_pages", ["read_at"])
    op.create_table(
        "word_vectors",
        sa.Column("term", sa.String(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("term", "embedder", name="pk_word_vectors"),
    )
    op.create_index("ix_word_vectors_revision", "word_vectors", ["revision"])
    op.create_table(
        "databases",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("description", sa.String(), nullable=False),
        sa.Column("limits", sa.JSON(), nullable=False),
        sa.Column("survey", sa.JSON(), nullable=False),
        sa.Column("revision", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["collection"], ["collections.name"], name="fk_databases_collection"),
        sa.PrimaryKeyConstraint("name", name="pk_databases"),
    )
    op.create_table(
        "forms",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("definition", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["collection"], ["collections.name"], name="fk_forms_collection"),
        sa.PrimaryKeyConstraint("name", name="pk_forms"),
    )
    op.create_table(
        "grants",
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("editor", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.name"], name="fk_grants_collection", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["user"], ["users.name"], name="fk_grants_user", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user", "collection", name="pk_grants"),
    )
    op.create_table(
        "report_sections",
        sa.Column("report", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["report"], ["reports.id"], name="fk_report_sections_report", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("report", "position", name="pk_report_sections"),
    )
    op.create_table(
        "report_sources",
        sa.Column("report", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["report"], ["reports.id"], name="fk_report_sources_report", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("report", "source", name="pk_report_sources"),
    )
    op.create_index("ix_report_sources_source", "report_sources", ["source"])
    op.create_table(
        "sources",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("title_digest", sa.String(), nullable=False),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("file_digest", sa.String(), nullable=True),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("precision", sa.String(), nullable=False),
        sa.Column("date_origin", sa.String(), nullable=True),
        sa.Column("period_start", sa.Date(), nullable=True),
        sa.Column("period_end", sa.Date(), nullable=True),
        sa.Column("attached_to", sa.String(), nullable=True),
        sa.Column("corrected", sa.JSON(), nullable=False),
        sa.Column("unread", sa.JSON(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attached_to"], ["sources.id"], name="fk_sources_attached_to", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["collection"], ["collections.name"], name="fk_sources_collection"),
        sa.PrimaryKeyConstraint("id", name="pk_sources"),
        sa.UniqueConstraint("collection", "origin", "key", name="uq_sources_collection_origin_key"),
    )
    op.create_index("ix_sources_attached_to", "sources", ["attached_to"])
    op.create_index("ix_sources_file_digest", "sources", ["file_digest"])
    op.create_index("ix_sources_revision", "sources", ["revision"])
    op.create_index("ix_sources_title_digest", "sources", ["title_digest"])
    op.create_table(
        "thread_metadata",
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("values", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread"], ["threads.id"], name="fk_thread_metadata_thread", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread", name="pk_thread_metadata"),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("created", sa.Float(), nullable=False),
        sa.Column("expires", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(["user"], ["users.name"], name="fk_tokens_user", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("collections", sa.JSON(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.Column("waiting", sa.JSON(), nullable=False),
        sa.Column("attached", sa.JSON(), nullable=False),
        sa.Column("trace", sa.JSON(), nullable=False),
        sa.Column("rows", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["thread"], ["threads.id"], name="fk_turns_thread", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_turns"),
    )
    op.create_index("ix_turns_thread_message_id", "turns", ["thread", "message_id"])
    op.create_index("ix_turns_thread_position", "turns", ["thread", "position"], unique=True)
    op.create_table(
        "feedback",
        sa.Column("turn", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("routed", sa.String(), nullable=False),
        sa.Column("helpful", sa.Boolean(), nullable=True),
        sa.Column("agent", sa.String(), nullable=True),
        sa.Column("correction", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["turn"], ["turns.id"], name="fk_feedback_turn", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("turn", name="pk_feedback"),
    )
    op.create_index("ix_feedback_user", "feedback", ["user"])
    op.create_table(
        "form_drafts",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("form", sa.String(), nullable=False),
        sa.Column("user", sa.String(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("cites", sa.Boolean(), nullable=False),
        sa.Column("changed", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["form"], ["forms.name"], name="fk_form_drafts_form", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_form_drafts"),
    )
    op.create_index("ix_form_drafts_user_thread", "form_drafts", ["user", "thread"])
    op.create_table(
        "turn_sources",
        sa.Column("turn", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["turn"], ["turns.id"], name="fk_turn_sources_turn", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("turn", "source", name="pk_turn_sources"),
    )
    op.create_index("ix_turn_sources_source", "turn_sources", ["source"])
    op.create_table(
        "versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("original", sa.String(), nullable=True),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("first", sa.String(), nullable=True),
        sa.Column("last", sa.String(), nullable=True),
        sa.Column("messages", sa.Integer(), nullable=False),
        sa.Column("fragments", sa.Integer(), nullable=False),
        sa.Column("passages", sa.Integer(), nullable=False),
        sa.Column("added_at", sa.Float(), nullable=False),
        sa.Column("superseded_at", sa.Float(), nullable=True),
        sa.Column("indexed_with", sa.String(), nullable=True),
        sa.Column("leased_until", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["source"], ["sources.id"], name="fk_versions_source", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_versions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_versions_digest", "versions", ["digest"])
    op.create_index("ix_versions_indexed_with", "versions", ["indexed_with"])
    op.create_index("ix_versions_original", "versions", ["original"])
    op.create_index("ix_versions_source", "versions", ["source"])
    op.create_table(
        "fragments",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("page_label", sa.String(), nullable=True),
        sa.Column("heading", sa.String(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("keywords", sa.String(), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("decay", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version"], ["versions.id"], name="fk_fragments_version", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version", "position", name="pk_fragments"),
    )
    op.create_table(
        "messages",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("given_id", sa.String(), nullable=True),
        sa.Column("speaker", sa.String(), nullable=True),
        sa.Column("time", sa.String(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["versions.id"], name="fk_messages_version", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", "position", name="pk_messages"),
    )
    op.create_index("ix_messages_fingerprint", "messages", ["fingerprint"])
    op.create_table(
        "neighbours",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("fragment", sa.Integer(), nullable=False),
        sa.Column("other_version", sa.Integer(), nullable=False),
        sa.Column("other_fragment", sa.Integer(), nullable=False),
        sa.Column("cosine", sa.Float(), nullable=False),
        sa.Column("overlap", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["other_version"], ["versions.id"], name="fk_neighbours_other_version", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["version"], ["versions.id"], name="fk_neighbours_version", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "version", "fragment", "other_version", "other_fragment", name="pk_neighbours"
        ),
    )
    op.create_index(
        "ix_neighbours_other_version_other_fragment", "neighbours", ["other_version", "other_fragment"]
    )
    op.create_table(
        "passages",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("fragment", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("message", sa.String(), nullable=True),
        sa.Column("speaker", sa.String(), nullable=True),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("page", sa.Integer(), nullable=True),
        sa.Column("is_table", sa.Boolean(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("label_terms", sa.Text(), nullable=False),
        sa.Column("mentions", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["versions.id"], name="fk_passages_version", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", "position", name="pk_passages"),
    )
    op.create_index("ix_passages_digest", "passages", ["digest"])
