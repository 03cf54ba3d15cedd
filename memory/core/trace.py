"""The result of a recall: every candidate, with its rank, score and fate at each stage."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from memory.core.arguments import check_period, checked_time
from memory.core.errors import InvalidInputError
from memory.core.metadata import Comparison, comparisons
from memory.core.policy import Policy
from memory.core.record import Factuality, Kind, MemoryRecord, Tier
from memory.core.scope import Scope
from memory.core.text import Span

TRUSTED = (Factuality.OBSERVED, Factuality.QUOTED)


class Verdict(StrEnum):
    ANSWER = "answer"
    SEARCH_MORE = "search_more"
    ASK_USER = "ask_user"
    USE_TOOL = "use_tool"  # Only a hook gives it, in place of ASK_USER. A trace never has it.


class Origin(StrEnum):
    """How a recall was asked for."""

    PYTHON = "python"
    CLI = "cli"
    CHAT = "chat"
    HOOK = "hook"
    REST = "rest"
    MCP = "mcp"
    WATCHED = "watched"  # Another tool's search. A trace never has it.


class Wants(StrEnum):
    """How many answers a question wants, and which."""

    ONE = "one"
    ALL = "all"
    COUNT = "count"
    FIRST = "first"
    LAST = "last"
    EARLIER = "earlier"  # The value before the current one.
    ASKED = "asked"  # The user's own questions, from the chat log.


class Timing(StrEnum):
    """How a memory stands to the period that a question names."""

    WITHIN = "within"
    SOON_AFTER = "soon_after"  # It names no time, and was said just after the period.
    OUTSIDE = "outside"


class Fate(StrEnum):
    """Where a candidate ended: as evidence, or at the first stage that lost it."""

    EVIDENCE = "evidence"
    OTHER_TASK = "other_task"
    OTHER_AGENT = "other_agent"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    TRASHED = "trashed"
    FILTERED = "filtered"
    NOT_RERANKED = "not_reranked"
    REPEATS = "repeats"  # A card whose matching items are there in the original.
    CUT_BY_K = "cut_by_k"
    CUT_BY_BUDGET = "cut_by_budget"


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """What a recall may return, beyond its scope. An empty tuple allows anything."""

    kinds: tuple[Kind, ...] = ()
    tiers: tuple[Tier, ...] = ()
    factualities: tuple[Factuality, ...] = TRUSTED
    tags: tuple[str, ...] = ()  # A memory needs all of them.
    max_age: timedelta | None = None
    all_tasks: bool = False
    where: tuple[Comparison, ...] = ()  # On its metadata. A memory needs all of them.
    since: datetime | None = None  # It occurred at this time or later.
    until: datetime | None = None  # It occurred before this time.
    key: str | None = None

    def __post_init__(self) -> None:
        check_period("maximum age", self.max_age)
        given: object = self.where
        if isinstance(given, Mapping):  # As a caller writes it.
            object.__setattr__(self, "where", comparisons(given))
        for name in ("since", "until"):
            object.__setattr__(self, name, checked_time(name, getattr(self, name)))
        if self.since and self.until and self.since > self.until:
            raise InvalidInputError("since is later than until, so nothing could match. Swap them.")


@dataclass(frozen=True, slots=True)
class Hit:
    """A candidate's place in one stage. Ranks start at 1."""

    rank: int
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """The factors that set the final rank, each from 0 to 1."""

    relevance: float
    freshness: float
    confidence: float
    importance: float
    currency: float = 1.0  # Below 1 when a newer memory answers the same question.

    @property
    def total(self) -> float:
        return self.relevance * self.freshness * self.confidence * self.importance * self.currency


@dataclass(frozen=True, slots=True, kw_only=True)
class Signals:
    """What a candidate's support is worked out from."""

    cosine: float | None = None  # Of its closest sentence. None without an embedder.
    logit: float | None = None  # None without a reranker.
    # The share of the question's words that it has. Words that few candidates have count for more.
    coverage: float
    other_language: bool  # So few words can be shared.
    lacks_answer: bool  # The question wants a time or an amount, and it has none.
    lacks_topic: bool  # It lacks a name or a number that the question gives.
    unknown_name: bool = False  # The question gives a name that no candidate has.
    # From 0 to 1: how far it is from naming what the question is about, even by a synonym.
    subject_gap: float = 0.0
    contrast: float = 0.0  # The same, for the one word in which the question differs from it: cat and dog.
    wrong_subject: bool  # It is about someone or something that the question does not name.
    not_stated: bool = False  # It is a question, a supposition or someone else's words, so it has no support.
    states_attribute: bool = False  # Only in traces stored by earlier releases.


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """One memory's way through the stages. It holds no memory text, so a stored trace holds none."""

    memory_id: str
    version: int
    length: int  # Of its text.
    fate: Fate
    dense: Hit | None = None
    keyword: Hit | None = None
    sources: Mapping[str, Hit] = field(default_factory=dict, hash=False)  # Any others that found it, by name.
    fused: Hit | None = None
    reranked: Hit | None = None
    score: Score | None = None
    support: float | None = None  # From 0 to 1, and comparable between queries: what the gate reads.
    signals: Signals | None = None
    excerpt: tuple[Span, ...] = ()  # The parts of a long text that match. Empty means all of it.
    sentence: Span | None = None  # In a text of several, the one that matches best.
    context: tuple[Span, ...] = ()  # The items of a card that help to read those that match.
    rivals: tuple[str, ...] = ()  # The finalists that give another value for the same fact.
    alongside: tuple[str, ...] = ()  # The finalists that answer together with it, and stand as well.
    chained: bool = False  # Its support is that of a chain: itself and the one alongside, read together.
    timing: Timing | None = None  # None if the question names no period.
    period: tuple[datetime, datetime] | None = None  # The one that its own words name, where that matters.

    @property
    def outdated(self) -> bool:
        """Whether one of its rivals is newer."""
        return bool(self.rivals) and self.score is not None and self.score.currency < 1


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    speaker: str | None
    occurred_at: datetime


