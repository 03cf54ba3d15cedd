"""The tables. Changing one takes a new migration; a test checks that the two agree."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


class Instant(TypeDecorator[datetime]):
    """Microseconds since 1970 in UTC: the same on every database, whatever zone it is set to."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - EPOCH) // MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else EPOCH + value * MICROSECOND


class Duration(TypeDecorator[timedelta]):
    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: timedelta | None, dialect: Dialect) -> int | None:
        return None if value is None else value // MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> timedelta | None:
        return None if value is None else value * MICROSECOND


def _owner() -> list[Column[Any]]:
    return [Column("tenant", Text, nullable=False), Column("user", Text, nullable=False)]


def _scope() -> list[Column[Any]]:
    return [*_owner(), Column("agent", Text), Column("task", Text)]


def _log_number() -> Column[int]:
    # Logs are ordered by this, since a sandbox's clock can go back.
    return Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


metadata = MetaData()

# One row. Every writer locks it first, which puts change numbers in commit order.
workspace = Table(
    "workspace",
    metadata,
    Column("store_id", Text, primary_key=True),
    Column("last_change", BigInteger, nullable=False),
    Column("index_epoch", Integer, nullable=False),  # Raising it makes every index start again.
    Column("preset", Text),
    Column("embedder", Text),
    Column("policy", JSON, nullable=False),  # Only what differs from the defaults.
    Column("clock_offset", Duration),  # Set in a sandbox only.
    # How often an erase or a large purge has left deleted bytes in the files. Each index is then replaced.
    Column("erasures", Integer, nullable=False, server_default="0"),
    # That count at the last vacuum. Null in a store from a release that did not overwrite deleted rows.
    Column("vacuumed_after", Integer),
)

# The conditions of the scheduler's two indexes, which span all users. They are worded so that no query for
# one user matches them: SQLite has no statistics, and might prefer these indexes to the user's own.
ANYONES_LIVE, ANYONES_RETIRED = text("state || '' = 'live'"), text("state || '' <> 'live'")

