"""What takes a fresh process: resident memory, and an import beside the embedder alone."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import corpus
from benchmarks.speed.timing import milliseconds, report
from memory import Engine
from memory.store.memories.rows import in_batches
from memory.workspace import Workspace
from memory.writing.embedding import BATCH

_IMPORTED = 2_000
_RESIDENT = """
import pathlib, re, sys
import memory.ui.frame
with memory.Engine.open(sys.argv[1]) as engine:
    for query in sys.argv[2:]:
        assert not engine.recall(query).degraded
    print(re.search(r"VmHWM:\\s+(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def measure_memory(folder: Path) -> None:
    """On Linux."""
    command = [sys.executable, "-c", _RESIDENT, str(folder), *corpus.questions(10, seed=7)]
    report(
        "Peak resident memory, both models and Streamlit", int(subprocess.check_output(command)) / 1024, "MiB"
    )


def measure_import() -> None:
    with TemporaryDirectory() as name, Workspace.open(Path(name, "data"), preset="local") as workspace:
        texts, embedder = corpus.messages(_IMPORTED, seed=8), workspace.models.embedder()
        file = Path(name, "messages.jsonl")
        file.write_text("\n".join(json.dumps({"role": "user", "content": text}) for text in texts))

        imported = milliseconds(lambda: Engine(workspace).import_file(file))
        stored = [memory.search_text for memory in Engine(workspace).find()]
        embedded = milliseconds(lambda: [embedder.embed(batch) for batch in in_batches(stored, BATCH)])
    report("Import", len(stored) / imported * 1000, "a second")
    report("The embedder alone, on the same texts", len(stored) / embedded * 1000, "a second")
