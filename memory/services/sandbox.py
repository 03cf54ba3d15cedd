"""Trying things out: a sandbox's movable clock, and simulating the policy on a conversation."""

from collections.abc import Callable
from datetime import timedelta

from memory.core.errors import InvalidInputError
from memory.core.scope import Scope
from memory.core.text import Language
from memory.sandbox.simulation import Simulation, demo_script, imported_files, imported_script, simulate
from memory.sandbox.travel import travel
from memory.services.base import Service
from memory.store.settings.sandbox_clock import SandboxClock

OnProgress = Callable[[float], object]  # It is told the share that is done.


class SandboxService(Service):
    def clock_offset(self) -> timedelta | None:
        """How far ahead the clock is. None if this workspace is not a sandbox."""
        clock = self._workspace.clock
        return clock.offset if isinstance(clock, SandboxClock) else None

    def advance_clock(self, by: timedelta) -> None:
        travel(self._workspace, self._clock(), by)

    def reset_clock(self) -> None:
        self._clock().reset()

    def imported_chats(self, scope: Scope) -> dict[str, int]:
        """The files that can be simulated, with the number of messages in each."""
        return imported_files(self._workspace, scope)

    def simulate_import(self, file: str, scope: Scope, progress: OnProgress) -> Simulation:
        return simulate(imported_script(self._workspace, scope, file), self._workspace, progress)

    def simulate_demo(self, language: Language, progress: OnProgress) -> Simulation:
        return simulate(demo_script(language, self._moment()), self._workspace, progress)

    def _clock(self) -> SandboxClock:
        if not isinstance(clock := self._workspace.clock, SandboxClock):
            raise InvalidInputError("Only a sandbox's clock can be moved. Copy this workspace to one first.")
        return clock
