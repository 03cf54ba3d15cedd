"""Moving a sandbox's clock forward."""

from datetime import timedelta

from memory.store.settings.sandbox_clock import SandboxClock
from memory.workspace import Workspace

_STOPS = 12


def travel(sandbox: Workspace, clock: SandboxClock, by: timedelta) -> None:
    """Sizes are recorded on the way, so that their chart shows when each tier drained."""
    start = clock.now()
    with sandbox.store.write() as tx:
        for owner in tx.settings.owners():
            for stop in range(1, _STOPS + 1):
                tx.sizes(owner, start + by * (stop / _STOPS) ** 2).sample(None)
    clock.advance(by)
