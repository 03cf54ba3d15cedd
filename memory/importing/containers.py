"""Folders and zips. Each is one import, which one undo takes back."""

import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

from memory.core.errors import InvalidInputError
from memory.core.import_report import Record, Skip
from memory.core.text import clean, counted
from memory.importing.files import File, check_size, encoding_of
from memory.importing.formats.detection import LARGEST_FILE, SUFFIXES, read_by_format
from memory.importing.items import Broken, Context, Item, Note
from memory.importing.spool import Reading

MOST_FILES = 50_000
DEEPEST_ZIP = 2  # Some services put a zip inside a zip.

_CONVERSATIONS = re.compile(r"conversations(?:[-_]\d+)?\.json", re.I)
_CONVERSATIONS_ZIP = re.compile(r"conversations_.*-\d{4}\.zip", re.I)
# OpenAI's privacy portal puts that zip in this folder, and billing and contact details beside the folder.
_PORTAL_FOLDER = "User Online Activity"
# In Google Takeout the names are in the account's language. An attachment's has a number in it.
_GEMINI = re.compile(r"(?P<root>(?:.*/)?Takeout)/[^/]+/[^/]*Gemini[^/]*/[^/\d]+\.(?:json|(?P<page>html))")
_SAVED = re.compile(r"(?:^|/)memories(?:/[^/]+)?\.json$", re.I)
_OFFICE = {".docx", ".xlsx", ".pptx", ".odt", ".ods", ".epub", ".hwpx", ".numbers", ".pages"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # A member's flags.


class _OverTheLimitError(InvalidInputError):
    """It ends the whole import, where any other fault of one file is only reported."""


class Unpacker:
    """Reads one source, and keeps count of how much has come out of its zips."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._unpacked = 0

    def file(self, file: File, depth: int = 0) -> Iterator[Item]:
        if file.suffix in _OFFICE:
            raise InvalidInputError(f"{file.name} is not supported. Save it as PDF, text or CSV.")
        try:
            if file.suffix == ".zip" or file.starts_with(b"PK\x03\x04"):
                yield from self._zip(file, depth + 1)
            else:
                file = replace(file, chosen_encoding=self._context.choices.encoding)
                yield from read_by_format(file, self._context)
        except OSError as error:
            raise InvalidInputError(f"{file.name} cannot be read: {error.strerror or error}.") from error
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError) as error:
            raise InvalidInputError(
                f"{file.name} is cut off or damaged, after at most {file.size:,} bytes ({error}). "
                "Download it again."
            ) from error

    def folder(self, folder: Path) -> Iterator[Item]:
        paths = list(islice(_walk(folder), MOST_FILES + 1))
        _check_count(folder.name, len(paths))
        files = []
        for path in paths:
            name = path.relative_to(folder).as_posix()
            try:
                files.append(File.at(path, name))
            except InvalidInputError as error:
                yield Broken(clean(name), str(error))
        yield from self._members(files, folder.resolve().name)

    def _zip(self, file: File, depth: int) -> Iterator[Item]:
        if depth > DEEPEST_ZIP:
            raise _OverTheLimitError(f"{file.name} is a zip within {DEEPEST_ZIP} others. Unpack it first.")
        with _seekable(file, depth) as stream, zipfile.ZipFile(stream) as archive:
            _check_count(file.name, len(archive.infolist()))
            members = (_member(file, archive, entry) for entry in archive.infolist() if not entry.is_dir())
            visible = [member for member in members if not any(map(_is_hidden, member.path.parts))]
            yield from self._members(visible, "", depth, packed=file.size)

    def _members(self, files: Sequence[File], top: str, depth: int = 0, packed: int = 0) -> Iterator[Item]:
        exports = {root for file in files if (root := _export_root(top / file.path))}
        wanted, unopened = [], 0
        for file in sorted(files, key=lambda file: file.name):
            # Beside a chat export lie the same chats as HTML, media, and the account's e-mail and phone.
            in_export = not exports.isdisjoint((top / file.path).parents)
            if (gemini := _GEMINI.fullmatch(str(top / file.path))) and gemini["page"]:
                yield Note(
                    f"{file.name} is read as a web page, with no speakers or times. To import it as chats, "
                    "choose JSON as the format of My Activity in Takeout."
                )
            if in_export and not (_holds_conversations(top / file.path) or _SAVED.search(file.name)):
                unopened += 1
            elif file.suffix in SUFFIXES or file.suffix == ".zip":
                wanted.append((file, in_export))
            else:
                yield Skip(file.name, "it is not a kind of file that can be imported")
        if unopened:
            yield Note(f"Left unopened, beside the conversations: {counted(unopened, 'other file')}.")
        if depth:
            # A member is cut off at the size that it declares, so that can be relied on.
            zips = sum(file.size for file, _ in wanted if file.suffix == ".zip")
            # An inner zip is mostly media that is never read. It counts by how much it grows when unpacked.
            self._count_unpacked(sum(file.size for file, _ in wanted) - min(zips, packed))
        for file, in_export in wanted:
            items = (_placed(item, file) for item in self.file(file, depth))
            # An export is whole or broken. Among loose files, one that is broken does not stop the rest.
            yield from items if in_export else _all_or_nothing(file, items)

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        try:
            check_size("Unpacked, the zip", self._unpacked, LARGEST_FILE)
        except InvalidInputError as error:
            raise _OverTheLimitError(str(error)) from error


def _holds_conversations(path: PurePosixPath) -> bool:
    return bool(
        _CONVERSATIONS.fullmatch(path.name)
        or _CONVERSATIONS_ZIP.fullmatch(path.name)
        or _GEMINI.fullmatch(str(path))
    )


def _export_root(path: PurePosixPath) -> PurePosixPath | None:
    """The folder of the chat export that this file gives away."""
    if _PORTAL_FOLDER in path.parts:
        return PurePosixPath(*path.parts[: path.parts.index(_PORTAL_FOLDER)])
    if gemini := _GEMINI.fullmatch(str(path)):
        return PurePosixPath(gemini["root"])
    return path.parent if _holds_conversations(path) else None


def _all_or_nothing(file: File, items: Iterator[Item]) -> Iterator[Item]:
    if not file.size:
        return iter([Skip(file.name, "it is empty")])
    try:
        reading = Reading(file.name, items)
    except _OverTheLimitError:
        raise
    except InvalidInputError as error:
        return iter([Broken(file.name, str(error))])
    if not (reading or reading.offers or reading.broken):
        why = f" ({reading.skips[0].reason})" if reading.skips else ""
        return iter([Skip(file.name, f"it has nothing to import{why}")])
    return reading.items()


def _placed(item: Item, file: File) -> Item:
    if isinstance(item, Record | Skip) and not item.where.startswith("“"):
        return replace(item, where=f"{file.name}, {item.where}")
    return item


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise InvalidInputError(f"{error.filename} cannot be read: {error.strerror}.") from error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        yield from (Path(parent, name) for name in names if not _is_hidden(name))


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in ("__MACOSX", "node_modules")


def _check_count(name: str, count: int) -> None:
    if count > MOST_FILES:
        raise _OverTheLimitError(f"{name} has over {MOST_FILES:,} files. Import it in parts.")


def _member(container: File, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> File:
    name = entry.filename
    if not (
        entry.flag_bits & _UTF8_NAME or name.isascii()
    ):  # macOS and Windows use their own, and do not say.
        spelled = entry.orig_filename.encode("cp437")
        name = spelled.decode(encoding_of(spelled) or "cp437", "replace")
    name = str(PurePosixPath(clean(name).replace("\\", "/")))
    uri = f"{container.uri}!/{quote(name)}"
    return File(name=name, uri=uri, size=entry.file_size, open=partial(_open, container.name, archive, entry))


def _open(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise InvalidInputError(f"{name} is encrypted. Unpack it first.")
    return archive.open(entry)


@contextmanager
def _seekable(file: File, depth: int) -> Iterator[IO[bytes]]:
    """Each seek in a zip that is itself packed would unpack it again from its start."""
    with ExitStack() as stack:
        stream = stack.enter_context(file.open())
        if depth > 1:
            packed, stream = stream, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(packed, stream)
        yield stream
