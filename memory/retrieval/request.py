"""What a recall is asked for."""

from dataclasses import dataclass, field
from datetime import datetime

from memory.core.policy import Policy
from memory.core.record import Kind
from memory.core.trace import Filters, Origin


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """None means the policy's value, and for `at`, now."""

    query: str
    rewordings: tuple[str, ...] = ()  # They widen the search. Evidence is judged by the query alone.
    filters: Filters = field(default_factory=Filters)
    needs: Kind | None = None  # The kind of evidence without which the gate does not answer.
    k: int | None = None
    rerank: bool | None = None
    rerank_depth: int | None = None
    token_budget: int | None = None
    at: datetime | None = None
    policy: Policy | None = None  # In place of the stored one, to try a change.
    origin: Origin = Origin.PYTHON

    @property
    def overrides(self) -> dict[str, int]:
        limits = {"k": self.k, "token_budget": self.token_budget, "rerank_depth": self.rerank_depth}
        return {name: limit for name, limit in limits.items() if limit is not None}
