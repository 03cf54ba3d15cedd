"""The log of recalls. A stored trace names memories by id and version, and holds none of their text."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json
from sqlalchemy import Connection, delete, func, insert, or_, select, true, update

from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.text import fingerprint
from memory.core.trace import BackgroundItem, Candidate, Fate, Trace, Verdict
from memory.store.database.schema import traces
from memory.store.memories.conditions import Condition, owned
from memory.store.memories.reads import Memories
from memory.store.memories.rows import scope_columns
from memory.store.memories.writes import Changes
from memory.store.settings.workspace import Settings

_TRACE = TypeAdapter(Trace)
_CANDIDATES = TypeAdapter(tuple[Candidate, ...])
_STORED = select(traces.c.body, traces.c.candidates)
_IN_THE_CLEAR = traces.c.body["hashed"].as_boolean().is_not(True)
_REPEATS = 10  # Read this many times the limit, since repeated queries are dropped.


def query_hash(query: str, scope: Scope) -> str:
    """The same for a repeated query, and different for another user's."""
    return fingerprint(scope.tenant, scope.user, query)


def add_traces(connection: Connection, new: Sequence[Trace]) -> None:
    """Log them as the policy says, and drop the oldest."""
    if not new:
        return
    policy = Settings(connection).read().policy
    rows = [
        {"id": trace.id, "at": trace.at, **scope_columns(trace.scope), **_columns(_as_logged(trace, policy))}
        for trace in new
    ]
    connection.execute(insert(traces), rows)
    last = select(func.max(traces.c.number)).scalar_subquery()
    connection.execute(delete(traces).where(traces.c.number <= last - policy.traces_kept))


class Traces:
    def __init__(self, connection: Connection, scope: Scope, waiting: Mapping[str, Trace] = {}) -> None:
        self._connection = connection
        self._scope = scope
        self._waiting = waiting  # This process's, by id, until they are written.

    def hash_queries(self) -> int:
        """Replace the queries that were logged in the clear. Returns how many there were."""
        numbers = self._connection.scalars(
            select(traces.c.number).where(owned(traces, self._scope), _IN_THE_CLEAR)
        ).all()
        for number in numbers:
            its_row = traces.c.number == number
            trace = _trace(*self._connection.execute(_STORED.where(its_row)).one())
            self._connection.execute(update(traces).where(its_row).values(_columns(_with_hashes(trace))))
        return len(numbers)

    def by_id(self, ids: Collection[str]) -> dict[str, Trace]:
        """The traces that are still kept, each with its memories as they were then."""
        rows = self._connection.execute(_STORED.where(owned(traces, self._scope), traces.c.id.in_(ids))).all()
        stored = [_trace(*row) for row in rows]
        for trace in filter(None, map(self._waiting.get, ids)):
            if trace.scope.owner == self._scope.owner:
                stored.append(_as_logged(trace, Settings(self._connection).read().policy))
        return {trace.id: self._with_memories(trace, trace.at) for trace in stored}

    def latest_answered(self, limit: int) -> list[Trace]:
        """The last search for each recent query that passed the gate, in the tasks that the scope covers."""
        gate = traces.c.body["gate"]
        has_support = gate["support"].as_float().is_not(None)  # A greeting or an overview has none.
        return self._latest(limit, gate["verdict"].as_string() == Verdict.ANSWER.value, has_support)

    def latest_searches(self, limit: int) -> list[Trace]:
        """The same, whatever the gate said."""
        return self._latest(limit, traces.c.body["stage_ms"]["dense"].as_float().is_not(None))

    def _latest(self, limit: int, *conditions: Condition) -> list[Trace]:
        scope = self._scope
        latest = select(traces.c.id, traces.c.task, traces.c.body["query"].as_string()).where(
            owned(traces, scope),
            or_(traces.c.task.is_(None), traces.c.task == scope.task) if scope.task else true(),
            *conditions,
            _IN_THE_CLEAR,
        )
        rows = self._connection.execute(latest.order_by(traces.c.number.desc()).limit(limit * _REPEATS))
        ids: dict[tuple[str | None, str], str] = {}
        for trace_id, task, query in rows:
            ids.setdefault((task, fingerprint(query)), trace_id)
        found = self.by_id(wanted := list(ids.values())[:limit])
        return [found[trace_id] for trace_id in wanted]

    def _with_memories(self, trace: Trace, at: datetime) -> Trace:
        named: list[Candidate | BackgroundItem] = [*trace.candidates, *trace.background_items]
        versions = {candidate.memory_id: candidate.version for candidate in named}
        now = Memories(self._connection, self._scope, at).with_shared().by_id(versions)
        changed = {id_: v for id_, v in versions.items() if id_ not in now or now[id_].version != v}
        # The history is pruned long before the trace, and even a citation makes a new version. So when the
        # old version is gone, use the current row, unless its length shows that it was reworded.
        alike = {
            candidate.memory_id: memory
            for candidate in named
            if (memory := now.get(candidate.memory_id)) and len(memory.text) == candidate.length
        }
        return replace(trace, memories=alike | Changes(self._connection).past_versions(changed, self._scope))


def _with_hashes(trace: Trace) -> Trace:
    query, *rewordings = (query_hash(text, trace.scope) for text in (trace.query, *trace.rewordings))
    return replace(trace, query=query, rewordings=tuple(rewordings), hashed=True)


def _as_logged(trace: Trace, policy: Policy) -> Trace:
    return _with_hashes(trace) if policy.hash_queries else trace


def _columns(trace: Trace) -> dict[str, Any]:
    """The body names only the evidence, so that SQL can find a memory's uses."""
    body = _TRACE.dump_python(trace, mode="json", exclude={"memories", "candidates"}, exclude_none=True)
    evidence = [
        {"memory_id": c.memory_id, "fate": c.fate} for c in trace.candidates if c.fate is Fate.EVIDENCE
    ]
    candidates = _CANDIDATES.dump_json(trace.candidates, exclude_defaults=True)
    return {"body": body | {"candidates": evidence}, "candidates": zlib.compress(candidates)}


def _trace(body: dict[str, Any], packed: bytes | None) -> Trace:
    return _TRACE.validate_python(
        body | {"candidates": from_json(zlib.decompress(packed))} if packed else body
    )
