"""The one definition, in SQL, of who sees a row and of what status a memory has."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Table, and_, case, exists, false, func, literal, or_, select, true

from memory.core.record import Factuality, Kind, Stance, Status
from memory.core.scope import SHARED_USER, Scope
from memory.core.trace import Fate, Filters
from memory.store.database.schema import Duration, Instant, labels, memories
from memory.store.memories.metadata_conditions import compares

Condition = ColumnElement[bool]
Moment = datetime | ColumnElement[datetime]
LabelField = Literal["tags", "derived_from", "conflicts_with", "quoted_slots", "merged_names"]
# The labels that are read from a memory's words. An opener is a word that only may be a name.
NAME_FIELDS = SURE_NAME, OPENER = "names", "openers"

STATED = memories.c.stance == Stance.STATED
QUOTABLE = and_(memories.c.kind != Kind.SUMMARY, STATED, memories.c.factuality != Factuality.GENERATED)


def owned(table: Table, scope: Scope) -> Condition:
    return and_(table.c.tenant == scope.tenant, table.c.user == scope.user)


def readable(table: Table, scope: Scope) -> Condition:
    """The user's own rows, and those that their tenant shares."""
    return and_(table.c.tenant == scope.tenant, table.c.user.in_([scope.user, SHARED_USER]))


def readable_among_few(scope: Scope) -> Condition:
    return or_(owned_among_few(scope), owned_among_few(scope.shared))


def of_user_or_tenant(table: Table, scope: Scope, *, all_users: bool) -> Condition:
    """The rows of the user, or of the whole tenant. An agent or a task that the scope names narrows them."""
    named = (table.c[name] == value for name in ("agent", "task") if (value := getattr(scope, name)))
    return and_(table.c.tenant == scope.tenant if all_users else owned(table, scope), *named)


def owned_among_few(scope: Scope) -> Condition:
    """Like `owned`, for a query that another condition already narrows to a few memories.

    SQLite has no statistics, so it would choose the owner's index and scan all of the user's rows. Comparing
    an expression stops that, since it uses no index for one.
    """
    return and_(memories.c.tenant.concat("") == scope.tenant, memories.c.user.concat("") == scope.user)


def exactly(table: Table, scope: Scope) -> Condition:
    """The scope's own agent and task, and no other."""
    return and_(table.c.agent == scope.agent, table.c.task == scope.task)


def covered(scope: Scope) -> Condition:
    """What listing, statistics and plans cover: a scope without a task or agent covers all of them."""
    return and_(owned(memories, scope), _in_open_tasks(scope))


def covered_among_few(scope: Scope) -> Condition:
    return and_(owned_among_few(scope), _in_open_tasks(scope))


def status_at(at: Moment) -> ColumnElement[str]:
    return case((has_status(Status.EXPIRED, at), Status.EXPIRED.value), else_=memories.c.state)


def has_status(status: Status, at: Moment) -> Condition:
    current = memories.c.state == Status.LIVE.value
    if status is Status.EXPIRED:
        return and_(current, memories.c.expires_at <= at)
    if status is Status.LIVE:
        return and_(current, or_(memories.c.expires_at.is_(None), memories.c.expires_at > at))
    return memories.c.state == status.value


def labelled(field: LabelField, values: Collection[str]) -> Condition:
    return memories.c.id.in_(
        select(labels.c.memory_id).where(labels.c.field == field, labels.c.value.in_(values))
    )


def has_label(field: LabelField) -> Condition:
    return exists().where(labels.c.memory_id == memories.c.id, labels.c.field == field)


def matches(filters: Filters, at: Moment) -> Condition:
    allowed = {"kind": filters.kinds, "tier": filters.tiers, "factuality": filters.factualities}
    conditions: list[Condition] = [memories.c[name].in_(values) for name, values in allowed.items() if values]
    conditions += [_tagged(tag) for tag in filters.tags]
    if filters.max_age is not None:
        now = literal(at, Instant) if isinstance(at, datetime) else at
        conditions.append(memories.c.occurred_at >= now - literal(filters.max_age, Duration))
    if filters.since:
        conditions.append(memories.c.occurred_at >= filters.since)
    if filters.until:
        conditions.append(memories.c.occurred_at < filters.until)
    if filters.key:
        conditions.append(and_(memories.c.key == filters.key, memories.c.key.is_not(None)))  # Never null.
    return and_(true(), *conditions, *map(compares, filters.where))


def fate_before_ranking(
    scope: Scope, filters: Filters, at: Moment, *, replaced_too: bool = False
) -> ColumnElement[str | None]:
    """The first filter that keeps a memory out of a recall, or null when none does."""
    own_task = true() if filters.all_tasks else _own_or_none("task", scope.task)
    in_reach = or_(
        has_status(Status.LIVE, at), has_status(Status.SUPERSEDED, at) if replaced_too else false()
    )
    return case(
        (~own_task, Fate.OTHER_TASK.value),
        (~_own_or_none("agent", scope.agent), Fate.OTHER_AGENT.value),
        (~in_reach, status_at(at)),
        (~matches(filters, at), Fate.FILTERED.value),
    )


def recallable(scope: Scope, filters: Filters, at: datetime) -> Condition:
    return fate_before_ranking(scope, filters, at).is_(None)


def _tagged(tag: str) -> Condition:
    # This tests one memory at a time. `labelled` would first list every memory that has the tag.
    return exists().where(
        labels.c.memory_id == memories.c.id, labels.c.field == "tags", labels.c.value == tag
    )


def _in_open_tasks(scope: Scope) -> Condition:
    return and_(
        _own_or_none("task", scope.task) if scope.task else true(),
        _own_or_none("agent", scope.agent) if scope.agent else true(),
    )


def _own_or_none(field: Literal["task", "agent"], value: str | None) -> Condition:
    # Never null, so that it can be negated. The empty string is safe, since no name can be empty.
    return func.coalesce(memories.c[field], "").in_(["", value or ""])
