"""Storing, reading, changing and forgetting memories."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import partial

from memory.answering.brief import Brief, brief_for
from memory.core.arguments import check_count
from memory.core.draft import Draft, Written
from memory.core.errors import InvalidInputError
from memory.core.metadata import Where, comparisons
from memory.core.plan import Receipt
from memory.core.record import Kind, MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.core.stats import Stats
from memory.core.trace import Filters, Origin
from memory.services.base import Service
from memory.writing.editable_fields import Edit
from memory.writing.edits import plan_edit, plan_replace, plan_trash
from memory.writing.erase.cascade import reach_of
from memory.writing.erase.eraser import ErasureReport
from memory.writing.validation import checked_key, checked_tags


def listing_filters(
    kinds: Iterable[Kind] = (),
    tiers: Iterable[Tier] = (),
    tags: Iterable[str] = (),
    where: Where | None = None,
    key: str | None = None,
) -> Filters:
    """Filters for a list or an export. Unlike a recall's, they let a model's own words through."""
    return Filters(
        kinds=tuple(kinds),
        tiers=tuple(tiers),
        factualities=(),
        tags=checked_tags(tuple(tags)),
        where=comparisons(where),
        key=checked_key(key),
    )


class MemoryService(Service):
    def remember(self, draft: Draft, scope: Scope, origin: Origin | None = None) -> Written:
        """Offer a draft to the store gate. A refusal is an outcome, and not an error."""
        written = self._workspace.writer.remember(draft, scope, origin)
        self._workspace.learner.proposer.propose_for([written], scope, ask_model=False)
        return written

    def get(self, memory_id: str, scope: Scope, at: datetime | None = None) -> MemoryRecord:
        """One of the user's memories or of the shared ones, whatever its status."""
        at = self._moment(at)
        with self._store.read() as tx:
            return tx.memories(scope, at).with_shared().get(memory_id)

    def by_id(self, ids: Iterable[str], scope: Scope) -> dict[str, MemoryRecord]:
        """An id that names none of the user's memories is left out."""
        now = self._moment()
        with self._store.read() as tx:
            return tx.memories(scope, now).by_id(ids)

    def find(
        self,
        statuses: Collection[Status],
        filters: Filters,
        scope: Scope,
        *,
        limit: int | None = None,
        offset: int = 0,
        at: datetime | None = None,
    ) -> tuple[MemoryRecord, ...]:
        """Newest first."""
        check_count("limit", limit)
        check_count("offset", offset)
        at = self._moment(at)
        with self._store.read() as tx:
            return tuple(tx.memories(scope, at).find(statuses, filters, limit=limit, offset=offset))

    def count(
        self, statuses: Collection[Status], filters: Filters, scope: Scope, at: datetime | None = None
    ) -> int:
        at = self._moment(at)
        key = "count", statuses, filters
        return self._cached(key, scope, at, lambda tx: tx.memories(scope, at).count(statuses, filters))

    def stats(self, scope: Scope, at: datetime | None = None) -> Stats:
        at = self._moment(at)
        return self._cached("stats", scope, at, lambda tx: tx.sizes(scope, at).stats())

    def update(
        self,
        memory_id: str,
        edit: Edit,
        scope: Scope,
        origin: Origin | None = None,
        *,
        opened: MemoryRecord | None = None,
    ) -> Receipt:
        """With `opened`, raise `ConflictError` if the memory has changed since that version."""
        planner = partial(plan_edit, memory_id=memory_id, edit=edit, opened=opened)
        return self._workspace.run(planner, scope, origin)

    def mark_done(self, memory_id: str, scope: Scope, origin: Origin | None = None, *, done: bool) -> Receipt:
        if (kind := self.get(memory_id, scope).kind) is not Kind.PLAN:
            raise InvalidInputError(
                f"That memory is a {kind.replace('_', ' ')}, and only a plan can be done."
            )
        return self.update(memory_id, Edit(done=done), scope, origin)

    def brief(self, scope: Scope) -> Brief:
        now = self._moment()
        with self._store.read() as tx:
            return brief_for(tx, scope, now)

    def replace(self, old_id: str, new_id: str, scope: Scope) -> Receipt:
        """Make the old memory part of the new one's history."""
        return self._workspace.run(partial(plan_replace, old_id=old_id, new_id=new_id), scope)

    def forget(self, memory_id: str, scope: Scope, origin: Origin | None = None) -> Receipt:
        """Move a memory to the trash, with the other chunks of its text."""
        return self._workspace.run(partial(plan_trash, memory_id=memory_id), scope, origin)

    def erased_with(self, ids: Sequence[str], scope: Scope) -> list[MemoryRecord]:
        """The other memories that erasing these would remove, such as the sources of a merge."""
        now = self._moment()
        with self._store.read() as tx:
            changes = reach_of(tuple(ids), tx, scope.owner, now).changes
        return [change.memory for change in changes if change.after is None and change.memory.id not in ids]

    def erase(self, memory_id: str | tuple[str, ...] | None, scope: Scope) -> ErasureReport:
        """Remove one memory or several for good, or with None everything of the scope's user."""
        return self._workspace.erase(memory_id, scope)
