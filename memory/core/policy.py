"""Every rule that a workspace may change, with its default."""

from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from memory.core.errors import InvalidInputError
from memory.core.mask_patterns import checked_pattern
from memory.core.record import Sensitivity, Tier

LONGEST_LIFETIME = timedelta(days=36_500)
MOST_CANDIDATES = 400

Share = Annotated[float, Field(ge=0, le=1)]
Period = Annotated[timedelta, Field(gt=timedelta(0), le=LONGEST_LIFETIME)]
Depth = Annotated[int, Field(ge=1, le=MOST_CANDIDATES)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Pattern = Annotated[str, Field(max_length=500), AfterValidator(checked_pattern)]

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

T = TypeVar("T")


class Topic(StrEnum):
    LIFETIME = "Lifetime"
    WRITING = "Writing"
    RETRIEVAL = "Retrieval"
    SCORE = "Score"
    GATE = "Evidence gate"
    CHAT_MODEL = "Chat model"
    SUMMARIES = "Summaries"
    REVIEW = "Review"
    FORGETTING = "Forgetting"
    LOGS = "Logs"

    def rule(self, default: T, title: str, description: str) -> T:
        """A field of the policy, with the words that the dashboard shows for it."""
        return Field(default, title=title, description=description, json_schema_extra={"topic": self})


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    short_lifetime: Period = Topic.LIFETIME.rule(6 * _HOUR, "Short tier", "How long passing talk is kept.")
    work_lifetime: Period = Topic.LIFETIME.rule(
        3 * _DAY, "Work tier", "How long dated plans and tool results are kept, unless their task ends first."
    )
    long_lifetime: Period = Topic.LIFETIME.rule(
        90 * _DAY, "Long tier", "How long facts, decisions, preferences, cards and imports are kept."
    )
    high_sensitivity_cap: Period = Topic.LIFETIME.rule(
        24 * _HOUR, "Highly time-sensitive", "The longest life of a price, a version or a status."
    )
    medium_sensitivity_cap: Period = Topic.LIFETIME.rule(
        30 * _DAY, "Somewhat time-sensitive", "The longest life of what goes stale within weeks."
    )
    event_grace: Period = Topic.LIFETIME.rule(
        _DAY, "After an event", "A dated event is kept at least this long past its date."
    )

    scrap_length: Count = Topic.WRITING.rule(
        200, "Scrap length", "Web or tool text with fewer characters than this, and no fact, is refused."
    )
    chunk_tokens: Annotated[int, Field(ge=50, le=800)] = Topic.WRITING.rule(
        400, "Chunk size", "The most tokens in one chunk of a long text."
    )
    mask_patterns: Annotated[tuple[Pattern, ...], Field(max_length=50)] = Topic.WRITING.rule(
        (), "More patterns to mask", "Regular expressions. What one matches is replaced by [secret]."
    )

    candidates: Depth = Topic.RETRIEVAL.rule(
        30, "Candidates", "How many memories the dense search and the keyword search each put forward."
    )
    rerank_depth: Depth = Topic.RETRIEVAL.rule(
        12, "Rerank depth", "How many of the fused candidates are reranked and scored."
    )
    k: Depth = Topic.RETRIEVAL.rule(5, "k", "The most memories given as evidence.")
    token_budget: Count = Topic.RETRIEVAL.rule(2500, "Token budget", "The most tokens given as evidence.")
    keyword_weight: Share = Topic.RETRIEVAL.rule(
        0.6, "Keyword weight", "The keyword search's share of the fused score. The dense search has the rest."
    )
    neighbour_weight: Share = Topic.RETRIEVAL.rule(
        0.5, "Neighbour weight", "How much a message gains from a good match beside it in its conversation."
    )
    rerank_weight: Share = Topic.RETRIEVAL.rule(
        0.5, "Rerank weight", "The reranker's share of relevance. The fused score has the rest."
    )

    freshness_weight: Share = Topic.SCORE.rule(
        0.3, "Freshness weight", "The most of its score that a memory can lose to age."
    )
    confidence_weight: Share = Topic.SCORE.rule(
        0.5, "Confidence weight", "The most of its score that a memory can lose to doubt."
    )
    importance_weight: Share = Topic.SCORE.rule(
        0.2, "Importance weight", "The most of its score that a memory can lose by being unimportant."
    )
    half_life: Period = Topic.SCORE.rule(365 * _DAY, "Half-life", "The age at which freshness has halved.")
    short_half_life: Period = Topic.SCORE.rule(
        7 * _DAY, "Short half-life", "The same for plans, tool results and time-sensitive memories."
    )

    answer_support: Share = Topic.GATE.rule(
        0.5, "Support to answer", "The support that the best evidence needs for the agent to answer."
    )
    unsure_support: Share = Topic.GATE.rule(
        0.25, "Support to search more", "With less than this, the agent says that nothing is close."
    )

    model_reading: bool = Topic.CHAT_MODEL.rule(
        True,
        "Read messages with the chat model",
        "It reads after the rules, at one more call for each message.",
    )
    model_rerank: bool = Topic.CHAT_MODEL.rule(
        False, "Rerank with the chat model", "It grades the finalists too, at one more call for each recall."
    )
    query_expansions: Annotated[int, Field(ge=0, le=5)] = Topic.CHAT_MODEL.rule(
        0, "Query expansions", "How many other wordings of each query it writes, to be searched as well."
    )
    answer_samples: Annotated[int, Field(ge=1, le=7)] = Topic.CHAT_MODEL.rule(
        1, "Answers to compare", "With more than one, each turn shows how far its answers agree."
    )
    model_importance: bool = Topic.CHAT_MODEL.rule(
        False, "Score importance with the chat model", "In place of the rules, at one call for each write."
    )
    model_labels: bool = Topic.CHAT_MODEL.rule(
        True, "Label similar pairs with the chat model", "Its label is still only a proposal."
    )

    summary_turns: Count = Topic.SUMMARIES.rule(
        12, "Summarize after turns", "A background summary is due after this many messages."
    )
    summary_tokens: Count = Topic.SUMMARIES.rule(
        2000, "Summarize after tokens", "It is also due after this many tokens."
    )
    card_importance: Share = Topic.SUMMARIES.rule(
        0.6, "Importance worth a card", "GC puts an expired memory this important on a card."
    )
    card_share: Share = Topic.SUMMARIES.rule(
        0.33, "Card size", "The share of its sources' tokens that an extractive card aims for."
    )

    promotion_quality: Share = Topic.REVIEW.rule(
        0.75, "Quality to promote", "The quality that a memory needs to be proposed for the long tier."
    )
    promotion_references: Count = Topic.REVIEW.rule(
        3, "References to promote", "How often it must also have been cited or given a thumbs-up."
    )
    promotion_hold: Period = Topic.REVIEW.rule(
        14 * _DAY, "Held for review", "A memory in the promotion queue does not expire for this long."
    )
    promote_at_once: bool = Topic.REVIEW.rule(
        False, "Promote without asking", "What qualifies skips the review queue."
    )
    demotion_idle: Period = Topic.REVIEW.rule(
        30 * _DAY,
        "Idle before demotion",
        "A long memory not cited for this long may be proposed for the archive.",
    )
    demotion_quality: Share = Topic.REVIEW.rule(
        0.4, "Quality to demote", "It is proposed only if its quality is under this."
    )

    gc_interval: Period = Topic.FORGETTING.rule(
        10 * _MINUTE, "GC interval", "How often GC runs while the dashboard does."
    )
    trash_kept: Period = Topic.FORGETTING.rule(
        14 * _DAY, "Trash kept", "How long a trashed memory can be restored before it is purged."
    )
    expiry_warning: Period = Topic.FORGETTING.rule(
        7 * _DAY, "Expiry warning", "The notice given before many long memories expire together."
    )
    size_budget: Annotated[int, Field(ge=1)] | None = Topic.FORGETTING.rule(
        None, "Size budget", "The most live tokens for each user. The least valuable memories go first."
    )

    traces_kept: Count = Topic.LOGS.rule(2000, "Traces kept", "How many of the latest recalls are logged.")
    watched_kept: Period = Topic.LOGS.rule(
        7 * _DAY, "Watched searches kept", "How long another tool's searches are logged, with their records."
    )
    hash_queries: bool = Topic.LOGS.rule(
        False, "Keep only a hash of each query", "Such a trace cannot be replayed, or protect its evidence."
    )
    journal_kept: Period = Topic.LOGS.rule(
        14 * _DAY, "Journal kept", "How long a job can be undone, and a refused write looked up."
    )
    history_kept: Period = Topic.LOGS.rule(
        90 * _DAY, "History kept", "How long superseded memories and earlier versions are kept."
    )

    @classmethod
    def rules(cls, topic: Topic) -> list[str]:
        return [name for name, rule in cls.model_fields.items() if rule.json_schema_extra == {"topic": topic}]

    def differences(self) -> dict[str, Any]:
        """What differs from the defaults, as JSON. `model_validate` reverses it."""
        # This is for traces, and a masking pattern may spell out the very words that it hides.
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"mask_patterns"})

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

    def changed(self, /, **values: Any) -> Self:
        """A validated copy with these values."""
        try:
            return self.model_validate(self.model_dump() | values)
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0]
            if first["type"] == "extra_forbidden":
                raise InvalidInputError(
                    f"There is no rule {name!r}. `memloupe policy` lists them."
                ) from error
            reason = first["msg"].removeprefix("Value error, ")
            raise InvalidInputError(f"{name} cannot be {first['input']}. {reason}.") from error
