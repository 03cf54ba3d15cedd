"""Real second processes on one data folder."""

import subprocess
import sys
import textwrap
from contextlib import contextmanager

from memory import Engine, Scope
from tests.store.records import texts

_PRELUDE = """
import sys
from memory import Engine
folder, name = sys.argv[1:]

def pause():
    print("paused", flush=True)
    input()
"""


@contextmanager
def process(script, folder, name="child"):
    command = [sys.executable, "-c", _PRELUDE + textwrap.dedent(script), folder, name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child
        finally:
            child.kill()


def wait_for_pause(child):
    assert child.stdout.readline() == "paused\n"


def finish(child):
    output, _ = child.communicate("\n")
    assert child.returncode == 0
    return output.strip()


def test_each_process_sees_what_the_other_writes(folder):
    script = """
        engine = Engine.open(folder)
        engine.remember("My dog is called Bori.")
        engine.recall("dog")
        pause()
        print(engine.recall("What is my cat called?").evidence[0].text)
    """
    with Engine.open(folder, models="light") as engine:
        assert not engine.recall("dog").candidates
        with process(script, folder) as child:
            wait_for_pause(child)
            assert texts(engine.recall("dog").evidence) == ["My dog is called Bori."]
            engine.remember("My cat is called Nabi.")
            assert finish(child) == "My cat is called Nabi."


def test_processes_that_open_a_new_folder_and_write_at_once_lose_nothing(folder):
    script = """
        pause()
        with Engine.open(folder, models="light") as engine:
            for n in range(10):
                engine.remember(f"Parcel {n} of {name} has arrived.")
                engine.remember(f"The shared shelf {n} is full.")
                engine.remember(f"The last parcel is {name} {n}.", key="last")
            print(len(engine.recall("parcel", k=1).evidence))
    """
    with process(script, folder, "a") as a, process(script, folder, "b") as b, process(script, folder) as c:
        for child in (a, b, c):
            wait_for_pause(child)
        for child in (a, b, c):
            print(file=child.stdin, flush=True)
        assert [finish(child) for child in (a, b, c)] == ["1"] * 3

    with Engine.open(folder) as engine:
        stats = engine.stats()
    assert (stats.live, stats.superseded) == (30 + 10 + 1, 29)


def test_a_killed_process_keeps_what_it_committed_and_leaves_no_lock(folder):
    script = """
        from pathlib import Path
        from memory.workspace import Workspace
        workspace = Workspace.open(Path(folder), preset="light")
        engine = Engine(workspace)
        engine.remember("My dog is called Bori.")
        engine.recall("dog")
        with workspace.store.write() as tx:
            tx.connection.exec_driver_sql("DELETE FROM memories")
            pause()
    """
    with process(script, folder) as child:
        wait_for_pause(child)

    with Engine.open(folder) as engine:
        assert texts(engine.recall("puppy", scope=Scope()).evidence) == ["My dog is called Bori."]
        assert engine.remember("My cat is called Nabi.").outcome == "stored"
    assert not (folder / "index" / "1").exists()


def test_importing_memory_and_counting_load_no_model_or_ui_library(folder):
    script = """
        with Engine.open(folder) as engine:
            engine.stats()
        print(*sys.modules)
    """
    with process(script, folder) as child:
        loaded = set(finish(child).split())

    heavy = {
        "onnx",
        "onnxruntime",
        "tokenizers",
        "huggingface_hub",
        "openai",
        "streamlit",
        "plotly",
        "pandas",
    }
    assert "memory" in loaded
    assert loaded & heavy == set()
