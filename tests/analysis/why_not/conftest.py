from functools import partial

import pytest


@pytest.fixture
def why_not(engine, scope):
    return partial(engine.why_not, scope=scope)


@pytest.fixture
def keep(engine, scope):
    def remember(text, scope=scope, **options):
        return engine.remember(
            text, scope=scope, **{"kind": "fact", "sensitivity": "low"} | options
        ).memory_id

    return remember


@pytest.fixture
def carry_out(engine, set_policy, scope):
    """Makes a fix for real, and checks that the query is then answered with its memory."""

    def run(fix, query, scope=scope, **options):
        if fix.plan:
            assert not engine.apply(fix.plan, scope=scope).skipped
        set_policy(**fix.policy)
        trace = engine.recall(query, scope=scope, **options | dict(fix.filters))
        assert trace.verdict == "answer"
        assert fix.memory_id in [item.memory_id for item in trace.evidence]
        return trace

    return run
