import json
from datetime import timedelta

import pytest

from memory.core.plan import Job

BY_BIKE = ("I ride my bike to the office every day", "I commute to the office by bike every day")


@pytest.fixture
def lookups(workspace, monkeypatch):
    calls, nearest = [], workspace.index.nearest
    monkeypatch.setattr(workspace.index, "nearest", lambda *a, **k: calls.append(1) or nearest(*a, **k))
    return calls


def labels(*given):
    return json.dumps({"labels": [{"number": n, "label": label} for n, label in enumerate(given, start=1)]})


def test_a_memory_is_looked_up_once_and_again_only_when_reworded(
    workspace, engine, scope, say, cite, lookups
):
    first, *_ = say("I own a kayak", "I play the cello", "My locker is number 12")

    assert not workspace.review.scan(most=2)
    assert (workspace.review.inbox(scope).scanned, len(lookups)) == (2, 2)
    assert workspace.review.scan(most=2)

    cite(first)
    assert workspace.review.scan()
    assert len(lookups) == 3
    engine.update(first, scope=scope, text="I own a canoe")
    assert workspace.review.scan()
    assert len(lookups) == 4


def test_a_memory_with_no_vector_yet_waits_for_one(workspace, engine, scope, say, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(workspace.embedding, "vectors", lambda _: {})
        say("I prefer black coffee", "I like my coffee black")

    assert not workspace.review.scan()
    assert len(engine.plan("merge", scope=scope)) == 1


def test_a_model_labels_a_doubtful_pair_once_and_only_proposes(endpoint, say, queue, live):
    say(*BY_BIKE)
    endpoint.reply(labels("duplicate"))

    queue()
    (group,) = queue()

    assert (group.job, len(live())) == (Job.MERGE, 2)
    assert "chat model" in group.reason
    ((_, asked),) = endpoint.prompts
    assert json.loads(asked["content"]) == [{"number": 1, "earlier": BY_BIKE[0], "later": BY_BIKE[1]}]


def test_a_model_is_not_asked_about_another_person_or_thing(endpoint, say, queue):
    say("Dana is allergic to peanuts", "Omar is allergic to peanuts", "Dana is allergic to shellfish")

    assert (queue(), endpoint.requests) == ((), [])


def test_a_model_cannot_call_two_numbers_one(endpoint, say, queue):
    say("I ride my bike 12 km to the office", "I commute 15 km to the office by bike")
    endpoint.reply(labels("duplicate"))

    assert (queue(), len(endpoint.requests)) == ((), 1)


def test_the_policy_can_leave_the_model_out(endpoint, workspace, say, queue):
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(model_labels=False))
    say(*BY_BIKE)

    assert (queue(), endpoint.requests) == ((), [])


def test_a_failing_model_is_shown_left_alone_and_can_be_asked_again(
    endpoint, workspace, scope, clock, say, queue
):
    say(*BY_BIKE, "I prefer black coffee", "I like my coffee black")
    endpoint.refuse("No.")
    assert len(queue()) == 1
    inbox = workspace.review.inbox(scope)
    assert (inbox.left_to_the_rules, "refused" in inbox.model_failure) == (1, True)

    clock.advance(timedelta(hours=1))
    assert (len(queue()), len(endpoint.requests)) == (1, 1)

    endpoint.reply(labels("update"))
    workspace.review.ask_the_model_again(scope)
    assert [proposal.job for proposal in queue()] == [Job.SUPERSEDE, Job.MERGE]
    assert workspace.review.inbox(scope).model_failure is None


def test_one_scan_makes_a_bounded_number_of_calls(endpoint, workspace, say):
    for number in range(35):
        say(*BY_BIKE, speaker=f"Speaker {number}")
    for _ in range(4):
        endpoint.reply(labels(*["unrelated"] * 10))

    assert (workspace.review.scan(), len(endpoint.requests)) == (False, 3)
    assert (workspace.review.scan(), len(endpoint.requests)) == (True, 4)
