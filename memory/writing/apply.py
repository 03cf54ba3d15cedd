"""Applies plans and undoes them. Every plan is written here."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

from memory.core.clock import Clock
from memory.core.errors import InvalidInputError, StoreError
from memory.core.plan import Change, Group, Job, Plan, Receipt, Skipped
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import counted, shorten
from memory.core.trace import Origin
from memory.store.database.store import NOTHING_CHANGED, Store, Transaction
from memory.store.memories.reads import Memories
from memory.store.memories.writes import LoggedChange, Vector
from memory.writing.batches import CHANGES_AT_ONCE, batches
from memory.writing.embedding import Embedding
from memory.writing.housekeeping import Housekeeper
from memory.writing.validation import check_type

# Counting a large store after each of many small writes would take longer than the writes.
_SMALL_JOBS = (Job.REMEMBER, Job.RENEW, Job.EDIT, Job.REJECT)
_SAMPLE_INTERVAL = timedelta(minutes=1)
_SET_BY_CITING = ("references", "last_cited_at", "queued_at", "expires_at", "conflicts_with")
_SUMMARISED = "One of its memories has been summarised"


class Applier:
    def __init__(self, store: Store, embedding: Embedding, housekeeper: Housekeeper, clock: Clock) -> None:
        self._store = store
        self._embedding = embedding
        self._housekeeper = housekeeper
        self._clock = clock

    def apply(self, plan: Plan, scope: Scope, origin: Origin | None = None) -> Receipt:
        """Write the plan, leaving alone each group that has changed since.

        A large one is written in batches of whole groups, under one journal entry that the last finishes.
        """
        self._check(plan, scope)
        vectors = self._embedding.vectors(
            c.after for c in plan.changes() if c.after and c.changes_search_text
        )
        now, parts = self._clock.now(), list(batches(plan.groups))
        entry: str | None = None
        written: list[Group] = []
        skipped = list(plan.left_out)
        for number, batch in enumerate(parts, 1):
            with self._continuing(written, "applied") as tx:
                if entry and not tx.journal(scope).is_in_force(entry):
                    skipped += [_called_off(group) for rest in parts[number - 1 :] for group in rest]
                    break
                current, stale = _split_stale(batch, tx.memories(scope, now), tx.policy)
                if current:
                    entry = entry or _begin(tx, plan.job, plan.scope, now, origin, finished=False)
                    tx.changes.write(current, vectors_by_text=vectors, at=now, journal_id=entry)
                if entry and number == len(parts):
                    tx.journal(scope).finish(entry)
                    _sample_after(tx, plan.job, plan.scope, self._clock.now())
            written += current
            skipped += stale
        receipt = _receipt(entry, plan.job, written, skipped)
        if receipt.removed:
            self._housekeeper.after_purge(receipt.removed)
        return receipt

    def undo(self, receipt_id: str | None, scope: Scope) -> Receipt:
        """Put back what an apply changed, in batches too, leaving alone each group that has changed since."""
        if not isinstance(receipt_id, str):
            raise InvalidInputError("There is nothing to undo: a receipt has no id when its plan was empty.")
        now = self._clock.now()
        with self._store.read() as tx:
            entry, own = tx.journal(scope).get(receipt_id), tx.changes.ids_to_undo(receipt_id)
        if entry.undone_at:
            raise InvalidInputError(f"That {entry.job} has been undone already.")
        written: list[Group] = []
        skipped: list[Skipped] = []
        final: list[Skipped] = []
        reached, is_last = 0, False
        while not is_last:
            with self._continuing(written, "undone") as tx:
                # Read under the lock, since an erase may have removed some of the history meanwhile.
                logged = tx.changes.groups_to_undo(entry.id, after=reached, limit=CHANGES_AT_ONCE)
                reached = logged[-1][-1].number if logged else reached
                is_last = not tx.changes.groups_to_undo(entry.id, after=reached, limit=1)
                final += [_beyond_undo(group) for group in logged if _is_final(group)]
                reversible = [group for group in logged if not _is_final(group)]
                inverses, numbers, stale = _invert(entry.job, reversible, own, tx, scope, now)
                skipped += stale
                tx.changes.write(inverses, vectors_by_text={}, at=now, journal_id=None)
                tx.changes.mark_undone(numbers)
                if entry.job is Job.REJECT:
                    ids = [change.memory.id for group in inverses for change in group.changes]
                    tx.review(scope, now).take_back(entry.id, ids)
                if is_last:
                    if (written or inverses) and not skipped:
                        tx.journal(scope).mark_undone(entry.id, now)
                    tx.sizes(scope, self._clock.now()).sample(None)
            written += inverses
        self._embedding.keep_up()  # For text that was put back.
        return _receipt(entry.id if written else None, entry.job, written, [*skipped, *final])

    @contextmanager
    def _continuing(self, written: Sequence[Group], verb: str) -> Iterator[Transaction]:
        """A transaction whose failure also says what the ones before it did."""
        try:
            with self._store.write() as tx:
                yield tx
        except StoreError as error:
            if not written:
                raise
            done = counted(sum(len(group.changes) for group in written), "change")
            raise StoreError(
                f"It stopped partway, with {done} {verb}. Do it again to finish. "
                + str(error).replace(f" {NOTHING_CHANGED}", "")
            ) from error

    def _check(self, plan: Plan, scope: Scope) -> None:
        check_type("plan", plan, Plan)
        with self._store.read() as tx:
            store_id = tx.settings.read().store_id
        if plan.store_id != store_id:
            raise InvalidInputError("This plan was made for another workspace. Make a new one here.")
        if plan.scope.owner != scope.owner:
            raise InvalidInputError("This plan was made for another tenant or user. Make a new one.")
        if plan.made_for > self._clock.now():
            raise InvalidInputError(
                f"This plan was made for a future time ({plan.made_for:%Y-%m-%d %H:%M} UTC), so it is only "
                "a preview. Make one for now to apply it."
            )


def commit(
    tx: Transaction,
    job: Job,
    groups: Sequence[Group],
    *,
    scope: Scope,
    now: datetime,
    vectors: Mapping[str, Vector] | None = None,
    origin: Origin | None = None,
) -> str | None:
    """Write groups that are current in this transaction, and return their journal entry's id."""
    if not groups:
        return None
    entry = _begin(tx, job, scope, now, origin, finished=True)
    tx.changes.write(groups, vectors_by_text=vectors or {}, at=now, journal_id=entry)
    _sample_after(tx, job, scope, now)
    return entry


