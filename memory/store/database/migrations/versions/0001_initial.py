"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "changes",
        sa.Column("number", sa.BigInteger, autoincrement=False, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("memory_id", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("journal_id", sa.Text),
        sa.Column("group", sa.BigInteger, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("reindex", sa.Boolean, nullable=False),
        sa.Column("version_before", sa.BigInteger),
        sa.Column("version_after", sa.BigInteger),
        sa.Column("before", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("changes_by_journal", "changes", ["journal_id"])
    op.create_index("changes_by_memory", "changes", ["memory_id"])
    op.create_table(
        "journal",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("undone_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("journal_by_owner", "journal", ["tenant", "user", "number"])
    op.create_table(
        "memories",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("tier", sa.Text, nullable=False),
        sa.Column("factuality", sa.Text, nullable=False),
        sa.Column("sensitivity", sa.Text, nullable=False),
        sa.Column("occurred_at", sa.BigInteger, nullable=False),
        sa.Column("stored_at", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.BigInteger),
        sa.Column("ttl", sa.BigInteger),
        sa.Column("event_at", sa.BigInteger),
        sa.Column("queued_at", sa.BigInteger),
        sa.Column("retired_at", sa.BigInteger),
        sa.Column("last_cited_at", sa.BigInteger),
        sa.Column("importance", sa.Double, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("quality", sa.Double, nullable=False),
        sa.Column("references", sa.Integer, nullable=False),
        sa.Column("done", sa.Boolean, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("bytes", sa.Integer, nullable=False),
        sa.Column("text_hash", sa.Text, nullable=False),
        sa.Column("summarised_hash", sa.Text),
        sa.Column("key", sa.Text),
        sa.Column("conversation", sa.Text),
        sa.Column("position", sa.Integer),
        sa.Column("source_type", sa.Text, nullable=False),
        sa.Column("source_uri", sa.Text),
        sa.Column("source_title", sa.Text),
        sa.Column("source_section", sa.Text),
        sa.Column("source_speaker", sa.Text),
        sa.Column("source_chunk", sa.Integer),
        sa.Column("source_chunks", sa.Integer),
        sa.Column("source_record", sa.Text),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("supersedes", sa.JSON, nullable=False),
        sa.Column("derived_from", sa.JSON, nullable=False),
        sa.Column("attributes", sa.JSON, nullable=False),
        sa.Column("conflicts_with", sa.JSON, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("context", sa.Text),
        sa.Column("rationale", sa.Text),
        sa.Column("card", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "memories_by_expiry",
        "memories",
        ["tenant", "user", "state", "expires_at", "tier", "tokens", "bytes", "task"],
    )
    op.create_index("memories_by_key", "memories", ["key"])
    op.create_index("memories_by_position", "memories", ["conversation", "position"])
    op.create_index("memories_by_record", "memories", ["source_record"])
    op.create_index("memories_by_references", "memories", ["tenant", "user", "references"])
    op.create_index("memories_by_text", "memories", ["text_hash"])
    op.create_index("memories_by_time", "memories", ["tenant", "user", "occurred_at"])
    op.create_index("memories_by_uri", "memories", ["source_uri"], postgresql_using="hash")
    op.create_table(
        "refusals",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("refusals_by_owner", "refusals", ["tenant", "user", "number"])
    op.create_table(
        "sizes",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("job", sa.Text),
        sa.Column("stats", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("sizes_by_owner", "sizes", ["tenant", "user", "at"])
    op.create_table(
        "traces",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_table(
        "turns",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("trace_id", sa.Text),
        sa.Column("body", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("turns_by_conversation", "turns", ["tenant", "user", "conversation", "number"])
    op.create_table(
        "workspace",
        sa.Column("store_id", sa.Text, nullable=False),
        sa.Column("last_change", sa.BigInteger, nullable=False),
        sa.Column("index_epoch", sa.Integer, nullable=False),
        sa.Column("preset", sa.Text),
        sa.Column("embedder", sa.Text),
        sa.Column("policy", sa.JSON, nullable=False),
        sa.Column("clock_offset", sa.BigInteger),
        sa.PrimaryKeyConstraint("store_id"),
    )
    op.create_table(
        "labels",
        sa.Column("memory_id", sa.Text, nullable=False),
        sa.Column("field", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id", "field", "value"),
    )
    op.create_index("labels_by_value", "labels", ["field", "value", "memory_id"])
    op.create_table(
        "vectors",
        sa.Column("memory_id", sa.Text, nullable=False),
        sa.Column("vector", sa.LargeBinary),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id"),
    )
    op.create_index(
        "vectors_pending",
        "vectors",
        ["memory_id"],
        sqlite_where=sa.text("vector IS NULL"),
        postgresql_where=sa.text("vector IS NULL"),
    )
    op.create_table(
        "job_runs",
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("failed", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("job"),
    )
    op.create_table(
        "scanned",
        sa.Column("memory_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["vectors.memory_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id"),
    )
    op.create_table(
        "pairs",
        sa.Column("first_id", sa.Text, nullable=False),
        sa.Column("second_id", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("similarity", sa.Double),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("basis", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["first_id"], ["vectors.memory_id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["second_id"], ["vectors.memory_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("first_id", "second_id"),
    )
    op.create_index("pairs_by_basis", "pairs", ["basis", "tenant", "user"])
    op.create_index("pairs_by_label", "pairs", ["tenant", "user", "label"])
    op.create_index("pairs_by_second", "pairs", ["second_id"])
    op.create_table(
        "rejections",
        sa.Column("first_id", sa.Text, nullable=False),
        sa.Column("second_id", sa.Text, nullable=False),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("journal_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["first_id"], ["vectors.memory_id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["second_id"], ["vectors.memory_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("first_id", "second_id", "job"),
    )
    op.create_index("rejections_by_owner", "rejections", ["tenant", "user", "job"])
    op.create_index("rejections_by_second", "rejections", ["second_id"])
    first_row = "INSERT INTO workspace (store_id, last_change, index_epoch, policy) VALUES (:id, 0, 0, '{}')"
    op.execute(sa.text(first_row).bindparams(id=str(uuid.uuid4())))
