"""The process that benchmarks/crashes.py kills. It reports on what its forerunner left, then works on."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from memory import Engine, ManualClock, Scope
from memory.core.plan import Job
from memory.core.record import Status, new_id
from memory.health import State, examine_storage
from memory.models.local.files import CONFIG, POOLING_CONFIG, TOKENIZER, find_model
from memory.models.registry import PRESETS
from memory.store.database.deployment import LOCAL
from memory.store.logs.journal import Entry
from memory.workspace import Workspace

Contents = dict[str, str]  # The state of each memory, by its text.
Effect = dict[str, str | None]  # What a step does to the contents. None removes a memory.

_START = datetime(2026, 1, 5, tzinfo=UTC)
_NOW = _START + timedelta(days=100)  # What was stored at the start has expired.
_MESSAGES = 270  # More than two batches.
_VECTORS_CHECKED = 12
_EMBEDDER = PRESETS["light"].embedder


@dataclass(frozen=True, slots=True)
class Found:
    contents: Contents
    in_force: set[Job]  # The jobs whose latest run has not been undone.
    unfinished: set[Job]  # Those of them that the journal lists as unfinished.
    faults: list[str]


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    effect: Effect
    job: Job | None = None  # Whose journal entry it writes or undoes.


def seed(root: Path, parent: Connection) -> None:
    """A workspace of expired memories, and a second real embedder: the first one, pooled another way."""
    model, weights = find_model(_EMBEDDER, lambda *_: None)
    (root / "model" / POOLING_CONFIG).parent.mkdir(parents=True)
    (root / "model" / POOLING_CONFIG).write_text(json.dumps({"pooling_mode_cls_token": True}))
    for link, target in ((CONFIG, CONFIG), (TOKENIZER, TOKENIZER), ("model.onnx", weights)):
        (root / "model" / link).symlink_to(model / target)
    with _open(root, _START, preset="light") as workspace:
        Engine(workspace).import_file(_chat_file(root)[0])
        parent.send(_look(workspace))


def work(root: Path, kind: str | None, parent: Connection) -> None:
    """Announce each step and then acknowledge it, until killed. With no `kind`, only report."""
    workspace = _open(root, _NOW)
    parent.send(_look(workspace))

    @contextmanager
    def step(name: str, effect: Effect) -> Iterator[None]:
        parent.send(Step(name, effect, _JOBS.get(kind or "")))
        yield
        parent.send(None)

    while kind:
        if kind == "re-embed":
            other = str(root / "model") if workspace.models.choice.embedder == _EMBEDDER else _EMBEDDER
            os.environ["MEMLOUPE_EMBEDDER"] = other
            workspace.close()
            with step(kind, {}):
                workspace = _open(root, _NOW, reembed=True)
                workspace.embedding.catch_up()
        else:
            name, effect, act = _NEXT[kind](workspace)
            with step(name, effect):
                act()
        with step("index", {}):
            workspace.index.catch_up()


Next = tuple[str, Effect, Callable[[], object]]


def _write(workspace: Workspace) -> Next:
    text = f"Parcel {new_id()[-12:]} arrived at the depot."
    return "write", {text: Status.LIVE}, partial(Engine(workspace).remember, text)


def _import(workspace: Workspace) -> Next:
    if entry := _in_force(workspace, Job.IMPORT):  # Which keeps the workspace small.
        return _undo(workspace, entry)
    file, texts = _chat_file(workspace.folder.parent)
    return "import", dict.fromkeys(texts, Status.LIVE), partial(Engine(workspace).import_file, file)


def _collect(workspace: Workspace) -> Next:
    if entry := _in_force(workspace, Job.GC):
        return _undo(workspace, entry)
    engine = Engine(workspace)
    plan = engine.plan("gc")
    return (
        "apply",
        {c.memory.text: _state(c.memory.status) for c in plan.changes()},
        partial(engine.apply, plan),
    )


_NEXT = {"write": _write, "import": _import, "apply": _collect, "undo": _collect}
_JOBS = {"import": Job.IMPORT, "apply": Job.GC, "undo": Job.GC}


def _undo(workspace: Workspace, entry: Entry) -> Next:
    with workspace.store.read() as tx:
        changes = [change for group in tx.changes.groups_to_undo(entry.id) for change in group]
        held = tx.memories(Scope(), _NOW).by_id(change.memory_id for change in changes)
    effect: Effect = {held[c.memory_id].text: c.before and _state(c.before.status) for c in changes}
    return "undo", effect, partial(Engine(workspace).undo, entry.id)


def _in_force(workspace: Workspace, job: Job) -> Entry | None:
    """The last such job since the start, unless it has been undone."""
    with workspace.store.read() as tx:
        entries = tx.journal(Scope()).entries(limit=1, jobs=[job])
    return next((entry for entry in entries if entry.at == _NOW and not entry.undone_at), None)


def _look(workspace: Workspace) -> Found:
    faults = [found.detail for found in examine_storage(workspace) if found.state is State.FAILED]
    with workspace.store.read() as tx:
        entries = tx.feed.entries(tx.feed.all_ids())
    contents = {memory.text: _state(memory.status) for memory, _ in entries}
    if len(contents) < len(entries):
        faults.append("A memory is there twice.")
    embedded = [(memory.search_text, vector) for memory, vector in entries if vector is not None]
    if sample := embedded[:: len(embedded) // _VECTORS_CHECKED + 1]:
        texts, vectors = zip(*sample, strict=True)
        if not np.allclose(workspace.models.embedder().embed(texts), vectors, atol=1e-3):
            faults.append("Some vectors are not the recorded embedder's.")
    if not workspace.embedding.catch_up():
        faults.append("The re-embedding could not be finished.")
    latest = [entry for job in (Job.IMPORT, Job.GC) if (entry := _in_force(workspace, job))]
    return Found(contents, {e.job for e in latest}, {e.job for e in latest if not e.finished}, faults)


def _state(status: Status) -> str:
    return Status.LIVE if status is Status.EXPIRED else status


def _open(root: Path, now: datetime, *, preset: str | None = None, reembed: bool = False) -> Workspace:
    clock = ManualClock(now)
    return Workspace.open(root / "data", clock=clock, preset=preset, reembed=reembed, deployment=LOCAL)


def _chat_file(root: Path) -> tuple[Path, list[str]]:
    order = new_id()[-6:]
    texts = [f"Dana packed crate {number} of order {order}." for number in range(_MESSAGES)]
    file = root / f"{order}.jsonl"
    file.write_text("".join(json.dumps({"role": "user", "content": text}) + "\n" for text in texts))
    return file, texts
