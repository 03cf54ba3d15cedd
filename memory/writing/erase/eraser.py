"""Removes a memory, or a whole user, for good: from every table, then from the files."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from memory.core.clock import Clock
from memory.core.errors import InvalidInputError, StoreError
from memory.core.plan import Group, Job
from memory.core.scope import Scope
from memory.core.watching import WatchedSearch
from memory.index.interface import Index
from memory.store.database.store import DATABASE_FILE, Store, Transaction
from memory.store.erasure import Erasure
from memory.store.logs.check_runs import CheckRuns
from memory.store.logs.watched import WatchedLog
from memory.store.settings.index_progress import Collections
from memory.writing.apply import commit
from memory.writing.embedding import Embedding
from memory.writing.erase.cascade import reach_of
from memory.writing.erase.redaction import TurnRedactor, first_wordings
from memory.writing.housekeeping import Housekeeper


@dataclass(frozen=True, slots=True, kw_only=True)
class ErasureReport:
    memories: int  # Counts its other chunks, versions and copies, and cards that quoted nothing else.
    rewritten: int = 0  # Cards and neighbouring messages from which its words were removed.
    turns: int
    traces: int
    refusals: int
    checks: int
    pending: tuple[str, ...] = ()  # Where the text may remain, and what to do about that.


class Eraser:
    def __init__(self, folder: Path, store: Store, index: Index, embedding: Embedding, clock: Clock) -> None:
        self._folder = folder
        self._store = store
        self._index = index
        self._embedding = embedding
        self._clock = clock
        self._housekeeper = Housekeeper(store, index, clock)

    def erase(self, memory_ids: str | tuple[str, ...] | None, scope: Scope) -> ErasureReport:
        """With None, erase everything of the scope's user, in every task."""
        now, owner = self._clock.now(), scope.owner
        ids = memory_ids if memory_ids is None or isinstance(memory_ids, tuple) else (memory_ids,)
        if ids == ():
            raise InvalidInputError("No memory was named, so nothing was erased. Give at least one id.")
        with self._store.write() as tx:
            report = _erase_user(tx, owner, now) if ids is None else _erase(ids, tx, owner, now)
            tx.feed.note_erasure()
        if report.rewritten:
            self._embedding.catch_up(most_batches=1)
        pending = (*self._clear_database(), *self._clear_index(), *self._copies(ids, owner, now))
        if owner == owner.shared:
            pending += ("It was shared, so other users' chat logs and checks may still quote it.",)
        return replace(report, pending=(*report.pending, *pending))

    def _clear_database(self) -> Iterator[str]:
        try:
            if not self._housekeeper.vacuum_if_cheap():
                yield (
                    f"Its rows are overwritten, but SQLite may have left stray copies in {DATABASE_FILE}. "
                    "A running dashboard rewrites the file in the next quiet minute, or within a day. To do "
                    "it now, while writers wait, run: memloupe doctor --rebuild"
                )
            if not self._store.file:
                yield (
                    "PostgreSQL keeps deleted rows in its free space, its log and its backups until they are "
                    "overwritten."
                )
            if not self._store.truncate_log():
                yield (
                    f"A reader keeps {DATABASE_FILE}-wal, so the old pages are still on disk. They go at the "
                    "next housekeeping, or when the last process closes this workspace."
                )
        except StoreError as error:
            yield f"The database's free pages may still hold it, until the next housekeeping. {error}"

    def _clear_index(self) -> Iterator[str]:
        try:
            yield from self._index.drop_outdated()
        except StoreError as error:
            yield f"The index may still hold its vectors. {error}"

    def _copies(self, ids: tuple[str, ...] | None, owner: Scope, now: datetime) -> Iterator[str]:
        for database in sorted(self._folder.glob(f"sandboxes/*/{DATABASE_FILE}")):
            sandbox = database.parent
            try:
                with closing(Store.in_folder(sandbox)) as store, store.read() as tx:
                    if any(map(Erasure(tx.connection, owner, now).holds, ids or [None])):
                        yield f"The sandbox in {sandbox} holds a copy. Erase it there too, or discard it."
            except StoreError as error:
                yield f"The sandbox in {sandbox} could not be checked for a copy. {error}"


def _erase(ids: tuple[str, ...], tx: Transaction, owner: Scope, now: datetime) -> ErasureReport:
    reach, erasure = reach_of(ids, tx, owner, now), Erasure(tx.connection, owner, now)
    chat = tx.turns(owner)
    turns = chat.of_the_user()
    wording = reach.wording.and_quotes_of(first_wordings(turns, reach.wording, reach.memory_ids))
    redact = TurnRedactor(wording, reach.memory_ids)
    # Through the journal, so that the rows get new versions and no earlier plan can write the old words back.
    commit(tx, Job.PURGE, [Group("Erased", (change,)) for change in reach.changes], scope=owner, now=now)
    tx.changes.forget(list(reach.histories))

    def gives_it_away(text: str) -> bool:
        return wording.redacted(text) != text

    reworded = [redacted for turn in turns if (redacted := redact(turn)) != turn]
    for turn in reworded:
        chat.reword(turn)

    CheckRuns(tx.connection, owner).delete_the_users(gives_it_away)

    def shows_it(search: WatchedSearch) -> bool:
        records = (record.text for record in (*(search.records or ()), *search.returned))
        return any(map(gives_it_away, search.free_text())) or any(map(wording.is_quoted_in, records))

    removed = sum(change.after is None for change in reach.changes)
    return ErasureReport(
        memories=removed,
        rewritten=len(reach.changes) - removed,
        turns=len(reworded),
        traces=erasure.delete_traces(reach.memory_ids, asked=gives_it_away, said=wording.is_quoted_in)
        + WatchedLog(tx.connection, owner).delete(shows_it),
        refusals=erasure.delete_refusals(gives_it_away),
        checks=erasure.delete_checks(reach.memory_ids, asked=gives_it_away, said=wording.is_quoted_in),
        pending=tuple(
            f"The memory {id_} has the same words, and was left as it is. Erase it too if they must go."
            for id_ in reach.repeated_in
        ),
    )


def _erase_user(tx: Transaction, owner: Scope, now: datetime) -> ErasureReport:
    Collections(tx.connection).note_erased(owner)
    lost = Erasure(tx.connection, owner, now).delete_user()
    return ErasureReport(
        memories=lost["memories"],
        turns=lost["turns"],
        traces=lost["traces"] + lost["watched"],
        refusals=lost["refusals"],
        checks=lost["checks"],
    )
