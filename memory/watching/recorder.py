"""Logs watched searches, and checks an answer against what they returned."""

from collections.abc import Iterable, Sequence

from memory.answering.citations import without_markers
from memory.answering.entailment import bears_on, supports
from memory.core.clock import Clock
from memory.core.errors import ModelError
from memory.core.text import sentences
from memory.core.watching import Claim, WatchedSearch
from memory.models.registry import Models
from memory.store.database.store import Store
from memory.store.logs.watched import WatchedLog, drop_watched
from memory.watching.masking import masked_text
from memory.watching.second_opinion import as_trace


def log_searches(
    store: Store, clock: Clock, new: Iterable[WatchedSearch], changed: Iterable[WatchedSearch] = ()
) -> None:
    """They have been masked."""
    now = clock.now()
    with store.write() as tx:
        policy = tx.policy
        for search in new:
            WatchedLog(tx.connection, search.scope).add(search, hashed=policy.hash_queries)
        for search in changed:
            WatchedLog(tx.connection, search.scope).save(search)
        drop_watched(tx.connection, before=now - policy.watched_kept)


def checked_answer(answer: str, searches: Sequence[WatchedSearch], models: Models) -> tuple[Claim, ...]:
    """By words, so that no model slows an exporter. Any of the records may back a sentence."""
    evidence = [item for search in searches for item in as_trace(search).evidence if item.text]
    said = [sentence for sentence in sentences(masked_text(answer)) if not sentence.endswith("?")]
    if not evidence and not all(search.came_back_empty for search in searches):
        return tuple(Claim(sentence, None) for sentence in said)

    def similarity(a: str, b: str) -> float:
        first, second = models.embedder().embed([a, b])
        return float(first @ second)

    def is_supported(claim: str) -> bool | None:
        related = [item for item in evidence if bears_on(item, claim)]
        try:
            groups = (*([item] for item in related), related)
            return bool(related) and any(supports(group, claim, similarity) for group in groups)
        except ModelError:  # Only a claim in another language needs the embedder.
            return None

    return tuple(Claim(sentence, is_supported(without_markers(sentence))) for sentence in said)
