"""Routes that recall, answer, learn, and explain a miss."""

from fastapi import APIRouter
from pydantic import AwareDatetime, Field, JsonValue

from memory.core.metadata import comparisons
from memory.core.record import Factuality, Kind, Tier
from memory.core.trace import TRUSTED, Filters, Origin
from memory.server.responses import Explanation, Recalled, Result, Written
from memory.server.rest.dependencies import Body, Count, Opened, Reply, Scoped, Seconds, period
from memory.server.rest.plans import Kept
from memory.services.values import Request, SentMessage, checked_tags

router = APIRouter(tags=["Asking"])


class Search(Body):
    """Null means the policy's value. An empty list allows anything."""

    query: str
    k: Count | None = None
    token_budget: Count | None = None
    rerank: bool | None = None
    kinds: tuple[Kind, ...] = ()
    tiers: tuple[Tier, ...] = ()
    factualities: tuple[Factuality, ...] = TRUSTED
    tags: tuple[str, ...] = Field((), description="A memory needs all of them.")
    where: dict[str, JsonValue] = Field(
        {}, description='On metadata: {"channel": "email", "total": {"gte": 100}}. Also in, ne, gt, lt, lte.'
    )
    since: AwareDatetime | None = Field(None, description="It occurred at this time or later.")
    until: AwareDatetime | None = Field(None, description="It occurred before this time.")
    max_age_seconds: Seconds | None = None
    all_tasks: bool = False

    def request(self) -> Request:
        filters = Filters(
            kinds=self.kinds,
            tiers=self.tiers,
            factualities=self.factualities,
            tags=checked_tags(self.tags),
            where=comparisons(self.where),
            since=self.since,
            until=self.until,
            max_age=period(self.max_age_seconds),
            all_tasks=self.all_tasks,
        )
        return Request(
            query=self.query,
            filters=filters,
            k=self.k,
            token_budget=self.token_budget,
            rerank=self.rerank,
            origin=Origin.REST,
        )


class Miss(Search):
    """Give either `memory_id` or `words`."""

    memory_id: str | None = None
    words: str | None = Field(None, description="Some of its words. They also find a write that was refused.")


class ExplainedMiss(Explanation):
    plan_id: str | None = Field(description="Applying it makes the fix's changes to memories.")


class Question(Body):
    message: str
    conversation: str = "default"
    goal: str | None = None
    subtask: str | None = None
    constraints: tuple[str, ...] = ()


class Citation(Result):
    number: int
    memory_id: str | None = Field(description="Null when the number names no evidence.")
    supported: bool


class Answer(Recalled):
    turn_id: str
    text: str
    model: str | None = Field(description="Null when the reply quotes memory.")
    problem: str | None = Field(description="Why the chat model's answer is missing.")
    citations: list[Citation]
    written: list[Written]


class Conversation(Body):
    messages: str | list[SentMessage] = Field(description="Chat Completions messages, or one user message.")
    conversation: str = "default"


class Learned(Result):
    read: int = Field(description="How many of the user's messages were new.")
    known: int = Field(description="How many had been learned before, and were passed over.")
    written: list[Written]
    forgotten: list[str] = Field(description="The memories that went to the trash because the user asked.")
    problems: list[str] = Field(description="Why a model could not help with the reading.")


@router.post("/recall")
def recall(services: Opened, reply: Reply, scope: Scoped, search: Search) -> Recalled:
    """Search without renewing anything."""
    result = services.retrieval.recall(search.request(), scope)
    return reply(result, Recalled.of(result))


@router.post("/ask")
def ask(services: Opened, reply: Reply, scope: Scoped, question: Question) -> Answer:
    """Take one chat turn: remember what the message states, and answer what it asks from evidence."""
    turn = services.chat.ask(**dict(question), scope=scope, origin=Origin.REST)
    assert turn.trace is not None
    answer = Answer.of(
        turn.trace,
        turn_id=turn.id,
        text=turn.text,
        model=turn.model,
        problem=turn.problem,
        citations=turn.citations,
        written=turn.written,
    )
    return reply(turn, answer)


@router.post("/learn")
def learn(services: Opened, reply: Reply, scope: Scoped, sent: Conversation) -> Learned:
    """Remember what the user says in a conversation, without replying. Only new messages are read."""
    result = services.chat.learn(**dict(sent), scope=scope, origin=Origin.REST)
    return reply(result, Learned.model_validate(result))


@router.post("/why-not")
def why_not(services: Opened, reply: Reply, scope: Scoped, kept: Kept, miss: Miss) -> ExplainedMiss:
    """Say why a search does not return a memory, and what would fix that. It changes nothing."""
    answer = services.why_not.explain(miss.request(), scope, memory_id=miss.memory_id, words=miss.words)
    plan = answer.fix.plan if answer.fix else None
    return reply(answer, ExplainedMiss.of(answer, plan_id=kept.add(plan) if plan else None))
