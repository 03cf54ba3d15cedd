"""What goes wrong on real machines, done to real processes."""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from benchmarks.crashes import KINDS, Ledger, crash
from benchmarks.crashes_worker import Found, Step
from memory import Engine, Scope
from memory.core.plan import Job
from memory.health import examine_storage
from memory.store.database.store import DATABASE_FILE
from memory.workspace import Workspace
from memory.writing.batches import CHANGES_AT_ONCE
from memory.writing.embedding import BATCH
from tests.store.records import put, record, texts
from tests.workspace.test_processes import finish, process, wait_for_pause

DOG, CAT = "My dog is called Bori.", "My cat is called Nabi."
_ATTEMPT = """
from memory import MemloupeError

def attempt(action):
    try:
        action()
        print("It worked.")
    except MemloupeError as error:
        print(error)
"""


def outcomes(script, folder):
    with process(_ATTEMPT + textwrap.dedent(script), folder) as child:
        return finish(child).splitlines()


def states(workspace):
    return [finding.state for finding in examine_storage(workspace)]


def chat_file(path, lines):
    path.write_text("".join(json.dumps({"role": "user", "content": line}) + "\n" for line in lines))
    return path


def test_a_kill_in_each_kind_of_step_loses_nothing_and_leaves_nothing_half_done(tmp_path):
    ledger = crash(tmp_path, rounds=len(KINDS))

    assert ledger.faults == []
    assert ledger.kills.total() == len(KINDS) <= ledger.acknowledged


@pytest.mark.parametrize(
    ("step", "old", "kept", "unfinished", "sound"),
    [
        ("apply", True, 2 * CHANGES_AT_ONCE, False, True),
        ("apply", False, 2 * CHANGES_AT_ONCE, False, False),
        ("apply", True, CHANGES_AT_ONCE, True, True),
        ("apply", True, CHANGES_AT_ONCE, False, False),
        ("apply", True, CHANGES_AT_ONCE - 1, True, False),
        ("import", True, BATCH, True, True),
        ("import", True, BATCH, False, False),
    ],
)
def test_the_crash_benchmark_notices_a_lost_write_and_half_a_step(step, old, kept, unfinished, sound):
    def live(count):
        return dict.fromkeys(map(str, range(count)), "live")

    ledger = Ledger({"old": "live"}, Step(step, live(2 * CHANGES_AT_ONCE), Job.GC))
    contents = live(kept) | ({"old": "live"} if old else {})

    ledger.judge(Found(contents, {Job.GC}, {Job.GC} if unfinished else set(), []))

    assert (not ledger.faults) == sound


def test_a_killed_import_is_finished_by_running_it_again(engine, workspace, folder, tmp_path):
    file = chat_file(tmp_path / "chat.jsonl", [f"Dana packed crate {n}." for n in range(BATCH + 9)])
    script = """
        from pathlib import Path
        from memory import Scope
        from memory.workspace import Workspace
        Workspace.open(Path(folder)).import_file(name, Scope(), lambda done, _: done and pause())
    """
    with process(script, folder, str(file)) as child:
        wait_for_pause(child)

    report = engine.import_file(file)

    assert (report.duplicates, report.stored, states(workspace)) == (BATCH, 9, ["ok", "ok"])


def test_a_reembedding_killed_halfway_goes_on_where_it_stopped(endpoint, workspace, folder):
    put(workspace.store, *(record(f"Crate {n} is packed.", scope=Scope()) for n in range(BATCH + 9)))
    workspace.close()
    script = """
        from memory.cli.main import main
        from memory.models.remote.embedder import RemoteEmbedder
        embed = RemoteEmbedder.embed
        RemoteEmbedder.embed = lambda self, texts: pause() if len(texts) == 9 else embed(self, texts)
        main(["reembed", "--models", "openai", "--data-dir", folder])
    """
    with process(script, folder) as child:
        wait_for_pause(child)
    endpoint.embedded.clear()

    with Workspace.open(folder) as halfway:
        assert states(halfway) == ["warning", "ok"]
        assert halfway.embedding.catch_up()
        assert (list(map(len, endpoint.embedded)), states(halfway)) == ([9], ["ok", "ok"])


def test_an_index_corrupted_after_its_process_was_killed_is_rebuilt(folder):
    script = f"""
        engine = Engine.open(folder, models="light")
        engine.remember("{DOG}")
        engine.recall("dog")
        pause()
    """
    with process(script, folder) as child:
        wait_for_pause(child)
    for file in filter(Path.is_file, (folder / "index").rglob("*")):
        with file.open("r+b") as damaged:
            damaged.write(b"\xff" * 512)

    with Workspace.open(folder) as workspace:
        assert (texts(Engine(workspace).recall("puppy").evidence), states(workspace)) == ([DOG], ["ok", "ok"])


def test_a_backup_with_no_room_blames_its_target_and_a_new_store_with_none_opens_later(folder, tmp_path):
    script = f"""
        from pathlib import Path
        from resource import RLIMIT_FSIZE, getrlimit, setrlimit
        from memory.store.database.backup import copy_to_folder
        from memory.store.database.store import Store
        store, usual = Store.in_folder(Path(folder)), getrlimit(RLIMIT_FSIZE)
        setrlimit(RLIMIT_FSIZE, (0, usual[1]))
        attempt(lambda: copy_to_folder(store, Path({str(tmp_path / "backup")!r})))
        attempt(lambda: Store.in_folder(Path(folder, "new")))
        setrlimit(RLIMIT_FSIZE, usual)
        attempt(lambda: Store.in_folder(Path(folder, "new")))
    """

    backup, new, later = outcomes(script, folder)

    assert f"{tmp_path / 'backup'} cannot be written" in backup
    assert ("disk has room" in new, later, list((tmp_path / "backup").iterdir())) == (True, "It worked.", [])


