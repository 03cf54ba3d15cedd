"""What REST and MCP answer with. A field may be added, but never renamed or removed."""

from datetime import datetime
from typing import Any, Self

from pydantic import AliasPath, BaseModel, ConfigDict, Field, JsonValue

from memory.core import plan, trace
from memory.core.draft import Outcome
from memory.core.record import Kind, SourceType, Tier
from memory.services.values import Stage, WhyNot, as_document


class Result(BaseModel):
    """Only the fields that are named here leave the server, whatever the value that fills them holds."""

    model_config = ConfigDict(from_attributes=True)


class Source(Result):
    type: SourceType
    uri: str | None
    title: str | None
    section: str | None
    speaker: str | None
    digest: str | None = Field(description="For a tool result, the SHA-256 of the raw output.")


class Written(Result):
    outcome: Outcome
    reason: str
    memory_id: str | None
    memory_ids: list[str] = Field(description="More than one when a long text was chunked.")


class Evidence(Result):
    number: int
    memory_id: str
    text: str
    score: float
    kind: Kind
    tier: Tier
    occurred_at: datetime
    expires_at: datetime | None
    source: Source
    metadata: dict[str, JsonValue]
    shared: bool = Field(description="Every user of the tenant recalls it. It is not this user's own.")

    @classmethod
    def of(cls, item: trace.Evidence) -> Self:
        memory = item.memory
        return cls(
            number=item.number,
            memory_id=item.memory_id,
            text=item.text,
            score=item.score,
            kind=memory.kind,
            tier=memory.tier,
            occurred_at=memory.occurred_at,
            expires_at=memory.expires_at,
            source=Source.model_validate(memory.source),
            metadata=dict(memory.metadata),
            shared=memory.shared,
        )


class Background(Result):
    """Something to bear in mind when acting. It is no answer to the query."""

    memory_id: str
    text: str
    occurred_at: datetime = Field(validation_alias=AliasPath("memory", "occurred_at"))
    shared: bool = Field(validation_alias=AliasPath("memory", "shared"))


class Recalled(Result):
    trace_id: str
    verdict: trace.Verdict = Field(description="Only with `answer` is the evidence enough to state as fact.")
    reason: str
    evidence: list[Evidence]
    degraded: list[str] = Field(description="What did not run, and why.")

    @classmethod
    def of(cls, found: trace.Trace, **more: Any) -> Self:
        fields = {
            "trace_id": found.id,
            "verdict": found.verdict,
            "reason": found.gate.reason,
            "evidence": list(map(Evidence.of, found.evidence)),
            "degraded": found.degraded,
        }
        return cls.model_validate(fields | more)


class Skipped(Result):
    memory_ids: list[str]
    reason: str


class Receipt(Result):
    receipt_id: str | None = Field(description="What an undo takes. Null if nothing was written.")
    job: plan.Job
    created: int
    changed: int
    removed: int
    skipped: list[Skipped]

    @classmethod
    def of(cls, receipt: plan.Receipt) -> Self:
        return cls(
            receipt_id=receipt.id,
            job=receipt.job,
            created=receipt.created,
            changed=receipt.changed,
            removed=receipt.removed,
            skipped=list(map(Skipped.model_validate, receipt.skipped)),
        )


class Fix(Result):
    description: str
    memory_ids: list[str] = Field(description="The memories that it would change.")
    policy: dict[str, int | float] = Field(description="The rules that it would change.")
    filters: dict[str, JsonValue] = Field(description="What to ask of the recall instead.")
    side_effects: list[str] = Field(description="What it changes for checks and other recent questions.")


class Explanation(Result):
    memory_id: str
    text: str
    stage: Stage = Field(description="The first that lost it.")
    explanation: str
    advice: str
    fix: Fix | None = Field(description="Proven by running the query again. It has not been made.")

    @classmethod
    def of(cls, answer: WhyNot, **more: Any) -> Self:
        return cls.model_validate(as_document(answer) | more)
