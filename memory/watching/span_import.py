"""Turns spans into watched searches. A reranker's or a model's span joins the search before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from memory.core.clock import Clock
from memory.core.errors import MemloupeError
from memory.core.scope import Scope
from memory.core.text import fingerprint
from memory.core.watching import WatchedSearch
from memory.models.registry import Models
from memory.store.database.store import Store
from memory.store.logs.watched import in_otel_trace
from memory.watching.conventions import Answered, Searched, agent_of, read_span, user_of
from memory.watching.masking import masked_search
from memory.watching.otlp import Span
from memory.watching.recorder import checked_answer, log_searches

_MOST_JOINED = 20  # The searches of a trace that a later span is compared with.

# Given a span's user and agent, the scope that it goes in. It raises if the sender may not use them.
Admit = Callable[[str | None, str | None], Scope]


@dataclass(slots=True)
class Received:
    taken: int = 0
    refusals: list[MemloupeError] = field(default_factory=list)  # One for each span.


def import_spans(spans: Sequence[Span], admit: Admit, store: Store, models: Models, clock: Clock) -> Received:
    traces: dict[str, list[Span]] = {}
    for span in sorted(spans, key=lambda span: span.end_ns):
        traces.setdefault(span.trace, []).append(span)
    batch = _Batch(admit, store, models, clock)
    for together in traces.values():
        batch.add(together)
    if batch.new or batch.changed:
        log_searches(store, clock, batch.new.values(), batch.changed.values())
    return batch.received


class _Batch:
    def __init__(self, admit: Admit, store: Store, models: Models, clock: Clock) -> None:
        self._admit = admit
        self._store = store
        self._models = models
        self._now = clock.now()
        self.new: dict[str, WatchedSearch] = {}
        self.changed: dict[str, WatchedSearch] = {}
        self.received = Received()

    def add(self, spans: Sequence[Span]) -> None:
        """The spans of one trace, in the order they ended."""
        users = set(filter(None, map(user_of, spans)))
        shared = users.pop() if len(users) == 1 else None  # Often only the root span names the user.
        known: dict[str, WatchedSearch] | None = None
        for span in spans:
            if (read := read_span(span)) is None:
                continue
            user = user_of(span) or shared
            try:
                scope = self._admit(user, agent_of(span))
            except MemloupeError as error:
                self.received.refusals.append(error)
                continue
            self.received.taken += 1
            known = self._stored(span.trace, scope) if known is None else known
            # A later span that names no user joins the searches of any user whom its sender may name.
            latest = list(islice(reversed(known.values()), _MOST_JOINED))[::-1]
            earlier = (search for search in latest if search.ended_ns <= span.end_ns)
            own = [s for s in earlier if user in (None, s.scope.user) and self._may(s)]
            if search := self._joined(read, own) or self._begun(read, span, scope, known):
                is_stored = search.id in known and search.id not in self.new
                known[search.id] = (self.changed if is_stored else self.new)[search.id] = search

    def _stored(self, trace: str, scope: Scope) -> dict[str, WatchedSearch]:
        with self._store.read() as tx:
            return {search.id: search for search in in_otel_trace(tx.connection, trace, scope.tenant)}

    def _may(self, search: WatchedSearch) -> bool:
        try:
            return self._admit(search.scope.user, search.scope.agent) == search.scope
        except MemloupeError:
            return False

    def _joined(self, read: Searched | Answered, earlier: Sequence[WatchedSearch]) -> WatchedSearch | None:
        if not earlier:
            return None
        last = earlier[-1]
        if isinstance(read, Answered):
            searches = [search for search in earlier if search.scope.user == last.scope.user]
            return replace(last, answer=checked_answer(read.text, searches, self._models), tokens=read.tokens)
        if read.reranked is None:
            return None
        reranker = masked_search(replace(last, records=read.records, reranked=read.reranked))
        given = {record.id for record in (*(reranker.records or ()), *reranker.returned)}
        fed_it = (s for s in reversed(earlier) if any(record.id in given for record in s.records or ()))
        return next((replace(search, reranked=reranker.reranked) for search in fed_it), None)

    def _begun(
        self, read: Searched | Answered, span: Span, scope: Scope, known: dict[str, WatchedSearch]
    ) -> WatchedSearch | None:
        search_id = fingerprint(repr(scope.owner).encode().hex(), span.trace, span.id)[:32]
        if isinstance(read, Answered) or search_id in known:  # An exporter may send a span again.
            return None
        search = WatchedSearch(
            id=search_id,
            scope=scope,
            at=self._now,
            retriever=read.retriever,
            call=read.call,
            records=None if span.failed else read.records,
            reranked=read.reranked,
            milliseconds=max(span.end_ns - span.start_ns, 0) / 1e6,
            error=str(span.attributes.get("error.type") or "an error") if span.failed else None,
            otel_trace=span.trace,
            ended_ns=span.end_ns,
        )
        return masked_search(search)
