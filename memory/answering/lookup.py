"""Finds the evidence for a question: a list for an overview, or else a search with one second try."""

from dataclasses import replace
from datetime import datetime

from memory.answering.query_rewrite import Rewrite, Rewriter, speaks_to
from memory.core.policy import MOST_CANDIDATES, Policy
from memory.core.record import Kind, new_id
from memory.core.scope import Scope
from memory.core.trace import Filters, Gate, Trace, Verdict, Wants
from memory.retrieval.listing import list_memories
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.understanding.overview import Overview

_WIDER = 2
_AS_THE_POLICY_SAYS = Request(query="")


def look_up(
    rewriter: Rewriter,
    retriever: Retriever,
    policy: Policy,
    scope: Scope,
    limits: Request = _AS_THE_POLICY_SAYS,
) -> Trace:
    """`limits` gives all but the words. A k that it names is never widened."""
    rewrite = rewriter.first()
    first = _search(rewrite, rewriter.question, retriever, policy, scope, limits)
    if first.verdict is not Verdict.SEARCH_MORE and rewriter.question not in rewriter.tried:
        return first

    k, depth = (min(_WIDER * limit, MOST_CANDIDATES) for limit in (policy.k, policy.rerank_depth))
    wider = replace(limits, k=limits.k or k, rerank_depth=depth)
    second = _search(rewriter.again(rewrite), rewriter.question, retriever, policy, scope, wider)
    return replace(
        second,
        gate=replace(second.gate, reason=f"Searched again, more widely. {second.gate.reason}"),
        stage_ms={stage: ms + first.stage_ms.get(stage, 0.0) for stage, ms in second.stage_ms.items()},
        degraded=tuple(dict.fromkeys(first.degraded + second.degraded)),
    )


def overview_for(
    question: str, overview: Overview, store: Store, retriever: Retriever, scope: Scope, at: datetime
) -> Trace:
    if overview.asked:
        gate = Gate(Verdict.ANSWER, "Questions are listed from the chat log. They are not evidence.")
        asked = Trace(id=new_id(), scope=scope, at=at, query=question, gate=gate, wants=Wants.ASKED)
        return replace(asked, period=overview.period)
    if not overview.advice:
        with store.read() as tx:
            return list_memories(tx, question, overview, scope, at)
    filters = Filters(kinds=(Kind.FACT, Kind.PREFERENCE, Kind.DECISION))
    trace = retriever.recall(Request(query=question, filters=filters), scope)
    reason = "A request for advice needs no proof, so it gets whatever may bear on it."
    return replace(trace, gate=Gate(Verdict.ANSWER, reason)) if trace.evidence else trace


def _search(
    rewrite: Rewrite, question: str, retriever: Retriever, policy: Policy, scope: Scope, limits: Request
) -> Trace:
    request = replace(
        limits, query=rewrite.query, rewordings=rewrite.rewordings, needs=limits.needs or rewrite.needs
    )
    trace = retriever.recall(request, scope)
    if rewrite.borrows and trace.verdict is Verdict.ANSWER:
        trace = _judged_as_follow_up(trace, question, policy.answer_support)
    return replace(trace, degraded=(*trace.degraded, rewrite.problem)) if rewrite.problem else trace


def _judged_as_follow_up(trace: Trace, question: str, enough: float) -> Trace:
    """After a question about the dog, "And my cat?" must not be answered with the dog."""
    if any((item.candidate.support or 0) >= enough and speaks_to(item, question) for item in trace.evidence):
        return trace
    reason = "The evidence matches the earlier message, but not what the follow-up adds to it."
    return replace(trace, gate=replace(trace.gate, verdict=Verdict.SEARCH_MORE, reason=reason))
