"""What the chat formats share: from a message to a record, and from a tree of retries to one thread."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from memory.core.draft import Draft
from memory.core.import_report import Record, Skip
from memory.core.masking import mask_secrets
from memory.core.record import Factuality, Kind, Source, SourceType, Tier
from memory.core.text import clean, fingerprint, shorten
from memory.importing.files import File
from memory.importing.items import Offer, UnreadableRecordError
from memory.importing.json_fields import describe

T = TypeVar("T")

OFF_THE_THREAD = "it is on a branch that an edit or a retry replaced"

_FACTUALITY_OF_ROLE = {"user": Factuality.OBSERVED, "assistant": Factuality.GENERATED}
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Said:
    where: str
    conversation: str
    id: str | None
    role: str
    speaker: str | None
    occurred_at: datetime | None
    text: str
    tags: tuple[str, ...] = ()


class Transcript:
    """Numbers the messages of each conversation, and tells equal ones apart."""

    def __init__(self, file: File, title: str | None = None) -> None:
        self._uri = file.uri
        self._title = shorten(mask_secrets(title or file.name), _LONGEST_NAME)
        self._positions: Counter[str] = Counter()
        self._repeats: Counter[str] = Counter()

    def record(self, said: Said) -> Record:
        # The identity leaves out the file's name and the title, so that a renamed copy adds nothing.
        time = said.occurred_at.isoformat() if said.occurred_at else ""
        identity = fingerprint(
            said.conversation, said.id or "", said.role, said.speaker or "", time, said.text
        )
        # Counting only equal messages, so repairing a skipped line does not renumber those after it.
        record = fingerprint(identity, said.id or str(self._repeats[identity]))
        draft = Draft(
            text=said.text,
            tier=Tier.LONG,
            factuality=_FACTUALITY_OF_ROLE[said.role],
            occurred_at=said.occurred_at,
            conversation=conversation_name(self._title, said.conversation),
            position=self._positions[said.conversation],
            tags=said.tags,
            source=Source(uri=self._uri, title=self._title, speaker=said.speaker, record=record),
        )
        self._positions[said.conversation] += 1
        if said.id is None:
            self._repeats[identity] += 1
        return Record(said.where, draft)

    def thread(
        self, where: str, messages: Iterable[T], read: Callable[[T, str], Said]
    ) -> Iterator[Record | Skip]:
        """One conversation. A message with no time gets that of the one before it, not today's."""
        before = None
        for number, message in enumerate(messages, start=1):
            here = f"{where}, message {number}"
            try:
                entry = read(message, here)
            except UnreadableRecordError as error:
                yield Skip(here, str(error))
            else:
                before = entry.occurred_at or before
                yield self.record(replace(entry, occurred_at=before))


def checked_role(role: str | None) -> str:
    if not role:
        raise UnreadableRecordError('it has no "role"')
    role = "user" if role.lower() == "human" else role.lower()
    if role not in _FACTUALITY_OF_ROLE:
        raise UnreadableRecordError(f"its role is {describe(role)}, not user or assistant")
    return role


def checked_words(text: str) -> str:
    if not (text := clean(text)):
        raise UnreadableRecordError("it has no words")
    return text


def down_to(leaf: str | None, parents: Mapping[str, str | None]) -> list[str]:
    """The ids from the root to this leaf. A parent that is not listed is the root."""
    thread: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in thread:
        thread[leaf] = None
        leaf = parents[leaf]
    return list(reversed(thread))


def place(title: str, where: str) -> str:
    """A conversation, as a report names it."""
    return f"“{shorten(mask_secrets(title), 40)}”" if title else where


def offer(file: File, title: str, text: str, kind: Kind | None = None, at: datetime | None = None) -> Offer:
    source = Source(type=SourceType.DB, uri=file.uri, title=title, record=fingerprint("saved", text))
    draft = Draft(
        text=mask_secrets(text),
        kind=kind,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED,
        occurred_at=at,
        source=source,
    )
    return Offer(Record(title, draft))


def conversation_name(title: str, conversation: str) -> str:
    name = f"{title} · {conversation}"
    if len(name) <= _LONGEST_NAME:
        return name
    # Long names may differ only in the part that is cut.
    digest = fingerprint(name)[:12]
    return shorten(name, _LONGEST_NAME - len(digest)) + digest
