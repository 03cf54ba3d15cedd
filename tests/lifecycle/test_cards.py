"""Summaries, and the cards that GC leaves."""

import json
from dataclasses import replace
from functools import partial

import pytest

from memory import MemloupeError
from memory.lifecycle.cards.summarize import plan_summarize, plan_summarize_chosen
from memory.writing.edits import plan_trash
from tests.conftest import START
from tests.store.records import DAY, texts

ROOMS, SEATS = "I booked 12 rooms in Oslo.", "The hall has 90 seats."


@pytest.fixture
def run(engine, scope):
    return lambda job: engine.apply(engine.plan(job, scope=scope), scope=scope)


@pytest.fixture
def sources(engine, scope):
    remember = partial(engine.remember, scope=scope, kind="note", tier="short", importance=0.9)
    return [
        remember(ROOMS, speaker="Dana", occurred_at=START - 2 * DAY).memory_id,
        remember(SEATS, speaker="Omar", occurred_at=START - DAY).memory_id,
    ]


@pytest.fixture
def cards(engine, scope):
    return partial(engine.find, scope=scope, kinds="summary")


def test_gc_trashes_the_expired_and_keeps_the_important_on_a_card(engine, clock, scope, run, sources, cards):
    engine.remember("The coffee was weak.", scope=scope, tier="short", importance=0.1)
    engine.remember("They seem keen.", scope=scope, factuality="generated", importance=0.9)
    engine.remember("The door code changed.", scope=scope, tier="short", pinned=True)
    clock.advance(DAY)

    receipt = run("gc")

    [card] = cards()
    assert (receipt.created, receipt.changed, engine.stats(scope=scope).live) == (1, 4, 2)
    assert (card.tier, card.factuality, card.derived_from) == ("long", "quoted", tuple(sources))
    assert [(i.quote, i.speaker, i.occurred_at, i.sources) for i in card.card.items] == [
        (ROOMS, "Dana", START - 2 * DAY, (sources[0],)),
        (SEATS, "Omar", START - DAY, (sources[1],)),
    ]
    quote = engine.recall("How many seats does the hall have?", scope=scope).evidence[0].quotes[-1]
    assert (quote.text, quote.speaker, quote.occurred_at) == (SEATS, "Omar", START - DAY)


def test_a_card_and_its_sources_are_skipped_together(engine, clock, scope, sources, cards):
    clock.advance(DAY)
    plan = engine.plan("gc", scope=scope)
    engine.update(sources[0], scope=scope, pinned=True)

    assert engine.apply(plan, scope=scope).id is None
    assert (cards(), engine.stats(scope=scope).trashed) == ((), 0)


def test_one_lasting_memory_gets_a_card_only_when_it_is_chosen(engine, clock, scope, workspace):
    first = engine.ask("We decided to take the night train to Oslo.", scope=scope)
    [decision] = engine.find(scope=scope)
    engine.update(decision.id, scope=scope, tier="long")

    assert not engine.plan("summarize", scope=scope).groups
    with workspace.store.read() as tx:
        assert len(plan_summarize_chosen(tx, scope, clock.now(), memory_ids=[decision.id]).groups) == 1

    engine.ask("We decided to hold the dinner on 4 May.", scope=scope, conversation=first.conversation)
    assert len(engine.plan("summarize", scope=scope).groups) == 1


def test_rounds_of_jobs_never_summarise_anything_twice(engine, clock, scope, run, sources, cards):
    for source in sources:
        engine.update(source, scope=scope, pinned=True)
    first, rival = (engine.plan("summarize", scope=scope) for _ in range(2))
    engine.apply(first, scope=scope)
    before = cards()

    assert "summarised" in engine.apply(rival, scope=scope).skipped[0].reason
    for _ in range(10):
        clock.advance(DAY)
        assert run("summarize").id is run("gc").id is None
    assert cards() == before


def test_a_card_never_mixes_tasks(engine, scope, run, cards):
    for task, text in [("a", ROOMS), ("b", SEATS)]:
        engine.remember(text, scope=replace(scope, task=task), kind="note")
    run("summarize")
    assert {card.scope.task: card.text for card in cards()} == {"a": ROOMS, "b": SEATS}


@pytest.mark.parametrize("how", ["forget", "edit", "supersede"])
def test_taking_back_a_source_takes_it_off_its_card(engine, workspace, scope, run, sources, cards, how):
    run("summarize")
    run("gc")

    def take_back(id_):
        if how == "forget":
            workspace.run(partial(plan_trash, memory_id=id_), scope)
        elif how == "edit":
            engine.update(id_, scope=scope, text="That was a mistake.")
        else:
            engine.remember("That was a mistake.", scope=scope, supersedes=id_)

    take_back(sources[0])
    [card] = cards()
    assert (card.text, card.derived_from) == (f"Omar: {SEATS}", (sources[1],))
    assert "Oslo" not in repr(card)

    take_back(sources[1])
    assert cards() == ()


