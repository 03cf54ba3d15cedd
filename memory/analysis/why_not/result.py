"""The result of "Why not?": the stage that lost a memory, and the fix."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pydantic_core import to_jsonable_python

from memory.core.plan import Plan
from memory.core.trace import Trace


class Stage(StrEnum):
    """Where a memory can be lost, in the order that it would meet them."""

    REFUSED = "refused"
    NOT_YET_STORED = "not_yet_stored"
    OTHER_TASK = "other_task"
    OTHER_AGENT = "other_agent"
    EXPIRED = "expired"
    TRASHED = "trashed"
    ARCHIVED = "archived"
    SUPERSEDED = "superseded"
    FILTERED = "filtered"
    NOT_SEARCHED = "not_searched"  # Chat took the message for a statement, or answered it with a list.
    REPEATS = "repeats"  # A card whose originals are live.
    NOT_A_CANDIDATE = "not_a_candidate"
    RERANKED_DOWN = "reranked_down"
    OUTWEIGHED = "outweighed"
    CUT_BY_K = "cut_by_k"
    CUT_BY_BUDGET = "cut_by_budget"
    GATED = "gated"
    IGNORED = "ignored"  # It was evidence, and the reply leads with another or does not cite it.
    RETRIEVED = "retrieved"  # It was not lost.


@dataclass(frozen=True, slots=True, kw_only=True)
class Fix:
    """Changes that together put the memory in the evidence. They have not been applied."""

    description: str
    memory_id: str  # A refused text gets its id from the plan.
    plan: Plan | None = field(default=None, repr=False)
    policy: Mapping[str, float] = field(default_factory=dict)  # By field of the policy.
    filters: Mapping[str, Any] = field(default_factory=dict)  # By argument of `Engine.recall`.
    answered: bool  # False if the gate would still give no answer, or a quoted reply would pass it over.
    proof: Trace = field(repr=False)  # The query, run again as if they had been made.
    tried_on: int = 0  # How many saved checks and other recent questions were run with them too.
    side_effects: tuple[str, ...] = ()  # What they change for those, in sentences.

    @property
    def leads(self) -> bool:
        """Whether a quoted reply would then lead with the memory."""
        return self.proof.lead is not None and self.proof.lead.memory_id == self.memory_id


@dataclass(frozen=True, slots=True, kw_only=True)
class WhyNot:
    memory_id: str
    text: str
    stage: Stage
    explanation: str
    fix: Fix | None
    advice: str  # What the fix achieves, or else what to do next.
    trace: Trace = field(repr=False)  # The recall that is explained.


def as_document(answer: WhyNot) -> dict[str, object]:
    """As JSON. Programs rely on it, so a field may be added but never renamed or removed."""
    fix = answer.fix
    return {
        "memory_id": answer.memory_id,
        "text": answer.text,
        "stage": answer.stage,
        "explanation": answer.explanation,
        "advice": answer.advice,
        "fix": fix
        and {
            "description": fix.description,
            "memory_ids": [change.memory.id for change in fix.plan.changes()] if fix.plan else [],
            "answered": fix.answered,
            "tried_on": fix.tried_on,
            "side_effects": list(fix.side_effects),
            "policy": dict(fix.policy),
            "filters": to_jsonable_python(fix.filters),
        },
    }
