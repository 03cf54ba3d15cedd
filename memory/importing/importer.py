"""Reading a source, seeing what would come of it, and storing it."""

from collections.abc import Iterator
from dataclasses import replace

from memory.core.clock import Clock
from memory.core.errors import InvalidInputError
from memory.core.import_report import ImportReport, Record, Skip
from memory.core.intake import masks_by_policy
from memory.core.scope import Scope
from memory.core.text import counted, shorten
from memory.importing import sources
from memory.importing.items import Choices, Context
from memory.importing.sources import Location
from memory.importing.spool import Reading
from memory.store.database.store import Store
from memory.store.memories.rows import in_batches
from memory.writing.embedding import Embedding
from memory.writing.imports.bulk import BulkWriter
from memory.writing.imports.own_export import Restorer
from memory.writing.imports.progress import ImportRun, Progress

_NO_CHOICES = Choices()


class Importer:
    def __init__(self, store: Store, embedding: Embedding, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._bulk = BulkWriter(store, embedding)
        self._restorer = Restorer(store, embedding)

    def run(
        self,
        location: Location,
        scope: Scope,
        choices: Choices = _NO_CHOICES,
        *,
        from_user: str | None = None,
        saved: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> ImportReport:
        """With `saved`, what the assistant had saved about the user is stored too, and not only offered."""
        reading = narrowed(self.read(location, choices), from_user=from_user, saved=saved)
        return self.write(reading, scope, progress, dry_run=dry_run)

    @masks_by_policy
    def read(
        self, location: Location, choices: Choices = _NO_CHOICES, progress: Progress | None = None
    ) -> Reading:
        """The total that `progress` is told is 0, since it is not known yet."""
        context = Context(
            choices=choices, chunk_tokens=self._store.policy().chunk_tokens, now=self._clock.now()
        )
        return sources.read(location, context, (lambda done: progress(done, 0)) if progress else None)

    @masks_by_policy
    def write(
        self, reading: Reading, scope: Scope, progress: Progress | None = None, *, dry_run: bool = False
    ) -> ImportReport:
        """In batches, under one journal entry. Whatever `progress` raises interrupts it between two."""
        lifetime = self._store.policy().long_lifetime
        run = ImportRun(reading.name, scope, self._clock.now(), len(reading), progress, dry_run, lifetime)
        self._restorer.write(reading.portables, run)
        self._bulk.write(_attributed(reading), run)
        if not dry_run:
            with self._store.write() as tx:
                run.finish(tx, self._clock.now())
        return ImportReport(
            receipt_id=run.entry,
            format=reading.format,
            stored=run.stored,
            memories=run.memories,
            expiring_early=run.expiring_early,
            duplicates=run.duplicates,
            refusals=tuple(run.refusals),
            skips=(*(Skip(file.name, file.reason) for file in reading.broken), *reading.skips, *run.skips),
            notes=tuple(_notes(reading, run)),
            offers=self._not_yet_stored(reading, run),
            sample=tuple(run.sample),
        )

    def _not_yet_stored(self, reading: Reading, run: ImportRun) -> tuple[Record, ...]:
        with self._store.read() as tx:
            memories = tx.memories(run.scope, run.now)
            known = {
                record for batch in in_batches(list(reading.offers)) for record in memories.imported(batch)
            }
        return tuple(offer for record, offer in reading.offers.items() if record not in known)


def narrowed(reading: Reading, *, from_user: str | None = None, saved: bool = False) -> Reading:
    if from_user is not None:
        if from_user not in reading.users:
            raise InvalidInputError(
                f"{reading.name} has no user {from_user!r}. It names: {_names(reading) or 'nobody'}."
            )
        reading = reading.only(from_user)
    return reading.with_offers() if saved and reading.offers else reading


def _attributed(reading: Reading) -> Iterator[Record]:
    """Where several people's memories land together, none may pass for the scope's own user's."""
    for record in reading.records:
        draft = record.draft
        if len(reading.users) > 1 and record.user and not draft.source.speaker:
            yield replace(record, draft=replace(draft, source=replace(draft.source, speaker=record.user)))
        else:
            yield record


def _notes(reading: Reading, run: ImportRun) -> Iterator[str]:
    if run.superseded:
        yield f"This supersedes {counted(run.superseded, 'chunk')} of an earlier version."
    yield from (note.text for note in reading.notes)
    if len(reading.users) > 1:
        yield (
            f"These are the memories of {len(reading.users):,} users ({_names(reading)}), and each keeps its "
            "user as its speaker. To keep them apart, import one user at a time."
        )


def _names(reading: Reading) -> str:
    return shorten(", ".join(name for name, _ in reading.users.most_common()), 200)
