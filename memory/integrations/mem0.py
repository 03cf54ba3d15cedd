"""Watch a mem0 `Memory` or `AsyncMemory`. mem0 itself is never imported here."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar

from memory.core.watching import Call, Record, Watchable
from memory.engine import Engine
from memory.integrations.watched import Watcher, finished, record_of, records_of
from memory.services.values import WatchedWhyNot

_OWNERS = ("user_id", "agent_id", "run_id")  # A search needs at least one.
_USUAL_K, _USUAL_THRESHOLD = 20, 0.1  # mem0's defaults.


def watch(memory: Any, engine: Engine, *, name: str = "mem0", tenant: str = "default") -> "WatchedMem0":
    """Use the result in place of `memory`. Each search is logged for the user that its filters name."""
    return WatchedMem0(memory, Watcher(Mem0(memory, name), engine, tenant))


class WatchedMem0:
    """Every other attribute is read from the memory, and set on it."""

    _memory: Any
    watcher: Watcher

    def __init__(self, memory: Any, watcher: Watcher) -> None:
        vars(self).update(_memory=memory, watcher=watcher)

    def search(self, *args: Any, **kwargs: Any) -> Any:
        def read(found: Any) -> tuple[Call, Sequence[Record] | None]:
            return _call(*args, **kwargs), None if found is None else _records(found)

        return self.watcher.called(self._memory.search, read, *args, **kwargs)

    def why_not(
        self, query: str, *, words: str | None = None, record_id: str | None = None, **arguments: Any
    ) -> WatchedWhyNot:
        """Why `search`, with these arguments, does not return the record that has these words or this id."""
        return self.watcher.why_not(_call(query, **arguments), words, record_id)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_memory"), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._memory, name, value)

    def __enter__(self) -> "WatchedMem0":
        self._memory.__enter__()
        return self

    def __exit__(self, *raised: object) -> Any:
        return self._memory.__exit__(*raised)


class Mem0(Watchable):
    k_argument = "top_k"
    no_threshold = 0.0
    hiding_nothing: ClassVar[Mapping[str, Any]] = {"show_expired": True}

    def __init__(self, memory: Any, name: str = "mem0") -> None:
        super().__init__(name, "user_id")
        self._memory = memory

    def search(self, call: Call) -> Sequence[Record]:
        return _records(finished(self._memory.search(call.query, **deepcopy(self.arguments(call)))))

    def records(self, user: str | None, limit: int) -> Sequence[Record] | None:
        # `get_all` insists on an owner, so only the vector store can list everyone's.
        if not hasattr(self._memory, "vector_store"):
            return None
        rows = self._memory.vector_store.list(filters={"user_id": user} if user else None, top_k=limit)
        if rows and isinstance(rows[0], list | tuple):  # Some of its stores add a cursor, or a second list.
            rows = rows[0]
        return [record_of({**row.payload, "id": row.id}, "data") for row in rows or ()]

    def arguments(self, call: Call) -> dict[str, Any]:
        return {"filters": dict(call.filters), "top_k": call.k, "threshold": call.threshold, **call.options}

    def usual_call(self, query: str, user: str) -> Call:
        return _call(query, filters={"user_id": user})

    def reaching(self, record: Record, call: Call) -> dict[str, Any]:
        owners = {name: record.fields[name] for name in _OWNERS if record.fields.get(name)}
        named = {name: owner for name, owner in owners.items() if name in call.filters}
        return named or dict(list(owners.items())[:1])


def _call(
    query: str,
    *,
    top_k: int = _USUAL_K,
    filters: Mapping[str, Any] | None = None,
    threshold: float | None = None,
    **options: Any,
) -> Call:
    threshold = _USUAL_THRESHOLD if threshold is None else threshold
    return Call(query=query, k=top_k, filters=dict(filters or {}), threshold=threshold, options=options)


def _records(found: Any) -> list[Record]:
    return records_of(found["results"], "memory")
