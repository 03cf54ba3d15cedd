"""What an agent's own loop calls around its model and its tools. Each model call is logged as a turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from memory.answering.citations import citations_in
from memory.answering.hook_inputs import Prompt, Statement, Statements, cut_short, messages_in, statements_in
from memory.answering.lookup import look_up, overview_for
from memory.answering.prompt import block_for_an_agent
from memory.answering.query_rewrite import Focus, Rewriter
from memory.answering.reply import Replier
from memory.answering.tool_output import as_bytes, compact, digest_of
from memory.core.arguments import optional
from memory.core.clock import Clock
from memory.core.draft import Draft, Written
from memory.core.errors import InvalidInputError
from memory.core.intake import MAX_TEXT_LENGTH, admitted, admitted_query, masks_by_policy
from memory.core.plan import Receipt
from memory.core.record import Factuality, Kind, Source, SourceType, Tier, new_id
from memory.core.scope import Scope, checked_name
from memory.core.text import count_tokens, shorten
from memory.core.trace import Background, Evidence, Filters, Origin, Trace, Verdict
from memory.core.turn import Citation, Intent, Turn
from memory.lifecycle.forgetting.end_task import plan_end_task
from memory.models.registry import Models
from memory.retrieval.background import BACKGROUND_BUDGET
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.understanding.overview import overview_of
from memory.writing.apply import Applier
from memory.writing.validation import check_type, validated
from memory.writing.writer import Writer, renew

UNNAMED_MODEL = "The agent's model"

_DEFAULT_SCOPE = Scope()
_USUAL_BLOCK = 800  # Tokens. The background gives way so that the block fits, but never wholly.
_LEAST_BACKGROUND = 120
_LONGEST_GOAL = 2_000
_LONGEST_SUMMARY = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefing:
    """What the memory has for one call to a model."""

    id: str  # Of the turn that it opened.
    verdict: Verdict
    reason: str
    block: str  # For the prompt. Empty when there is nothing to tell.
    evidence: tuple[Evidence, ...]  # What the block numbers.
    trace: Trace = field(repr=False)

    @property
    def background(self) -> tuple[Background, ...]:
        """The rest of the block: what to bear in mind, which is no answer."""
        return self.trace.background


@dataclass(frozen=True, slots=True)
class EndedTask:
    written: tuple[Written, ...]  # The outcome, then each key fact.
    receipt: Receipt  # Undoing it brings the working memory back.


class Hooks:
    """None of them calls the chat model, unless the policy has it rate importance or widen queries."""

    def __init__(
        self,
        store: Store,
        models: Models,
        retriever: Retriever,
        writer: Writer,
        applier: Applier,
        clock: Clock,
    ) -> None:
        self._store = store
        self._retriever = retriever
        self._writer = writer
        self._applier = applier
        self._clock = clock
        self._replier = Replier(store, models)

    @masks_by_policy
    def before_llm_call(
        self,
        goal: str,
        subtask: str | None = None,
        constraints: str | Iterable[str] = (),
        *,
        scope: Scope = _DEFAULT_SCOPE,
        conversation: str = "agent",
        has_tools: bool = True,
        k: int | None = None,
        token_budget: int | None = None,
        all_tasks: bool = False,
        tried: str | Iterable[str] = (),
        needs: str | None = None,
        background_budget: int | None = None,
    ) -> Briefing:
        """Search for the subtask, or else the goal. With nothing close, an agent should use its tools.

        If the question is among those `tried`, the search is wider. `needs` is the kind that can answer.
        """
        check_type("scope", scope, Scope)
        conversation = checked_name("conversation", conversation)
        focus = Focus.admitted(
            admitted_query(goal, what="goal"), subtask, _strings("constraints", constraints)
        )
        question = focus.subtask or focus.goal or ""
        limits = Request(
            query="",
            k=k,
            token_budget=token_budget,
            filters=Filters(all_tasks=all_tasks),
            needs=optional(Kind, needs),
        )
        tried = [admitted_query(text, what="query that was tried") for text in _strings("tried", tried)]
        trace = self._search(question, focus, tried, limits, scope)
        evidence, unsure = _given(trace), trace.verdict is Verdict.SEARCH_MORE
        if background_budget is None:
            room = _USUAL_BLOCK - count_tokens(block_for_an_agent(evidence, (), unsure=unsure))
            background_budget = min(max(room, _LEAST_BACKGROUND), BACKGROUND_BUDGET)
        given = [item.memory_id for item in evidence]
        trace = self._retriever.with_background(trace, known=given, budget=background_budget)
        trace = self._retriever.log(replace(trace, origin=Origin.HOOK))
        turn = Turn(
            id=new_id(),
            scope=scope,
            conversation=conversation,
            at=trace.at,
            origin=Origin.HOOK,
            message=question,
            intent=Intent.OVERVIEW if overview_of(question, trace.at) else Intent.LOOKUP,
            verdict=trace.verdict,
            retrieval_ms=trace.total_ms,
            trace=trace,
        )
        with self._store.write() as tx:
            tx.turns(scope).add(turn)
        return Briefing(
            id=turn.id,
            verdict=Verdict.USE_TOOL if has_tools and trace.verdict is Verdict.ASK_USER else trace.verdict,
            reason=trace.gate.reason,
            block=block_for_an_agent(evidence, trace.background, unsure=unsure),
            evidence=evidence,
            trace=trace,
        )

    @masks_by_policy
    def after_tool_call(
        self,
        tool: str,
        output: object,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        source: str | None = None,
        goal: str | None = None,
        summary: str | None = None,
        key: str | None = None,
    ) -> Written:
        """Keep the `summary`, or else the lines that bear on the goal, with a hash of the whole output."""
        check_type("scope", scope, Scope)
        raw, goal = as_bytes(output), goal and shorten(admitted(goal, what="goal"), _LONGEST_GOAL)
        draft = Draft(
            text=admitted(summary, what="summary", limit=_LONGEST_SUMMARY) if summary else compact(raw, goal),
            source=Source(
                type=SourceType.TOOL, uri=source, title=checked_name("tool", tool), digest=digest_of(raw)
            ),
            goal=goal,
            key=key,
        )
        return self._writer.remember(draft, scope, Origin.HOOK)

    @masks_by_policy
    def after_llm_call(
        self,
        briefing: Briefing | str,
        prompt: Prompt,
        answer: str | None,
        *,
        scope: Scope | None = None,
        model: str = UNNAMED_MODEL,
        used_ids: str | Iterable[str] = (),
        decisions: Statements = (),
    ) -> Turn:
        """Record the call that a briefing was for. Only `decisions` become memories, never the answer."""
        if isinstance(briefing, Briefing):
            scope, briefing = scope or briefing.trace.scope, briefing.id
        scope = scope or _DEFAULT_SCOPE
        check_type("scope", scope, Scope)
        used = _strings("used_ids", used_ids)
        drafts = [_vouched(item, Kind.DECISION, scope) for item in statements_in(decisions, "decisions")]
        messages, reply = messages_in(prompt), cut_short(answer or "", MAX_TEXT_LENGTH, "answer")
        model, now = admitted(checked_name("model", model), what="model"), self._clock.now()
        with self._store.read() as tx:
            turn = _unanswered(tx.turns(scope).get(briefing))
            for memory_id in used:
                tx.memories(scope, now).with_shared().get(memory_id)

        evidence = _given(turn.trace) if turn.trace else ()
        sentences = self._replier.checked(reply, evidence)
        citations = _with_used(citations_in(sentences, evidence), used, evidence)
        # Being listed in an overview says nothing of a memory's use.
        cited = [
            c.memory_id for c in citations if c.supported and c.memory_id and turn.intent is Intent.LOOKUP
        ]
        turn = replace(
            turn,
            model=model,
            prompt=messages,
            reply=reply,
            sentences=sentences,
            citations=citations,
            written=tuple(self._writer.remember(draft, scope, Origin.HOOK) for draft in drafts),
            model_ms=max((now - turn.at).total_seconds() * 1000 - turn.retrieval_ms, 0.0),
        )
        with self._store.write() as tx:
            _unanswered(tx.turns(scope).get(turn.id))  # A retry may have come first.
            renew(tx, {*turn.worth_renewing(cited), *used}, scope, now, Origin.HOOK)
            tx.turns(scope).save(turn)
        return turn

    @masks_by_policy
    def task_end(self, outcome: str, key_facts: Statements = (), *, scope: Scope) -> EndedTask:
        """Keep the outcome and the facts for every later task, then trash this one's working memory."""
        check_type("scope", scope, Scope)
        if scope.task is None:
            raise InvalidInputError("There is no task to end. Name one in the scope.")
        if not admitted(outcome, what="outcome"):
            raise InvalidInputError("The outcome is empty. Say how the task ended.")
        # With its question, so that even "Done" is kept, and is found by the task's name.
        ending = _vouched(Statement(text=outcome), Kind.FACT, scope)
        drafts = [replace(ending, context=f"How did the task {scope.task} end?")]
        drafts += [_vouched(item, Kind.FACT, scope) for item in statements_in(key_facts, "key facts")]
        lasting = replace(scope, task=None)
        written = tuple(self._writer.remember(draft, lasting, Origin.HOOK) for draft in drafts)
        # Its cards are picked by rule, so that a task ends even while the endpoint is down.
        with self._store.read() as tx:
            plan = plan_end_task(tx, scope, self._clock.now())
        return EndedTask(written, self._applier.apply(plan, scope, Origin.HOOK))

    def _search(
        self, question: str, focus: Focus, tried: Sequence[str], limits: Request, scope: Scope
    ) -> Trace:
        now = self._clock.now()
        if overview := overview_of(question, now):
            return overview_for(question, overview, self._store, self._retriever, scope, now)
        around = Focus(goal=focus.goal if focus.subtask else None, constraints=focus.constraints)
        rewriter = Rewriter(question, "", (), around, None, tried)
        policy = self._store.policy()
        # A second search goes deeper, but must not double the size of the prompt.
        k = policy.k if limits.k is None else limits.k
        return look_up(rewriter, self._retriever, policy, scope, replace(limits, k=k))


