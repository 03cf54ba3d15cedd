"""Changes as plain data: a job builds a plan, and only `apply` writes it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from memory.core.record import Choice, MemoryRecord, Status
from memory.core.scope import Scope


class Job(Choice):
    REMEMBER = "remember"
    IMPORT = "import"
    RENEW = "renew"
    EDIT = "edit"
    TRASH = "trash"
    SUPERSEDE = "supersede"
    GC = "gc"
    SUMMARIZE = "summarize"
    PROMOTE = "promote"
    DEMOTE = "demote"
    MERGE = "merge"
    REJECT = "reject"
    BUDGET = "budget"
    END_TASK = "end_task"
    RESTORE = "restore"
    PURGE = "purge"


@dataclass(frozen=True, slots=True)
class Change:
    """One row, as it is expected to be and as it will be. None means that the row does not exist."""

    before: MemoryRecord | None
    after: MemoryRecord | None

    @classmethod
    def create(cls, memory: MemoryRecord) -> Self:
        return cls(None, memory)

    @classmethod
    def edit(cls, memory: MemoryRecord, **values: Any) -> Self:
        return cls(memory, replace(memory, **values))

    @classmethod
    def retire(cls, memory: MemoryRecord, status: Status, now: datetime) -> Self:
        return cls.edit(memory, status=status, retired_at=now)

    @property
    def memory(self) -> MemoryRecord:
        memory = self.after or self.before
        assert memory is not None
        return memory

    @property
    def changes_search_text(self) -> bool:
        before, after = (
            memory and (memory.search_text, memory.wordings) for memory in (self.before, self.after)
        )
        return before != after

    @property
    def needs_reindex(self) -> bool:
        redated = self.before and self.after and self.before.said_on != self.after.said_on
        return self.changes_search_text or bool(redated)


@dataclass(frozen=True, slots=True)
class Group:
    """Changes that are applied, skipped and undone together."""

    reason: str
    changes: tuple[Change, ...]
    # Rows that it does not change, but that must not have changed either.
    relies_on: tuple[MemoryRecord, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    job: Job
    scope: Scope
    groups: tuple[Group, ...]
    store_id: str
    made_for: datetime
    left_out: tuple["Skipped", ...] = ()  # What the job could not plan for, and why.

    def __len__(self) -> int:
        return len(self.groups)

    def changes(self) -> Iterator[Change]:
        return (change for group in self.groups for change in group.changes)

    @property
    def created(self) -> tuple[MemoryRecord, ...]:
        return tuple(change.memory for change in self.changes() if change.before is None)

    @property
    def changed(self) -> tuple[MemoryRecord, ...]:
        """The existing memories that it changes or purges, as they are now."""
        return tuple(change.before for change in self.changes() if change.before)

    @property
    def purged(self) -> tuple[MemoryRecord, ...]:
        return tuple(change.memory for change in self.changes() if change.after is None)


@dataclass(frozen=True, slots=True)
class Skipped:
    memory_ids: tuple[str, ...]
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Receipt:
    """What an apply or an undo did. It has no id when it wrote nothing."""

    id: str | None
    job: Job
    created: int = 0
    changed: int = 0
    removed: int = 0
    skipped: tuple[Skipped, ...] = ()
