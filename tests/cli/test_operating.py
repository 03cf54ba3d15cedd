import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from memory import Engine
from memory.store.database.schema import metadata
from memory.store.database.store import DATABASE_FILE, Store
from tests.store.records import texts
from tests.workspace.test_processes import process, wait_for_pause

DOG, CAT = "My dog is called Bori.", "My cat is called Nabi."


def checks(ran):
    return {check["part"]: check["state"] for check in ran.json["checks"]}


def alter(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database, database:
        database.execute(statement)


def rows(store):
    with store.read() as tx:
        return {
            table.name: tx.connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
            if table.name != "workspace"
        }


def test_doctor_finds_a_sound_workspace_sound(endpoint, memloupe):
    memloupe("remember", DOG)
    endpoint.reply("OK")

    ran = memloupe("doctor", "--json")

    assert (ran.code, ran.json["ok"]) == (0, True)
    assert checks(ran) == dict.fromkeys(["store", "index", "embedder", "endpoint"], "ok")


def test_doctor_names_a_failing_endpoint_and_still_checks_the_rest(endpoint, memloupe):
    endpoint.fail(401, "Incorrect API key")

    ran = memloupe("doctor", "--json")

    assert (ran.code, checks(ran)["endpoint"], checks(ran)["index"]) == (1, "failed", "ok")
    assert "OPENAI_API_KEY" in ran.out


def test_doctor_names_a_model_that_cannot_be_loaded_and_the_memories_that_wait(
    memloupe, monkeypatch, tmp_path
):
    (tmp_path / "model").mkdir()
    monkeypatch.setenv("MEMLOUPE_EMBEDDER", str(tmp_path / "model"))
    memloupe("remember", DOG)

    ran = memloupe("doctor", "--json")

    assert (ran.code, checks(ran)["embedder"], checks(ran)["store"]) == (1, "failed", "warning")


def test_doctor_rebuilds_an_index_that_differs_from_the_store(memloupe, folder):
    memloupe("remember", DOG)
    memloupe("recall", "dog")
    memloupe("remember", CAT)
    alter(folder, "UPDATE changes SET reindex = false")

    assert "points missing: 1, stray: 0, wrong: 0), and has been rebuilt" in memloupe("doctor").out
    assert "agrees with the store on 2 points" in memloupe("doctor").out
    assert "has been rebuilt, and agrees" in memloupe("doctor", "--rebuild").out


def overwrite_a_page(folder):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        query = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        (offset,) = database.execute(query, ["memories_by_key"]).fetchone()
    with (folder / DATABASE_FILE).open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 64)


@pytest.mark.parametrize(
    "damage",
    [
        overwrite_a_page,
        lambda folder: alter(folder, "DELETE FROM vectors"),
        lambda folder: alter(folder, "DELETE FROM memories"),
        lambda folder: (folder / DATABASE_FILE).write_bytes(b"Not a database." * 99),
        lambda folder: os.truncate(folder / DATABASE_FILE, 0),
        lambda folder: os.truncate(folder / DATABASE_FILE, 8192),
    ],
)
def test_doctor_finds_a_damaged_store_and_none_is_restored_from(memloupe, folder, tmp_path, damage):
    memloupe("remember", DOG)
    damage(folder)

    ran = memloupe("doctor", "--json")

    assert (ran.code, checks(ran)["store"], "Restore a backup" in ran.out) == (1, "failed", True)
    assert f"{folder} is damaged" in memloupe("restore", folder, "--data-dir", tmp_path / "new").err


def test_an_unfinished_backup_is_neither_opened_nor_restored(memloupe, tmp_path):
    backup = tmp_path / "backup"
    Store.in_folder(backup).close()
    (backup / "unfinished-k3x9").mkdir()

    assert "never finished" in memloupe("restore", backup).err
    (backup / DATABASE_FILE).unlink()
    assert "never finished" in memloupe("stats", "--data-dir", backup).err


