import json

import pytest
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

from memory import MemloupeError
from memory.store.logs.imports import Imports
from memory.ui.uploads import not_yet_taken
from memory.writing.embedding import BATCH
from tests.importing.samples import counts, gpt_chat, gpt_instructions, gpt_message
from tests.store.records import DAY, contents

HISTORY = [
    gpt_chat(
        gpt_instructions("A night nurse.", ""),
        gpt_message("user", "I am allergic to sesame."),
        gpt_message("user", "What can I cook tonight?"),
        gpt_message("assistant", "Try a leek risotto."),
        gpt_message("user", "We decided to move to Porto in June."),
        title="Dinner",
    ),
    gpt_chat(gpt_message("user", "My sister Ines adopted a tortoise called Biscuit."), title="Pets"),
    gpt_chat(gpt_message("assistant", "Leeks like rich soil."), title="Only the assistant"),
]
BOXES = "\n".join(json.dumps({"role": "user", "content": f"Box {n} is full."}) for n in range(BATCH + 5))


def listed(workspace, scope):
    with workspace.store.read() as tx:
        return Imports(tx.connection, scope, workspace.clock.now()).latest()


def test_a_preview_writes_nothing_and_foretells_the_report(bring, workspace, scope):
    preview = bring([*HISTORY, HISTORY[1]], dry_run=True)
    assert (contents(workspace.store), listed(workspace, scope), preview.receipt_id) == (
        [[], [], []],
        [],
        None,
    )

    report = bring([*HISTORY, HISTORY[1]])

    assert counts(preview) == counts(report) == (5, 1, 1, 1)
    assert [(m.text, m.expires_at) for m in preview.sample] == [(m.text, m.expires_at) for m in report.sample]
    assert counts(bring(HISTORY, dry_run=True)) == (0, 5, 1, 1)


def test_a_later_export_adds_only_what_was_said_since_even_to_a_renamed_chat(bring):
    bring(HISTORY)
    said = [
        gpt_message("user", text)
        for text in ("My sister Ines adopted a tortoise called Biscuit.", "He eats kale.")
    ]

    assert counts(bring([gpt_chat(*said, title="Tortoise", id="id of Pets")])) == (1, 1, 0, 0)


def test_distil_leaves_cards_that_answer_and_can_be_undone(bring, engine, workspace, scope):
    report = bring(HISTORY)
    before = contents(workspace.store)

    receipt = engine.apply(engine.plan("distil", scope=scope), scope=scope)

    live = engine.find(scope=scope)
    assert sorted((m.source.title, m.kind) for m in live) == [
        ("Dinner", "summary"),
        ("Only the assistant", "note"),
        ("Pets", "summary"),
    ]
    assert len(engine.find(scope=scope, statuses="archived")) == 4
    assert "sesame" in engine.ask("What am I allergic to?", scope=scope).text
    assert not any("risotto" in memory.text for memory in live)
    assert (len(engine.plan("distil", scope=scope)), bring(HISTORY).stored) == (0, 0)

    engine.undo(receipt.id, scope=scope)
    assert contents(workspace.store) == before
    assert engine.undo(report.receipt_id, scope=scope).removed == 5


def test_an_interrupted_import_is_listed_first_until_it_is_run_again(bring, workspace, scope):
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring(BOXES, "boxes.jsonl", progress=interrupt)
    bring("A later note.", "note.txt")
    assert [(i.source, i.state, i.memories, i.is_chat) for i in listed(workspace, scope)] == [
        ("boxes.jsonl", "unfinished", BATCH, True),
        ("note.txt", "finished", 1, False),
    ]

    assert bring(BOXES, "boxes.jsonl").stored == 5
    assert {past.state for past in listed(workspace, scope)} == {"finished"}


def test_the_size_only_rises_through_an_import_that_is_sampled_as_it_runs(bring, workspace, clock, scope):
    def sample(_done, _total):
        clock.advance(DAY / 24)
        with workspace.store.write() as tx:
            tx.sizes(scope, clock.now()).sample(None)

    bring(BOXES, progress=sample)

    with workspace.store.read() as tx:
        live = [sample.stats.live for sample in tx.sizes(scope, clock.now()).history()]
    assert live == [0, BATCH, BATCH + 5, BATCH + 5]


def test_an_import_that_is_undone_while_it_runs_stops(bring, engine, workspace, scope):
    def undo(_done, _total):
        engine.undo(listed(workspace, scope)[0].receipt_id, scope=scope)

    with pytest.raises(MemloupeError, match="undone while it ran"):
        bring(BOXES, progress=undo)
    assert contents(workspace.store) == [[], [], []]


def test_an_upload_that_the_browser_reports_twice_is_taken_once():
    first, second = (
        UploadedFile(UploadedFileRec(id_, "a.txt", "text/plain", id_.encode()), FileURLs()) for id_ in "12"
    )
    taken = set()

    reports = [[first], [first], [first, second]]

    assert [[source.location.data for source in not_yet_taken(files, taken)] for files in reports] == [
        [b"1"],
        [],
        [b"2"],
    ]
