"""Forecasts how much will stay live, if nothing is added, cited or pinned."""

from datetime import datetime, timedelta

from memory.core.record import Tier
from memory.core.scope import Scope
from memory.core.stats import Size
from memory.store.database.store import Transaction

Forecast = dict[datetime, dict[Tier, Size]]

_STEPS = 48
# "Many" long memories: enough to be a batch, such as an import, and a real part of the tier.
_MANY = 20
_LARGE_SHARE = 0.1


def forecast(tx: Transaction, scope: Scope, now: datetime, until: datetime) -> Forecast:
    """The live size of each tier, from now on."""
    # Closer together at first, where the short tier drains.
    edges = [now + (until - now) * (step / _STEPS) ** 2 for step in range(_STEPS + 1)]
    expiring = tx.sizes(scope, now).expiring(edges)
    return {
        edge: {
            tier: sum(
                (size for (bucket, of), size in expiring.items() if of is tier and bucket > step), Size()
            )
            for tier in Tier
        }
        for step, edge in enumerate(edges)
    }


def mass_expiry(tx: Transaction, scope: Scope, now: datetime) -> tuple[int, timedelta] | None:
    """How many long memories are about to expire together, and within what time, if they are many."""
    notice = tx.policy.expiry_warning
    expiring = tx.sizes(scope, now).expiring([now, now + notice])
    soon, later = (expiring.get((bucket, Tier.LONG), Size()).count for bucket in (1, 2))
    return (soon, notice) if soon >= max(_MANY, _LARGE_SHARE * (soon + later)) else None
