"""Reads a whole file into drafts, or refuses it. Nothing here writes."""

import math
import stat
from pathlib import Path

import charset_normalizer

from memory.core.errors import InvalidInputError
from memory.core.reading import Reading
from memory.core.text import clean, counted
from memory.importing.formats import SUPPORTED, read_by_format
from memory.importing.text_file import TextFile

MAX_FILE_BYTES = 100_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
# The default samples are small enough to miss the few accents and curly quotes of an English file.
_SAMPLE_BYTES = 50_000


def read_file(path: str | Path, *, chunk_tokens: int) -> Reading:
    """Read the file at `path`. Raises InvalidInputError if it has nothing that can be imported."""
    path = Path(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InvalidInputError(f"{path} is a folder or a device, not a file. Name one file to import.")
        _check_size(str(path), status.st_size)
        data = path.read_bytes()
    except (FileNotFoundError, ValueError) as error:  # ValueError: a name that no file can have.
        raise InvalidInputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error
    return read_bytes(data, name=path.name, uri=path.resolve().as_uri(), chunk_tokens=chunk_tokens)


def read_bytes(data: bytes, *, name: str, uri: str, chunk_tokens: int) -> Reading:
    """Read an upload. Raises InvalidInputError if it has nothing that can be imported."""
    name = clean(name)
    _check_size(name, len(data))
    text = _decode(data, name)
    if not text.strip():
        raise InvalidInputError(f"{name} is empty. Choose a file with text in it.")
    reading = read_by_format(TextFile(name=name, uri=uri, text=text), chunk_tokens=chunk_tokens)
    if not reading.drafts:
        raise InvalidInputError(f"{name} has nothing to import{_first_skip(reading)}. Choose {SUPPORTED}.")
    return reading


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInputError(
            f"{name} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB. Split it into smaller files."
        )


def _decode(data: bytes, name: str) -> str:
    # No threshold, and UTF-8 ranked first: valid UTF-8 is never passed over for looking unusual.
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        chunk_size=_SAMPLE_BYTES,
        preemptive_behaviour=False,
    )
    match = max(matches, key=lambda candidate: candidate.encoding == "utf_8", default=None)
    if match is None or "\x00" in str(match):
        raise InvalidInputError(
            f"{name} is binary, damaged or in an unknown encoding. "
            f"Save it as UTF-8 text, or choose {SUPPORTED}."
        )
    return str(match)


def _first_skip(reading: Reading) -> str:
    if not reading.skips:
        return ""
    first = reading.skips[0]
    return f" ({counted(len(reading.skips), 'record')} skipped; {first.where}: {first.reason})"
