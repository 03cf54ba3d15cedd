"""A memory's stance and a model's wordings of it, and a vector for each of its sentences.

The new vectors start as null, which puts every memory in line to be given them.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_watched_searches()
    _add_check_runs()
    _add_outcomes_to_turns()
    _add_erasure_counts()
    _add_what_is_due()
    op.add_column("memories", sa.Column("stance", sa.Text, nullable=False, server_default="stated"))
    op.add_column("memories", sa.Column("wordings", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("memories", sa.Column("terms", sa.Text))
    op.add_column("traces", sa.Column("candidates", sa.LargeBinary))
    op.add_column("memories", sa.Column("metadata", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("memories", sa.Column("first_agent", sa.Text))
    op.add_column("memories", sa.Column("first_task", sa.Text))
    op.execute("UPDATE memories SET first_agent = agent, first_task = task")
    op.create_index(
        "memories_by_importance", "memories", ["tenant", "user", "source_type", "tier", "importance", "id"]
    )
    op.add_column("refusals", sa.Column("draft", sa.JSON(none_as_null=True)))
    op.add_column("labels", sa.Column("spelling", sa.Text))
    op.add_column("labels", sa.Column("unless", sa.Text))
    op.add_column("vectors", sa.Column("key_vectors", sa.LargeBinary))
    pending = sa.text("key_vectors IS NULL")
    op.create_index("keys_pending", "vectors", ["memory_id"], sqlite_where=pending, postgresql_where=pending)


def _log_of_a_user() -> list[sa.Column[Any]]:
    return [
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    ]


def _add_watched_searches() -> None:
    op.create_table(
        "watched",
        *_log_of_a_user(),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("agent", sa.Text),
        sa.Column("task", sa.Text),
        sa.Column("retriever", sa.Text, nullable=False),
        sa.Column("otel_trace", sa.Text),
        sa.Column("empty", sa.Boolean, nullable=False),
        sa.Column("unsupported", sa.Integer, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
        sa.Column("milliseconds", sa.Double, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
    )
    op.create_index("watched_by_owner", "watched", ["tenant", "user", "number"])
    op.create_index("watched_by_time", "watched", ["at"])
    op.create_index("watched_by_otel_trace", "watched", ["otel_trace"])


def _add_check_runs() -> None:
    op.create_table(
        "check_runs",
        *_log_of_a_user(),
        sa.Column("run_id", sa.Text, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
    )
    op.create_index("check_runs_by_owner", "check_runs", ["tenant", "user", "number"])
    op.create_index("check_runs_by_run", "check_runs", ["run_id"])


def _add_outcomes_to_turns() -> None:
    counts = ("declined", "thumbs_down", "unsupported", "model_tokens")
    for name in counts:
        op.add_column("turns", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.add_column("turns", sa.Column("milliseconds", sa.Double))
    outcome: list[sa.ColumnClause[Any]] = [sa.column(name) for name in (*counts, "milliseconds")]
    turns, connection = (
        sa.table("turns", sa.column("id"), sa.column("body", sa.JSON), *outcome),
        op.get_bind(),
    )
    outcomes = [
        {"turn": turn_id, **_outcome(body)}
        for turn_id, body in connection.execute(sa.select(turns.c.id, turns.c.body))
    ]
    if outcomes:
        connection.execute(sa.update(turns).where(turns.c.id == sa.bindparam("turn")), outcomes)
    op.create_index(
        "turns_by_outcome", "turns", ["tenant", "at", "user", "trace_id", *counts, "milliseconds"]
    )


def _outcome(turn: dict[str, Any]) -> dict[str, Any]:
    asked = turn["intent"] == "lookup" and turn.get("verdict") is not None
    tokens = (call[name] for call in turn.get("usage", ()) for name in ("prompt_tokens", "completion_tokens"))
    return {
        "declined": int(asked and turn["verdict"] != "answer"),
        "thumbs_down": int(turn.get("helpful") is False),
        "unsupported": sum(not citation["supported"] for citation in turn.get("citations", ())),
        "model_tokens": sum(filter(None, tokens)),
        "milliseconds": turn.get("retrieval_ms", 0.0) if asked else None,
    }


def _add_erasure_counts() -> None:
    op.add_column("workspace", sa.Column("erasures", sa.Integer, nullable=False, server_default="0"))
    op.add_column("workspace", sa.Column("vacuumed_after", sa.Integer))
    op.execute("UPDATE workspace SET vacuumed_after = 0 WHERE embedder IS NULL")  # It was made just now.


def _add_what_is_due() -> None:
    op.add_column("job_runs", sa.Column("seen", sa.JSON(none_as_null=True)))
    op.create_index("anyones_turns_by_time", "turns", ["at"])
    for name, columns, where in (
        ("live_by_expiry", ["expires_at"], sa.text("state || '' = 'live'")),
        ("retired_by_time", ["state", "retired_at"], sa.text("state || '' <> 'live'")),
    ):
        op.create_index(name, "memories", columns, sqlite_where=where, postgresql_where=where)
