"""Memloupe as a LangGraph store. It needs the extra: pip install 'memloupe[langgraph]'."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import count, islice, takewhile
from typing import Any

from anyio import to_thread
from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
    validate_op_namespace,
)

from memory.client import Client
from memory.core.errors import InvalidInputError
from memory.core.intake import MAX_QUERY_LENGTH
from memory.core.policy import MOST_CANDIDATES
from memory.core.record import MemoryRecord
from memory.core.scope import SHARED_USER, Scope
from memory.core.text import clean
from memory.engine import Engine
from memory.integrations.langgraph_filters import fits, matches, where_for
from memory.integrations.langgraph_items import as_arguments, as_item, memory_key, namespace_label

_DEFAULT_SCOPE = Scope()
_PAGE = 200
_ANY_SIZE = 1_000_000  # Tokens. A store's search is limited by its count alone.

Found = tuple[MemoryRecord, SearchItem]


class MemloupeStore(BaseStore):
    """Each item is a memory of `scope`. A search with a query is a recall, and leaves a trace.

    With `user_at`, the label at that place in a namespace, counted from 0, is the item's user.
    """

    supports_ttl = True

    def __init__(
        self,
        memory: Engine | Client,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        user_at: int | None = None,
        ttl: TTLConfig | None = None,
    ) -> None:
        if not isinstance(memory, Engine | Client):
            raise InvalidInputError(
                "Give MemloupeStore an Engine or a Client. Both serve its async calls too."
            )
        self._memory = memory
        self._scope = scope
        self._user_at = user_at
        self.ttl_config = ttl

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, the reads see none of the batch's writes."""
        for op in (ops := list(ops)):
            validate_op_namespace(op)
        results = [self._read(op) for op in ops]
        for put in {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values():
            self._write(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await to_thread.run_sync(self.batch, ops)

    def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                found = list(islice(self._stored(op.namespace, op.key), 1))
                items = self._used(found, refresh=op.refresh_ttl)
                return Item(**{name: getattr(items[0], name) for name in Item.__slots__}) if items else None
            case SearchOp():
                wanted = op.offset + op.limit
                found = self._recalled(op, wanted) if clean(op.query or "") else self._listed(op, wanted)
                return self._used(found[op.offset :], refresh=op.refresh_ttl)
            case ListNamespacesOp():
                return self._namespaces(op)
        return None

    def _write(self, op: PutOp) -> None:
        scope, old = self._scope_of(op.namespace), next(self._stored(op.namespace, op.key), None)
        if op.value is None:
            if old:
                self._memory.forget(old[0].id, scope=scope)
            return
        written = self._memory.remember(
            **as_arguments(op, old[1].created_at if old else None),
            scope=scope,
            key=memory_key(op.namespace, op.key),
            kind="fact",
            source_type="db",
            pinned=op.ttl is None,
            ttl=None if op.ttl is None else timedelta(minutes=op.ttl),
        )
        if written.memory_id is None:
            raise InvalidInputError(f"The item was not stored. {written.reason}")
        kept = self._memory.get(written.memory_id, scope=scope).metadata
        if (kept.get("namespace"), kept.get("key")) != (namespace_label(op.namespace), op.key):
            self._memory.forget(written.memory_id, scope=scope)
            raise InvalidInputError(
                "The item's namespace or key looks like a secret, so it would be masked and could not be "
                "found again. Use another."
            )

    def _stored(self, namespace: tuple[str, ...], key: str) -> Iterator[Found]:
        """One for each chunk of its text."""
        scope = self._scope_of(namespace)
        for memory in self._memory.find(scope=scope, key=memory_key(namespace, key)):
            if memory.scope == scope and (item := as_item(memory)):
                yield memory, item

    def _listed(self, op: SearchOp, wanted: int | None) -> list[Found]:
        """The latest first."""
        scope, where = self._scope_of(op.namespace_prefix), where_for(op.namespace_prefix, op.filter or {})

        def memories() -> Iterator[tuple[MemoryRecord, None]]:
            for offset in count(0, _PAGE):
                page = self._memory.find(scope=scope, where=where, limit=_PAGE, offset=offset)
                yield from ((memory, None) for memory in page)
                if len(page) < _PAGE:
                    return

        return list(islice(_matching(memories(), scope, op.filter), wanted))

    def _recalled(self, op: SearchOp, wanted: int) -> list[Found]:
        scope, where = self._scope_of(op.namespace_prefix), where_for(op.namespace_prefix, op.filter or {})
        query, k = (op.query or "").strip()[:MAX_QUERY_LENGTH], min(max(wanted, 1), MOST_CANDIDATES)
        while True:
            trace = self._memory.recall(query, scope=scope, where=where, k=k, token_budget=_ANY_SIZE)
            found = list(_matching(((item.memory, item.score) for item in trace.evidence), scope, op.filter))
            # Several chunks may be one item's, and a filter may remove more than SQL did.
            if len(found) >= wanted or len(trace.evidence) < k or k == MOST_CANDIDATES:
                return found[:wanted]
            k = min(4 * k, MOST_CANDIDATES)

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        pattern = next((each.path for each in conditions if each.match_type == "prefix"), ())
        prefix = tuple(takewhile(lambda label: label != "*", pattern))
        every = {item.namespace for _, item in self._listed(SearchOp(prefix), None)}
        fitting = {found[: op.max_depth] for found in every if all(fits(found, each) for each in conditions)}
        return sorted(fitting)[op.offset : op.offset + op.limit]

    def _used(self, found: list[Found], *, refresh: bool) -> list[SearchItem]:
        for memory, item in found if refresh else ():
            if memory.ttl and not memory.pinned:
                chunks = self._stored(item.namespace, item.key) if memory.source.chunk else [(memory, item)]
                for chunk, _ in chunks:
                    self._memory.update(chunk.id, scope=chunk.scope, ttl=memory.ttl)
        return [item for _, item in found]

    def _scope_of(self, namespace: tuple[str, ...]) -> Scope:
        if self._user_at is None:
            return self._scope
        if len(namespace) <= self._user_at or namespace[self._user_at] == SHARED_USER:
            raise InvalidInputError(
                f"This store keeps users apart, so label {self._user_at} of a namespace, counted from 0, "
                f"must name one. {namespace!r} does not."
            )
        return replace(self._scope, user=namespace[self._user_at])


def _matching(
    scored: Iterable[tuple[MemoryRecord, float | None]], scope: Scope, filter_: dict[str, Any] | None
) -> Iterator[Found]:
    seen: set[str | None] = set()
    for memory, score in scored:
        if memory.scope == scope and memory.key not in seen and (item := as_item(memory, score)):
            seen.add(memory.key)
            if all(matches(item.value.get(name), wanted) for name, wanted in (filter_ or {}).items()):
                yield memory, item
