"""Summaries, and the cards that GC leaves."""

import json
from dataclasses import replace
from functools import partial

import pytest

from memory import MemloupeError
from memory.writing.editing import plan_trash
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
