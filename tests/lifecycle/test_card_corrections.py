"""A card keeps nothing of a source that was taken back, even if the card was in the trash at the time."""

from functools import partial

import pytest

from memory.lifecycle.cards.summarize import plan_summarize
from memory.lifecycle.forgetting.gc import plan_purge
from memory.lifecycle.manual.bulk_actions import plan_archive
from memory.writing.edits import plan_trash
from tests.store.records import DAY

VAULT = "The vault code is 4471"
DESKS = "The office has 12 desks."


@pytest.fixture
def remember(engine, scope):
    return lambda text, **options: (
        engine.remember(text, scope=scope, tier="work", importance=0.9, **options).memory_id
    )


@pytest.fixture
def summarize(engine, workspace, scope):
    def card():
        workspace.run(partial(plan_summarize, expire=False), scope)
        [made] = engine.find(scope=scope, kinds="summary")
        return made

    return card


@pytest.fixture
def trash(workspace, scope):
    return lambda memory_id: workspace.run(partial(plan_trash, memory_id=memory_id), scope)


@pytest.fixture
def restore(engine, scope):
    return lambda id_: engine.apply(engine.plan("restore", scope=scope, memory_ids=id_), scope=scope)


@pytest.mark.parametrize("how", ["forget", "edit", "replace"])
def test_a_memorys_tags_leave_its_card_with_it(engine, scope, remember, summarize, trash, how):
    vault = remember(VAULT, tags=["vault", "office"])
    remember(DESKS, tags=["office"])
    card = summarize()
    assert card.tags == ("vault", "office")

    {
        "forget": lambda: trash(vault),
        "edit": lambda: engine.update(vault, scope=scope, text="The vault code is 9902"),
        "replace": lambda: remember("The vault code is 9902", supersedes=vault),
    }[how]()

    assert engine.get(card.id, scope=scope).tags == ("office",)


@pytest.mark.parametrize("corrected", ["The vault code is 9902", f"{VAULT}0"])
def test_a_card_of_corrected_words_alone_is_not_restored(
    engine, scope, remember, summarize, restore, corrected
):
    vault = remember(VAULT)
    card = summarize()
    engine.update(vault, scope=scope, text=corrected)

    [skipped] = restore(card.id).skipped

    assert "edited or replaced" in skipped.reason
    assert engine.get(card.id, scope=scope).status == "trashed"


def test_a_restored_card_leaves_out_what_was_corrected(engine, scope, remember, summarize, trash, restore):
    vault = remember(VAULT, tags=["vault"])
    remember(DESKS)
    card = summarize()
    trash(card.id)
    engine.update(vault, scope=scope, text="The vault code is 9902")

    restore(card.id)

    back = engine.get(card.id, scope=scope)
    assert (back.status, back.text, back.tags) == ("live", DESKS, ())


@pytest.mark.parametrize(("edited", "status"), [(False, "live"), (True, "trashed")])
def test_a_merge_outdates_no_quote_until_it_is_edited(
    engine, scope, remember, summarize, trash, restore, edited, status
):
    remember("I prefer dark mode.")
    remember("I really prefer dark mode.")
    card = summarize()
    assert engine.apply(engine.plan("merge", scope=scope), scope=scope).created == 1
    trash(card.id)
    if edited:
        [merged] = engine.find(scope=scope)
        engine.update(merged.id, scope=scope, text="I prefer light mode.")

    restore(card.id)

    back = engine.get(card.id, scope=scope)
    assert (back.status, back.text) == (status, card.text)


@pytest.mark.parametrize("slot", [{"key": "vault"}, {"source_type": "web", "uri": "https://bank.test/vault"}])
@pytest.mark.parametrize("reused", [True, False])
def test_a_restored_card_leaves_out_a_purged_source_whose_slot_was_reused(
    engine, workspace, clock, scope, remember, summarize, restore, slot, reused
):
    remember(VAULT, **slot)
    remember(DESKS, key="desks")
    card = summarize()
    clock.advance(4 * DAY)
    engine.apply(engine.plan("gc", scope=scope), scope=scope)
    assert workspace.run(partial(plan_purge, everything=True), scope).removed == 2
    workspace.run(partial(plan_archive, memory_ids=[card.id]), scope)
    remember("The vault code is 9902", **(slot if reused else {"key": "other"}))

    restore(card.id)

    back = engine.get(card.id, scope=scope)
    assert (back.status, back.text) == ("live", DESKS if reused else card.text)