def test_a_backup_has_what_was_committed_and_not_what_a_running_writer_has_half_done(
    memloupe, folder, tmp_path
):
    script = f"""
        from pathlib import Path
        from memory.workspace import Workspace
        workspace = Workspace.open(Path(folder))
        Engine(workspace).remember("{DOG}")  # It is only in the write-ahead log.
        with workspace.store.write() as tx:
            tx.connection.exec_driver_sql("DELETE FROM memories")
            pause()
    """
    with process(script, folder) as child:
        wait_for_pause(child)
        ran = memloupe("backup", tmp_path / "backup", "--json")

    assert ran.json == {"folder": str(tmp_path / "backup"), "memories": 1}
    assert [file.name for file in (tmp_path / "backup").iterdir()] == [DATABASE_FILE]
    with Engine.open(tmp_path / "backup") as backup:
        assert texts(backup.recall("puppy").evidence) == [DOG]


def test_a_backup_put_back_under_a_newer_index_answers_as_it_did_then(memloupe, folder, tmp_path):
    memloupe("remember", DOG)
    memloupe("backup", tmp_path / "backup")
    memloupe("remember", CAT)
    memloupe("recall", "cat")

    shutil.copy(tmp_path / "backup" / DATABASE_FILE, folder)

    assert "agrees with the store on 1 point." in memloupe("doctor").out


def test_nothing_is_overwritten_and_no_empty_backup_is_made(memloupe, folder, tmp_path):
    assert "There is no workspace" in memloupe("backup", tmp_path / "backup").err
    assert not folder.exists()
    memloupe("remember", DOG)
    memloupe("backup", tmp_path / "backup")
    memloupe("remember", CAT)

    assert "not empty" in memloupe("backup", tmp_path / "backup").err
    assert "cannot be written" in memloupe("backup", tmp_path / "backup" / DATABASE_FILE).err
    assert "in use already" in memloupe("restore", tmp_path / "backup").err
    assert f"has no {DATABASE_FILE}" in memloupe("restore", tmp_path).err
    assert memloupe("stats", "--json").json["live"] == 2


def test_a_workspace_moves_to_postgresql_and_back_row_for_row(
    engine, workspace, clock, memloupe, request, tmp_path
):
    engine.ask(DOG)
    engine.ask("What is my dog called?")
    engine.remember("부산 출장은 3월 14일이다", tags=["trip"], ttl=timedelta(hours=1), importance=0.9)
    clock.advance(timedelta(days=1))
    receipt = engine.apply(engine.plan("gc"))
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(k=2))
    memloupe("backup", tmp_path / "first")
    saved = (tmp_path / "first" / DATABASE_FILE).read_bytes()
    request.getfixturevalue("on_postgres")

    assert memloupe("restore", tmp_path / "first").code == 0
    assert memloupe("backup", tmp_path / "second").code == 0

    assert [file.read_bytes() for file in (tmp_path / "first").iterdir()] == [saved]
    with closing(Store.in_folder(tmp_path / "second")) as second:
        assert (rows(second), second.policy().k) == (rows(workspace.store), 2)
    with Engine.open(tmp_path / "replica", clock=clock) as moved:
        assert moved.undo(receipt.id).changed == 1
        assert "Bori" in moved.ask("What is my dog called?").text
        assert moved.remember(CAT).outcome == "stored"
    assert memloupe("doctor").code == 0


def test_reembed_keeps_an_embedder_that_is_not_the_presets(endpoint, memloupe, monkeypatch, httpserver):
    monkeypatch.delenv("MEMLOUPE_MODELS")
    with monkeypatch.context() as once:
        once.setenv("MEMLOUPE_EMBEDDER", "our-own")
        memloupe("reembed", "--models", "openai")

    for flags in ([], ["--models", "openai"]):
        assert memloupe("reembed", *flags, "--json").json == {"models": "openai", "embedder": "our-own"}
    assert {request.get_json()["model"] for request, _ in httpserver.log} == {"our-own"}
