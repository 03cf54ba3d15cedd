"""Reads a file, a folder, an upload or a collection to its end, or refuses it. Nothing here writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memory.core.errors import InvalidInputError
from memory.core.import_report import Format
from memory.core.text import clean, counted
from memory.importing import qdrant
from memory.importing.containers import Unpacker
from memory.importing.files import File
from memory.importing.formats.detection import SUPPORTED
from memory.importing.items import Context, Item, MappingError
from memory.importing.spool import Reading


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


Location = str | Path | Upload  # A string is a path, or the URL of a Qdrant server.


def read(location: Location, context: Context, on_record: Callable[[int], object] | None = None) -> Reading:
    """Raises InvalidInputError if the source is broken, or has nothing that can be imported."""
    try:
        name, items = _open(location, context)
        reading = Reading(name, items, on_record)
    except OSError as error:
        place = location.name if isinstance(location, Upload) else location
        raise InvalidInputError(
            f"{place} cannot be read: {error.strerror}. "
            "Check the path, its permissions, and that the temporary folder has room."
        ) from error
    if reading or reading.offers or _is_an_empty_export(reading):
        return reading
    nothing = f"{name} has nothing to import{_first_skip(reading)}."
    if reading.columns and reading.skips:
        raise MappingError(f"{nothing} Check which column fills what.", reading.columns)
    is_known = reading.formats.keys() - {Format.MESSAGES}
    raise InvalidInputError(nothing if is_known else f"{nothing} Choose {SUPPORTED}.")


def _open(location: Location, context: Context) -> tuple[str, Iterator[Item]]:
    if isinstance(location, Upload):
        file = File.uploaded(location.name, location.data)
        return file.name, Unpacker(context).file(file)
    if location == "":
        raise InvalidInputError("The path is empty. Name a file, a folder or a Qdrant server.")
    path = Path(location)
    if qdrant.is_url(str(location)) or qdrant.is_qdrant_folder(path):
        collection = qdrant.chosen_collection(str(location), context)
        return clean(collection), qdrant.read_collection(str(location), collection, context)
    if path.is_dir():
        return clean(path.resolve().name), Unpacker(context).folder(path)
    file = File.at(path)
    return file.name, Unpacker(context).file(file)


def _is_an_empty_export(reading: Reading) -> bool:
    return reading.format is Format.MEMLOUPE and not reading.skips


def _first_skip(reading: Reading) -> str:
    if reading.broken:
        return f" ({reading.broken[0].reason.rstrip('.')})"
    if not reading.skips:
        return ""
    first = reading.skips[0]
    return f" ({counted(len(reading.skips), 'record')} skipped; {first.where}: {first.reason})"
