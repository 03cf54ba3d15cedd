"""The hooks, for an agent loop in any language."""

from fastapi import APIRouter
from pydantic import Field, JsonValue

from memory.core.record import Kind
from memory.server.responses import Background, Evidence, Recalled, Receipt, Result, Written
from memory.server.rest.dependencies import Body, Count, Opened, Reply, Scoped
from memory.server.rest.recall import Citation
from memory.services.values import UNNAMED_MODEL, SentMessage, Statement

router = APIRouter(prefix="/hooks", tags=["Hooks"])


class BeforeLlmCall(Body):
    goal: str
    subtask: str | None = Field(None, description="It is what is searched for, if it is given.")
    constraints: tuple[str, ...] = ()
    conversation: str = "agent"
    has_tools: bool = Field(True, description="With nothing close, the verdict is then `use_tool`.")
    k: Count | None = None
    token_budget: Count | None = None
    all_tasks: bool = False
    tried: tuple[str, ...] = Field((), description="Earlier queries. To repeat one gets a wider search.")
    needs: Kind | None = Field(None, description="The kind of evidence without which there is no answer.")
    background_budget: int | None = Field(None, ge=0, description="In tokens. 0 leaves the background out.")


class Briefing(Recalled):
    briefing_id: str
    background: list[Background]
    block: str = Field(description="For the prompt. Empty when there is nothing to tell.")


class AfterToolCall(Body):
    tool: str
    output: JsonValue = Field(description="It is hashed and cut down, and never stored whole.")
    source: str | None = Field(None, description="A URL, a path or a command.")
    goal: str | None = None
    summary: str | None = Field(None, description="Kept in place of the lines that would be picked.")
    key: str | None = Field(None, description="A later result under the same key replaces this one.")


class AfterLlmCall(Body):
    briefing_id: str
    prompt: str | list[SentMessage]
    answer: str | None
    model: str = UNNAMED_MODEL
    used_ids: tuple[str, ...] = ()
    decisions: tuple[str | Statement, ...] = Field(
        (), description="Only those that a person or a check confirmed."
    )


class RecordedCall(Result):
    citations: list[Citation]
    written: list[Written]


class TaskEnd(Body):
    outcome: str
    key_facts: tuple[str | Statement, ...] = ()


class EndedTask(Result):
    written: list[Written] = Field(description="The outcome, then each key fact.")
    receipt: Receipt


@router.post("/before-llm-call")
def before_llm_call(services: Opened, reply: Reply, scope: Scoped, call: BeforeLlmCall) -> Briefing:
    """Get an evidence block and a verdict for one call to a model."""
    briefing = services.hooks.before_llm_call(**dict(call), scope=scope)
    public = Briefing.of(
        briefing.trace,
        briefing_id=briefing.id,
        verdict=briefing.verdict,
        block=briefing.block,
        background=briefing.background,
        evidence=list(map(Evidence.of, briefing.evidence)),
    )
    return reply(briefing, public)


@router.post("/after-tool-call")
def after_tool_call(services: Opened, reply: Reply, scope: Scoped, call: AfterToolCall) -> Written:
    """Keep a compact result, with its source and a hash of the raw output."""
    result = services.hooks.after_tool_call(**dict(call), scope=scope)
    return reply(result, Written.model_validate(result))


@router.post("/after-llm-call")
def after_llm_call(services: Opened, reply: Reply, scope: Scoped, call: AfterLlmCall) -> RecordedCall:
    """Record the prompt and the answer, and renew what was used. Name the briefing's own scope."""
    reported = dict(call)
    turn = services.hooks.after_llm_call(reported.pop("briefing_id"), **reported, scope=scope)
    return reply(turn, RecordedCall.model_validate(turn))


@router.post("/task-end")
def task_end(services: Opened, reply: Reply, scope: Scoped, end: TaskEnd) -> EndedTask:
    """Keep the outcome and the key facts, then trash the working memory of the scope's task."""
    ended = services.hooks.task_end(**dict(end), scope=scope)
    written = list(map(Written.model_validate, ended.written))
    return reply(ended, EndedTask(written=written, receipt=Receipt.of(ended.receipt)))
