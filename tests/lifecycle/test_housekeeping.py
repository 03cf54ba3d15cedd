from datetime import timedelta

import numpy as np
import pytest

from memory import Engine, MemloupeError
from tests.store.records import DAY, put, record


def size_of(path):
    # Blocks, since the index's files are sparse.
    return sum(file.stat().st_blocks * 512 for file in path if file.is_file())


def test_the_files_shrink_when_most_of_a_store_is_purged(engine, workspace, clock, scope, folder):
    notes = [
        record(f"Parcel {n} is on shelf {n % 37}.", expires_at=clock.now() + DAY if n % 10 else None)
        for n in range(1000)
    ]
    vectors = np.random.default_rng(0).random((len(notes), 384), dtype=np.float32) / 20
    put(
        workspace.store, *notes, vectors=dict(zip((note.search_text for note in notes), vectors, strict=True))
    )
    workspace.index.catch_up()
    workspace.store.truncate_log()
    database, index = size_of(folder.glob("*.db*")), size_of(folder.glob("index/**/*"))

    for _ in range(2):
        clock.advance(14 * DAY)
        receipt = engine.apply(engine.plan("gc", scope=scope), scope=scope)

    assert receipt.removed == 900
    assert size_of(folder.glob("*.db*")) < database / 2
    assert size_of(folder.glob("index/**/*")) < index * 0.6  # An empty one has a size too.
    assert engine.recall("Parcel 990", scope=scope).evidence[0].text == notes[990].text


def test_a_change_that_has_left_the_journal_says_that_it_cannot_be_undone(engine, workspace, clock, scope):
    memory_id = engine.remember("We decided to use Postgres.", scope=scope).memory_id
    old = engine.update(memory_id, scope=scope, importance=0.1)
    clock.advance(14 * DAY)
    recent = engine.update(memory_id, scope=scope, importance=0.2)
    clock.advance(DAY)

    workspace.housekeeper.tidy()

    assert engine.undo(recent.id, scope=scope).changed == 1
    with pytest.raises(MemloupeError, match="cannot be undone"):
        engine.undo(old.id, scope=scope)


def test_an_index_that_missed_pruned_changes_still_finds_everything(engine, workspace, clock, scope, folder):
    with Engine.open(folder, clock=clock) as idle:
        idle.recall("Anything?", scope=scope)
        for text in ("We decided to use Postgres.", "I prefer window seats."):
            engine.remember(text, scope=scope)
        clock.advance(15 * DAY)

        workspace.housekeeper.tidy()

        assert len(idle.recall("Which database did we decide on?", scope=scope).candidates) == 2


def test_an_old_turn_keeps_its_evidence_when_the_history_is_pruned(engine, workspace, scope, clock):
    engine.remember("My bicycle is green", scope=scope)
    turn = engine.ask("What colour is my bicycle?", scope=scope)
    clock.advance(timedelta(days=20))
    engine.remember("My kettle is red", scope=scope)

    assert workspace.housekeeper.tidy().entries

    with workspace.store.read() as tx:
        assert [item.text for item in tx.turns(scope).get(turn.id).trace.evidence] == ["My bicycle is green"]
