"""Watch the searches of a Qdrant collection."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from qdrant_client import QdrantClient, models

from memory.core.watching import Call, Record, Watchable
from memory.engine import Engine
from memory.integrations.watched import Watcher, text_in
from memory.services.values import WatchedWhyNot

_USUAL_K = 10  # Qdrant's default.
_CLAUSES = ("must", "must_not")


def watch(
    client: QdrantClient,
    engine: Engine,
    *,
    collection: str,
    embed: Callable[[str], Any],
    text_field: str | None = None,
    user_field: str = "user_id",
    name: str | None = None,
    tenant: str = "default",
) -> "WatchedCollection":
    """`embed` turns a query into a vector, as it did the points. A nested field is named "metadata.user"."""
    retriever = Qdrant(client, collection, embed, text_field, user_field, name or collection)
    return WatchedCollection(retriever, Watcher(retriever, engine, tenant))


class WatchedCollection:
    def __init__(self, retriever: "Qdrant", watcher: Watcher) -> None:
        self._retriever = retriever
        self.watcher = watcher

    def search(self, query: str, **arguments: Any) -> Any:
        """What `query_points` returns for the query's vector and these arguments."""

        def read(found: Any) -> tuple[Call, Sequence[Record] | None]:
            return _call(query, **arguments), None if found is None else self._retriever.read(found.points)

        return self.watcher.called(self._retriever.query_points, read, query, **arguments)

    def why_not(
        self, query: str, *, words: str | None = None, record_id: str | None = None, **arguments: Any
    ) -> WatchedWhyNot:
        return self.watcher.why_not(_call(query, **arguments), words, record_id)


class Qdrant(Watchable):
    k_argument = "limit"
    threshold_argument = "score_threshold"

    def __init__(
        self,
        client: QdrantClient,
        collection: str,
        embed: Callable[[str], Any],
        text_field: str | None,
        user_field: str,
        name: str,
    ) -> None:
        super().__init__(name, user_field)
        self._client = client
        self._collection = collection
        self._embed = embed
        self._text_field = text_field

    def query_points(self, query: str, **arguments: Any) -> Any:
        return self._client.query_points(self._collection, query=self._embed(query), **arguments)

    def read(self, points: Iterable[Any]) -> list[Record]:
        found = ((point, dict(_flat(point.payload or {}))) for point in points)
        return [
            Record(
                str(p.id),
                text_in(fields, self._text_field) if fields else "",
                getattr(p, "score", None),
                fields,
            )
            for p, fields in found
        ]

    def search(self, call: Call) -> Sequence[Record]:
        return self.read(
            self.query_points(call.query, **self.arguments(call) | {"with_payload": True}).points
        )

    def records(self, user: str | None, limit: int) -> Sequence[Record] | None:
        own = _filter({self.user_field: user}) if user else None
        return self.read(self._client.scroll(self._collection, scroll_filter=own, limit=limit)[0])

    def arguments(self, call: Call) -> dict[str, Any]:
        limits = {"limit": call.k, "score_threshold": call.threshold}
        return {"query_filter": _filter(call.filters), **limits, **call.options}

    def usual_call(self, query: str, user: str) -> Call:
        """A collection whose points name no user is searched whole."""
        has_users = any(self.user_field in record.fields for record in self.records(None, 1) or ())
        return _call(query, query_filter=_filter({self.user_field: user} if has_users else {}))


def _call(
    query: str,
    *,
    query_filter: models.Filter | None = None,
    limit: int = _USUAL_K,
    score_threshold: float | None = None,
    **options: Any,
) -> Call:
    filters = _conditions(query_filter) if query_filter else {}
    return Call(query=query, k=limit, filters=filters, threshold=score_threshold, options=options)


def _conditions(whole: models.Filter) -> dict[str, Any]:
    """Each by its field, so that it can be lifted alone: the value to match, or else a filter of its own."""
    clauses, named = models.Filter.model_validate(whole).model_dump(mode="json", exclude_none=True), {}
    for clause in _CLAUSES:
        listed = clauses.pop(clause, [])
        for condition in listed if isinstance(listed, list) else [listed]:
            name, match = condition.get("key", clause), condition.get("match", {})
            if name not in named and clause == "must" and len(condition) == 2 and "value" in match:
                named[name] = match["value"]
            else:
                named[f"{name} ({len(named) + 1})" if name in named else name] = {clause: [condition]}
    return named | {clause: {clause: conditions} for clause, conditions in clauses.items()}


def _filter(named: Mapping[str, Any]) -> models.Filter | None:
    must = [v if isinstance(v, dict) else {"key": name, "match": {"value": v}} for name, v in named.items()]
    return models.Filter.model_validate({"must": must}) if must else None


def _flat(payload: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in payload.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
