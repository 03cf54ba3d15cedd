"""A memory's stance and a model's wordings of it, and a vector for each of its sentences.

The new vectors start as null, which puts every memory in line to be given them.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("memories", sa.Column("stance", sa.Text, nullable=False, server_default="stated"))
    op.add_column("memories", sa.Column("wordings", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("vectors", sa.Column("key_vectors", sa.LargeBinary))
    pending = sa.text("key_vectors IS NULL")
    op.create_index("keys_pending", "vectors", ["memory_id"], sqlite_where=pending, postgresql_where=pending)
