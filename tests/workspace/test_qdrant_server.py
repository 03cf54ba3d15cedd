"""A workspace whose index is on a Qdrant server, beside SQLite."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from qdrant_client import models

from memory import Engine, MemloupeError
from memory.health import pulse
from memory.index.audit import audit
from memory.services.runtime import Runtime
from memory.store.database.backup import copy_to_folder
from memory.workspace import Workspace
from tests.qdrant import answer
from tests.store.records import record, texts

DOG, CAT = "My dog is called Bori.", "My cat is called Nabi."


@pytest.fixture(autouse=True)
def qdrant(on_qdrant):
    return on_qdrant


def recalled(engine, query, **options):
    return texts(engine.recall(query, **options).evidence)


def test_the_collection_is_made_for_many_tenants_and_holds_no_words(qdrant, monkeypatch, folder, scope):
    monkeypatch.setenv("MEMLOUPE_QDRANT_SHARDS", "6")
    monkeypatch.setenv("MEMLOUPE_QDRANT_REPLICAS", "2")
    with Engine.open(folder, models="light") as engine:
        engine.remember(DOG, scope=scope)
        assert qdrant.requests == []
        assert recalled(engine, "puppy", scope=scope) == [DOG]

    (created,), (indexed,) = qdrant.sent("PUT", ""), qdrant.sent("PUT", "index")
    assert (created["shard_number"], created["replication_factor"]) == (6, 2)
    assert created["hnsw_config"] == {"m": 0, "payload_m": 16}
    assert indexed == {"field_name": "owner", "field_schema": {"type": "keyword", "is_tenant": True}}
    assert [word for word in ("Bori", "mina", "acme") if word in str(qdrant.requests)] == []
    assert not (folder / "index").exists()


@pytest.mark.parametrize("version", ["1.18.3", "1.9.0"])
def test_a_server_that_cannot_keep_users_word_counts_apart_is_refused_until_it_is_upgraded(
    qdrant, engine, version
):
    qdrant.version = version
    engine.remember(DOG)
    with pytest.raises(MemloupeError, match=f"version {version}.*Upgrade it to 1.19"):
        engine.recall("dog")
    assert qdrant.names == []

    qdrant.version = "2.0.0-dev"
    assert recalled(engine, "puppy") == [DOG]
    assert qdrant.sent("PUT", "")[0]["shard_number"] == 1


def test_while_it_is_down_writes_succeed_and_recall_says_why_and_then_it_catches_up(
    qdrant, engine, workspace
):
    dog = engine.remember(DOG).memory_id
    engine.recall("dog")

    qdrant.down = True
    assert engine.remember(CAT).outcome == "stored"
    engine.update(dog, text="My dog is called Maru.")
    with pytest.raises(
        MemloupeError, match=f"Qdrant at {qdrant.url} could not be reached.*memories are safe"
    ):
        engine.recall("cat")
    assert [finding.state for finding in pulse(workspace)[:2]] == ["ok", "failed"]

    qdrant.down = False
    assert recalled(engine, "Nabi")[0] == CAT
    assert audit(workspace.index, workspace.store).agrees
    assert len(qdrant.sent("PUT", "")) == 1


def test_a_dashboard_opens_while_it_is_down_and_catches_up_unasked(qdrant, engine, folder, clock):
    qdrant.down = True
    engine.remember(DOG)
    with closing(Runtime(folder, clock)) as runtime:
        runtime.tend()
        qdrant.down = False
        runtime.tend()

    assert any(point.get("payload", {}).get("owner") for point in qdrant.sent("PUT", "points")[0]["points"])


@pytest.mark.parametrize(
    "failure",
    [answer({"error": "No space left"}, None, 500), answer("ok", {"status": "wait_timeout"})],
    ids=["an error", "a write that is only accepted"],
)
@pytest.mark.parametrize("failing_write", range(3))
def test_a_feeding_that_fails_at_any_write_is_taken_up_again(
    qdrant, engine, workspace, failure, failing_write
):
    engine.remember(DOG)
    workspace.index.catch_up()
    engine.remember(CAT)
    replies = [*[None] * failing_write, failure]
    qdrant.interfere = lambda *request: replies.pop(0) if replies and request == ("PUT", "points") else None

    with pytest.raises(MemloupeError, match=r"No space left|did not finish"):
        workspace.index.catch_up()

    assert audit(workspace.index, workspace.store).agrees
    assert len(qdrant.sent("PUT", "")) == 1


def test_a_deleted_collection_is_filled_again(qdrant, engine):
    engine.remember(DOG)
    engine.recall("dog")

    qdrant.local.delete_collection(*qdrant.names)

    assert recalled(engine, "puppy") == [DOG]


def test_a_collection_restored_from_an_older_snapshot_is_filled_again(qdrant, engine):
    engine.remember(DOG)
    engine.recall("dog")
    (name,) = qdrant.names
    snapshot, _ = qdrant.local.scroll(name, with_vectors=True)
    cat = engine.remember(CAT).memory_id
    engine.recall("cat")

    qdrant.local.delete(name, [cat])
    qdrant.local.upsert(
        name, [models.PointStruct(id=p.id, vector=p.vector, payload=p.payload) for p in snapshot]
    )

    assert recalled(engine, "kitten")[0] == CAT


def test_a_database_restored_under_a_newer_collection_fills_it_again(folder, tmp_path):
    with Engine.open(folder, models="light") as engine:
        pet = engine.remember(DOG).memory_id
        engine.recall("dog")
    shutil.copytree(folder, tmp_path / "older")
    with Engine.open(folder) as engine:
        engine.update(pet, text=CAT)
        engine.recall("cat")

    with Workspace.open(tmp_path / "older") as restored:
        assert audit(restored.index, restored.store).agrees


def test_opening_a_backup_leaves_the_originals_collection_alone(qdrant, engine, workspace, tmp_path):
    engine.remember(DOG)
    engine.recall("dog")
    copy_to_folder(workspace.store, tmp_path / "backup")

    with Engine.open(tmp_path / "backup") as backup:
        backup.remember(CAT)
        backup.recall("cat")

    assert recalled(engine, "pet") == [DOG]
    assert (len(qdrant.names), qdrant.sent("DELETE", "")) == (2, [])


def test_another_embedder_gets_another_collection_and_the_old_one_goes(
    endpoint, qdrant, engine, folder, clock
):
    engine.remember(DOG)
    engine.recall("dog")
    (old,) = qdrant.names

    with Workspace.open(folder, clock=clock, preset="openai", reembed=True) as changed:
        assert Engine(changed).recall("dog", rerank=False).evidence[0].candidate.dense

    assert len(qdrant.names) == 1
    assert old not in qdrant.names


def test_erasing_deletes_points_and_does_not_fill_the_collection_again(qdrant, engine, workspace, scope):
    omar = replace(scope, user="omar")
    kept = engine.remember(DOG, scope=scope).memory_id
    cat = engine.remember(CAT, scope=scope).memory_id
    engine.remember(DOG, scope=omar)
    left_by_a_crash = workspace.index.hosting([(record(CAT), None)])
    left_by_a_crash.__enter__()

    assert "snapshot" in workspace.erase(cat, scope).pending[0]
    qdrant.down = True
    assert "could not be reached" in workspace.erase(None, omar).pending[0]
    qdrant.down = False
    workspace.index.catch_up()

    points, _ = qdrant.local.scroll(*qdrant.names)
    assert [point.id for point in points if "owner" in point.payload] == [kept]
    assert len(qdrant.sent("PUT", "")) == 1


def test_the_key_is_sent_and_never_shown(qdrant, monkeypatch, folder):
    qdrant.key = "right-key"
    monkeypatch.setenv("MEMLOUPE_QDRANT_API_KEY", "wrong-key")
    with Engine.open(folder, models="light") as engine:
        engine.remember(DOG)
        with pytest.raises(MemloupeError, match="MEMLOUPE_QDRANT_API_KEY") as refused:
            engine.recall("dog")
    assert "wrong-key" not in str(refused.value)

    monkeypatch.setenv("MEMLOUPE_QDRANT_API_KEY", "right-key")
    with Engine.open(folder) as engine:
        assert recalled(engine, "dog") == [DOG]
