"""What was read from a file, and what became of each record."""

from dataclasses import dataclass

from memory.core.draft import Draft


@dataclass(frozen=True, slots=True)
class Skip:
    where: str  # Such as "line 12".
    reason: str


@dataclass(frozen=True, slots=True)
class Reading:
    format: str
    drafts: tuple[Draft, ...]
    skips: tuple[Skip, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportReport:
    """Each message or chunk in the file is stored, a duplicate, refused by the gate, or skipped unread."""

    receipt_id: str | None  # For undo. None if nothing was written.
    format: str
    stored: int
    duplicates: int
    refusals: tuple[Skip, ...]
    skips: tuple[Skip, ...]

    @property
    def refused(self) -> int:
        return len(self.refusals)

    @property
    def skipped(self) -> int:
        return len(self.skips)
