"""Walks a JSON text of any length, holding one value at a time.

Streaming parsers give no position for an error, and fail on the half emoji that real chat exports hold.
So each value is left to the standard library.
"""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from memory.core.errors import InvalidInputError

LONGEST_RECORD = 50_000_000

_BLOCK = 2**20
_LONGEST_TOKEN = 32  # A fault this near the end of what has been read may be only that.
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


class Cursor:
    def __init__(self, name: str, stream: TextIO) -> None:
        self._name = name
        self._stream = stream
        self._buffer = ""
        self._at = 0
        self._line = self._column = 1  # Of the buffer's start.

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            assert space is not None
            self._at = space.end()
            if self._at < len(self._buffer) or not self._read_on():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated") or self._is_near_the_end(error.pos)
                if not (is_open and self._read_on()):
                    raise self._fault(error.pos, cause(error)) from error
            except (ValueError, RecursionError) as error:
                raise self._fault(self._at, cause(error)) from error
            else:
                if not (self._is_near_the_end(end) and self._read_on()):
                    self._at = end
                    return value

    def items(self) -> Iterator[object]:
        """The values of the list that comes next."""
        return (self.value() for _ in self._members("]"))

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. Take each one's value before the next key."""
        for _ in self._members("}"):
            if self.peek() != '"':
                raise self._fault(self._at, "Expecting a name in double quotes")
            key = str(self.value())
            self._take(":")
            yield key

    def line(self) -> int:
        return self._place(self._at)[0]

    def _members(self, closing: str) -> Iterator[None]:
        self._take("[{")
        if self.peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, expected: str) -> str:
        found = self.peek()
        if not found or found not in expected:
            raise self._fault(self._at, f"Expecting {' or '.join(map(repr, expected))}")
        self._at += 1
        return found

    def _is_near_the_end(self, position: int) -> bool:
        return len(self._buffer) - position < _LONGEST_TOKEN

    def _read_on(self) -> bool:
        held = len(self._buffer) - self._at
        if held > LONGEST_RECORD:
            raise too_long(self._name, self.line())
        if more := self._stream.read(min(max(_BLOCK, held), LONGEST_RECORD + 1 - held)):
            self._line, self._column = self._place(self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _place(self, position: int) -> tuple[int, int]:
        if breaks := self._buffer.count("\n", 0, position):
            return self._line + breaks, position - self._buffer.rindex("\n", 0, position)
        return self._line, self._column + position

    def _fault(self, position: int, why: str) -> InvalidInputError:
        line, column = self._place(position)
        return InvalidInputError(
            f"{self._name} is cut off or is not valid JSON (line {line:,}, column {column:,}: {why}). "
            "Repair it, or export it again."
        )


def cause(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg.removesuffix(" at").removesuffix(" starting")
    return "nested too deeply" if isinstance(error, RecursionError) else "a number has too many digits"


def too_long(name: str, line: int) -> InvalidInputError:
    return InvalidInputError(
        f"{name} has a record of over {LONGEST_RECORD:,} characters, at line {line:,}. Split it."
    )