memories = Table(
    "memories",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    *_scope(),
    Column("state", Text, nullable=False),  # The status, except that "expired" is a matter of time.
    Column("kind", Text, nullable=False),
    Column("tier", Text, nullable=False),
    Column("factuality", Text, nullable=False),
    Column("sensitivity", Text, nullable=False),
    Column("occurred_at", Instant, nullable=False),
    Column("stored_at", Instant, nullable=False),
    Column("expires_at", Instant),
    Column("ttl", Duration),
    Column("event_at", Instant),
    Column("queued_at", Instant),
    Column("retired_at", Instant),
    Column("last_cited_at", Instant),
    Column("importance", Double, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("quality", Double, nullable=False),
    Column("references", Integer, nullable=False),
    Column("done", Boolean, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("bytes", Integer, nullable=False),
    Column("text_hash", Text, nullable=False),
    Column("summarised_hash", Text),  # Its `text_hash` when it last went on a card. An undo leaves it.
    Column("key", Text),
    Column("conversation", Text),
    Column("position", Integer),
    Column("source_type", Text, nullable=False),
    Column("source_uri", Text),
    Column("source_title", Text),
    Column("source_section", Text),
    Column("source_speaker", Text),
    Column("source_chunk", Integer),
    Column("source_chunks", Integer),
    Column("source_record", Text),
    Column("source_digest", Text),
    Column("tags", JSON, nullable=False),
    Column("supersedes", JSON, nullable=False),
    Column("derived_from", JSON, nullable=False),
    Column("attributes", JSON, nullable=False),
    Column("conflicts_with", JSON, nullable=False),
    Column("text", Text, nullable=False),
    Column("context", Text),
    Column("rationale", Text),
    Column("card", JSON(none_as_null=True)),
    Column("stance", Text, nullable=False, server_default="stated"),
    Column("wordings", JSON, nullable=False, server_default="[]"),
    # Where it was first stored, so that an import still knows a record that has been moved.
    Column("first_agent", Text),
    Column("first_task", Text),
    Column("terms", Text),  # Worked out once, for every recall. Null until an older memory is indexed anew.
    Column("metadata", JSON, nullable=False, server_default="{}"),
    # These cover the list of scopes, the totals and the expiry timeline, so none reads a row or sorts.
    Index("memories_by_scope", "tenant", "user", "agent", "task", "id"),
    Index(
        "memories_by_tier",
        "tenant",
        "user",
        "state",
        "tier",
        "expires_at",
        "tokens",
        "bytes",
        "agent",
        "task",
    ),
    Index("memories_by_expiry", "tenant", "user", "state", "expires_at", "tier", "tokens", "bytes", "task"),
    Index("memories_by_time", "tenant", "user", "occurred_at"),
    Index("memories_by_references", "tenant", "user", "references"),
    Index("memories_by_importance", "tenant", "user", "source_type", "tier", "importance", "id"),
    Index("memories_by_quality", "quality"),
    Index("memories_by_text", "text_hash"),
    Index("memories_by_key", "key"),
    Index("memories_by_uri", "source_uri", postgresql_using="hash"),  # A long uri would not fit its B-tree.
    Index("memories_by_record", "source_record"),
    Index("memories_by_position", "conversation", "position"),
    Index("live_by_expiry", "expires_at", sqlite_where=ANYONES_LIVE, postgresql_where=ANYONES_LIVE),
    Index(
        "retired_by_time",
        "state",
        "retired_at",
        sqlite_where=ANYONES_RETIRED,
        postgresql_where=ANYONES_RETIRED,
    ),
)

# The members of a memory's list fields, and the names in it, so that a memory can be found by one of them.
labels = Table(
    "labels",
    metadata,
    Column("memory_id", Text, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("field", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("spelling", Text),  # Of a name, whose value is in lower case.
    Column("unless", Text),  # Of a name that opens a sentence: the rest of it, which may be the real name.
    Index("labels_by_value", "field", "value", "memory_id"),
)

vectors = Table(
    "vectors",
    metadata,
    Column("memory_id", Text, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("vector", LargeBinary),  # Little-endian float32. Null until the embedder can be had.
    Column("key_vectors", LargeBinary),  # One after another, for its `search_keys`. Null until they are made.
    Index(
        "keys_pending",
        "memory_id",
        sqlite_where=text("key_vectors IS NULL"),
        postgresql_where=text("key_vectors IS NULL"),
    ),
    Index(
        "vectors_pending",
        "memory_id",
        sqlite_where=text("vector IS NULL"),
        postgresql_where=text("vector IS NULL"),
    ),
)


def _while_unchanged(name: str) -> Column[str]:
    # Rewording a memory replaces its row in `vectors`, and deleting it removes that. Either ends this row.
    return Column(name, Text, ForeignKey("vectors.memory_id", ondelete="CASCADE"), primary_key=True)


# The memories that the similarity scan has looked up.
scanned = Table("scanned", metadata, _while_unchanged("memory_id"))

pairs = Table(
    "pairs",
    metadata,
    _while_unchanged("first_id"),
    _while_unchanged("second_id"),
    *_owner(),
    Column("similarity", Double),
    Column("label", Text, nullable=False),
    Column("basis", Text, nullable=False),
    Index("pairs_by_second", "second_id"),
    Index("pairs_by_label", "tenant", "user", "label"),
    Index("pairs_by_basis", "basis", "tenant", "user"),
)

# Proposals that a person turned down. One about a single memory names it twice.
rejections = Table(
    "rejections",
    metadata,
    _while_unchanged("first_id"),
    _while_unchanged("second_id"),
    Column("job", Text, primary_key=True),
    *_owner(),
    Column("journal_id", Text, nullable=False),
    Index("rejections_by_second", "second_id"),
    Index("rejections_by_owner", "tenant", "user", "job"),
)

journal = Table(
    "journal",
    metadata,
    _log_number(),
    Column("id", Text, nullable=False, unique=True),
    *_scope(),
    Column("job", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("finished", Boolean, nullable=False),  # False while an import runs, or if it was interrupted.
    Column("undone_at", Instant),
    Column("source", Text),  # What an import read.
    Column("origin", Text),
    Index("journal_by_owner", "tenant", "user", "number"),
)

# The history of each memory, the detail of each journal entry, and the index's feed.
changes = Table(
    "changes",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    *_owner(),
    Column("memory_id", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("journal_id", Text),  # Null for an undo, and for a vector that came late.
    Column("group", BigInteger, nullable=False),  # The number of the first change in its group.
    Column("undone", Boolean, nullable=False),
    Column("reindex", Boolean, nullable=False),
    Column("version_before", BigInteger),
    Column("version_after", BigInteger),
    Column("before", JSON(none_as_null=True)),
    Column("job", Text),  # Of a change that came with an export, and so has no journal entry here.
    Index("changes_by_memory", "memory_id"),
    Index("changes_by_journal", "journal_id"),
)

traces = Table(
    "traces",
    metadata,
    _log_number(),
    Column("id", Text, nullable=False, unique=True),
    *_scope(),
    Column("at", Instant, nullable=False),
    Column("body", JSON, nullable=False),  # What SQL searches.
    Column("candidates", LargeBinary),  # Compressed JSON. An older trace has them in its body.
    Index("traces_by_owner", "tenant", "user", "number"),
)

# Other tools' searches. The columns beside the body are what a list of users adds up.
watched = Table(
    "watched",
    metadata,
    _log_number(),
    Column("id", Text, nullable=False, unique=True),
    *_scope(),
    Column("at", Instant, nullable=False),
    Column("retriever", Text, nullable=False),
    Column("otel_trace", Text),
    Column("empty", Boolean, nullable=False),
    Column("unsupported", Integer, nullable=False),
    Column("tokens", BigInteger, nullable=False),
    Column("milliseconds", Double, nullable=False),
    Column("body", JSON, nullable=False),
    Index("watched_by_owner", "tenant", "user", "number"),
    Index("watched_by_time", "at"),
    Index("watched_by_otel_trace", "otel_trace"),
)

turns = Table(
    "turns",
    metadata,
    _log_number(),
    Column("id", Text, nullable=False, unique=True),
    *_scope(),
    Column("conversation", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("message", Text, nullable=False),
    Column("trace_id", Text),
    Column("body", JSON, nullable=False),
    # What a list of users adds up. Only a question has a time.
    Column("declined", Integer, nullable=False, server_default="0"),
    Column("thumbs_down", Integer, nullable=False, server_default="0"),
    Column("unsupported", Integer, nullable=False, server_default="0"),
    Column("model_tokens", Integer, nullable=False, server_default="0"),
    Column("milliseconds", Double),
    Index(
        "turns_by_outcome",
        *("tenant", "at", "user", "trace_id"),
        *("declined", "thumbs_down", "unsupported", "model_tokens", "milliseconds"),
    ),
    Index("turns_by_time", "tenant", "user", "at"),
    Index("anyones_turns_by_time", "at"),
    Index("turns_by_conversation", "tenant", "user", "conversation", "number"),
)

refusals = Table(
    "refusals",
    metadata,
    _log_number(),
    *_scope(),
    Column("at", Instant, nullable=False),
    Column("reason", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("origin", Text),
    Column("draft", JSON(none_as_null=True)),  # Its source and the like, for storing it anyway.
    Index("refusals_by_owner", "tenant", "user", "number"),
)

sizes = Table(
    "sizes",
    metadata,
    _log_number(),
    *_owner(),
    Column("at", Instant, nullable=False),
    Column("job", Text),  # The job that left this size.
    Column("stats", JSON, nullable=False),
    Index("sizes_by_owner", "tenant", "user", "at"),
)

job_runs = Table(
    "job_runs",
    metadata,
    Column("job", Text, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("seen", JSON(none_as_null=True)),  # How far its last successful run had looked.
)

# Questions that a person saved, with what a recall must and must not return for them.
checks = Table(
    "checks",
    metadata,
    _log_number(),
    Column("id", Text, nullable=False, unique=True),
    *_scope(),
    Column("at", Instant, nullable=False),
    Column("body", JSON, nullable=False),
    Index("checks_by_owner", "tenant", "user", "number"),
)

# A run of checks has a row for each of its users, so that erasing one leaves the others' results.
check_runs = Table(
    "check_runs",
    metadata,
    _log_number(),
    Column("run_id", Text, nullable=False),
    *_owner(),
    Column("at", Instant, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("body", JSON, nullable=False),
    Index("check_runs_by_owner", "tenant", "user", "number"),
    Index("check_runs_by_run", "run_id"),
)

# What the quality metrics are worked out from. It outlives the traces.
daily_totals = Table(
    "daily_totals",
    metadata,
    Column("tenant", Text, primary_key=True),
    Column("user", Text, primary_key=True),
    Column("day", Instant, primary_key=True),
    Column("totals", JSON, nullable=False),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # The key itself is never stored.
    Column("name", Text, nullable=False),
    Column("tenant", Text, nullable=False),
    Column("for_user", Text),  # Not "user", which marks the tables that erasing a user empties.
    Column("for_agent", Text),
    Column("created_at", Instant, nullable=False),
    Column("revoked_at", Instant),
)

# How far each collection on a Qdrant server has read the feed.
collections = Table(
    "collections",
    metadata,
    Column("name", Text, primary_key=True),
    Column("cursor", JSON, nullable=False),
)
