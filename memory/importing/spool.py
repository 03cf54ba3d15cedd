"""All that was read from one source. It waits on disk, so that a preview and a write see the same records."""

import pickle
import threading
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from memory.core.export_format import Portable
from memory.core.import_report import Columns, Format, Record, Skip
from memory.importing.items import Broken, Item, Note, Offer

T = TypeVar("T")

_BATCH = 200
_IN_MEMORY = 2**20


class Spool(Generic[T]):
    """A list that is too long to hold. Its file has no name, and goes when the list does."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self._latest: list[T] = []
        self._seeking = threading.Lock()

    def __len__(self) -> int:
        return len(self._starts) * _BATCH + len(self._latest)

    def __iter__(self) -> Iterator[T]:
        for start in self._starts:
            with self._seeking:
                self._file.seek(start)
                batch = pickle.load(self._file)
            yield from batch
        yield from self._latest

    def append(self, value: T) -> None:
        self._latest.append(value)
        if len(self._latest) == _BATCH:
            self._starts.append(self._file.seek(0, 2))
            pickle.dump(self._latest, self._file)
            self._latest = []


class Reading:
    def __init__(
        self, name: str, items: Iterable[Item] = (), on_record: Callable[[int], object] | None = None
    ) -> None:
        """Reads to the end, so a source that is broken anywhere raises here, before anything is written."""
        self.name = name
        self.records: Spool[Record] = Spool()
        self.portables: Spool[Portable] = Spool()
        self.skips: list[Skip] = []
        self.broken: list[Broken] = []
        self.offers: dict[str, Record] = {}
        self.notes: dict[Note, None] = {}
        self.formats: dict[Format, None] = {}
        self.columns: Columns | None = None
        self.users: Counter[str] = Counter()
        self.conversations: set[str] = set()
        self.period: tuple[datetime, datetime] | None = None
        for item in items:
            self._add(item)
            if on_record:
                on_record(len(self) + len(self.skips))

    def __len__(self) -> int:
        return len(self.records) + len(self.portables)

    @property
    def format(self) -> Format:
        return next(iter(self.formats)) if len(self.formats) == 1 else Format.MIXED

    def items(self) -> Iterator[Item]:
        offers, columns = map(Offer, self.offers.values()), filter(None, [self.columns])
        return chain(
            self.formats, self.notes, offers, columns, self.broken, self.skips, self.records, self.portables
        )

    def by_user(self) -> dict[str | None, "Reading"]:
        """One for each user that another tool's records name. What names none is under None."""
        parts: dict[str | None, Reading] = defaultdict(lambda: Reading(self.name, self.formats))
        for item in self.items():
            parts[item.user if isinstance(item, Record) else None]._add(item)
        return dict(parts)

    def only(self, user: str) -> "Reading":
        return Reading(
            self.name,
            (
                Skip(item.where, "it is another user's")
                if isinstance(item, Record) and item.user != user
                else item
                for item in self.items()
            ),
        )

    def with_offers(self) -> "Reading":
        """With what the assistant had saved accepted as it is."""
        return Reading(self.name, (item.record if isinstance(item, Offer) else item for item in self.items()))

    def _add(self, item: Item) -> None:
        match item:
            case Record():
                self.records.append(item)
                self.users.update([item.user] if item.user else [])
                self._place(item.draft.conversation, item.draft.occurred_at)
            case Portable():
                self.portables.append(item)
                self._place(None, item.memory.occurred_at)
            case Skip():
                self.skips.append(item)
            case Broken():
                self.broken.append(item)
            case Offer():
                self.offers.setdefault(item.record.draft.source.record or "", item.record)
            case Note():
                self.notes[item] = None
            case Format():
                self.formats[item] = None
            case Columns():
                self.columns = self.columns or item

    def _place(self, conversation: str | None, time: datetime | None) -> None:
        if conversation:
            self.conversations.add(conversation)
        if time:
            first, last = self.period or (time, time)
            self.period = min(first, time), max(last, time)
