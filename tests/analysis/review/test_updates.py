from datetime import timedelta

from memory import Kind, Status
from memory.core.plan import Job
from memory.services import Services


def test_a_move_is_in_the_queue_and_both_stay_until_it_is_accepted(
    engine, scope, clock, say, queue, run, live
):
    (lisbon,) = say("I live in Lisbon")
    clock.advance(timedelta(days=30))
    (porto,) = say("I moved to Porto last week")

    (update,) = queue()
    assert (update.job, [memory.id for memory in update.memories]) == (Job.SUPERSEDE, [porto, lisbon])
    assert len(live()) == 2

    run("supersede")
    assert engine.get(porto, scope=scope).supersedes == (lisbon,)
    assert engine.get(lisbon, scope=scope).status is Status.SUPERSEDED


def test_a_change_is_offered_for_the_closest_statement_only(say, queue):
    say("The choir rehearsal starts at 19:00")
    say("The choir has forty singers")
    say("The choir rehearsal now starts at 19:30")

    assert [[memory.text for memory in row.memories] for row in queue()] == [
        ["The choir rehearsal now starts at 19:30", "The choir rehearsal starts at 19:00"]
    ]


def test_an_imported_speaker_updates_only_themselves(import_chat, queue):
    import_chat(("Ana", "I live in Lisbon"), ("Ben", "I live in Madrid"), ("Ana", "I moved to Porto"))

    (update,) = queue()

    assert [memory.text for memory in update.memories] == ["I moved to Porto", "I live in Lisbon"]


def test_an_imported_update_outlasts_a_summary_that_comes_before_the_scan(
    engine, scope, import_chat, run, queue
):
    update = "The rent is 900 euros", "The rent is 950 euros"
    import_chat(("Ana", update[0]), ("Ben", "The rent is 700 euros"), ("Ana", update[1]))

    run("summarize")

    assert [memory.text for memory in engine.find(scope=scope, statuses=Status.EXPIRED)] == [
        "The rent is 700 euros"
    ]
    assert [[memory.text for memory in row.memories] for row in queue()] == [list(update[::-1])]


def test_a_run_of_updates_leaves_the_newest_and_changes_each_row_once(engine, scope, say, live):
    say("The standup is at 9:00", "The standup is at 9:30", "The standup is at 10:00")

    plan = engine.plan("supersede", scope=scope)
    receipt = engine.apply(plan, scope=scope)

    assert (receipt.changed, len(list(plan.changes())), live()) == (3, 3, ["The standup is at 10:00"])


def test_replaced_words_leave_the_card_that_quoted_them(engine, scope, say, run):
    old = ("The standup is at 9:00", "The rent is 900 euros", "The boiler was serviced by Halden")
    say(*old, tier="work", pinned=True)
    run("summarize")
    say("The standup is at 9:30", "The rent is 950 euros")

    assert not run("supersede").skipped

    (card,) = engine.find(scope=scope, kinds=Kind.SUMMARY)
    assert card.text == old[2]


def test_a_merged_memory_is_still_at_odds_with_what_updated_its_sources(say, run, queue):
    say("I live in Lisbon", "I am living in Lisbon", "I moved to Porto")

    merged = run("merge")

    (update,) = queue()
    assert (merged.created, update.memory.text) == (1, "I moved to Porto")


def test_what_was_kept_in_chat_is_not_proposed_by_a_later_scan(workspace, scope, say, queue):
    old, new = say("I am 34 years old", "I am 35 years old")

    workspace.review.reject([workspace.review.possible_update(new, [old], scope)], scope)

    assert not queue()


def test_saying_it_again_does_not_reopen_what_was_kept_both_ways(engine, workspace, scope):
    old, new = (engine.remember(text, scope=scope).memory_id for text in ("I live in Bath", "I live in Hull"))
    workspace.review.reject([workspace.review.possible_update(new, [old], scope)], scope)

    engine.remember("I live in Hull", scope=scope)

    assert Services(workspace).memories.get(new, scope).conflicts_with == ()