@dataclass(frozen=True, slots=True)
class Evidence:
    number: int
    memory: MemoryRecord
    candidate: Candidate

    @property
    def memory_id(self) -> str:
        return self.memory.id

    @property
    def text(self) -> str:
        """What the model is given: a card's matching items and their context, or any other memory whole."""
        spans = self.candidate.excerpt + self.candidate.context if self.memory.card else ()
        return excerpt_of(self.memory.text, spans)

    @property
    def excerpt(self) -> str:
        return excerpt_of(self.memory.text, self.candidate.excerpt)

    @property
    def sentence(self) -> str:
        """The sentence that matches best."""
        span = self.candidate.sentence
        return self.memory.text[span[0] : span[1]] if span else self.quotes[0].text

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """The matching words, each with who said them and when."""
        return self._quoted(self.excerpt)

    @property
    def quotes_in_context(self) -> tuple[Quote, ...]:
        return self._quoted(self.text) if self.memory.card else self.quotes

    @property
    def score(self) -> float:
        return self.candidate.score.total if self.candidate.score else 0.0

    def _quoted(self, text: str) -> tuple[Quote, ...]:
        memory = self.memory
        if memory.card is None:
            return (Quote(text, memory.source.speaker, memory.occurred_at),)
        by_line = {item.line: item for item in memory.card.items}
        items = (by_line[line] for line in text.split("\n"))
        return tuple(Quote(item.quote, item.speaker, item.occurred_at) for item in items)


@dataclass(frozen=True, slots=True)
class BackgroundItem:
    """How a trace stores a `Background`. Like a candidate, it holds no memory text."""

    memory_id: str
    version: int
    length: int
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Background:
    """Something to bear in mind when acting. The gate never sees it, so it is never an answer."""

    memory: MemoryRecord
    span: Span | None = None  # One sentence of a long text, or one line of a card.

    @property
    def memory_id(self) -> str:
        return self.memory.id

    @property
    def text(self) -> str:
        text, card = excerpt_of(self.memory.text, (self.span,) if self.span else ()), self.memory.card
        return next((item.quote for item in card.items if item.line == text), text) if card else text


@dataclass(frozen=True, slots=True)
class Gate:
    verdict: Verdict
    reason: str
    support: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Trace:
    id: str
    scope: Scope
    at: datetime
    query: str
    rewordings: tuple[str, ...] = ()  # Searched beside the query.
    period: tuple[datetime, datetime] | None = None  # That the query names: its start, and the instant after.
    wants: Wants = Wants.ONE
    filters: Filters = field(default_factory=Filters)
    origin: Origin = Origin.PYTHON
    hashed: bool = False  # The query and its rewordings are only hashes, as the policy asked.
    policy: Mapping[str, Any] = field(default_factory=dict)  # `Policy.differences`, overrides included.
    overrides: Mapping[str, int] = field(default_factory=dict)  # The limits that the caller chose.
    needs: Kind | None = None  # The kind of evidence without which the gate would not answer.
    rerank: bool = True  # False if the caller switched it off.
    gate: Gate
    candidates: tuple[Candidate, ...] = ()  # Best first; those that a filter removed come last.
    background_items: tuple[BackgroundItem, ...] = ()
    stage_ms: Mapping[str, float] = field(default_factory=dict)
    degraded: tuple[str, ...] = ()  # What did not run, and why.
    memories: Mapping[str, MemoryRecord] = field(default_factory=dict, repr=False)

    @property
    def verdict(self) -> Verdict:
        return self.gate.verdict

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        chosen = (candidate for candidate in self.candidates if candidate.fate is Fate.EVIDENCE)
        return tuple(
            Evidence(number, self.memories[candidate.memory_id], candidate)
            for number, candidate in enumerate(chosen, start=1)
            if candidate.memory_id in self.memories  # An old trace can outlive a memory.
        )

    @property
    def answers(self) -> tuple[Evidence, ...]:
        """The evidence that a reply may lead with, best first."""
        enough = Policy.model_validate(self.policy).answer_support

        def will_do(candidate: Candidate) -> bool:
            # An update seldom echoes the question, so it need not have the support of what it follows.
            return (candidate.support or 0) >= enough or bool(candidate.rivals or candidate.alongside)

        return tuple(item for item in self.evidence if will_do(item.candidate)) or self.evidence[:1]

    @property
    def lead(self) -> Evidence | None:
        """What a quoted reply leads with. None if the gate gives no answer."""
        return next(iter(self.answers), None) if self.verdict is Verdict.ANSWER else None

    @property
    def background(self) -> tuple[Background, ...]:
        kept = (item for item in self.background_items if item.memory_id in self.memories)
        return tuple(Background(self.memories[item.memory_id], item.span) for item in kept)

    @property
    def cut_short(self) -> bool:
        """Whether the query wants all of something, and more may qualify than the evidence holds."""
        group = [c for c in self.candidates if c.alongside and self.wants in (Wants.ALL, Wants.COUNT)]
        judged = [candidate for candidate in self.candidates if candidate.score]
        unread = len(group) >= len(judged) - 1 and any(c.fate is Fate.NOT_RERANKED for c in self.candidates)
        return bool(group) and (unread or any(candidate.fate is not Fate.EVIDENCE for candidate in group))

    @property
    def total_ms(self) -> float:
        return sum(self.stage_ms.values())


def excerpt_of(text: str, spans: tuple[Span, ...]) -> str:
    return "\n".join(text[start:end] for start, end in spans) if spans else text
