"""What only the MCP tools answer with. A field may be added, but never renamed or removed."""

from datetime import datetime
from typing import Self

from pydantic import Field

from memory.core.record import Kind, MemoryRecord
from memory.server.responses import Background, Recalled, Result
from memory.services.values import basis_of


class Listed(Result):
    memory_id: str
    text: str
    kind: Kind
    basis: str = Field(description="Who says so: user, document, tool, inference, or a speaker's name.")
    occurred_at: datetime
    key: str | None
    done: bool

    @classmethod
    def of(cls, memory: MemoryRecord) -> Self:
        same = {name: getattr(memory, name) for name in ("text", "kind", "occurred_at", "key", "done")}
        return cls(memory_id=memory.id, basis=basis_of(memory), **same)


class Found(Recalled):
    background: list[Background] = Field(description="To bear in mind when acting. It answers nothing.")
    inferences: list[Listed] = Field(description="An agent's own nearest notes. They are not evidence.")


class Listing(Result):
    memories: list[Listed] = Field(description="The newest first.")
    total: int


class Brief(Result):
    instructions: list[Listed] = Field(description="What is pinned, and the user's preferences.")
    plans: list[Listed] = Field(description="Those that are not done.")
    decisions: list[Listed]
    latest: list[Listed] = Field(description="The latest notes, findings and finished plans.")
    cut: list[str] = Field(description="The sections that have more. list_memories gives the rest.")
