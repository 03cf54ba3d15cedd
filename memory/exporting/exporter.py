"""Streams one scope's memories from one consistent view of the store."""

import codecs
import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, TextIO, cast

from memory.core.clock import Clock
from memory.core.errors import InvalidInputError
from memory.core.export_format import MARK, VERSION, to_json
from memory.core.record import Choice, Status
from memory.core.scope import Scope
from memory.core.trace import Filters
from memory.exporting.spreadsheet import write_csv
from memory.store.database.store import DATABASE_FILE, Store
from memory.store.transfer.exports import Exports

EVERYTHING = Filters(factualities=())


class ExportFormat(Choice):
    JSONL = "jsonl"
    CSV = "csv"


class Exporter:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def write(
        self,
        out: IO[bytes],
        scope: Scope,
        form: ExportFormat,
        *,
        statuses: Collection[Status] = tuple(Status),
        filters: Filters = EVERYTHING,
        memory_ids: Collection[str] | None = None,
    ) -> int:
        """Returns how many memories it wrote. Ids that the scope does not cover are left out."""
        text, now = cast(TextIO, codecs.getwriter("utf-8")(out)), self._clock.now()
        with self._store.read() as tx:
            exports = Exports(tx.connection, scope, now)
            ids = exports.ids(statuses, filters)
            if memory_ids is not None:
                ids = sorted(set(memory_ids).intersection(ids))
            if form is ExportFormat.CSV:
                write_csv(text, exports.memories(ids))
            else:
                # The count shows an importer that the file is whole.
                text.write(_line({MARK: VERSION, "exported_at": now.isoformat(), "count": len(ids)}))
                for portable in exports.portables(ids):
                    text.write(_line(to_json(portable)))
        return len(ids)

    def save(
        self,
        path: Path,
        scope: Scope,
        form: ExportFormat | None = None,
        *,
        statuses: Collection[Status] = tuple(Status),
        filters: Filters = EVERYTHING,
    ) -> int:
        """With no format, a name that ends in .csv gets CSV."""
        form = form or (ExportFormat.CSV if path.suffix.lower() == ".csv" else ExportFormat.JSONL)
        with _replacing(path) as out:
            return self.write(out, scope, form, statuses=statuses, filters=filters)


def _line(fields: dict[str, object]) -> str:
    line = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    # JSON allows these characters unescaped, but many line readers treat them as line breaks.
    return line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085") + "\n"


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """An export that fails leaves the earlier one as it was."""
    try:
        if (
            "\x00" in str(path)
            or path.name.startswith(DATABASE_FILE)
            or (path.exists() and not path.is_file())
        ):
            raise InvalidInputError(f"{path} cannot hold an export. Name a file, such as memories.jsonl.")
        target = path.resolve()
        with NamedTemporaryFile(dir=target.parent, prefix=".memloupe-", delete=False) as out:
            try:
                yield out
                out.close()
                Path(out.name).replace(target)
            finally:
                Path(out.name).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be written: {error.strerror}. Choose another place."
        ) from error
