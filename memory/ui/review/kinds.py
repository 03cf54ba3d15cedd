"""How each kind of proposal is named and coloured, in the order that the page lists them."""

from dataclasses import dataclass

from memory.core.plan import Job
from memory.core.record import Tier
from memory.ui import palette


@dataclass(frozen=True, slots=True)
class Look:
    name: str
    effect: str  # What accepting it does.
    outcome: str  # The same afterwards, around a count of `unit`.
    unit: tuple[str, str]
    colour: str

    @property
    def plural(self) -> str:
        return f"{self.name}s"


_MEMORIES = ("memory", "memories")

LOOKS = {
    Job.SUPERSEDE: Look(
        "update",
        "The newer replaces the older",
        "Replaced {}.",
        ("older memory", "older memories"),
        palette.UNSURE,
    ),
    Job.MERGE: Look(
        "duplicate",
        "Merge into one memory",
        "Merged {} of duplicates.",
        ("group", "groups"),
        palette.ACCENT,
    ),
    Job.PROMOTE: Look(
        "promotion", f"Move to the {Tier.LONG} tier", "Promoted {} to the long tier.", _MEMORIES, palette.GOOD
    ),
    Job.DEMOTE: Look("demotion", "Move to the archive", "Archived {}.", _MEMORIES, palette.EXPIRED),
}
