"""Evidence for a question that wants a list, which has no words to search by."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from memory.core.card import CardItem, Section
from memory.core.record import Kind, MemoryRecord, Status, new_id
from memory.core.scope import Scope
from memory.core.text import count_tokens, counted
from memory.core.trace import Candidate, Fate, Filters, Gate, Trace, Verdict, excerpt_of
from memory.retrieval.passage import Passage
from memory.retrieval.scoring import score
from memory.retrieval.stopwatch import Stopwatch
from memory.store.database.store import Transaction
from memory.store.memories.reads import Memories
from memory.understanding.overview import Overview

KIND_OF_SECTION = {
    Section.FACTS: Kind.FACT,
    Section.DECISIONS: Kind.DECISION,
    Section.CONSTRAINTS: Kind.PREFERENCE,
    Section.OPEN_QUESTIONS: Kind.PLAN,
}

_MOST_LISTED = 25
_MOST_READ = 400  # Cards are read only to be narrowed to their items, and many have none to add.
_SOON = timedelta(days=30)


def list_memories(tx: Transaction, question: str, overview: Overview, scope: Scope, at: datetime) -> Trace:
    """The foremost memories that fit the budget, by kind and then by date; or what is due, soonest first."""
    watch, policy, memories = Stopwatch(), tx.policy, tx.memories(scope, at)
    with watch.stage("list"):
        if overview.upcoming:
            due = memories.foremost(Filters(), limit=_MOST_READ, due=overview.period or (at, at + _SOON))
            passages = [Passage(memory) for memory in sorted(due, key=_soonest_first)]
        else:
            passages = [*_originals(memories, overview), *_cards(memories, overview)]
    fates, budget = {}, policy.token_budget
    for number, passage in enumerate(passages[: _MOST_LISTED + 1]):
        tokens = count_tokens(excerpt_of(passage.memory.text, passage.excerpt))
        if number == _MOST_LISTED:
            fates[passage] = Fate.CUT_BY_K
        elif tokens > budget:
            fates[passage] = Fate.CUT_BY_BUDGET
        else:
            fates[passage], budget = Fate.EVIDENCE, budget - tokens
    passages = list(fates) if overview.upcoming else sorted(fates, key=lambda p: _by_kind_and_date(p.memory))
    candidates = [
        Candidate(
            memory_id=passage.id,
            version=passage.memory.version,
            length=len(passage.memory.text),
            fate=fates[passage],
            score=score(passage.memory, 1.0, policy, at),
            excerpt=passage.excerpt,
        )
        for passage in sorted(passages, key=lambda passage: fates[passage] is not Fate.EVIDENCE)
    ]

    if listed := list(fates.values()).count(Fate.EVIDENCE):
        reason = f"An overview: {counted(listed, 'memory', 'memories')}, listed by kind and date."
        gate = Gate(Verdict.ANSWER, reason)
    else:
        gate = Gate(Verdict.ASK_USER, "An overview, and no live memory belongs in it.")
    return Trace(
        id=new_id(),
        scope=scope,
        at=at,
        query=question,
        period=overview.period,
        filters=Filters(kinds=() if overview.upcoming else overview.kinds),
        gate=gate,
        candidates=tuple(candidates),
        stage_ms=watch.stage_ms,
        memories={passage.id: passage.memory for passage in passages},
    )


def _originals(memories: Memories, overview: Overview) -> Iterator[Passage]:
    kinds = overview.kinds or tuple(kind for kind in Kind if kind is not Kind.SUMMARY)
    return map(Passage, memories.foremost(Filters(kinds=kinds), limit=_MOST_LISTED + 1, said=overview.period))


def _cards(memories: Memories, overview: Overview) -> Iterator[Passage]:
    """Each card, narrowed to the items that belong in the list and are no longer there in the original."""
    summaries = memories.foremost(Filters(kinds=(Kind.SUMMARY,)), limit=_MOST_READ)
    cards = [(memory, memory.card) for memory in summaries if memory.card]
    sources = (
        source
        for _, card in cards
        for item in card.items
        if _belongs(item, overview)
        for source in item.sources
    )
    live = {memory.id for memory in memories.by_id(sources).values() if memory.status is Status.LIVE}
    for memory, card in cards:
        lines = zip(re.finditer(r"[^\n]+", memory.text), card.items, strict=True)
        spans = [
            line.span() for line, item in lines if _belongs(item, overview) and live.isdisjoint(item.sources)
        ]
        if spans:
            yield Passage(memory, excerpt=tuple(spans))


def _belongs(item: CardItem, overview: Overview) -> bool:
    in_period = overview.period is None or overview.period[0] <= item.occurred_at < overview.period[1]
    return in_period and (not overview.kinds or KIND_OF_SECTION[item.section] in overview.kinds)


def _soonest_first(memory: MemoryRecord) -> tuple[bool, datetime]:
    return memory.event_at is None, memory.event_at or memory.occurred_at


def _by_kind_and_date(memory: MemoryRecord) -> tuple[int, float, int]:
    return list(Kind).index(memory.kind), -memory.occurred_at.timestamp(), -memory.version
