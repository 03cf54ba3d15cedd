"""Suggests changes that might get a memory past the stage that lost it. The prover then tries them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from memory.analysis.why_not.explanations import LISTED_FILTERS, quoted, tokens_of, weak_factors
from memory.analysis.why_not.fix_steps import Amend, Refilter, Retune, Step
from memory.analysis.why_not.lost_stage import Standing
from memory.analysis.why_not.result import Stage
from memory.core.lifetime import expiry
from memory.core.plan import Change, Job
from memory.core.policy import MOST_CANDIDATES
from memory.core.record import MemoryRecord, Stance, Status
from memory.core.text import written_date
from memory.core.trace import Candidate, Fate
from memory.lifecycle.forgetting.restore import plan_restore
from memory.store.database.store import Transaction
from memory.store.memories.chunks import Chunks
from memory.store.memories.past_states import Hindsight
from memory.store.memories.retention import Retention
from memory.writing.card_quotes import withdraw
from memory.writing.edits import replacements

Remedy = Sequence[Step]  # One kind of change, in growing sizes.

# Past these, one memory's fix would spoil every other recall.
MOST_K = 20
MOST_DEPTH = 100

_SHARES = [step / 20 for step in range(21)]
_CANDIDATES_STEP = 10
_RELATED = 0.2  # The cosine below which two sentences have no topic in common.
_DAY = timedelta(days=1)
_LONGEST_QUESTION = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Remedies:
    tx: Transaction
    standing: Standing
    memory: MemoryRecord  # As it is stored now.
    now: datetime
    zone: tzinfo
    in_chat: bool  # Chat has no filters to change.

    def __iter__(self) -> Iterator[Remedy]:
        """The remedies that address the cause come first."""
        match self.standing.stage:
            case Stage.OTHER_TASK:
                if not self.in_chat:
                    yield [Refilter("search all of the user's tasks", (("all_tasks", True),))]
                yield self._shared("task")
            case Stage.OTHER_AGENT:
                yield self._shared("agent")
            case Stage.EXPIRED | Stage.TRASHED | Stage.ARCHIVED:
                yield self._revived()
            case Stage.SUPERSEDED:
                yield self._reinstated()
            case Stage.FILTERED if not self.in_chat:
                yield self._admitted()
            case Stage.NOT_A_CANDIDATE:
                yield from self._searched_deeper()
            case _:
                if candidate := self.standing.candidate:
                    yield from self._for_a_finalist(candidate)

    def _for_a_finalist(self, candidate: Candidate) -> Iterator[Remedy]:
        stage, policy = self.standing.stage, self.standing.policy
        support = math.floor((candidate.support or 0) * 100) / 100
        if self.standing.is_not_stated:  # Its score is zero, so nothing else can help.
            yield self._as_a_statement()
            return
        if stage is Stage.RERANKED_DOWN:
            yield _lowered("rerank_weight", policy.rerank_weight)
        is_outranked = stage in (Stage.OUTWEIGHED, Stage.IGNORED)
        weak = (
            [name for name, *_ in weak_factors(self.standing) if name != "currency"] if is_outranked else []
        )
        if is_outranked:
            raised = dict.fromkeys((*weak, "importance"))
            yield from (self._raised(name) for name in raised if name != "freshness")
        if stage is Stage.IGNORED:  # One memory is a smaller thing to change than every recall.
            yield self._given_the_question(candidate)
        yield from (_lowered(f"{name}_weight", getattr(policy, f"{name}_weight")) for name in weak)
        if candidate.fate is Fate.CUT_BY_K:
            yield _each("k", range(policy.k + 1, MOST_K + 1))
        if stage is Stage.CUT_BY_BUDGET:
            yield _each("token_budget", self._budgets(candidate))
            return
        if stage is not Stage.IGNORED:
            yield self._given_the_question(candidate)
        if stage is Stage.GATED and policy.unsure_support <= support < policy.answer_support:
            yield [Retune("answer_support", support)]
        yield self._in_place_of_newer_values()

    def _searched_deeper(self) -> Iterator[Remedy]:
        policy, candidate = self.standing.policy, self.standing.candidate
        if candidate and candidate.fused:
            yield _each("rerank_depth", range(candidate.fused.rank, MOST_DEPTH + 1)[:_CANDIDATES_STEP])
            yield _lowered("keyword_weight", policy.keyword_weight)
            yield _each("keyword_weight", (share for share in _SHARES if share > policy.keyword_weight))
        else:
            first = policy.candidates + _CANDIDATES_STEP
            yield _each("candidates", range(first, MOST_CANDIDATES + 1, _CANDIDATES_STEP))

    def _budgets(self, candidate: Candidate) -> range:
        """Token budgets to try, from just enough for it and the evidence above it, to enough for all."""
        trace = self.standing.trace
        finalists = [c for c in trace.candidates if c.score]
        tokens = {c.memory_id: tokens_of(c, trace.memories[c.memory_id]) for c in finalists}
        ahead = (c for c in finalists[: finalists.index(candidate)] if c.fate is Fate.EVIDENCE)
        least = sum(tokens[c.memory_id] for c in (*ahead, candidate))
        return range(max(least, self.standing.policy.token_budget + 1), sum(tokens.values()) + 1)

    def _admitted(self) -> Remedy:
        memory, trace = self.standing.memory, self.standing.trace
        values: dict[str, Any] = {}
        clauses = []
        for name in self.standing.failed_filters:
            if name == "tags":
                values[name] = tuple(tag for tag in trace.filters.tags if tag in memory.tags)
                clauses.append("stop asking for the tags that it lacks")
            elif name == "max_age":
                days = (trace.at - memory.occurred_at) // _DAY + 1
                values[name] = days * _DAY
                clauses.append(f"allow an age of {days:,} d")
            elif name == "where":
                met = tuple(each for each in trace.filters.where if each.holds(memory.metadata))
                values[name] = met
                clauses += [f"stop asking for {each}" for each in trace.filters.where if each not in met]
            elif name not in LISTED_FILTERS:
                values[name] = None
                clauses.append(f"leave out {name}")
            else:
                own = getattr(memory, LISTED_FILTERS[name])
                values[name] = (*getattr(trace.filters, name), own)
                clauses.append(f"also allow the {LISTED_FILTERS[name]} {own}")
        return [Refilter(", and ".join(clauses), tuple(values.items()))]

    def _shared(self, field: str) -> Remedy:
        memory = self.memory
        scope = replace(memory.scope, task=None) if field == "task" else replace(memory.scope, agent=None)
        alike = Retention(self.tx.connection, scope, self.now).same_text_or_key(replace(memory, scope=scope))
        if any(other.scope == scope for other in alike):
            return []  # It would be a duplicate there, or a second value under one key.
        chunks = Chunks(self.tx.connection, scope, self.now).of_the_same_text(memory)
        changes = (Change.edit(c, scope=scope) for c in chunks if c.scope == memory.scope)
        return [Amend(f"share it with all of the user's {field}s", tuple(changes))]

    def _revived(self) -> Remedy:
        memory, at = self.memory, self.standing.trace.at
        plan = plan_restore(self.tx, memory.scope, self.now, memory_ids=[memory.id])
        changes = {change.memory.id: change for change in plan.changes()}
        if memory.id not in changes and memory.status is not Status.LIVE:
            return []
        revived = changes[memory.id].memory if memory.id in changes else memory
        if revived.expires_at and revived.expires_at <= at:  # The recall is for a future time.
            revived = replace(revived, expires_at=at + _DAY)
        changes[memory.id] = Change(memory, revived)
        relies_on = tuple(other for group in plan.groups for other in group.relies_on)
        verb, job = ("keep", Job.EDIT) if memory.status is Status.LIVE else ("restore", Job.RESTORE)
        return [Amend(f"{verb} it{self._until(revived)}", tuple(changes.values()), job, relies_on)]

    def _reinstated(self) -> Remedy:
        memory = self.memory
        line = Hindsight(self.tx.connection, memory.scope, self.now).replacements(memory)
        # A merge, or a document in chunks, stands for more than this one memory.
        one_for_one = all(len(m.supersedes) == 1 for m in line) and not any(
            m.source.chunk or m.card for m in (memory, *line)
        )
        if not line or not one_for_one or (current := line[-1]).status is Status.SUPERSEDED:
            return []
        expires_at = expiry(replace(memory, stored_at=self.now), self.tx.policy, start=self.now)
        back = Change.edit(
            memory,
            status=Status.LIVE,
            retired_at=None,
            expires_at=None if memory.pinned else expires_at,
            supersedes=(*memory.supersedes, current.id),
        )
        retired = withdraw([current], Status.SUPERSEDED, self.tx.memories(memory.scope, self.now), self.now)
        # Without this, the chain of replacements would form a loop.
        unlinked = Change.edit(line[0], supersedes=())
        description = f"make it the current version again, in place of {quoted(current.text)}"
        return [Amend(description, (back, *retired, unlinked), Job.SUPERSEDE)]

    def _raised(self, signal: str) -> Remedy:
        own = getattr(self.memory, signal)
        return [
            Amend(
                f"raise its {signal} from {own:.2f} to {share:.2f}",
                (Change.edit(self.memory, **{signal: share}),),
            )
            for share in _SHARES
            if share > own
        ]

    def _given_the_question(self, candidate: Candidate) -> Remedy:
        memory, question, signals = self.memory, self.standing.trace.query, candidate.signals
        # Any memory could be forced through the gate, so leave out one that has nothing to do with it.
        is_related = signals and (signals.coverage > 0 or (signals.cosine or 0) >= _RELATED)
        if not is_related or memory.card or len(question) > _LONGEST_QUESTION or self.tx.policy.hash_queries:
            return []
        if question in (memory.context or ""):
            return []
        context = " ".join(filter(None, (memory.context, question)))
        description = f"note on the memory that it answers {quoted(question)}"
        return [Amend(description, (Change.edit(memory, context=context),))]

    def _as_a_statement(self) -> Remedy:
        if self.memory.stance is Stance.STATED:
            return []
        return [Amend("mark it as a statement", (Change.edit(self.memory, stance=Stance.STATED),))]

    def _in_place_of_newer_values(self) -> Remedy:
        memories = self.tx.memories(self.memory.scope, self.now)
        newer = list(memories.by_id(memory.id for memory in self.standing.newer_values).values())
        # A card or a longer text says other things too, which would be lost with it.
        if not newer or any(memory.card or memory.key_spans for memory in newer):
            return []
        changes = replacements([(memory, self.memory) for memory in newer], memories, self.now)
        wrong = " and ".join(quoted(memory.text) for memory in newer)
        return [Amend(f"make it the current value, in place of {wrong}", changes, Job.SUPERSEDE)]

    def _until(self, memory: MemoryRecord) -> str:
        return f" until {written_date(memory.expires_at.astimezone(self.zone))}" if memory.expires_at else ""


def _each(name: str, values: Iterable[float]) -> Remedy:
    return [Retune(name, value) for value in values]


def _lowered(name: str, weight: float) -> Remedy:
    return _each(name, (share for share in reversed(_SHARES) if share < weight))
