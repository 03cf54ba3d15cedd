"""The demo's stand-in for another program's retriever: a keyword search over the story's own records."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from memory.core.language.terms import terms
from memory.core.watching import Call, Record, Watchable
from memory.sandbox.story import OtherTool

_USUAL_K = 3


class DemoRetriever(Watchable):
    def __init__(self, tool: OtherTool) -> None:
        super().__init__(tool.name, "user_id")
        self._records = [
            Record(str(n), row["text"], fields=row) for n, row in enumerate(tool.records, start=1)
        ]

    def search(self, call: Call) -> Sequence[Record]:
        wanted = set(terms(call.query))
        scored = (
            replace(record, score=len(shared) / len(wanted))
            for record in self._passing(call.filters)
            if (shared := wanted.intersection(terms(record.text)))
        )
        return sorted(scored, key=lambda record: -(record.score or 0))[: call.k]

    def records(self, user: str | None, limit: int) -> Sequence[Record]:
        return self._passing({self.user_field: user} if user else {})[:limit]

    def arguments(self, call: Call) -> dict[str, Any]:
        return {"k": call.k, "filters": dict(call.filters)}

    def usual_call(self, query: str, user: str) -> Call:
        return Call(query=query, k=_USUAL_K, filters={self.user_field: user})

    def _passing(self, filters: Mapping[str, Any]) -> list[Record]:
        return [r for r in self._records if all(r.fields.get(name) == v for name, v in filters.items())]
