"""Past imports, and what there is to import from. `Services.importer` does the importing."""

from pathlib import Path

from memory.core.errors import InvalidInputError
from memory.core.scope import Scope
from memory.importing import qdrant
from memory.importing.conversation import conversation_at
from memory.importing.items import Choices, Context
from memory.importing.sources import Upload
from memory.services.base import Service
from memory.store.logs.imports import Imports, PastImport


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


def qdrant_collections(location: str, api_key: str | None) -> tuple[str, list[str]]:
    """A Qdrant server's URL or a folder's full path, and the names of the collections there."""
    if not location:
        raise InvalidInputError("Give the server's URL, or the folder's path.")
    if location.startswith("~/"):
        location = str(Path.home() / location[2:])
    if not (names := qdrant.collections_at(location, api_key)):
        raise InvalidInputError(f"{location} has no collections. Check the address.")
    return location, names
