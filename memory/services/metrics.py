"""How good the answers have been, in all of a user's tasks."""

from datetime import datetime

from memory.analysis.quality.judge import judge_turn
from memory.core.errors import ModelError
from memory.core.metrics import Totals
from memory.core.scope import Scope
from memory.core.turn import Turn
from memory.services.base import Service
from memory.store.logs.metric_totals import DailyTotals, MeasuredTurn


class MetricService(Service):
    def by_day(self, scope: Scope, start: datetime | None = None) -> dict[datetime, Totals]:
        with self._store.read() as tx:
            return DailyTotals(tx.connection, scope).by_day(start)

    def by_hour(self, scope: Scope, start: datetime, end: datetime) -> dict[datetime, Totals]:
        with self._store.read() as tx:
            return DailyTotals(tx.connection, scope).by_hour(start, end)

    def by_turn(self, scope: Scope, start: datetime, end: datetime, *, latest: int) -> list[MeasuredTurn]:
        """The last turns of the period, in the order they were taken."""
        with self._store.read() as tx:
            return DailyTotals(tx.connection, scope).turns(start, end, latest=latest)

    def judge(self, turn_id: str, scope: Scope) -> Turn:
        """Have the chat model rule on each sentence of an answer, in one call."""
        if (chat := self._workspace.models.chat) is None:
            raise ModelError("Judging needs a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
        return judge_turn(turn_id, scope, self._store, chat)
