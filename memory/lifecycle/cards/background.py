"""Plans the summaries that are made in the background. They change no lifetime."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from memory.core.language.patterns import normalise
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards.extractive import summaries
from memory.store.database.store import Transaction
from memory.store.memories.unsummarised import Backlog, Episode
from memory.understanding import cues

LULL = timedelta(minutes=2)  # So that a burst of decisions gives one card, and not one each.
LONGEST_WAIT = timedelta(minutes=30)  # An agent that never pauses is summarised all the same.


def plan_due_summaries(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    """A card for each episode that has grown long or reached a milestone, and has since gone quiet."""
    backlog, policy = Backlog(tx.connection, scope, at), tx.policy
    episodes = backlog.episodes()
    # Earlier runs have seen the older turns and milestones, and reading them again would slow every run.
    lately = at - policy.short_lifetime
    turns = backlog.turns_since(lately) if episodes else {}
    news = backlog.news(lately) if episodes else []

    groups = []
    for episode in episodes:
        taken = [t for t in turns.get((episode.scope, episode.conversation), ()) if t > episode.first_at]
        is_busy = at - max([episode.last_at, *taken]) < LULL and at - episode.first_at < LONGEST_WAIT
        trigger = None if is_busy else _length(episode, len(taken), policy) or _milestone(episode, news)
        if trigger is None:
            continue
        for summary in summaries(backlog.memories_of(episode), policy, at):
            reason = f"Summarises {counted(len(summary.sources), 'memory', 'memories')} after {trigger}"
            groups.append(Group(reason, (Change.create(summary.card),), relies_on=summary.sources))
    return tx.plan(Job.SUMMARIZE, groups, scope, at)


def _length(episode: Episode, later_turns: int, policy: Policy) -> str | None:
    turns = max(episode.memories, 1 + later_turns)
    if turns >= policy.summary_turns:
        return counted(turns, "turn")
    return counted(episode.tokens, "token") if episode.tokens >= policy.summary_tokens else None


def _milestone(episode: Episode, news: Sequence[MemoryRecord]) -> str | None:
    for memory in (memory for memory in news if _is_part_of(episode, memory)):
        if memory.kind in (Kind.DECISION, Kind.PREFERENCE):
            return f"a {memory.kind}"
        if cues.ERROR.found_in(normalise(memory.text)):
            return "an error"
    return None


def _is_part_of(episode: Episode, memory: MemoryRecord) -> bool:
    # A preference is stored with no task, whichever task it came up in.
    same_task = memory.scope.task == episode.scope.task or memory.kind is Kind.PREFERENCE
    same_thread = (memory.scope.agent, memory.conversation) == (episode.scope.agent, episode.conversation)
    return same_task and same_thread and memory.stored_at >= episode.first_at
