from datetime import timedelta

import pytest

from memory import Engine, MemloupeError
from memory.sandbox.copy import copy_to_sandbox
from memory.sandbox.travel import travel
from memory.workspace import Workspace


def test_time_passes_in_a_copy_and_the_original_knows_nothing_of_it(
    engine, workspace, folder, scope, clock, tmp_path
):
    written = engine.remember("The van is parked in bay 9", scope=scope, tier="work", importance=0.2)
    copy_to_sandbox(workspace.store, tmp_path / "copy", ahead=timedelta(days=1))

    with Workspace.open(tmp_path / "copy", clock=clock) as sandbox:
        copy = Engine(sandbox)
        assert copy.recall("Where is the van parked?", scope=scope).evidence[0].memory_id == written.memory_id

        travel(sandbox, sandbox.clock, timedelta(days=30))
        plan = copy.plan("gc", scope=scope)
        copy.apply(plan, scope=scope)

        assert copy.get(written.memory_id, scope=scope).status == "trashed"
        with sandbox.store.read() as tx:
            drained = next(s.at for s in tx.sizes(scope, sandbox.clock.now()).history() if s.stats.expired)
    assert timedelta(days=3) <= drained - clock.now() < timedelta(days=5)
    assert engine.get(written.memory_id, scope=scope).status == "live"
    with pytest.raises(MemloupeError, match="another workspace"):
        engine.apply(plan, scope=scope)
