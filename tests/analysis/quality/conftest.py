import pytest

from memory.core.check import Expected
from memory.core.metrics import Totals
from memory.store.logs.metric_totals import DailyTotals
from memory.store.settings.checks import Checks


@pytest.fixture
def remembered(engine, scope):
    """Stores a text, and returns it as a check would name it."""

    def remember(text, **arguments):
        arguments.setdefault("scope", scope)
        return Expected.of(engine.get(engine.remember(text, **arguments).memory_id, scope=arguments["scope"]))

    return remember


@pytest.fixture
def save(workspace, clock):
    def save_checks(*checks):
        with workspace.store.write() as tx:
            for check in checks:
                Checks(tx.connection, check.scope).save([check], clock.now())

    return save_checks


@pytest.fixture
def totals(workspace, scope):
    def read():
        with workspace.store.read() as tx:
            return Totals.sum(DailyTotals(tx.connection, scope).by_day().values())

    return read
