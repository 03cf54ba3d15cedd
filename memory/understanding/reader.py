"""What every reader of messages does."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from memory.core.message import Message
from memory.core.reading import Reading

MESSAGES_BEFORE = 6  # How many earlier messages a reader is given.


class Reader(Protocol):
    def read(self, message: str, before: Sequence[Message], said_at: datetime) -> Reading:
        """One entry for each sentence, in order. A reader stores nothing, and never fails."""
        ...
