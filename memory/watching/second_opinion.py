"""How Memloupe would rank another tool's records. They pass through a preview, so nothing is written."""

from dataclasses import dataclass
from datetime import datetime

from memory.core.plan import Change, Group, Job
from memory.core.record import Factuality, Kind, MemoryRecord, Source, SourceType, Tier, new_id
from memory.core.scope import Scope
from memory.core.trace import Candidate, Fate, Gate, Hit, Trace, Verdict
from memory.core.watching import WatchedSearch
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.writing.embedding import Embedding

MOST_JUDGED = 20


@dataclass(frozen=True, slots=True)
class Opinion:
    places: dict[str, Hit]  # By their record's id: our rank, and its support.
    gate: Gate
    degraded: tuple[str, ...]


def second_opinion(
    search: WatchedSearch, store: Store, retriever: Retriever, embedding: Embedding, now: datetime
) -> Opinion | None:
    """None if the query or the records' text is not known."""
    known = {record.id: record.text for record in (*search.returned, *(search.records or ())) if record.text}
    if search.hashed or not (search.call.query and known):
        return None
    alone = Scope(tenant=new_id(), user=search.scope.user)  # So that no memory of ours competes.
    theirs = {new_id(): record_id for record_id in list(known)[:MOST_JUDGED]}
    memories = [_stand_in(id_, known[record_id], alone, now) for id_, record_id in theirs.items()]
    with store.read() as tx:
        plan = tx.plan(Job.REMEMBER, [Group("", tuple(map(Change.create, memories)))], alone, now)
    with retriever.assuming(plan, embedding.vectors(memories)) as recall:
        trace = recall(Request(query=search.call.query, k=len(memories), token_budget=1_000_000), alone)
    # By relevance alone, since their dates are not known.
    scored = sorted(((c.score.relevance, c) for c in trace.candidates if c.score), key=lambda pair: -pair[0])
    places = {theirs[c.memory_id]: Hit(rank, c.support or 0.0) for rank, (_, c) in enumerate(scored, start=1)}
    return Opinion(places, trace.gate, trace.degraded)


def as_trace(search: WatchedSearch) -> Trace:
    """What it returned as evidence, for the code that checks ours. Only an empty result declines."""
    memories = {r.id: _stand_in(r.id, r.text, search.scope, search.at) for r in search.returned}
    return Trace(
        id=search.id,
        scope=search.scope,
        at=search.at,
        query=search.call.query,
        gate=Gate(
            Verdict.ANSWER if memories else Verdict.ASK_USER,
            f"{search.retriever} returned {'some records' if memories else 'nothing'}.",
        ),
        candidates=tuple(
            Candidate(memory_id=memory.id, version=0, length=len(memory.text), fate=Fate.EVIDENCE)
            for memory in memories.values()
        ),
        stage_ms={search.retriever: search.milliseconds},
        memories=memories,
    )


def _stand_in(memory_id: str, text: str, scope: Scope, at: datetime) -> MemoryRecord:
    return MemoryRecord(
        id=memory_id,
        scope=scope,
        text=text,
        kind=Kind.FACT,
        tier=Tier.LONG,
        factuality=Factuality.OBSERVED,
        source=Source(type=SourceType.CHAT),
        occurred_at=at,
        stored_at=at,
        expires_at=None,
        importance=1.0,
        confidence=1.0,
        quality=1.0,
    )
