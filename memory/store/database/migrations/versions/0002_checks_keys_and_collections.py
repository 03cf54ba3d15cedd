"""Saved checks, daily totals, API keys, and the cursors of collections on a Qdrant server."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("memories", sa.Column("source_digest", sa.Text))
    op.add_column("journal", sa.Column("origin", sa.Text))
    op.add_column("refusals", sa.Column("origin", sa.Text))
    op.add_column("journal", sa.Column("source", sa.Text))
    op.add_column("changes", sa.Column("job", sa.Text))
    op.create_index("turns_by_time", "turns", ["tenant", "user", "at"])
    op.create_index("memories_by_scope", "memories", ["tenant", "user", "agent", "task", "id"])
    op.create_index("memories_by_quality", "memories", ["quality"])
    by_tier = ["tenant", "user", "state", "tier", "expires_at", "tokens", "bytes", "agent", "task"]
    op.create_index("memories_by_tier", "memories", by_tier)
    op.create_index("traces_by_owner", "traces", ["tenant", "user", "number"])
    op.create_table(
        "checks",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
    )
    op.create_index("checks_by_owner", "checks", ["tenant", "user", "number"])
    op.create_table(
        "daily_totals",
        sa.Column("tenant", sa.Text, primary_key=True),
        sa.Column("user", sa.Text, primary_key=True),
        sa.Column("day", sa.BigInteger, primary_key=True),
        sa.Column("totals", sa.JSON, nullable=False),
    )
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("for_user", sa.Text),
        sa.Column("for_agent", sa.Text),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    op.create_table(
        "collections",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("cursor", sa.JSON, nullable=False),
    )
