"""The chat log. It is apart from the memories, so nothing in it is ever evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, and_, func, insert, select, update

from memory.core.errors import NotFoundError
from memory.core.metrics import Totals, has_an_outcome, measure
from memory.core.scope import Scope
from memory.core.text import fingerprint
from memory.core.trace import Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.store.database.schema import turns
from memory.store.logs.metric_totals import TOTALS_KEY, DailyTotals
from memory.store.logs.traces import Traces
from memory.store.memories.conditions import Condition, exactly, owned
from memory.store.memories.rows import could_be_id, scope_columns

_TURN = TypeAdapter(Turn)
_LOOKED_BACK = 200  # Of the user's turns, for the last time that a question was asked.


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    opening: str
    last_at: datetime
    turns: int


class Turns:
    """A conversation belongs to the very agent and task that it was held in.

    Writing a question's turn also counts it in its day's totals: once, however often it is written.
    """

    def __init__(self, connection: Connection, scope: Scope, unwritten: Mapping[str, Trace] = {}) -> None:
        self._connection = connection
        self._traces = Traces(connection, scope, unwritten)
        self._scope = scope
        self._in_scope = and_(owned(turns, scope), exactly(turns, scope))

    def add(self, turn: Turn) -> None:
        fixed = {"id": turn.id, "conversation": turn.conversation, "at": turn.at, "message": turn.message}
        outcome = _outcome(turn, self._recounted(turn, Totals()))
        self._connection.execute(insert(turns), fixed | scope_columns(turn.scope) | outcome)

    def save(self, turn: Turn) -> None:
        if (counted := self._counted(turn.id, self._in_scope)) is not None:  # Or it has been erased.
            query = update(turns).where(self._in_scope, turns.c.id == turn.id)
            self._connection.execute(query.values(_outcome(turn, self._recounted(turn, counted))))

    def get(self, turn_id: str) -> Turn:
        """The turn with its trace."""
        query = select(turns).where(self._in_scope, turns.c.id == turn_id)
        row = self._connection.execute(query).first() if could_be_id(turn_id) else None
        if row is None:
            raise NotFoundError("turn", turn_id)
        trace = self._traces.by_id([row.trace_id]).get(row.trace_id)
        return replace(_turn(row), trace=trace)

    def latest(self, conversation: str, limit: int | None) -> list[Turn]:
        """The end of a conversation in the order it was said, without traces."""
        query = select(turns).where(self._in_scope, turns.c.conversation == conversation)
        rows = self._connection.execute(query.order_by(turns.c.number.desc()).limit(limit)).all()
        return [_turn(row) for row in reversed(rows)]

    def questions(self, period: tuple[datetime, datetime] | None, limit: int) -> list[Turn]:
        """The latest turns that looked something up, in any conversation, in the order they were said."""
        query = select(turns).where(self._in_scope, turns.c.body["intent"].as_string() == Intent.LOOKUP.value)
        if period:
            query = query.where(turns.c.at >= period[0], turns.c.at < period[1])
        rows = self._connection.execute(query.order_by(turns.c.number.desc()).limit(limit)).all()
        return [_turn(row) for row in reversed(rows)]

    def of_the_user(self) -> list[Turn]:
        """Every turn in every task, in the order they were said, without traces."""
        query = select(turns).where(owned(turns, self._scope)).order_by(turns.c.number)
        return [_turn(row) for row in self._connection.execute(query)]

    def reword(self, turn: Turn) -> None:
        """Replace all that was said in a turn, and keep its counts and its link to its trace."""
        own = owned(turns, self._scope)
        body = _outcome(turn, self._counted(turn.id, own) or Totals())["body"]
        query = update(turns).where(own, turns.c.id == turn.id)
        self._connection.execute(query.values(message=turn.message, body=body))

    def conversations(self) -> list[Conversation]:
        """The latest first."""
        spans = (
            select(
                func.min(turns.c.number).label("first"),
                func.max(turns.c.number).label("last"),
                func.max(turns.c.at).label("last_at"),
                func.count().label("length"),
            )
            .where(self._in_scope)
            .group_by(turns.c.conversation)
            .subquery()
        )
        query = select(turns.c.conversation, turns.c.message, spans.c.last_at, spans.c.length)
        query = query.join(spans, turns.c.number == spans.c.first).order_by(spans.c.last.desc())
        return [Conversation(*row) for row in self._connection.execute(query)]

    def _counted(self, turn_id: str, visible: Condition) -> Totals | None:
        query = select(turns.c.body[TOTALS_KEY]).where(visible, turns.c.id == turn_id)
        row = self._connection.execute(query).first()
        return None if row is None else Totals(row[0] or {})

    def _recounted(self, turn: Turn, counted: Totals) -> Totals:
        if turn.intent is not Intent.LOOKUP or turn.verdict is None or turn.trace is None:
            return counted
        totals = measure(turn, turn.trace, self._last_time(turn))
        if totals != counted:
            DailyTotals(self._connection, self._scope).add(turn.at, Totals.sum([totals, -counted]))
        return totals

    def _last_time(self, turn: Turn) -> Turn | None:
        c, scope = turns.c, self._scope
        # Ids sort by creation, which orders turns that were asked at one instant.
        earlier = select(c.id, c.agent, c.task, c.message).where(
            owned(turns, scope), c.at <= turn.at, c.id < turn.id
        )
        rows = self._connection.execute(earlier.order_by(c.at.desc(), c.id.desc()).limit(_LOOKED_BACK)).all()
        asked = scope.agent, scope.task, _question(turn.message)
        if not (same := next((r.id for r in rows if (r.agent, r.task, _question(r.message)) == asked), None)):
            return None
        last = _turn(self._connection.execute(select(turns).where(c.id == same)).one())
        return last if last.verdict and has_an_outcome(last) else None


def _question(message: str) -> str:
    return fingerprint(message.rstrip("?"))


def _outcome(turn: Turn, totals: Totals) -> dict[str, Any]:
    body = _TURN.dump_python(turn, mode="json", exclude={"trace", "message"}) | {TOTALS_KEY: totals.counts}
    asked = turn.intent is Intent.LOOKUP and turn.verdict is not None
    return {
        "body": body,
        "trace_id": turn.trace.id if turn.trace else None,
        "declined": int(asked and turn.verdict is not Verdict.ANSWER),
        "thumbs_down": int(turn.helpful is False),
        "unsupported": sum(not citation.supported for citation in turn.citations),
        "model_tokens": sum((call.prompt_tokens or 0) + (call.completion_tokens or 0) for call in turn.usage),
        "milliseconds": turn.retrieval_ms if asked else None,
    }


def _turn(row: Any) -> Turn:
    return _TURN.validate_python(row.body | {"message": row.message})
