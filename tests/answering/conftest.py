import pytest


@pytest.fixture
def set_gate(workspace):
    """Fixes the gate's thresholds, for a test that needs one verdict whatever the calibration."""

    def set_thresholds(*, unsure, answer):
        with workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(unsure_support=unsure, answer_support=answer))

    return set_thresholds


@pytest.fixture
def chat_log(workspace, scope):
    def read():
        with workspace.store.read() as tx:
            return tx.turns(scope).latest("default", 100)

    return read