def test_when_no_file_can_grow_each_failure_is_named_and_nothing_is_lost(folder):
    script = f"""
        from resource import RLIMIT_FSIZE, getrlimit, setrlimit
        engine = Engine.open(folder, models="light")
        engine.remember("{DOG}")
        usual = getrlimit(RLIMIT_FSIZE)
        setrlimit(RLIMIT_FSIZE, (0, usual[1]))
        attempt(lambda: engine.remember("{CAT}"))
        attempt(lambda: engine.recall("dog"))
        setrlimit(RLIMIT_FSIZE, usual)
        attempt(lambda: engine.recall("dog"))
        setrlimit(RLIMIT_FSIZE, (0, usual[1]))
        attempt(engine.close)
    """

    write, recall, *later = outcomes(script, folder)

    assert ("disk has room" in write, "free space" in recall, later) == (True, True, ["It worked."] * 2)
    with Workspace.open(folder) as workspace:
        assert (texts(Engine(workspace).find()), states(workspace)) == ([DOG], ["ok", "ok"])


def test_a_full_disk_fails_requests_and_not_the_process(tmp_path):
    mount = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o size=48m tmpfs "$0" && "$@"',
    ]
    if not shutil.which("unshare") or subprocess.run([*mount, tmp_path, "true"], check=False).returncode:
        pytest.skip("A process may not mount a small disk of its own here.")
    script = f"""
        import contextlib, pathlib
        from memory import Engine
        engine = Engine.open("{tmp_path}/data", models="light")
        engine.remember("{DOG}")
        engine.recall("dog")
        for n in range(10):
            engine.remember(f"Parcel {{n}} has arrived.")
        filler = pathlib.Path("{tmp_path}/filler")
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(64 << 20))
        attempt(lambda: engine.remember("{CAT}"))
        attempt(lambda: engine.recall("dog"))
        filler.unlink()
        print(engine.stats().live, engine.recall("puppy").evidence[0].text)
    """
    command = [*mount, tmp_path, sys.executable, "-c", _ATTEMPT + textwrap.dedent(script)]

    write, recall, afterwards = subprocess.check_output(command, text=True).splitlines()

    assert ("disk is full" in write, "MB free" in recall, afterwards) == (True, True, f"11 {DOG}")


def test_a_read_only_folder_is_refused_by_name_and_left_as_it_was():
    script = """
        import os
        Engine.open(folder, models="light").close()  # Imports all that it needs while it may read anything.
        pause()
        if os.geteuid() == 0:  # No permission stops root.
            os.seteuid(65534)
        attempt(lambda: Engine.open(folder))
        attempt(lambda: Engine.open(f"{folder}/new"))
    """
    # Not under pytest's folder, which another user cannot enter.
    with tempfile.TemporaryDirectory() as name, process(_ATTEMPT + textwrap.dedent(script), name) as child:
        wait_for_pause(child)
        before = {file: file.read_bytes() for file in Path(name).rglob("*.*")}
        for path in (*before, Path(name)):
            path.chmod(0o555)

        refusals = finish(child).splitlines()

        assert [name in refusal and "Permission denied" in refusal for refusal in refusals] == [True, True]
        assert {file: file.read_bytes() for file in Path(name).rglob("*.*")} == before


def test_a_store_from_a_newer_version_is_refused_by_every_command_and_untouched(engine, folder, tmp_path):
    engine.remember(DOG)
    engine.close()
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (folder / DATABASE_FILE).read_bytes()
    script = """
        import contextlib
        from memory.cli.main import main
        sys.stderr = sys.stdout
        for command in (["remember", "I like tea."], ["gc"], ["reembed"], ["doctor"], ["backup", name]):
            with contextlib.suppress(SystemExit):
                main([*command, "--data-dir", folder])
    """

    with process(script, folder, str(tmp_path / "backup")) as child:
        said = finish(child).splitlines()

    assert ["newer Memloupe (schema 9999)" in line for line in said] == [True] * 5
    assert (folder / DATABASE_FILE).read_bytes() == before


def test_eight_writers_at_once_meet_no_lock_error_and_lose_no_write(folder, tmp_path):
    """Five processes that chat or write, two that import, and one that runs the scheduler as it writes."""
    script = """
        from pathlib import Path
        from memory.cli.main import main
        from memory.scheduler import Scheduler
        from memory.workspace import Workspace
        workspace = Workspace.open(Path(folder), preset="light")
        workspace.models.embedder()
        engine = Engine(workspace)
        pause()
        if name.endswith(".jsonl"):
            main(["import", name, "--data-dir", folder])  # It exits.
        for n in range(8):
            text = f"I packed crate {n} for {name}."
            engine.ask(text) if name.startswith("tab") else engine.remember(text)
            if name == "scheduler":
                Scheduler(workspace).run_due()
        assert not any(job.failed for job in Scheduler(workspace).status())
    """
    writers, files = ["tab1", "tab2", "agent1", "agent2", "agent3", "scheduler"], ["east", "west"]
    expected = {name: [f"I packed crate {n} for {name}." for n in range(8)] for name in writers + files}
    writers += [str(chat_file(tmp_path / f"{name}.jsonl", expected[name])) for name in files]
    with ExitStack() as running:
        children = [running.enter_context(process(script, folder, name)) for name in writers]
        for child in children:
            wait_for_pause(child)
        for child in children:
            print(file=child.stdin, flush=True)
        for child in children:
            finish(child)

    with Workspace.open(folder) as workspace:
        stored = [memory.text for memory in Engine(workspace).find() if memory.kind != "summary"]
        assert sorted(stored) == sorted(text for lines in expected.values() for text in lines)
        assert states(workspace) == ["ok", "ok"]
