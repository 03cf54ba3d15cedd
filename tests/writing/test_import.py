import json

import pytest

from memory import MemloupeError
from memory.writing.embedding import BATCH
from tests.store.records import DAY, contents, texts

HANDBOOK = "# Leave\n\nStaff must take 25 days of leave.\n\n# Parking\n\nThe car park has {} spaces."


def said(text, name="Dana", **fields):
    return json.dumps({"role": "user", "name": name, "content": text, **fields})


@pytest.fixture
def load(engine, scope, tmp_path):
    def imported(*lines, name="chat.jsonl"):
        (tmp_path / name).write_text("\n".join(lines))
        return engine.import_file(tmp_path / name, scope=scope)

    return imported


def counts(report):
    return report.stored, report.duplicates, report.refused, report.skipped


def logged(workspace, scope):
    with workspace.store.read() as tx:
        return texts(tx.journal(scope).refusals(99))


def test_every_line_is_accounted_for_and_a_second_import_adds_nothing(load, workspace, scope):
    lines = [
        said("I adopted a cat.", id="1"),
        said("I adopted a cat.", id="1"),
        said("ok thanks"),
        '{"role": "user", "content": broken}',
        said("x" * 100_001),
        said("The vet is on Elm Street."),
    ]
    report = load(*lines)
    before = contents(workspace.store)

    again = load(*lines, name="a copy.jsonl")

    assert (counts(report), counts(again)) == ((2, 1, 1, 2), (0, 3, 1, 2))
    assert report.skips[0].where == "line 4"
    assert again.receipt_id is None
    assert contents(workspace.store) == before
    assert logged(workspace, scope) == ["ok thanks"]


def test_refusals_are_logged_even_if_nothing_else_is_in_the_file(load, workspace, scope):
    assert counts(load(said("ok thanks"))) == (0, 0, 1, 0)
    assert logged(workspace, scope) == ["ok thanks"]


def test_two_people_who_say_the_same_are_two_memories(load, engine, scope):
    load(
        said("I quit my job today", "Dana", timestamp="2025-05-01T10:00:00Z"),
        said("I quit my job today", "Omar", timestamp="2025-06-02T10:00:00Z"),
    )
    found = [(m.source.speaker, str(m.occurred_at.date()), m.tier) for m in engine.find(scope=scope)]
    assert found == [("Omar", "2025-06-02", "long"), ("Dana", "2025-05-01", "long")]


def test_a_question_is_only_the_context_of_its_answer(load, engine, scope):
    load(said("Are you coming to Oslo?"), said("Yes", "Omar"))
    assert [(m.context, m.text) for m in engine.find(scope=scope)] == [("Are you coming to Oslo?", "Yes")]


def test_a_file_that_is_cut_off_names_the_place_and_writes_nothing(load, workspace):
    with pytest.raises(MemloupeError, match=r"chat\.jsonl is cut off \(line 2"):
        load(said("I adopted a cat."), said("The vet is on Elm Street.")[:-9])
    assert contents(workspace.store) == [[], [], []]


def test_a_changed_document_replaces_only_the_chunks_that_changed(load, engine, workspace, scope):
    load(HANDBOOK.format(40), name="handbook.md")
    before = contents(workspace.store)

    changed = load(HANDBOOK.format(60), name="handbook.md")

    assert counts(changed) == (1, 1, 0, 0)
    assert ["40 spaces" in m.text for m in engine.find(scope=scope, statuses="superseded")] == [True]
    engine.undo(changed.receipt_id, scope=scope)
    assert contents(workspace.store) == before


def test_a_document_can_go_back_to_its_earlier_words(load, engine, scope):
    for spaces in (40, 60, 40):
        load(HANDBOOK.format(spaces), name="handbook.md")
    assert ["40 spaces" in text for text in texts(engine.find(scope=scope))] == [True, False]


def test_importing_again_does_not_take_away_the_card_that_is_all_that_is_left(load, engine, clock, scope):
    load(HANDBOOK.format(40), name="handbook.md")
    for chunk in engine.find(scope=scope):
        engine.update(chunk.id, scope=scope, importance=0.9)
    clock.advance(91 * DAY)
    engine.apply(engine.plan("gc", scope=scope), scope=scope)

    load(HANDBOOK.format(40), name="handbook.md")
    [card] = engine.find(scope=scope)
    assert "40 spaces" in card.text

    load(HANDBOOK.format(60), name="handbook.md")
    known = " ".join(texts(engine.find(scope=scope)))
    assert [fact in known for fact in ("25 days", "40 spaces", "60 spaces")] == [True, False, True]


def test_importing_again_does_not_bring_back_a_message_that_was_replaced(load, engine, scope):
    load(said("I live in Lisbon."))
    engine.remember("Dana lives in Porto.", scope=scope, supersedes=engine.find(scope=scope)[0].id)

    assert counts(load(said("I live in Lisbon."))) == (0, 1, 0, 0)


def test_undo_takes_back_what_was_only_cited_and_leaves_what_was_edited(load, engine, scope):
    report = load(said("The vet is on Elm Street."), said("I adopted a cat."))
    engine.ask("Where is the vet?", scope=scope)
    cat, vet = engine.find(scope=scope)
    assert vet.references == 1
    engine.update(cat.id, scope=scope, text="I adopted two cats.")

    receipt = engine.undo(report.receipt_id, scope=scope)

    assert (receipt.removed, [skip.memory_ids for skip in receipt.skipped]) == (1, [(cat.id,)])
    assert texts(engine.recall("vet cats", scope=scope).evidence) == ["I adopted two cats."]


def test_an_interrupted_import_is_listed_to_undo_or_rerun(engine, workspace, scope):
    data = "\n".join(said(f"Box {n} is full.") for n in range(BATCH + 5)).encode()

    def interrupt(_done, _total):
        raise KeyboardInterrupt

    def interrupted_import():
        with pytest.raises(KeyboardInterrupt):
            workspace.import_upload("chat.jsonl", data, scope, interrupt)
        with workspace.store.read() as tx:
            [entry] = tx.journal(scope).entries(limit=1)
        assert not entry.finished
        return entry

    assert engine.undo(interrupted_import().id, scope=scope).removed == BATCH
    interrupted_import()
    assert counts(workspace.import_upload("chat.jsonl", data, scope)) == (5, BATCH, 0, 0)


def test_a_private_key_longer_than_a_chunk_is_masked_whole(engine, scope, tmp_path):
    body = "\n".join(f"MIIE{line:03d}" + "Qx7/" * 14 for line in range(120))
    fence = "-----{} RSA PRIVATE " + "KEY-----"
    path = tmp_path / "deploy.md"
    path.write_text(f"# Deploy\n\nUse this key.\n\n{fence.format('BEGIN')}\n{body}\n{fence.format('END')}\n")

    engine.import_file(path, scope=scope)

    assert [memory.text for memory in engine.find(scope=scope)] == ["Use this key.\n\n[secret]"]
