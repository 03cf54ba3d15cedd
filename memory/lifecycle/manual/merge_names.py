"""Plans the merge of two names.

A merge is recorded as a pinned memory that says so. It is then undone, trashed, exported and imported like
any other, and it rewrites no memory that has either name.
"""

from datetime import datetime

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.intake import admitted
from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import LONGEST_NAME, MERGE_FIELDS, Kind, Sensitivity, Source, SourceType, Tier
from memory.core.scope import Scope
from memory.store.database.store import Transaction
from memory.store.memories.names import Names
from memory.writing.compose import compose


def plan_merge_names(tx: Transaction, scope: Scope, at: datetime, *, name: str, into: str) -> Plan:
    """It holds for all the user's agents and tasks."""
    names = Names(tx.connection, scope, at)
    old, new = _spelling(name, names), _spelling(into, names)
    if old == new:
        raise InvalidInputError(f"Both are “{new}” already. Choose two different names.")
    draft = Draft(
        text=f"{old} is another name for {new}.",
        source=Source(type=SourceType.DB),
        kind=Kind.NOTE,
        tier=Tier.LONG,
        sensitivity=Sensitivity.LOW,
        importance=0.0,
        pinned=True,
        metadata=dict(zip(MERGE_FIELDS, (old, new), strict=True)),
    )
    changes = tuple(map(Change.create, compose(draft, scope.owner, tx.policy, at)))
    return tx.plan(Job.MERGE, [Group("Names merged by hand", changes)], scope, at)


def _spelling(name: str, names: Names) -> str:
    name = admitted(name, what="name", limit=LONGEST_NAME)
    if found := names.get(name):
        return found.spelling
    raise InvalidInputError(f"No memory names “{name}”, so nothing was merged. Choose a name from the list.")
