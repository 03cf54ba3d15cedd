"""Every rule that a workspace may change, with its default."""

from datetime import timedelta
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from memory.core.errors import InvalidInputError
from memory.core.record import Sensitivity, Tier

LONGEST_LIFETIME = timedelta(days=36_500)
MOST_CANDIDATES = 400

Share = Annotated[float, Field(ge=0, le=1)]
Period = Annotated[timedelta, Field(gt=timedelta(0), le=LONGEST_LIFETIME)]
Depth = Annotated[int, Field(ge=1, le=MOST_CANDIDATES)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # Lifetime
    short_lifetime: Period = timedelta(hours=6)
    work_lifetime: Period = timedelta(days=3)
    long_lifetime: Period = timedelta(days=90)
    high_sensitivity_cap: Period = timedelta(hours=24)
    medium_sensitivity_cap: Period = timedelta(days=30)
    event_grace: Period = timedelta(days=1)

    # Writing
    scrap_length: Count = 200
    chunk_tokens: Annotated[int, Field(ge=50, le=800)] = 400

    # Retrieval
    candidates: Depth = 50
    rerank_depth: Depth = 20
    k: Depth = 5
    token_budget: Count = 2500
    keyword_weight: Share = 0.6
    neighbour_weight: Share = 0.5
    rerank_weight: Share = 0.5

    # Score: each factor runs from 1 minus its weight up to 1
    freshness_weight: Share = 0.3
    confidence_weight: Share = 0.5
    importance_weight: Share = 0.2
    half_life: Period = timedelta(days=365)
    short_half_life: Period = timedelta(days=7)

    # Evidence gate
    answer_support: Share = 0.5
    unsure_support: Share = 0.25

    # Lifecycle
    card_importance: Share = 0.6
    card_share: Share = 0.33
    promotion_quality: Share = 0.75
    promotion_references: Count = 3
    promotion_hold: Period = timedelta(days=14)
    promote_at_once: bool = False
    demotion_idle: Period = timedelta(days=30)
    demotion_quality: Share = 0.4
    summary_turns: Count = 12
    summary_tokens: Count = 2000
    gc_interval: Period = timedelta(minutes=10)
    trash_kept: Period = timedelta(days=14)
    expiry_warning: Period = timedelta(days=7)
    size_budget: Annotated[int, Field(ge=1)] | None = None  # Live tokens for each user.
    model_importance: bool = False
    model_labels: bool = True

    # Logs
    traces_kept: Count = 2000
    journal_kept: Period = timedelta(days=14)
    history_kept: Period = timedelta(days=90)

    def lifetime(self, tier: Tier) -> timedelta:
        return {
            Tier.SHORT: self.short_lifetime,
            Tier.WORK: self.work_lifetime,
            Tier.LONG: self.long_lifetime,
        }[tier]

    def cap(self, sensitivity: Sensitivity) -> timedelta | None:
        return {
            Sensitivity.HIGH: self.high_sensitivity_cap,
            Sensitivity.MEDIUM: self.medium_sensitivity_cap,
        }.get(sensitivity)

    def changed(self, **values: Any) -> Self:
        """A validated copy with these values."""
        try:
            return self.model_validate(self.model_dump() | values)
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0]
            raise InvalidInputError(f"{name} cannot be {first['input']}. {first['msg']}.") from error
