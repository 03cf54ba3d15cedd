"""A sandbox's clock. Its offset is in the store, so every process that opens the sandbox sees one time."""

from datetime import datetime, timedelta

from memory.core.clock import Clock
from memory.store.database.store import Store


class SandboxClock:
    def __init__(self, store: Store, real: Clock) -> None:
        self._store = store
        self._real = real

    def now(self) -> datetime:
        return self._real.now() + self.offset

    @property
    def offset(self) -> timedelta:
        with self._store.read() as tx:
            return tx.settings.read().clock_offset or timedelta(0)

    def advance(self, by: timedelta) -> None:
        with self._store.write() as tx:
            tx.settings.set_clock_offset((tx.settings.read().clock_offset or timedelta(0)) + by)

    def reset(self) -> None:
        with self._store.write() as tx:
            tx.settings.set_clock_offset(timedelta(0))


def clock_of(store: Store, real: Clock) -> Clock:
    """Only a sandbox gets a clock that can be moved, so a demo can never expire real memories."""
    with store.read() as tx:
        is_sandbox = tx.settings.read().clock_offset is not None
    return SandboxClock(store, real) if is_sandbox else real
