"""Where things stand, for an agent that is starting a session. It needs no query and no model."""

from dataclasses import dataclass
from datetime import datetime

from memory.core.record import Factuality, Kind, MemoryRecord
from memory.core.scope import Scope
from memory.store.database.store import Transaction
from memory.store.memories.standing import Standing

_IN_A_SECTION = 10


@dataclass(frozen=True, slots=True)
class Brief:
    """Each section has the newest first, and no memory is in two."""

    instructions: tuple[MemoryRecord, ...]  # What is pinned, and the user's preferences.
    plans: tuple[MemoryRecord, ...]  # Those that are not done.
    decisions: tuple[MemoryRecord, ...]
    latest: tuple[MemoryRecord, ...]
    cut: tuple[str, ...]  # The sections that have more than they show.


def brief_for(tx: Transaction, scope: Scope, at: datetime) -> Brief:
    standing, limit = Standing(tx.connection, scope, at), _IN_A_SECTION + 1
    found = {
        "plans": standing.newest(Kind.PLAN, limit=limit),
        "instructions": standing.instructions(limit=limit),
        "decisions": standing.newest(Kind.DECISION, limit=limit),
        "latest": standing.latest_work(limit=limit),
    }
    sections: dict[str, tuple[MemoryRecord, ...]] = {}
    for name, memories in found.items():
        shown = {memory.id for section in sections.values() for memory in section}
        sections[name] = tuple(memory for memory in memories[:_IN_A_SECTION] if memory.id not in shown)
    return Brief(**sections, cut=tuple(name for name, memories in found.items() if len(memories) == limit))


def basis_of(memory: MemoryRecord) -> str:
    """Who says so, in the words that the MCP tools use."""
    if memory.factuality is Factuality.GENERATED:
        return "inference"
    if memory.factuality is Factuality.QUOTED:
        return "document"
    return memory.source.speaker or ("tool" if memory.kind is Kind.TOOL_RESULT else "user")
