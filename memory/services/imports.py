"""Past imports, and what there is to import from. `Services.importer` does the importing."""

from dataclasses import replace
from pathlib import Path

from memory.core.errors import InvalidInputError
from memory.core.plan import Job
from memory.core.scope import Scope
from memory.importing import qdrant
from memory.importing.conversation import conversation_at
from memory.importing.items import Choices, Context
from memory.importing.sources import Upload
from memory.services.base import Service
from memory.store.logs.imports import Imports, PastImport
from memory.writing.erase.eraser import ErasureReport


class ImportService(Service):
    def latest(self, scope: Scope, *, limit: int | None = None) -> list[PastImport]:
        """Those that are still in the journal, the unfinished ones first."""
        now = self._moment()
        with self._store.read() as tx:
            return Imports(tx.connection, scope, now).latest(limit)

    def totals(self, scope: Scope) -> tuple[int, int, int]:
        """The number of imports, of the memories that they stored, and of unfinished imports."""
        now = self._moment()
        with self._store.read() as tx:
            return Imports(tx.connection, scope, now).totals()

    def conversation(self, location: Path | Upload) -> str | list[dict[str, str]]:
        """A file's one conversation, in the form that `ChatService.learn` takes."""
        chunk_tokens = self._store.policy().chunk_tokens
        return conversation_at(
            location, Context(choices=Choices(), chunk_tokens=chunk_tokens, now=self._moment())
        )

    def erase(self, receipt_id: str, scope: Scope) -> ErasureReport:
        """Undo an import, if that has not been done, and erase for good what the undo took back."""
        now = self._moment()
        with self._store.read() as tx:
            entry = tx.journal(scope).get(receipt_id)
        if entry.job is not Job.IMPORT:
            raise InvalidInputError(
                f"That receipt is for a {entry.job}. Only an import is erased as a whole."
            )
        skipped = () if entry.undone_at else self._workspace.applier.undo(receipt_id, scope).skipped
        left = tuple(dict.fromkeys(each.reason for each in skipped))
        with self._store.write() as tx:
            imports = Imports(tx.connection, scope, now)
            if not (ids := imports.taken_back(receipt_id)):
                raise InvalidInputError(" ".join(("Nothing of that import could be erased.", *left[:1])))
            refusals = imports.delete_refusals(entry.at)
        report = self._workspace.erase(tuple(ids), scope)
        return replace(
            report, memories=len(ids), refusals=report.refusals + refusals, pending=(*left, *report.pending)
        )


def qdrant_collections(location: str, api_key: str | None) -> tuple[str, list[str]]:
    """A Qdrant server's URL or a folder's full path, and the names of the collections there."""
    if not location:
        raise InvalidInputError("Give the server's URL, or the folder's path.")
    if location.startswith("~/"):
        location = str(Path.home() / location[2:])
    if not (names := qdrant.collections_at(location, api_key)):
        raise InvalidInputError(f"{location} has no collections. Check the address.")
    return location, names
