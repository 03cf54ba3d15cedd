"""A file on disk, in an upload or in a zip, which can be opened as often as a reader needs."""

import io
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import dropwhile, islice
from pathlib import Path, PurePosixPath
from typing import IO, Self, TextIO

from memory.core.errors import InvalidInputError
from memory.core.text import clean

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
_BLOCK = 2**16


@dataclass(frozen=True, kw_only=True)
class File:
    name: str  # With its path, inside a folder or a zip.
    uri: str
    size: int
    open: Callable[[], IO[bytes]]
    chosen_encoding: str | None = None

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> Self:
        try:
            status = path.stat()
        except (FileNotFoundError, ValueError) as error:  # ValueError: a name that no file can have.
            raise InvalidInputError(f"{path} does not exist. Check the path.") from error
        if not stat.S_ISREG(status.st_mode):
            raise InvalidInputError(f"{path} is a pipe or a device. Name a file or a folder.")
        uri = path.resolve().as_uri()
        return cls(name=clean(name or path.name), uri=uri, size=status.st_size, open=lambda: path.open("rb"))

    @classmethod
    def uploaded(cls, name: str, data: bytes) -> Self:
        name = clean(name)
        return cls(name=name, uri=f"upload:{name}", size=len(data), open=partial(io.BytesIO, data))

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def starts_with(self, *signatures: bytes) -> bool:
        with self.open() as stream:
            return stream.read(max(map(len, signatures))).startswith(signatures)

    @cached_property
    def encoding(self) -> str | None:
        with self.open() as stream:
            # ASCII is the same in every candidate, so the sample starts where that ends.
            blocks = dropwhile(bytes.isascii, iter(partial(stream.read, _BLOCK), b""))
            return encoding_of(b"".join(islice(blocks, 3)))

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        encoding = self.chosen_encoding or self.encoding
        if encoding is None:
            raise self.not_text()
        try:
            with io.TextIOWrapper(self.open(), encoding) as stream:
                yield stream
        except UnicodeError as error:
            raise self.not_text() from error

    def not_text(self) -> InvalidInputError:
        return InvalidInputError(
            f"{self.name} is binary, cut off inside a character, or in an unknown encoding. "
            "Save it as UTF-8 text, or name its encoding."
        )

    def check_size(self, limit: int) -> None:
        check_size(self.name, self.size, limit)


def encoding_of(sample: bytes) -> str | None:
    """None if it is not text."""
    import chardet

    return chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InvalidInputError(
            f"{name} has {size / 1e6:,.0f} MB, which is over the limit of {limit / 1e6:,.0f} MB. "
            "Split it into smaller files."
        )
