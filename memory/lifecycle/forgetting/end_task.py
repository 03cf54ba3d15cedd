"""Plans the end of a task: its working memory goes to the trash, and cards keep what matters."""

from datetime import datetime

from memory.core.errors import InvalidInputError
from memory.core.plan import Job, Plan
from memory.core.record import Status
from memory.core.scope import Scope
from memory.lifecycle.cards.extractive import summaries
from memory.lifecycle.forgetting.trash import lasting, to_the_trash
from memory.store.database.store import Transaction
from memory.store.memories.retention import Retention


def plan_end_task(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    if scope.task is None:
        raise InvalidInputError("There is no task to end. Name one in the scope.")
    working = Retention(tx.connection, scope, at).working_memory()
    memories = tx.memories(scope, at)
    quotable = {m.id for status in (Status.LIVE, Status.EXPIRED) for m in memories.quotable(status)}
    worth_keeping = lasting((memory for memory in working if memory.id in quotable), tx.policy)
    cards = summaries(memories.outlived_by_no_card(worth_keeping, tx.policy), tx.policy, at)
    return tx.plan(Job.END_TASK, to_the_trash(working, at, reason="Its task ended", cards=cards), scope, at)
