"""Watch a retriever that is a plain function."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from functools import update_wrapper
from itertools import islice
from typing import Any

from memory.core.errors import InvalidInputError
from memory.core.watching import Call, Record, Watchable
from memory.engine import Engine
from memory.integrations.watched import Watcher, finished, records_of
from memory.services.values import WatchedWhyNot

_K_NAMES = ("k", "top_k", "limit")


def watch(
    search: Callable[..., Any],
    engine: Engine,
    *,
    records: Callable[[], Iterable[Any]] | None = None,
    user_field: str = "user_id",
    name: str | None = None,
    tenant: str = "default",
) -> "WatchedFunction":
    """`search` takes a query first, and any of `k`, `filters` and `threshold`. `records` lists them all."""
    retriever = Function(search, records=records, user_field=user_field, name=name)
    return WatchedFunction(search, retriever, Watcher(retriever, engine, tenant))


class WatchedFunction:
    def __init__(self, search: Callable[..., Any], retriever: "Function", watcher: Watcher) -> None:
        update_wrapper(self, search, updated=())
        self._search = search
        self._retriever = retriever
        self.watcher = watcher

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def read(found: Any) -> tuple[Call, Sequence[Record] | None]:
            # Reading a generator would use it up.
            records = records_of(found) if isinstance(found, list | tuple) else None
            return self._retriever.call_of(*args, **kwargs), records

        return self.watcher.called(self._search, read, *args, **kwargs)

    def why_not(
        self, query: str, *, words: str | None = None, record_id: str | None = None, **arguments: Any
    ) -> WatchedWhyNot:
        return self.watcher.why_not(self._retriever.call_of(query, **arguments), words, record_id)


class Function(Watchable):
    no_threshold = 0.0

    def __init__(
        self,
        search: Callable[..., Any],
        *,
        records: Callable[[], Iterable[Any]] | None = None,
        user_field: str = "user_id",
        name: str | None = None,
    ) -> None:
        super().__init__(name or getattr(search, "__name__", type(search).__name__), user_field)
        self._search = search
        self._list = records
        self._signature = inspect.signature(search)
        self._takes = self._signature.parameters
        if not self._takes:
            raise InvalidInputError(f"{self.name} takes no query. Watch a function that takes one first.")
        self.k_argument = next((name for name in _K_NAMES if name in self._takes), "k")

    def call_of(self, *args: Any, **kwargs: Any) -> Call:
        bound = self._signature.bind_partial(*args, **kwargs)
        bound.apply_defaults()
        given = dict(bound.arguments)
        query = given.pop(next(iter(self._takes)))
        for name, parameter in self._takes.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                given |= given.pop(name)
        filters = dict(given.pop("filters", None) or {})
        if self.user_field in self._takes and (user := given.pop(self.user_field, None)) is not None:
            filters[self.user_field] = user
        k, threshold = given.pop(self.k_argument, None), given.pop("threshold", None)
        return Call(query=query, k=k, filters=filters, threshold=threshold, options=given)

    def search(self, call: Call) -> Sequence[Record]:
        return records_of(finished(self._search(call.query, **deepcopy(self.arguments(call)))))

    def records(self, user: str | None, limit: int) -> Sequence[Record] | None:
        if self._list is None:
            return None
        listed = records_of(islice(finished(self._list()), limit))
        return [record for record in listed if user is None or self.user_in(record.fields) == user]

    def arguments(self, call: Call) -> dict[str, Any]:
        filters = dict(call.filters)
        user = {self.user_field: filters.pop(self.user_field, None)} if self.user_field in self._takes else {}
        limits = {self.k_argument: call.k, "threshold": call.threshold}
        given = {name: value for name, value in limits.items() if value is not None}
        return (
            user
            | given
            | ({"filters": filters} if filters or "filters" in self._takes else {})
            | dict(call.options)
        )

    def usual_call(self, query: str, user: str) -> Call:
        call = self.call_of(query)
        whose = {self.user_field: user} if {"filters", self.user_field} & self._takes.keys() else {}
        needs_k = call.k is None and self.k_argument in self._takes
        return Call(
            query=query,
            k=5 if needs_k else call.k,
            filters={**call.filters, **whose},
            threshold=call.threshold,
            options=call.options,
        )