def test_a_cards_text_cannot_be_edited(engine, scope, run, sources, cards):
    run("summarize")
    with pytest.raises(MemloupeError, match="Edit a source"):
        engine.update(cards()[0].id, scope=scope, text="The hall has 900 seats.")


def test_summarize_then_gc_shrinks_the_store_and_spares_what_is_pinned_or_told(engine, workspace, scope, run):
    lines = [
        f"I visited stall {n} with Priya. It was all rather nice, really. Anyway, that is how it went."
        for n in range(30)
    ]
    chat = "\n".join(json.dumps({"role": "user", "name": "Dana", "content": line}) for line in lines)
    workspace.import_upload("chat.jsonl", chat.encode(), scope)
    engine.update(engine.find(scope=scope)[0].id, scope=scope, pinned=True)
    told = ["My dog is called Bori.", "We decided to use Postgres.", "I prefer short answers."]
    for statement in told:
        engine.ask(statement, scope=scope)
    before = engine.stats(scope=scope)

    run("summarize")
    run("gc")

    after = engine.stats(scope=scope)
    assert after.tokens < 0.6 * before.tokens
    assert after.trashed == 29
    assert {*told, lines[-1]} <= set(texts(engine.find(scope=scope)))


@pytest.mark.parametrize(
    ("old", "new", "corrected"),
    [
        ({"key": "region"}, {"key": "region"}, True),
        ({"key": "region"}, {"key": "zone"}, False),
        ({"key": "region"}, {"key": "region", "task": "launch"}, False),
        ({"key": "region", "kind": "preference"}, {"key": "region", "task": "launch"}, True),
        (
            {"source_type": "file", "uri": "file:///a.md"},
            {"source_type": "file", "uri": "file:///a.md"},
            True,
        ),
    ],
)
def test_a_new_value_corrects_a_card_whose_source_was_purged(
    engine, clock, scope, run, cards, old, new, corrected
):
    engine.remember("The deploy region is Frankfurt.", scope=scope, tier="work", importance=0.8, **old)
    for days in (4, 15):
        clock.advance(days * DAY)
        receipt = run("gc")
    assert (receipt.removed, len(cards())) == (1, 1)

    new = dict(new)
    engine.remember("The deploy region is Dublin.", scope=replace(scope, task=new.pop("task", None)), **new)

    assert len(cards()) == (0 if corrected else 1)


def test_importing_a_document_again_corrects_the_card_of_its_purged_chunks(
    engine, workspace, clock, scope, run, cards
):
    workspace.import_upload("deploy.md", b"The deploy region is Frankfurt.", scope)
    engine.update(engine.find(scope=scope)[0].id, scope=scope, importance=0.9)
    for days in (91, 15):
        clock.advance(days * DAY)
        receipt = run("gc")
    assert (receipt.removed, len(cards())) == (1, 1)

    workspace.import_upload("deploy.md", b"The deploy region is Dublin.", scope)

    assert cards() == ()


@pytest.mark.parametrize(("job", "days", "made"), [("gc", 90, 1), ("end_task", 80, 1), ("end_task", 10, 0)])
def test_only_a_card_that_outlives_its_source_spares_another(
    engine, workspace, clock, scope, job, days, made
):
    task = replace(scope, task="launch")
    written = engine.remember("We decided to use Postgres.", scope=task, tier="work")
    clock.advance(DAY)
    assert workspace.run(partial(plan_summarize, expire=False), task).created == 1
    engine.update(written.memory_id, scope=task, ttl=(days - 0.5) * DAY)
    clock.advance((days - 0.25) * DAY)

    receipt = engine.apply(engine.plan(job, scope=task), scope=task)

    assert (receipt.created, receipt.changed, receipt.skipped) == (made, 1, ())


def test_a_card_does_not_lengthen_a_ttl_unless_its_writer_called_it_important(
    engine, clock, scope, run, cards
):
    guessed = engine.remember("I am allergic to peanuts.", scope=scope, tier="work", ttl=DAY).memory_id
    engine.remember(SEATS, scope=scope, tier="work", ttl=DAY, importance=0.9)
    assert engine.get(guessed, scope=scope).importance >= 0.6
    assert not engine.plan("summarize", scope=scope)

    clock.advance(DAY)
    run("gc")

    assert [card.text for card in cards()] == [SEATS]


def test_summarize_expires_what_is_on_a_card_already(engine, workspace, scope, run, sources):
    workspace.run(partial(plan_summarize, expire=False), scope)
    engine.update(sources[0], scope=scope, pinned=True)

    receipt = run("summarize")

    assert (receipt.created, receipt.changed) == (0, 1)
    assert [engine.get(id_, scope=scope).status for id_ in sources] == ["live", "expired"]


def test_summarize_expires_neither_side_of_an_open_update(engine, scope, run):
    for text in ("I live in Lisbon.", "I moved to Porto last week.", SEATS):
        engine.remember(text, scope=scope, tier="work")
    run("summarize")
    assert texts(engine.find(scope=scope, statuses="expired")) == [SEATS]