def _begin(
    tx: Transaction, job: Job, scope: Scope, now: datetime, origin: Origin | None, *, finished: bool
) -> str:
    if job not in _SMALL_JOBS:
        tx.sizes(scope, now).sample(None)
    return tx.journal(scope).add(job, now, finished=finished, origin=origin)


def _sample_after(tx: Transaction, job: Job, scope: Scope, now: datetime) -> None:
    sizes = tx.sizes(scope, now)
    last = sizes.last_sampled()
    if job not in _SMALL_JOBS or last is None or now - last >= _SAMPLE_INTERVAL:
        sizes.sample(job)


def _called_off(group: Group) -> Skipped:
    ids = tuple(change.memory.id for change in group.changes)
    return Skipped(ids, "The job was undone, or its user erased, while it was being applied.")


def _split_stale(
    groups: Sequence[Group], memories: Memories, policy: Policy
) -> tuple[list[Group], list[Skipped]]:
    expected = [
        {memory.id: memory.version for memory in group.relies_on}
        | {c.memory.id: c.before.version if c.before else None for c in group.changes}
        for group in groups
    ]
    found = memories.by_id(id_ for versions in expected for id_ in versions)
    current, skipped = [], []
    for group, versions in zip(groups, expected, strict=True):
        if reason := _moved_on(versions, found) or _card_is_needless(group, memories, policy):
            skipped.append(Skipped(tuple(versions), f"{reason} since the plan was made."))
        else:
            current.append(group)
    return current, skipped