def _strings(name: str, values: str | Iterable[str]) -> tuple[str, ...]:
    check_type(name, values, Iterable)
    strings = (values,) if isinstance(values, str) else tuple(values)
    for value in strings:
        check_type(f"Each of {name}", value, str)
    return strings


def _given(trace: Trace) -> tuple[Evidence, ...]:
    """With nothing close, the best of it could only mislead."""
    return () if trace.verdict is Verdict.ASK_USER else trace.evidence


def _vouched(statement: Statement, kind: Kind, scope: Scope) -> Draft:
    """Checked now, so that a mistake in the last statement leaves the first unwritten."""
    draft = Draft(
        text=statement.text,
        kind=kind,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED if statement.source else Factuality.OBSERVED,
        source=Source(uri=statement.source, title=None if statement.source else scope.task),
        rationale=statement.rationale,
    )
    return validated(draft)


def _unanswered(turn: Turn) -> Turn:
    if turn.origin is not Origin.HOOK or turn.model:
        raise InvalidInputError(
            "That call has been recorded already. Ask before_llm_call for a briefing before each model call."
        )
    return turn


def _with_used(
    citations: Sequence[Citation], used: Sequence[str], evidence: Sequence[Evidence]
) -> tuple[Citation, ...]:
    """Evidence that the caller says was used counts as cited, unless the answer cites it and was checked."""
    checked = {citation.number for citation in citations}
    silent = (item for item in evidence if item.memory_id in used and item.number not in checked)
    return (*citations, *(Citation(item.number, item.memory_id, True) for item in silent))
