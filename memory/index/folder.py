"""A folder for one process's index, and the seal that says whether its files can be trusted."""

import errno
import itertools
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from memory.index.sparse import FORMAT
from memory.store.memories.index_feed import Cursor


@dataclass(frozen=True, slots=True)
class Seal:
    cursor: Cursor
    has_dense: bool
    format: int
    checksum: int


_SEAL = TypeAdapter(Seal)


class Slot:
    """A numbered folder that no other process holds, since Edge takes one process at a time.

    Edge may crash on damaged files, or answer wrongly. So a folder is sealed with a checksum when it is
    closed, and loaded only if the seal still fits. After a crash there is no seal.
    """

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        sealed = sorted(seal.stem for seal in root.glob("[0-9]*.seal"))  # These may need no rebuilding.
        for number in itertools.chain(sealed, map(str, itertools.count())):
            self._lock = _lock_of(root / number)
            with suppress(Timeout):
                self._lock.acquire()
                break
        self.folder = root / number
        self._seal_file = root / f"{number}.seal"
        self._files: dict[Path, int] = {}

    def note_files(self) -> None:
        """Remember the files as this process left them, for `is_intact`."""
        self._files = {path: path.stat().st_ino for path in self.folder.rglob("*")}

    def is_intact(self) -> bool:
        """False if a file was deleted or replaced since, which Edge itself would not notice."""
        try:
            return all(path.stat().st_ino == inode for path, inode in self._files.items())
        except (FileNotFoundError, NotADirectoryError):
            return False

    def unseal(self) -> Seal | None:
        """The seal, if the files are as they were left."""
        if (seal := _read_seal(self._seal_file)) is None:
            return None
        self._seal_file.unlink()
        return seal if (seal.format, seal.checksum) == (FORMAT, checksum(self.folder)) else None

    def seal(self, cursor: Cursor, *, has_dense: bool) -> None:
        self._seal_file.write_bytes(_SEAL.dump_json(Seal(cursor, has_dense, FORMAT, checksum(self.folder))))

    def clear(self) -> None:
        self._files = {}
        self._seal_file.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def release(self) -> None:
        self._lock.release()


def clear_outdated(root: Path, end: Cursor) -> list[Path]:
    """Delete each folder unless it was sealed since the last erase. Returns those that a process holds."""
    held = []
    for folder in sorted(filter(Path.is_dir, root.glob("[0-9]*"))):
        try:
            with _lock_of(folder):
                seal = _read_seal(folder.with_suffix(".seal"))
                is_current = seal and (seal.cursor.epoch, seal.cursor.erasures) == (end.epoch, end.erasures)
                if folder.exists() and not is_current:
                    folder.with_suffix(".seal").unlink(missing_ok=True)
                    shutil.rmtree(folder)
        except Timeout:
            held.append(folder)
    return held


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)


def _read_seal(file: Path) -> Seal | None:
    try:
        return _SEAL.validate_json(file.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


_BLOCK = 1 << 18


def checksum(folder: Path) -> int:
    total = 0
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        total = zlib.crc32(f"{path.relative_to(folder).as_posix()} {path.stat().st_size}".encode(), total)
        for start, block in _blocks_with_data(path):
            if block != bytes(len(block)):  # So that a copy with its holes filled has the same sum.
                total = zlib.crc32(block, zlib.crc32(start.to_bytes(8), total))
    return total


def _blocks_with_data(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb", buffering=0) as file:
        start = 0
        while True:
            if sys.platform != "win32":
                try:
                    start = file.seek(start, os.SEEK_DATA) // _BLOCK * _BLOCK
                except OSError as error:
                    if error.errno == errno.ENXIO:  # Only a hole is left.
                        return
                    raise
            file.seek(start)
            if not (block := file.read(_BLOCK)):
                return
            yield start, block
            start += _BLOCK
