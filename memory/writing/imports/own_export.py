"""Imports a Memloupe export exactly: each memory keeps its id, times, status, links and history."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

from memory.core.export_format import Portable, Rejection
from memory.core.import_report import Skip
from memory.core.plan import Change, Group
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.store.database.store import Store, Transaction
from memory.store.transfer.imported_history import Restores
from memory.writing.embedding import Embedding
from memory.writing.imports.progress import ImportRun

_KEY_TAKEN = "its key holds another value here"


class Restorer:
    def __init__(self, store: Store, embedding: Embedding) -> None:
        self._store = store
        self._embedding = embedding

    def write(self, portables: Iterable[Portable], run: ImportRun) -> None:
        """`portables` is read twice. The memories go to the scope's user, and keep their agents and tasks."""
        owner = run.scope.owner
        rename = self._naming(portables, run)
        seen: set[str] = set()
        unsummarised: set[str] = set()
        rejections: list[tuple[str, Rejection]] = []
        for batch in run.batches(_moved(portable, owner, rename) for portable in portables):
            with self._store.read() as tx:
                new = list(_admitted(batch, seen, tx, run))
            if not run.dry_run:
                unsummarised.update(p.memory.id for p in new if not p.summarised)
                rejections += [(p.memory.id, rejection) for p in new for rejection in p.rejections]
                stored = self._write_batch(new, unsummarised, run)
                run.duplicates += len(new) - len(stored)
                new = stored
            run.count_stored([portable.memory] for portable in new)
        if rejections and run.entry:
            with self._store.write() as tx:
                Restores(tx.connection, owner, run.now).add_rejections(rejections, run.entry)

    def _naming(self, portables: Iterable[Portable], run: ImportRun) -> Callable[[str], str]:
        """How to map the ids. They are kept, unless another user of this workspace already has them."""
        owner = run.scope.owner

        def renamed(id_: str) -> str:
            # Deterministic, so that a second import finds it. It keeps the timestamp, so that the order
            # holds.
            digits = sha256(f"{owner.tenant}\0{owner.user}\0{id_}".encode()).hexdigest()
            return f"{id_[:15]}{digits[:3]}-8{digits[3:6]}-{digits[6:18]}"

        ids = list({id_ for p in portables for id_ in (p.memory.id, *p.memory.derived_from)})
        with self._store.read() as tx:
            restores = Restores(tx.connection, owner, run.now)
            must_rename = restores.held_by_others(ids) or restores.held(list(map(renamed, ids)))
        return renamed if must_rename else str

    def _write_batch(
        self, batch: Sequence[Portable], unsummarised: set[str], run: ImportRun
    ) -> list[Portable]:
        if not batch:
            return []
        vectors = self._embedding.vectors(portable.memory for portable in batch)
        with self._store.write() as tx:
            restores = Restores(tx.connection, run.scope.owner, run.now)
            there = restores.held([p.memory.id for p in batch])  # Another import may have come first.
            new = [portable for portable in batch if portable.memory.id not in there]
            ids = [portable.memory.id for portable in new]
            tx.changes.forget(ids)  # Drop any history left by an earlier import that was undone.
            run.write(tx, [Group("Imported", (Change.create(p.memory),)) for p in new], vectors)
            restores.add_history(new)
            # Writing a card marks its sources as summarised, which is wrong for one reworded after the card.
            sources = {source for portable in new for source in portable.memory.derived_from}
            restores.mark_summarised(list(sources & unsummarised), summarised=False)
            restores.mark_summarised([p.memory.id for p in new if p.summarised], summarised=True)
        return new


def _admitted(
    batch: Sequence[Portable], seen: set[str], tx: Transaction, run: ImportRun
) -> Iterator[Portable]:
    there = Restores(tx.connection, run.scope.owner, run.now).held([p.memory.id for p in batch])
    for portable in batch:
        memory = portable.memory
        is_known = memory.id in there or memory.id in seen
        seen.add(memory.id)
        if is_known:
            run.duplicates += 1
        elif _key_is_taken(memory, seen, tx, run):
            run.skips.append(Skip(f"“{shorten(memory.text, 60)}”", _KEY_TAKEN))
        else:
            yield portable


def _key_is_taken(memory: MemoryRecord, exported: set[str], tx: Transaction, run: ImportRun) -> bool:
    if memory.key is None or memory.retired_at:
        return False
    holders = tx.memories(memory.scope, run.now).current_under_key(memory.key)
    return any(holder.id not in exported and not holder.retired_at for holder in holders)


def _moved(portable: Portable, owner: Scope, rename: Callable[[str], str]) -> Portable:
    def moved(memory: MemoryRecord) -> MemoryRecord:
        card = memory.card
        if card:
            items = (replace(item, sources=tuple(map(rename, item.sources))) for item in card.items)
            card = replace(card, items=tuple(items))
        return replace(
            memory,
            id=rename(memory.id),
            scope=replace(memory.scope, tenant=owner.tenant, user=owner.user),
            card=card,
            supersedes=tuple(map(rename, memory.supersedes)),
            derived_from=tuple(map(rename, memory.derived_from)),
            conflicts_with=tuple(map(rename, memory.conflicts_with)),
        )

    return replace(
        portable,
        memory=moved(portable.memory),
        history=tuple(replace(revision, before=moved(revision.before)) for revision in portable.history),
        rejections=tuple(Rejection(r.job, rename(r.other_id)) for r in portable.rejections),
    )
