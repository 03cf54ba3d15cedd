"""What makes a check pass or fail: on demand, under a plan, and under a policy."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory import Engine, MemloupeError
from memory.analysis.quality.check_file import checks_as_json, read_checks
from memory.analysis.quality.checks import checks_to_export, run_check, saved_and_recent_checks, saved_checks
from memory.analysis.quality.impact import impact_of, impact_of_policy
from memory.core.check import Check, Expected, has_words
from memory.lifecycle.forgetting.restore import plan_restore
from memory.lifecycle.manual.amend import amended
from memory.lifecycle.manual.bulk_actions import plan_trash_chosen
from memory.workspace import Workspace

DOG, ABOUT_THE_DOG = "My dog is called Bori.", "What is my dog called?"
CODE, ABOUT_THE_CODE = "The gate code is 4471.", "What is the gate code?"
UNKNOWN = "When does my passport expire?"


@pytest.fixture
def failures(workspace, scope):
    def run(question, **demands):
        return run_check(
            Check(question=question, scope=scope, **demands), workspace.retriever.recall
        ).failures

    return run


def saved(workspace, scope):
    with workspace.store.read() as tx:
        return saved_checks(tx, scope)


def test_each_demand_can_pass_and_can_fail(remembered, failures, clock):
    code = remembered(CODE, ttl=timedelta(hours=1))

    assert failures(ABOUT_THE_CODE, must=(code,)) == failures(UNKNOWN, must_decline=True) == []
    assert failures(ABOUT_THE_CODE, must_not=(code,)) == [f"Retrieved “{CODE}”, which it must not."]
    assert failures(ABOUT_THE_CODE, must_decline=True)[0].startswith("Answered, and must decline.")

    clock.advance(timedelta(hours=2))

    assert failures(ABOUT_THE_CODE, must=(code,)) == [f"Did not retrieve “{CODE}”: it has expired."]
    assert failures(ABOUT_THE_CODE, must_not=(code,), must_decline=True) == []


def test_a_memory_that_is_only_retrieved_is_not_the_answer(engine, scope, remembered, failures):
    standup = remembered("The team standup is at 9:30 on weekdays")
    room = remembered("The team holds its standup in room 4")
    question = "When is the team standup?"

    assert failures(question, must=(room,)) == failures(question, answer=standup) == []
    assert failures(question, answer=Expected("9:30")) == []
    (failure,) = failures(question, answer=room)
    assert f"leads with “{standup.text}”" in failure
    assert engine.ask(question, scope=scope).citations[0].memory_id == standup.memory_id


def test_gc_names_the_expired_memory_of_a_check_that_is_given_by_words(
    engine, workspace, scope, clock, remembered, save
):
    code = remembered(CODE, ttl=timedelta(hours=1))
    save(Check(question=ABOUT_THE_CODE, scope=scope, must=(Expected("4471"),)))
    clock.advance(timedelta(hours=2))
    plan = engine.plan("gc", scope=scope)

    (loss,) = impact_of(plan, workspace.store, workspace.retriever, workspace.embedding).losses

    assert (loss.lost_already, loss.memory_ids) == (True, {code.memory_id})
    engine.apply(amended(plan, pinned=loss.memory_ids), scope=scope)
    assert run_check(loss.result.check, workspace.retriever.recall).passed


def test_evidence_that_the_gate_holds_back_is_a_failure(remembered, failures, set_policy):
    dog = remembered(DOG)
    set_policy(answer_support=1)

    (failure,) = failures(ABOUT_THE_DOG, must=(dog,))

    assert failure.startswith("Found its evidence, but declined.")


def test_a_check_leaves_nothing_behind(engine, workspace, scope, remembered, failures, totals):
    dog = remembered(DOG)
    before = engine.get(dog.memory_id, scope=scope)

    assert failures(ABOUT_THE_DOG, must=(dog,)) == []

    assert engine.get(dog.memory_id, scope=scope) == before
    assert totals().questions == 0
    with workspace.store.read() as tx:
        assert tx.traces(scope).latest_answered(1) == []


def test_a_new_value_is_not_the_memory_that_it_replaced(remembered, failures):
    old = remembered(CODE, key="gate")
    remembered("The gate code is 9020.", key="gate")

    assert failures(ABOUT_THE_CODE, must=(old,)) == [f"Did not retrieve “{CODE}”: it has been replaced."]
    assert failures(ABOUT_THE_CODE, must_not=(old,)) == []


def test_a_merge_stands_for_each_of_its_wordings(engine, scope, remembered, failures):
    wordings = tuple(map(remembered, ("I prefer black coffee", "I like my coffee black")))

    assert engine.apply(engine.plan("merge", scope=scope), scope=scope).created == 1

    assert failures("How do I take my coffee?", must=wordings) == []


def test_the_same_words_from_someone_else_are_another_memory(engine, scope, remembered, failures):
    danas, omars = (remembered("I quit my job at the bakery.", speaker=name) for name in ("Dana", "Omar"))
    engine.erase(omars.memory_id, scope=scope)

    assert failures("Did Dana quit the job at the bakery?", must=(danas,), must_not=(omars,)) == []


@pytest.mark.parametrize(
    ("text", "words", "found"),
    [
        (CODE, "GATE  code", True),
        (CODE, "4471", True),
        (CODE, "447", False),
        ("I like teal", "tea", False),
        ("It costs $5 (net)", "$5 (net)", True),
        ("a+b", "a.b", False),
        ("결제가 실패했다", "결제", True),
        ("API가 느리다", "api", True),
    ],
)
def test_typed_words_are_matched_as_words(text, words, found):
    assert has_words(text, words) is found


@pytest.mark.parametrize(
    "demands",
    [
        {},
        {"must": (Expected("x"),), "must_decline": True},
        {"must": (Expected("x"),), "must_not": (Expected("x"),)},
    ],
)
def test_a_check_that_could_never_fail_or_never_pass_is_refused(scope, demands):
    with pytest.raises(MemloupeError, match="check"):
        Check(question="Why?", scope=scope, **demands)


def test_exported_checks_run_on_a_workspace_filled_afresh_and_summarised(remembered, scope, tmp_path, clock):
    said = "I adopted a tortoise called Biscuit from the shelter in Faro on 3 May."
    check = Check(
        question="What is the tortoise called?", scope=scope, must=(remembered(said, speaker="Ines"),)
    )
    other = replace(scope, tenant="ci", user="build")
    (copied,) = read_checks(checks_as_json([check]).encode(), "checks.json", other)
    (tmp_path / "chat.jsonl").write_text(json.dumps({"role": "user", "name": "Ines", "content": said}))

    with Workspace.open(tmp_path / "afresh", clock=clock, preset="light") as afresh:
        engine = Engine(afresh)
        assert not run_check(copied, afresh.retriever.recall).passed
        engine.import_file(tmp_path / "chat.jsonl", scope=other)
        assert run_check(copied, afresh.retriever.recall).passed
        engine.apply(engine.plan("summarize", scope=other), scope=other)
        result = run_check(copied, afresh.retriever.recall)

    assert result.passed
    assert all(item.memory.card for item in result.trace.evidence)


def test_a_plans_preview_names_the_saved_checks_that_it_would_break(
    engine, workspace, scope, remembered, save
):
    dog, code = remembered(DOG), remembered(CODE)
    needs_the_code = Check(question=ABOUT_THE_CODE, scope=replace(scope, task="move"), must=(code,))
    fails_already = Check(question=UNKNOWN, scope=scope, must=(Expected("passport"),))
    save(Check(question=ABOUT_THE_DOG, scope=scope, must=(dog,)), needs_the_code, fails_already)
    forget = workspace.plan(partial(plan_trash_chosen, memory_ids=[code.memory_id]), scope)

    impact = impact_of(forget, workspace.store, workspace.retriever, workspace.embedding)

    assert [loss.result.check for loss in impact.losses] == [needs_the_code]
    assert impact.losses[0].result.failures == [f"Did not retrieve “{CODE}”: it is in the trash."]
    assert (len(impact.checks), impact.failing_anyway) == (3, 1)
    spared = amended(forget, dropped=[code.memory_id])
    assert impact_of(spared, workspace.store, workspace.retriever, workspace.embedding).losses == ()


def test_a_plan_that_brings_back_a_forbidden_memory_breaks_its_check(workspace, scope, remembered, save):
    code = remembered(CODE)
    workspace.run(partial(plan_trash_chosen, memory_ids=[code.memory_id]), scope)
    save(Check(question=ABOUT_THE_CODE, scope=scope, must_not=(code,)))
    restore = workspace.plan(partial(plan_restore, memory_ids=[code.memory_id]), scope)

    (loss,) = impact_of(restore, workspace.store, workspace.retriever, workspace.embedding).losses

    assert [item.memory_id for item in loss.result.forbidden] == [code.memory_id]


def test_a_policy_is_tried_without_being_saved(engine, workspace, scope, remembered, save):
    dog, _ = remembered(DOG), remembered(CODE)
    needs_the_dog = Check(question=ABOUT_THE_DOG, scope=scope, must=(dog,))
    save(needs_the_dog, Check(question=UNKNOWN, scope=scope, must_decline=True))
    for question in (ABOUT_THE_DOG, ABOUT_THE_CODE):
        engine.ask(question, scope=scope)
    with workspace.store.read() as tx:
        checks, policy = saved_and_recent_checks(tx, scope), tx.policy

    strict = impact_of_policy(policy.changed(answer_support=1), checks, workspace.retriever.recall)

    lost = [(loss.result.check.question, loss.result.check.implied) for loss in strict.losses]
    assert lost == [(ABOUT_THE_DOG, False), (ABOUT_THE_CODE, True)]
    assert impact_of_policy(policy.changed(k=4), checks, workspace.retriever.recall).losses == ()
    assert workspace.store.policy() == policy


def test_erasing_a_memory_takes_the_checks_that_give_it_away(
    engine, workspace, scope, remembered, save, folder
):
    secret, dog = remembered("The locker combination is zanzibar 8812."), remembered(DOG)
    unrelated = Check(question=ABOUT_THE_DOG, scope=scope, must=(dog,))
    save(
        unrelated,
        Check(question="How do I get in?", scope=scope, must_not=(secret,)),
        Check(question="Is it zanzibar?", scope=scope, must_decline=True),
        Check(question="Which word was it?", scope=scope, must=(Expected("Zanzibar"),)),
    )

    assert engine.erase(secret.memory_id, scope=scope).checks == 3

    assert saved(workspace, scope) == [unrelated]
    assert not [file for file in folder.glob("*.db*") if b"zanzibar" in file.read_bytes().lower()]
    assert workspace.erase(None, scope).checks == 1


def test_a_purged_memory_can_still_be_erased_from_a_check(engine, workspace, scope, remembered, save, clock):
    code = remembered(CODE, tier="short", importance=0.1)
    save(Check(question="How do I get in?", scope=scope, must=(code,)))
    for _ in ("to the trash", "purged"):
        clock.advance(timedelta(days=20))
        engine.apply(engine.plan("gc", scope=scope), scope=scope)
        workspace.housekeeper.tidy()
    clock.advance(timedelta(days=20))
    workspace.housekeeper.tidy()

    report = engine.erase(code.memory_id, scope=scope)

    assert (report.memories, report.checks, saved(workspace, scope)) == (0, 1, [])


def test_an_edited_memory_still_passes_and_is_exported_as_it_now_reads(
    engine, workspace, scope, remembered, save, failures, clock
):
    misspelt = remembered("My dog is caled Bori.")
    save(Check(question=ABOUT_THE_DOG, scope=scope, must=(misspelt,)))

    engine.update(misspelt.memory_id, text=DOG, scope=scope)

    assert failures(ABOUT_THE_DOG, must=(misspelt,)) == []
    with workspace.store.read() as tx:
        assert [check.must for check in checks_to_export(tx, scope, clock.now())] == [
            (replace(misspelt, text=DOG),)
        ]
