"""Other tools' retrievers: logging their searches, and asking them again."""

from collections.abc import Sequence
from dataclasses import replace

from memory.core.errors import InvalidInputError
from memory.core.intake import masks_by_policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.watching import Call, Record, Watchable, WatchedSearch
from memory.services.base import Service
from memory.store.logs.watched import WatchedLog
from memory.store.memories.rows import could_be_id
from memory.watching.asking import timed_search
from memory.watching.masking import masked_search
from memory.watching.otlp import decode_spans
from memory.watching.recorder import log_searches
from memory.watching.second_opinion import Opinion, second_opinion
from memory.watching.span_import import Admit, Received, import_spans
from memory.watching.why_not import WatchedWhyNot, why_not
from memory.workspace import Workspace


class WatchService(Service):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._attached: dict[str, Watchable] = {}

    def attach(self, retriever: Watchable) -> None:
        """Let this process ask it. Logged searches are matched to it by its name."""
        self._attached[retriever.name] = retriever

    def attached(self) -> dict[str, Watchable]:
        return dict(self._attached)

    def names(self, scope: Scope) -> list[str]:
        """Of the retrievers that the user has searched, the latest first, and then of the other attached."""
        with self._store.read() as tx:
            return list(dict.fromkeys((*WatchedLog(tx.connection, scope).retrievers(), *self._attached)))

    def get(self, search_id: str, scope: Scope) -> WatchedSearch | None:
        with self._store.read() as tx:
            return WatchedLog(tx.connection, scope).get(search_id) if could_be_id(search_id) else None

    def latest(self, name: str, scope: Scope, *, limit: int) -> list[WatchedSearch]:
        with self._store.read() as tx:
            return WatchedLog(tx.connection, scope).latest(name, limit)

    @masks_by_policy
    def log(
        self,
        name: str,
        call: Call,
        records: Sequence[Record] | None,
        scope: Scope,
        *,
        milliseconds: float,
        error: str | None = None,
    ) -> None:
        search = WatchedSearch(
            id=new_id(),
            scope=scope,
            at=self._moment(),
            retriever=name,
            call=call,
            records=None if records is None else tuple(records),
            milliseconds=milliseconds,
            error=error,
        )
        log_searches(self._store, self._workspace.clock, [masked_search(search)])

    @masks_by_policy
    def receive_spans(self, body: bytes, admit: Admit, *, as_json: bool) -> Received:
        """Log the searches in an OTLP export request."""
        spans = decode_spans(body, as_json=as_json)
        return import_spans(spans, admit, self._store, self._workspace.models, self._workspace.clock)

    def call_like_the_last(self, retriever: Watchable, query: str, scope: Scope) -> Call:
        """With the arguments that the user's last search had, or else with the retriever's defaults."""
        last = self.latest(retriever.name, scope, limit=1)
        if last and not last[0].otel_trace:
            return replace(last[0].call, query=query)
        return retriever.usual_call(query, scope.user)

    @masks_by_policy
    def ask(self, retriever: Watchable, call: Call, scope: Scope) -> WatchedSearch:
        """Nothing is logged."""
        if not call.query.strip():
            raise InvalidInputError("The query is empty. Type some words.")
        return timed_search(retriever, call, scope, self._moment())

    @masks_by_policy
    def why_not(
        self, retriever: Watchable, call: Call, *, words: str | None = None, record_id: str | None = None
    ) -> WatchedWhyNot:
        return why_not(retriever, call, words=words, record_id=record_id)

    def second_opinion(self, search: WatchedSearch) -> Opinion | None:
        workspace = self._workspace
        return second_opinion(search, self._store, workspace.retriever, workspace.embedding, self._moment())
