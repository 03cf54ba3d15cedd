"""What differs between the evidence of two recalls."""

from dataclasses import dataclass
from enum import StrEnum

from memory.core.trace import Fate, Trace


class Shift(StrEnum):
    ENTERED = "entered"
    LEFT = "left"
    MOVED = "moved"
    STAYED = "stayed"


@dataclass(frozen=True, slots=True)
class Difference:
    memory_id: str
    before: int | None  # Its number in the evidence.
    after: int | None

    @property
    def shift(self) -> Shift:
        if self.before is None:
            return Shift.ENTERED
        if self.after is None:
            return Shift.LEFT
        return Shift.STAYED if self.before == self.after else Shift.MOVED


def places(trace: Trace) -> dict[str, int]:
    """The evidence numbers, by memory id. Evidence that has since been erased keeps its number."""
    kept = (candidate.memory_id for candidate in trace.candidates if candidate.fate is Fate.EVIDENCE)
    return {memory_id: number for number, memory_id in enumerate(kept, start=1)}


def compare(first: Trace, second: Trace) -> list[Difference]:
    before, after = places(first), places(second)
    return [
        Difference(memory_id, before.get(memory_id), after.get(memory_id)) for memory_id in before | after
    ]
