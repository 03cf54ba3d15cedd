from datetime import timedelta

import pytest

from memory import MemloupeError, Status
from memory.core.plan import Job

VAGUE = "Maybe something like that, I guess"


@pytest.fixture
def one_of_each(say, cite, clock):
    """Proposals of all four types."""
    say(VAGUE, tier="long")
    clock.advance(timedelta(days=31))
    say("I live in Lisbon", "I moved to Porto", "I prefer black coffee", "I like my coffee black")
    (useful,) = say("The staging database is called Heron", tier="work")
    cite(useful, 3)


@pytest.mark.usefixtures("one_of_each")
class TestEveryType:
    def test_an_update_leads_and_a_demotion_comes_last(self, queue):
        assert [p.job for p in queue()] == [Job.SUPERSEDE, Job.PROMOTE, Job.MERGE, Job.DEMOTE]

    def test_accepting_all_clears_the_queue_and_undo_fills_it(self, workspace, engine, scope, queue):
        shown = queue()

        outcomes = workspace.review.accept(shown, scope)
        assert ([accepted for _, accepted in outcomes], queue()) == ([1, 1, 1, 1], ())

        for receipt, _ in outcomes:
            engine.undo(receipt.id, scope=scope)
        assert queue() == shown

    def test_a_rejection_outlasts_citations_and_keeps_every_plan_empty(
        self, workspace, engine, scope, queue, cite
    ):
        shown = queue()

        workspace.review.reject(shown, scope)
        for proposal in shown[:3]:
            cite(proposal.memory.id)

        assert not queue()
        assert not any(engine.plan(proposal.job, scope=scope) for proposal in shown)
        assert not any(memory.conflicts_with for memory in engine.find(scope=scope))

    def test_a_rejection_can_be_undone(self, workspace, engine, scope, queue):
        shown = queue()

        engine.undo(workspace.review.reject(shown, scope).id, scope=scope)

        assert queue() == shown

    def test_a_plan_from_before_a_rejection_does_nothing(self, workspace, engine, scope, queue):
        plans = [engine.plan(proposal.job, scope=scope) for proposal in queue()]

        workspace.review.reject(queue(), scope)

        assert [engine.apply(plan, scope=scope).id for plan in plans] == [None] * 4

    def test_an_edit_is_accepted_and_undone_as_one(self, workspace, engine, scope, queue):
        for proposal in queue():
            before = engine.find(scope=scope)
            receipt = workspace.review.accept_edited(proposal, "Put another way", scope)

            kept = engine.find(scope=scope, statuses=[Status.LIVE, Status.ARCHIVED])
            assert [memory.text for memory in kept].count("Put another way") == 1
            assert proposal.id not in [other.id for other in queue()]
            engine.undo(receipt.id, scope=scope)
            assert engine.find(scope=scope) == before

    def test_an_empty_edit_is_refused(self, workspace, scope, queue):
        with pytest.raises(MemloupeError, match="empty"):
            workspace.review.accept_edited(queue()[0], " ", scope)


def test_rewording_a_memory_ends_its_rejections(workspace, engine, scope, say, cite, queue):
    coffee, _ = say("I prefer black coffee", "I like my coffee black", tier="work")
    cite(coffee, 3)
    workspace.review.reject(queue(), scope)

    engine.update(coffee, scope=scope, text="I really prefer black coffee")

    assert {proposal.job for proposal in queue()} == {Job.PROMOTE, Job.MERGE}


def test_a_new_wording_does_not_bring_a_rejected_pair_together(workspace, scope, say, queue):
    rejected = say("I prefer black coffee", "I like my coffee black")
    workspace.review.reject(queue(), scope)

    say("Black coffee is my favourite")

    (group,) = queue()
    assert len({memory.id for memory in group.memories} & set(rejected)) == 1


def test_a_click_acts_on_what_was_shown_even_if_cited_but_not_if_reworded(
    workspace, engine, scope, say, cite, queue, live
):
    coffee, _, dog, _ = say(
        "I prefer black coffee", "I like my coffee black", "My dog is called Bori", "My dog is named Bori"
    )
    shown = queue()
    cite(coffee)
    engine.update(dog, scope=scope, text="My cat is called Bori")

    ((receipt, accepted),) = workspace.review.accept(shown, scope)

    assert (accepted, len(live())) == (1, 3)
    assert "has changed since it was shown" in receipt.skipped[0].reason


def test_only_what_is_long_poor_idle_and_unpinned_is_archived(engine, scope, clock, say, cite, run):
    (idle,) = say(VAGUE, tier="long")
    say("Perhaps that thing, not sure", tier="long", pinned=True)
    say("I guess it might be something", tier="work", ttl=timedelta(days=60))
    say("I live in Lisbon")
    (cited,) = say("Maybe some stuff over there", tier="long")
    clock.advance(timedelta(days=29))
    assert not engine.plan("demote", scope=scope)
    cite(cited)
    clock.advance(timedelta(days=2))

    run("demote")

    assert [memory.id for memory in engine.find(scope=scope, statuses=Status.ARCHIVED)] == [idle]


def test_a_near_miss_says_what_it_lacks(workspace, scope, clock, say, cite):
    say(VAGUE, tier="long")
    clock.advance(timedelta(days=24))
    good, barely_used, poor = say(
        "The staging database is called Heron", "The VPN is called Otter", "Perhaps that thing", tier="work"
    )
    for memory_id, times in ((good, 2), (barely_used, 1), (poor, 3)):
        cite(memory_id, times)

    lacks = [miss.lacks for miss in workspace.review.inbox(scope).near_misses]

    assert lacks[:2] == ["24 of 30 days uncited", "2 of 3 references"]
    assert [lack.endswith("of 0.75") for lack in lacks[2:]] == [True]
