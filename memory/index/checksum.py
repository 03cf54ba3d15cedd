"""A checksum of an index's files. It skips the holes in Edge's sparse files, which are about 190 MB."""

import errno
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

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