def _card_is_needless(group: Group, memories: Memories, policy: Policy) -> str | None:
    """Why the group's new card is not needed, if one of its sources got a card after the plan was made.

    For a source that is going to the trash, that other card counts only if it will outlive the source.
    """
    sources = {source for c in group.changes if c.before is None for source in c.memory.derived_from}
    trashed = (c.before for c in group.changes if c.before and c.memory.status is Status.TRASHED)
    going = [memory for memory in trashed if memory.id in sources]
    in_need = {memory.id for memory in memories.outlived_by_no_card(going, policy)}
    return _summarised(list(sources - in_need), memories)


def _is_final(group: Sequence[LoggedChange]) -> bool:
    return any(change.final for change in group)


def _beyond_undo(group: Sequence[LoggedChange]) -> Skipped:
    ids = tuple(change.memory_id for change in group)
    return Skipped(ids, "One of its memories has been purged or erased, which cannot be undone.")


def _invert(
    job: Job,
    logged: Sequence[Sequence[LoggedChange]],
    own: Set[str],
    tx: Transaction,
    scope: Scope,
    now: datetime,
) -> tuple[list[Group], list[int], list[Skipped]]:
    memories, changes = tx.memories(scope, now), [change for group in logged for change in group]
    found = memories.by_id(change.memory_id for change in changes)
    # Being cited does not block an undo, so that an import or a fix can be tried out first.
    untouched = set() if job is Job.RENEW else tx.changes.only_cited_since(changes)
    edits = {c.memory_id: c.version_after for c in changes if c.before and c.version_after}
    cited = {id_: edits[id_] for id_ in untouched & edits.keys() & found.keys() if found[id_].references}
    as_left = tx.changes.past_versions(cited, scope)

    def inverse(change: LoggedChange) -> Change:
        current, before, after = found.get(change.memory_id), change.before, as_left.get(change.memory_id)
        return Change(
            current, _still_cited(before, after, current) if before and after and current else before
        )

    created = [change for change in changes if change.created]
    # A card from another job blocks the undo. A card from this job, as in an imported export, is undone too.
    cards = memories.cards_by_source([change.memory_id for change in created])
    carded = {source for source, its in cards.items() if any(card.id not in own for card in its)}
    inverses, numbers, skipped = [], [], []
    for group in logged:
        versions = {change.memory_id: change.version_after for change in group}
        versions |= {id_: found[id_].version for id_ in versions if id_ in untouched and id_ in found}
        if reason := _moved_on(versions, found) or (None if carded.isdisjoint(versions) else _SUMMARISED):
            skipped.append(Skipped(tuple(versions), f"{reason} since, so it was left as it is."))
        else:
            inverses.append(Group("Undone", tuple(map(inverse, group))))
            numbers += [change.number for change in group]
    return inverses, numbers, skipped


def _still_cited(before: MemoryRecord, after: MemoryRecord, current: MemoryRecord) -> MemoryRecord:
    """The memory as it was before a job, with what citations have since added to the fields that it left."""
    left = (name for name in _SET_BY_CITING if getattr(before, name) == getattr(after, name))
    return replace(before, **{name: getattr(current, name) for name in left})


def _moved_on(expected: Mapping[str, int | None], found: Mapping[str, MemoryRecord]) -> str | None:
    for memory_id, version in expected.items():
        memory = found.get(memory_id)
        if memory is None and version is not None:
            return "One of its memories has been removed"
        if memory and memory.version != version:
            return f"“{shorten(memory.text, 60)}” has changed"
    return None


def _summarised(ids: Sequence[str], memories: Memories) -> str | None:
    # Making a card does not change its sources, so their versions do not show it.
    return _SUMMARISED if ids and memories.current_with_label("derived_from", ids) else None


def _receipt(entry: str | None, job: Job, groups: Sequence[Group], skipped: Sequence[Skipped]) -> Receipt:
    changes = [change for group in groups for change in group.changes]
    created = sum(change.before is None for change in changes)
    removed = sum(change.after is None for change in changes)
    changed = len(changes) - created - removed
    return Receipt(
        id=entry, job=job, created=created, changed=changed, removed=removed, skipped=tuple(skipped)
    )
