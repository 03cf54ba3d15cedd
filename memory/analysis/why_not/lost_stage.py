"""Reads from a trace the first stage that lost a memory."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from memory.analysis.replay import policy_of, was_searched
from memory.analysis.why_not.result import Stage
from memory.core.plan import Change, Group, Job
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.trace import Candidate, Evidence, Fate, Filters, Score, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.store.database.preview import store_after
from memory.store.database.store import Store
from memory.store.memories.filter_counts import each_alone


@dataclass(frozen=True, slots=True)
class Standing:
    """How far one memory got in one recall."""

    trace: Trace
    memory: MemoryRecord  # As that recall saw it.
    stage: Stage
    failed_filters: tuple[str, ...] = ()

    @property
    def candidate(self) -> Candidate | None:
        return candidate_in(self.trace, self.memory.id)

    @property
    def policy(self) -> Policy:
        return policy_of(self.trace)

    @property
    def leads(self) -> bool:
        return self.trace.lead is not None and self.trace.lead.memory_id == self.memory.id

    @property
    def newer_values(self) -> list[MemoryRecord]:
        """The memories that the recall took for later values of the same fact, the latest first."""
        own = self.candidate
        if not (own and own.outdated):
            return []
        ahead = takewhile(lambda other: other is not own, self.trace.candidates)
        known = self.trace.memories
        return [known[c.memory_id] for c in ahead if c.memory_id in own.rivals and c.memory_id in known]

    @property
    def is_not_stated(self) -> bool:
        return bool(self.candidate and self.candidate.signals and self.candidate.signals.not_stated)

    def rank_by(self, measure: Callable[[Score], float]) -> int:
        return _rank_by(measure, self.trace, self.memory.id)


def standing_in(trace: Trace, memory: MemoryRecord, store: Store) -> Standing:
    memory = trace.memories.get(memory.id, memory)
    candidate = candidate_in(trace, memory.id)
    if candidate and candidate.fate is not Fate.FILTERED:
        return Standing(trace, memory, _stage_of(candidate, trace))
    fate, failed = _filtering(memory, trace, store)
    if fate:
        return Standing(trace, memory, Stage(fate), failed)
    return Standing(trace, memory, Stage.NOT_A_CANDIDATE if was_searched(trace) else Stage.NOT_SEARCHED)


def quotes_an_answer(turn: Turn) -> bool:
    """Whether its reply is the best evidence in its own words, and not a model's reply or a list."""
    return turn.intent is Intent.LOOKUP and not turn.model


def lead_of(trace: Trace, turn: Turn | None) -> Evidence | None:
    """What the turn's reply led with, or without a turn, what a quoted reply would."""
    first = turn.citations[0].memory_id if turn and turn.citations else None
    return next((item for item in trace.evidence if item.memory_id == first), trace.lead)


def candidate_in(trace: Trace, memory_id: str) -> Candidate | None:
    return next((candidate for candidate in trace.candidates if candidate.memory_id == memory_id), None)


def _filtering(memory: MemoryRecord, trace: Trace, store: Store) -> tuple[Fate | None, tuple[str, ...]]:
    """A trace lists few of the memories that were filtered out, so the same SQL is asked about this one."""
    with store.read() as tx:
        as_it_was = tx.plan(Job.EDIT, [Group("", (Change.create(memory),))], trace.scope, trace.at)
    with store_after(as_it_was, store) as assumed:
        memories = assumed.tx.memories(trace.scope, trace.at)

        def fate_under(filters: Filters) -> Fate | None:
            return memories.fates([memory.id], filters)[memory.id]

        if (fate := fate_under(trace.filters)) is not Fate.FILTERED:
            return fate, ()
        return fate, tuple(name for name, alone in each_alone(trace.filters).items() if fate_under(alone))


def _stage_of(candidate: Candidate, trace: Trace) -> Stage:
    if candidate.fate is Fate.EVIDENCE:
        return Stage.RETRIEVED if trace.verdict is Verdict.ANSWER else Stage.GATED
    if candidate.fate is Fate.NOT_RERANKED:
        return Stage.NOT_A_CANDIDATE
    if candidate.fate is Fate.CUT_BY_K and candidate.fused:
        return _what_moved_it_out(candidate, candidate.fused.rank, trace)
    return Stage(candidate.fate)


def _what_moved_it_out(candidate: Candidate, fused_rank: int, trace: Trace) -> Stage:
    """The stage after which it was never again among the first k."""
    k = policy_of(trace).k
    if _rank_by(lambda score: score.total, trace, candidate.memory_id) <= k:
        return Stage.CUT_BY_K  # Another version of a leading fact took its place.
    if _rank_by(lambda score: score.relevance, trace, candidate.memory_id) <= k:
        return Stage.OUTWEIGHED
    if fused_rank > k:
        return Stage.CUT_BY_K
    return Stage.RERANKED_DOWN if candidate.reranked and candidate.reranked.rank > k else Stage.OUTWEIGHED


def _rank_by(measure: Callable[[Score], float], trace: Trace, memory_id: str) -> int:
    values = {c.memory_id: measure(c.score) for c in trace.candidates if c.score}
    # The sort is stable, so a tie falls as it did in the trace.
    return sorted(values, key=values.__getitem__, reverse=True).index(memory_id) + 1
