"""Asks a watched retriever on Memloupe's own account, and looks for a record in it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.check import has_words
from memory.core.language.terms import terms
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.watching import Call, Record, RetrieverError, Watchable, WatchedSearch
from memory.watching.masking import masked_search, masked_text

DEPTH = 200  # The k of a search that is to find a record wherever it ranks.
MOST_LISTED = 20_000

_SHARED_OPENING = 5  # Letters. The stemmer leaves "allergic" and "allergy" apart.


@dataclass(frozen=True, slots=True)
class Looked:
    matches: Sequence[Record]  # The likeliest first.
    listed: int | None = None  # How many records were read, if that was every one.


def search(retriever: Watchable, call: Call) -> Sequence[Record]:
    with _their_fault(retriever):
        return retriever.search(call)


def timed_search(retriever: Watchable, call: Call, scope: Scope, at: datetime) -> WatchedSearch:
    start = time.perf_counter()
    records = tuple(search(retriever, call))
    milliseconds = (time.perf_counter() - start) * 1000
    return masked_search(
        WatchedSearch(
            id=new_id(),
            scope=scope,
            at=at,
            retriever=retriever.name,
            call=call,
            records=records,
            milliseconds=milliseconds,
        )
    )


def deep(retriever: Watchable, call: Call) -> Call:
    """With no threshold, and as many results as are worth reading."""
    k = None if call.k is None else max(call.k, DEPTH)
    return replace(call, k=k, threshold=None if call.threshold is None else retriever.no_threshold)


def look_for(retriever: Watchable, call: Call, *, words: str | None, record_id: str | None) -> Looked:
    """Nearest first: in what the call returns, further down, among the user's records, and in everyone's."""

    def matching(records: Sequence[Record]) -> list[Record]:
        if words is None:
            return [record for record in records if record.id == record_id]
        wanted = set(terms(words))
        exact = [record for record in records if has_words(record.text, words)]
        return exact or [record for record in records if wanted and _has_all(record.text, wanted)]

    for asked in (call, deep(retriever, call)):
        if matches := matching(search(retriever, asked)):
            return Looked(matches)
    user = retriever.user_in(call.filters)
    for whose in dict.fromkeys((user, None)):
        with _their_fault(retriever):
            listed = retriever.records(whose, MOST_LISTED)
        if matches := matching(listed or ()):
            return Looked(matches)
    if listed is not None and len(listed) < MOST_LISTED:
        return Looked((), len(listed))

    own = {name: value for name, value in call.filters.items() if name == retriever.user_field}
    for filters in (own, {}):
        with suppress(RetrieverError):  # It may insist on a filter.
            wide = replace(deep(retriever, call), query=words or call.query, filters=filters)
            if matches := matching(search(retriever, wide)):
                return Looked(matches)
    return Looked(())


def _has_all(text: str, wanted: set[str]) -> bool:
    found = set(terms(text))
    return all(any(_alike(term, other) for other in found) for term in wanted - found)


def _alike(a: str, b: str) -> bool:
    shared = max(_SHARED_OPENING, len(a) - 2, len(b) - 2)
    return a.isalpha() and a[:shared] == b[:shared]


@contextmanager
def _their_fault(retriever: Watchable) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # It is another program's code, which may raise anything.
        cause = masked_text(f"{type(error).__name__}: {error}", 300)
        raise RetrieverError(f"{retriever.name} failed when Memloupe asked it. {cause}") from error
