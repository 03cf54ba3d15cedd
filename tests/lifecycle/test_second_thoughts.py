"""What a person has done to a memory stands, and what they take back is really gone."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from memory import MemloupeError, Status
from memory.importing.sources import Upload
from memory.services import Services
from memory.services.values import Act, Criteria, Order
from memory.store.memories.browsing import Browsing
from tests.lifecycle.test_erase import files_with

ROWS = b"text\nThe rent is 1200 a month\nThe rent is 1350 a month\nThe zebrawood desk is in room 4\nthanks\n"


@pytest.fixture
def services(workspace):
    return Services(workspace)


@pytest.fixture
def bring(workspace, scope):
    return lambda data=ROWS, name="rows.csv", into=scope: workspace.importer.run(Upload(name, data), into)


def with_words(engine, scope, words):
    return next(memory for memory in engine.find(scope=scope) if words in memory.text)


def test_a_citation_does_not_block_an_undo_and_outlasts_it(engine, scope, clock):
    dog = engine.remember("My dog is called Bori.", scope=scope, importance=0.5, tier="work").memory_id
    first, second = (engine.update(dog, importance=value, scope=scope) for value in (0.7, 0.9))
    clock.advance(timedelta(days=1))
    engine.ask("What is my dog called?", scope=scope)
    cited = engine.get(dog, scope=scope)

    for receipt, importance in ((second, 0.7), (first, 0.5)):
        assert engine.undo(receipt.id, scope=scope).changed == 1
        after = engine.get(dog, scope=scope)
        assert (after.importance, after.references, after.expires_at) == (importance, 1, cited.expires_at)


def test_a_restore_that_was_then_cited_is_undone_with_its_lifetime(engine, scope, clock):
    question = "What is the gate code?"
    code = engine.remember("The gate code is 4471.", scope=scope, ttl=timedelta(hours=1)).memory_id
    clock.advance(timedelta(hours=2))
    receipt = engine.apply(engine.why_not(question, code, scope=scope).fix.plan, scope=scope)
    assert engine.ask(question, scope=scope).citations

    assert not engine.undo(receipt.id, scope=scope).skipped
    assert engine.get(code, scope=scope).status == "expired"


def test_the_logs_give_what_was_written_at_the_time(engine, services, scope):
    joon, priya, omar = (f"The release manager is {name}" for name in ("Joon", "Priya", "Omar"))
    manager = engine.remember(joon, scope=scope).memory_id
    for text in (priya, omar):
        engine.update(manager, text=text, scope=scope)

    def logged():
        return [event.text for event in services.activity.feed((Act.WRITE,), scope, page=0).events]

    assert logged() == [omar, priya, joon]
    assert [entry.sample for entry in services.plans.journal(scope, jobs=None, limit=3)] == logged()
    engine.erase(manager, scope=scope)
    assert set(logged()) == {None}


def test_erasing_a_merge_names_its_sources_and_takes_them(engine, services, scope, folder):
    wordings = {"I prefer zebrawood pencils", "I like my pencils zebrawood"}
    ids = [engine.remember(text, scope=scope).memory_id for text in wordings]
    plan = services.plans.join(scope, memory_ids=ids, text="Only the best pencils will do")
    engine.apply(plan, scope=scope)
    (merged,) = plan.created

    assert {memory.text for memory in services.memories.erased_with([merged.id], scope)} == wordings
    assert engine.erase(merged.id, scope=scope).memories == 3
    assert files_with(folder, "zebrawood") == []


@pytest.mark.parametrize("undone_first", [True, False])
def test_an_import_is_undone_and_erased(engine, services, scope, bring, folder, undone_first):
    kept = engine.remember("My dog is called Bori.", scope=scope).memory_id
    said = ("hello", "My desk is zebrawood.", "Where is the quillfeather?")
    chat = json.dumps([{"role": "user", "content": text} for text in said])
    receipt_id = bring(chat.encode(), "chat.json").receipt_id
    if undone_first:
        engine.undo(receipt_id, scope=scope)
        assert services.imports.latest(scope)[0].in_history

    report = services.imports.erase(receipt_id, scope)

    assert (report.memories, report.refusals) == (1, 2)
    assert files_with(folder, "zebrawood", "quillfeather") == []
    assert [memory.id for memory in engine.find(scope=scope, statuses=list(Status))] == [kept]
    assert not services.imports.latest(scope)[0].in_history


def test_erasing_an_import_leaves_what_was_edited_and_says_so(engine, services, scope, bring):
    receipt_id = bring().receipt_id
    desk = with_words(engine, scope, "desk").id
    edit = engine.update(desk, importance=0.9, scope=scope)

    report = services.imports.erase(receipt_id, scope)

    assert (report.memories, [memory.id for memory in engine.find(scope=scope)]) == (2, [desk])
    assert "has changed since" in report.pending[0]
    with pytest.raises(MemloupeError, match="Only an import"):
        services.imports.erase(edit.id, scope)


@pytest.mark.parametrize("task", [None, "flat"])
def test_importing_again_leaves_an_update_and_a_move_as_they_are(engine, services, scope, bring, task):
    into = replace(scope, task=task)
    bring(into=into)
    old, new, desk = (with_words(engine, scope, words) for words in ("1200", "1350", "desk"))
    services.memories.replace(old.id, new.id, scope)
    engine.apply(services.plans.move(scope, memory_ids=[desk.id], task="office"), scope=scope)
    curated = engine.find(scope=scope)

    again = bring(into=into)

    assert (again.stored, again.duplicates) == (0, 3)
    assert engine.find(scope=scope) == curated
    assert bring(into=replace(scope, task="another")).stored == 3


def test_a_documents_chunk_that_a_person_replaced_stays_replaced(engine, services, scope, bring):
    lease = b"The rent is 1200 a month."
    bring(lease, "lease.md")
    newer = engine.remember("The rent is 1350 now.", scope=scope).memory_id
    services.memories.replace(with_words(engine, scope, "1200").id, newer, scope)

    assert bring(lease, "lease.md").duplicates == 1


def test_an_imported_question_finds_its_answer(workspace, scope, bring):
    asked = b'[{"role": "user", "content": "How do I oil zebrawood?"},'
    bring(asked + b'{"role": "assistant", "content": "Use thin coats of tung."}]', "chat.json")
    bring()

    def found(text):
        with workspace.store.read() as tx:
            return len(
                Browsing(tx.connection, scope, workspace.clock.now()).ids(Criteria(text=text), Order())
            )

    assert (found("oil"), found("oil tung"), found("-oil")) == (1, 1, 3)
