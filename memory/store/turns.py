"""The chat log. It is apart from the memories, so nothing in it is ever evidence."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, and_, func, insert, select, update

from memory.core.errors import NotFoundError
from memory.core.scope import Scope
from memory.core.turn import Turn
from memory.store.conditions import exactly, owned
from memory.store.rows import could_be_id, scope_columns
from memory.store.schema import turns
from memory.store.traces import Traces

_TURN = TypeAdapter(Turn)


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    opening: str
    last_at: datetime
    turns: int


class Turns:
    """A conversation belongs to the very agent and task that it was held in."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope
        self._in_scope = and_(owned(turns, scope), exactly(turns, scope))

    def add(self, turn: Turn) -> None:
        fixed = {"id": turn.id, "conversation": turn.conversation, "at": turn.at, "message": turn.message}
        self._connection.execute(insert(turns), fixed | scope_columns(turn.scope) | _outcome(turn))

    def save(self, turn: Turn) -> None:
        query = update(turns).where(self._in_scope, turns.c.id == turn.id)
        self._connection.execute(query.values(_outcome(turn)))

    def get(self, turn_id: str) -> Turn:
        """The turn with its trace."""
        query = select(turns).where(self._in_scope, turns.c.id == turn_id)
        row = self._connection.execute(query).first() if could_be_id(turn_id) else None
        if row is None:
            raise NotFoundError("turn", turn_id)
        trace = Traces(self._connection, self._scope).by_id([row.trace_id]).get(row.trace_id)
        return replace(_turn(row), trace=trace)

    def latest(self, conversation: str, limit: int) -> list[Turn]:
        """The end of a conversation in the order it was said, without traces."""
        query = select(turns).where(self._in_scope, turns.c.conversation == conversation)
        rows = self._connection.execute(query.order_by(turns.c.number.desc()).limit(limit)).all()
        return [_turn(row) for row in reversed(rows)]

    def of_the_user(self) -> list[Turn]:
        """Every turn in every task, in the order they were said, without traces."""
        query = select(turns).where(owned(turns, self._scope)).order_by(turns.c.number)
        return [_turn(row) for row in self._connection.execute(query)]

    def reword(self, turn: Turn) -> None:
        """Replace all that was said in a turn, and keep its link to its trace."""
        query = update(turns).where(owned(turns, self._scope), turns.c.id == turn.id)
        self._connection.execute(query.values(message=turn.message, body=_outcome(turn)["body"]))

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


def _outcome(turn: Turn) -> dict[str, Any]:
    body = _TURN.dump_python(turn, mode="json", exclude={"trace", "message"})
    return {"body": body, "trace_id": turn.trace.id if turn.trace else None}


def _turn(row: Any) -> Turn:
    return _TURN.validate_python(row.body | {"message": row.message})
