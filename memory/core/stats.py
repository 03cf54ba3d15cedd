"""How much a scope holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from memory.core.record import Tier


@dataclass(frozen=True, slots=True)
class Size:
    count: int = 0
    tokens: int = 0
    bytes: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(self.count + other.count, self.tokens + other.tokens, self.bytes + other.bytes)

    def __sub__(self, other: "Size") -> "Size":
        return Size(self.count - other.count, self.tokens - other.tokens, self.bytes - other.bytes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stats:
    tiers: Mapping[Tier, Size]  # Live memories only.
    awaiting_gc: Size
    superseded: int
    archived: int
    trashed: int

    @property
    def live(self) -> int:
        return sum(size.count for size in self.tiers.values())

    @property
    def tokens(self) -> int:
        return sum(size.tokens for size in self.tiers.values())

    @property
    def expired(self) -> int:
        return self.awaiting_gc.count
