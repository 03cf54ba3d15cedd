"""A folder for one process's index, and the seal that says whether its files can be trusted."""

import itertools
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from memory.index.sparse import FORMAT
from memory.store.feed import Cursor


@dataclass(frozen=True, slots=True)
class Seal:
    cursor: Cursor
    has_dense: bool
    format: int
    checksum: int


_SEAL = TypeAdapter(Seal)


class Slot:
    """The first numbered folder that no other process holds, since Edge takes one process at a time.

    Edge may crash on damaged files, or answer wrongly. So a folder is sealed with a checksum when it is
    closed, and loaded only if the seal still fits. After a crash there is no seal.
    """

    def __init__(self, root: Path) -> None:
        root.mkdir(exist_ok=True)
        for number in itertools.count():
            self._lock = FileLock(root / f"{number}.lock", blocking=False, thread_local=False)
            with suppress(Timeout):
                self._lock.acquire()
                break
        self.folder = root / str(number)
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
        try:
            seal = _SEAL.validate_json(self._seal_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        self._seal_file.unlink()
        return seal if (seal.format, seal.checksum) == (FORMAT, self._checksum()) else None

    def seal(self, cursor: Cursor, *, has_dense: bool) -> None:
        self._seal_file.write_bytes(_SEAL.dump_json(Seal(cursor, has_dense, FORMAT, self._checksum())))

    def clear(self) -> None:
        self._files = {}
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def release(self) -> None:
        self._lock.release()

    def _checksum(self) -> int:
        checksum = 0
        for path in sorted(filter(Path.is_file, self.folder.rglob("*"))):
            checksum = zlib.crc32(path.relative_to(self.folder).as_posix().encode(), checksum)
            with path.open("rb") as file:
                for block in iter(partial(file.read, 1 << 18), b""):
                    checksum = zlib.crc32(block, checksum)
        return checksum
