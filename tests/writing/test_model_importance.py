"""Importance as the chat model rates it."""

import pytest

TEXT = "The hall has 90 seats."
BY_RULE = 0.5


@pytest.fixture
def remember(engine, scope):
    def importance_and_reason(**arguments):
        written = engine.remember(TEXT, scope=scope, **arguments)
        return engine.get(written.memory_id, scope=scope).importance, written.reason

    return importance_and_reason


@pytest.fixture
def switched_on(workspace):
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(model_importance=True))


def test_the_model_rates_a_write(endpoint, switched_on, remember):
    endpoint.reply('{"importance": 0.93}')
    importance, reason = remember()
    assert (importance, "by rule" in reason) == (0.93, False)
    assert TEXT in endpoint.prompts[0][-1]["content"]


def test_the_model_is_not_asked_by_default(endpoint, remember):
    assert (remember()[0], endpoint.requests) == (BY_RULE, [])


def test_the_model_is_not_asked_about_what_is_rated_or_refused(endpoint, switched_on, engine, remember):
    assert engine.remember("ok, thanks").outcome == "refused"
    assert (remember(importance=0.1)[0], endpoint.requests) == (0.1, [])


@pytest.mark.parametrize("reply", ['{"importance": 7}', "Quite important."])
def test_an_unusable_rating_falls_back_to_the_rule_and_says_so(endpoint, switched_on, remember, reply):
    endpoint.reply(reply)
    importance, reason = remember()
    assert importance == BY_RULE
    assert "set by rule" in reason


def test_with_no_chat_model_the_rule_rates_and_says_so(switched_on, remember):
    assert "No chat model is set" in remember()[1]
