"""Watch any LangGraph store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, ClassVar

from langgraph.store.base import BaseStore, Op, Result, SearchItem, SearchOp

from memory.core.watching import Call, Record, Watchable
from memory.engine import Engine
from memory.integrations.watched import Outcome, Watcher, text_in
from memory.services.values import WatchedWhyNot

_NAMESPACE = "namespace"


def watch(
    store: BaseStore,
    engine: Engine,
    *,
    user_at: int | None = None,
    text_field: str | None = None,
    name: str = "langgraph",
    tenant: str = "default",
) -> "WatchedStore":
    """Use the result in place of `store`. `user_at` is the place of the user in a namespace, from 0."""
    retriever = LangGraph(store, user_at=user_at, text_field=text_field, name=name)
    return WatchedStore(store, retriever, Watcher(retriever, engine, tenant))


class WatchedStore(BaseStore):
    def __init__(self, store: BaseStore, retriever: "LangGraph", watcher: Watcher) -> None:
        self._store = store
        self._retriever = retriever
        self.watcher = watcher
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with self._logging(ops := list(ops)) as outcome:
            outcome.result = results = self._store.batch(ops)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        with self._logging(ops := list(ops)) as outcome:
            outcome.result = results = await self._store.abatch(ops)
        return results

    def why_not(
        self,
        namespace_prefix: tuple[str, ...],
        *,
        query: str,
        words: str | None = None,
        record_id: str | None = None,
        **arguments: Any,
    ) -> WatchedWhyNot:
        """A record's id is its namespace and its key, joined by "/"."""
        call = _call(SearchOp(namespace_prefix, query=query, **arguments))
        return self.watcher.why_not(call, words, record_id)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_store"), name)

    @contextmanager
    def _logging(self, ops: Sequence[Op]) -> Iterator[Outcome]:
        def read(number: int, op: SearchOp, results: Any) -> tuple[Call, Sequence[Record] | None]:
            return _call(op), None if results is None else self._retriever.read(results[number])

        whole = Outcome()
        with ExitStack() as stack:
            searches = [(n, op) for n, op in enumerate(ops) if isinstance(op, SearchOp) and op.query]
            outcomes = [stack.enter_context(self.watcher.logging(partial(read, *s))) for s in searches[::-1]]
            yield whole
            for outcome in outcomes:
                outcome.result = whole.result


class LangGraph(Watchable):
    """The namespace counts as one more filter."""

    k_argument = "limit"
    hiding_nothing: ClassVar[Mapping[str, Any]] = {"offset": 0}

    def __init__(
        self,
        store: BaseStore,
        *,
        user_at: int | None = None,
        text_field: str | None = None,
        name: str = "langgraph",
    ) -> None:
        super().__init__(name, _NAMESPACE)
        self._store = store
        self._user_at = user_at
        self._text_field = text_field

    def read(self, items: Iterable[SearchItem]) -> list[Record]:
        return [
            Record(
                "/".join((*item.namespace, item.key)),
                text_in(item.value, self._text_field),
                item.score,
                {**item.value, _NAMESPACE: list(item.namespace)},
            )
            for item in items
        ]

    def search(self, call: Call) -> Sequence[Record]:
        arguments = self.arguments(call)
        namespace = arguments.pop("namespace_prefix")
        # A search would otherwise renew what it finds, which is a write.
        return self.read(self._store.search(namespace, query=call.query, refresh_ttl=False, **arguments))

    def records(self, user: str | None, limit: int) -> Sequence[Record] | None:
        listed = self.read(self._store.search((), limit=limit, refresh_ttl=False))
        return [record for record in listed if user is None or self.user_in(record.fields) == user]

    def arguments(self, call: Call) -> dict[str, Any]:
        filters = dict(call.filters)
        namespace = tuple(filters.pop(_NAMESPACE, ()))
        return {"namespace_prefix": namespace, "filter": filters or None, "limit": call.k, **call.options}

    def usual_call(self, query: str, user: str) -> Call:
        """In the user's first namespace. A user with none gets one that holds nothing."""
        if self._user_at is None:
            return _call(SearchOp((), query=query))
        prefix = (*["*"] * self._user_at, user)
        known = self._store.list_namespaces(prefix=prefix, max_depth=len(prefix), limit=1)
        return _call(SearchOp(known[0] if known else prefix, query=query))

    def user_in(self, named: Mapping[str, Any]) -> str | None:
        namespace, place = named.get(_NAMESPACE, ()), self._user_at
        return namespace[place] if place is not None and place < len(namespace) else None


def _call(op: SearchOp) -> Call:
    filters = {**(op.filter or {}), _NAMESPACE: list(op.namespace_prefix)}
    options = {"offset": op.offset} if op.offset else {}
    return Call(query=op.query or "", k=op.limit, filters=filters, options=options)
