"""What a fix achieves, or else what a person can do next."""

from collections.abc import Iterator

from memory.analysis.evidence_diff import places
from memory.analysis.replay import policy_of, was_searched
from memory.analysis.why_not.explanations import quoted
from memory.analysis.why_not.lookup import Sought
from memory.analysis.why_not.lost_stage import Standing
from memory.analysis.why_not.result import Fix, Stage
from memory.core.record import Factuality, MemoryRecord, SourceType
from memory.core.scope import SHARED_USER, Scope
from memory.core.text import counted
from memory.core.trace import Trace, Verdict
from memory.core.turn import Turn

_EFFECTS_TOLD = 5
_PUT_AWAY = (Stage.EXPIRED, Stage.TRASHED, Stage.ARCHIVED, Stage.SUPERSEDED)


def instead_of_a_fix(stage: Stage, sought: Sought, trace: Trace, turn: Turn | None) -> str | None:
    """None if a fix is worth looking for."""
    if stage is Stage.RETRIEVED:
        return "It needs no fix."
    if stage is Stage.REPEATS:
        return "It needs no fix: the originals say the same."
    if not sought.text:
        return "It has no text to store. Write it again, with its text."
    if stage in _PUT_AWAY and sought.scope.owner != trace.scope.owner:
        return f"It is shared, so only the user {SHARED_USER} can bring it back."
    if not was_searched(trace):
        return "Ask for it with a direct question."
    if turn and isinstance(sought, MemoryRecord) and sought.factuality is Factuality.GENERATED:
        return "Chat never takes a model's words as evidence. If they are true, say them yourself."
    if trace.hashed:
        return "No fix can be tried, since only a hash of the query was kept. Type the query again."
    if stage is Stage.IGNORED and turn and turn.model:
        return "Retrieval did its part. Ask more directly, or try another chat model."
    had_enough = (trace.gate.support or 0) >= policy_of(trace).answer_support and trace.needs is None
    if stage is Stage.GATED and had_enough and trace.verdict is Verdict.SEARCH_MORE:
        return "It was a follow-up, so ask it as a question that stands alone."
    return None


def needless_now(standing: Standing) -> str:
    outcome = "the reply leads with it" if standing.leads else "the query gives it as evidence"
    return f"It needs no fix now: run again, {outcome}."


def by_hand(standing: Standing) -> str:
    """For when no small change works."""
    if standing.stage in (Stage.OTHER_TASK, Stage.OTHER_AGENT):
        return "Ask where it was stored, or tell the agent the same thing here."
    if standing.stage in _PUT_AWAY:
        return "It cannot simply be brought back, as another memory holds its place. Say it again."
    reword = "Reword it as a plain statement that names what the question asks about"
    if (lead := standing.trace.lead) and not standing.leads:
        return f"{reword}. Or, if {quoted(lead.excerpt)} is wrong, replace that memory with this one."
    return f"{reword}, or ask in the memory's own words."


def what_it_does(fix: Fix, asked: Trace) -> str:
    return " ".join((_for_this_question(fix, asked), *_for_others(fix)))


def _for_this_question(fix: Fix, asked: Trace) -> str:
    numbers, proof = places(fix.proof), fix.proof
    again = "Run again" if proof.scope == asked.scope else f"Asked {_within(proof.scope)}"
    place = f"evidence {numbers[fix.memory_id]} of {len(numbers)}"
    result = f"{again} with this change, the query gives it as {place}"
    if fix.leads:
        return f"{result}, and the reply leads with it."
    if proof.lead:
        return f"{result}, but a quoted reply still leads with {quoted(proof.lead.excerpt)}."
    if fix.answered:  # It was a request for advice.
        return f"{result}."
    return f"{result}, but the gate still gives no answer. {proof.gate.reason}"


def _for_others(fix: Fix) -> Iterator[str]:
    if not (fix.plan or fix.policy):
        return
    if not fix.tried_on:
        yield "There is no check or other recent question to try it on, and it may change other answers."
        return
    others = counted(fix.tried_on, "other question")
    changed = f"{len(fix.side_effects):,} would change" if fix.side_effects else "none would change"
    yield f"It was also tried on {others}, from the checks and the trace log: {changed}."
    yield from fix.side_effects[:_EFFECTS_TOLD]


def provenance(memory: MemoryRecord) -> str:
    """Such as "as web text, by the agent “scout” in the task “trip”"."""
    source = memory.source
    if memory.factuality is Factuality.GENERATED:
        what = "a model's words"
    elif source.type is SourceType.CHAT:
        what = f"the words of {quoted(source.speaker)}" if source.speaker else "the user's own words"
    else:
        what = f"{source.type} text"
    return ", ".join(filter(None, (f"as {what}", _within(memory.scope))))


def _within(scope: Scope) -> str:
    agent = scope.agent and f"by the agent {quoted(scope.agent)}"
    return " ".join(filter(None, (agent, scope.task and f"in the task {quoted(scope.task)}")))
