"""Finds a memory of any status, or a refused write, from some of its words."""

from datetime import datetime

from memory.core.intake import admitted_query
from memory.core.language.terms import content_words
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.interface import Index
from memory.index.sparse import query_vector
from memory.retrieval.matching import share_found, vocabulary
from memory.store.database.store import Store
from memory.store.memories.past_states import Hindsight, RefusedWrite

Sought = MemoryRecord | RefusedWrite

_READ = 50
_MOST_WORDS = 20


def find(words: str, scope: Scope, store: Store, index: Index, now: datetime) -> list[Sought]:
    """The best match first. It searches by keyword, since the search by meaning may be what failed."""
    words = admitted_query(words, what="text to look for")
    index.catch_up()
    ids = [id_ for id_, _ in index.nearest(scope, query_vector(words), limit=_READ)]
    with store.read() as tx:
        stored = tx.memories(scope, now).with_shared().by_id(ids)
        typed = (content_words(words) or words.split())[:_MOST_WORDS]
        refused = Hindsight(tx.connection, scope, now).refusals_with(typed, limit=_READ)
    # The same text may have been refused many times.
    distinct = {refusal.text: refusal for refusal in reversed(refused)}
    found: list[Sought] = [*(stored[id_] for id_ in ids if id_ in stored), *reversed(distinct.values())]
    return sorted(found, key=lambda sought: _likeness(words, sought), reverse=True)


def shared_words(words: str, text: str) -> float:
    has = vocabulary(text)
    return sum(share_found(word, has) for word in content_words(words))


def _likeness(words: str, sought: Sought) -> tuple[bool, bool, float]:
    typed, text = words.casefold(), sought.text.casefold()
    searched = sought.keyword_text if isinstance(sought, MemoryRecord) else sought.text
    return typed == text, typed in text, shared_words(words, searched)
