import json
from datetime import timedelta

import pytest

from memory import MemloupeError, Scope
from memory.services import Services
from tests.conftest import START

QUERY = "What did the customer order?"
KEY = "sk-proj-Abcdef0123456789abcdef"


@pytest.fixture
def orders(engine):
    rows = {"kettle": ("email", 40), "bicycle": ("email", 900), "lamp": ("phone", 100)}
    return {
        thing: engine.remember(
            f"The customer ordered a {thing}.",
            metadata={"channel": channel, "order": {"total": total}},
            occurred_at=START - timedelta(days=days),
            key=thing,
        ).memory_id
        for days, (thing, (channel, total)) in enumerate(rows.items(), start=1)
    }


def test_a_recall_and_a_listing_filter_by_metadata_key_and_time(engine, orders):
    def recalled(**filters):
        return {item.memory.key for item in engine.recall(QUERY, **filters).evidence}

    assert recalled(where={"channel": "email"}) == {"kettle", "bicycle"}
    assert recalled(where={"channel": "email", "order.total": {"gte": 100}}) == {"bicycle"}
    assert recalled(since=START - timedelta(days=2)) == {"kettle", "bicycle"}
    assert recalled(until=(START - timedelta(days=2)).replace(tzinfo=None)) == {"lamp"}
    assert [memory.key for memory in engine.find(where={"channel": {"ne": "email"}})] == ["lamp"]
    assert [memory.metadata for memory in engine.find(key="lamp")] == [
        {"channel": "phone", "order": {"total": 100}}
    ]


def test_why_not_names_the_condition_that_failed_and_its_fix_is_an_argument_of_recall(engine, orders):
    where = {"channel": "email", "order.total": {"gte": 100}, "gift": True}
    answer = engine.why_not(engine.recall(QUERY, where=where), orders["kettle"])

    assert answer.explanation == (
        "The recall asked for order.total ≥ 100, and its order.total is 40. "
        "The recall asked for gift = true, and it has no gift."
    )
    assert answer.fix.filters == {"where": {"channel": {"eq": "email"}}}
    assert orders["kettle"] in [
        item.memory_id for item in engine.recall(QUERY, **answer.fix.filters).evidence
    ]

    late = engine.why_not(engine.recall(QUERY, since=START), orders["kettle"])
    assert "what was said since 2026-03-02 09:00" in late.explanation
    assert late.fix.filters == {"since": None}


def test_the_same_words_with_other_metadata_are_another_memory(engine):
    outcomes = [engine.remember("The parcel has shipped.", metadata={"order": n}).outcome for n in (1, 2, 2)]

    assert outcomes == ["stored", "stored", "duplicate"]


def test_metadata_is_edited_undone_exported_and_imported(engine, orders, tmp_path):
    whole = {"note": " spaced\0 e\u0301 ", "list": [1, 2.5, None, {"ok": True}], "id": 2**70}
    receipt = engine.update(orders["lamp"], metadata=whole)
    engine.export(tmp_path / "all.jsonl")
    engine.undo(receipt.id)
    engine.import_file(tmp_path / "all.jsonl", scope=Scope(user="copy"))

    assert engine.get(orders["lamp"]).metadata["channel"] == "phone"
    assert engine.find(scope=Scope(user="copy"), key="lamp")[0].metadata == whole


def test_secrets_are_masked_in_metadata_and_in_a_logged_filter(engine, workspace, set_policy):
    set_policy(mask_patterns=[r"EMP-\d+"])
    given = {"auth": [f"use {KEY}"], "password": "swordfish", "pin": 4921, "by": "EMP-77", "tokens": 4921}
    memory_id = engine.remember("The deploy ran at noon.", metadata=given).memory_id
    trace = engine.recall("deploy", where={"by": "EMP-78", "auth": {"ne": KEY}})

    masked = dict.fromkeys(("password", "pin", "by"), "[secret]")
    assert engine.get(memory_id).metadata == {"auth": ["use [secret]"], "tokens": 4921} | masked
    assert not trace.evidence
    logged = Services(workspace).traces.get(trace.id, Scope())
    assert [each.value for each in logged.filters.where] == ["[secret]"] * 2


def test_erasing_leaves_no_metadata_in_the_files(engine, folder):
    memory_id = engine.remember("The parcel has shipped.", metadata={"to": "Quillfeather"}).memory_id
    engine.recall("post", where={"to": "Quillfeather"})
    engine.update(memory_id, metadata={"to": "nobody"})
    quoting = engine.remember("Ticket 4 is closed.", metadata={"last": "The parcel has shipped."}).memory_id

    report = engine.erase(memory_id)

    assert not [file for file in folder.glob("memloupe.db*") if b"Quillfeather" in file.read_bytes()]
    assert any(quoting in note for note in report.pending)


def test_front_matter_and_mem0s_fields_become_metadata(engine, tmp_path):
    page = tmp_path / "returns.md"
    for status in ("draft", "final"):
        page.write_text(f"---\nstatus: {status}\nupdated: 2026-01-05\n---\nReturns are free for 30 days.")
        engine.import_file(page)
    row = {"id": "1", "memory": "Likes window seats", "user_id": "ada", "metadata": {"trip": 7}}
    (tmp_path / "mem0.json").write_text(json.dumps({"results": [row]}))
    engine.import_file(tmp_path / "mem0.json")
    page.write_text("---\na: &a [1]\nb: *a\n---\nReturns cost 5 euros.")

    assert {m.metadata["status"] for m in engine.find(where={"updated": {"gte": "2026-01"}})} == {"final"}
    assert [memory.text for memory in engine.find(where={"trip": 7})] == ["Likes window seats"]
    assert "only as text" in engine.import_file(page).notes[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metadata": [1]}, "must be a JSON object"),
        ({"metadata": {"at": START.date()}}, "holds a date"),
        ({"metadata": {"n": float("nan")}}, "finite numbers"),
        ({"metadata": {1: "a"}}, "keys are strings"),
        ({"metadata": {"a": "\ud800"}}, "surrogate"),
        ({"metadata": {"a": "x" * 100_000}}, "at most 100,000"),
        ({"where": {"order": {"total": 1}}}, "no operator 'total'"),
        ({"where": {"a": [1]}}, "list or an object"),
        ({"where": {"a": {"in": 1}}}, "takes a list"),
        ({"where": {"a": {"gt": None}}}, "a number or a string"),
        ({"where": {'a"': 1}}, "cannot filter by"),
        ({"where": {"a": 2**63}}, "cannot compare"),
        ({"since": "yesterday"}, "Give a datetime"),
    ],
)
def test_a_mistake_is_named(engine, arguments, message):
    with pytest.raises(MemloupeError, match=message):
        (engine.remember if "metadata" in arguments else engine.recall)("A text", **arguments)
