"""Kills a working process at a random moment, again and again on one workspace, and checks what is left.

    uv run python -m benchmarks.crashes [ROUNDS]

Each process announces a step and its effect, takes it, and acknowledges it. After the kill the next one
must find every acknowledged effect, whole batches of the step that was under way, a sound store, an index
that agrees with it point by point, and no vector of another embedder.
"""

import multiprocessing
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crashes_worker import Contents, Effect, Found, Step, seed, work
from memory.writing.batches import CHANGES_AT_ONCE
from memory.writing.embedding import BATCH

KINDS = ("write", "import", "apply", "undo", "re-embed")
_OVERSHOOT = 1.2  # So that some kills land in the indexing that follows a step.

# Forked from a process that has done the imports, which take longer than a round's work.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["benchmarks.crashes_worker", "memory.models.local.embedder"])


@dataclass(slots=True)
class Ledger:
    """What the workspace must hold, going only by what the processes said."""

    contents: Contents
    under_way: Step | None = None
    acknowledged: int = 0
    seconds: dict[str, float] = field(default_factory=dict)  # How long each kind of step last took.
    kills: Counter[tuple[str, str]] = field(default_factory=Counter)  # By step, and how much of it was kept.
    faults: list[str] = field(default_factory=list)

    def hear(self, step: Step | None) -> None:
        if step is None and self.under_way:
            self.contents = _after(self.contents, self.under_way.effect)
            self.acknowledged += 1
        self.under_way = step

    def judge(self, found: Found) -> None:
        step = self.under_way or Step("between steps", {})
        if kept := self._kept(step, found):
            self.kills[step.name, kept] += 1
        else:
            self.faults.append(f"Killed in {step.name}: a write was lost, or a step was left half done.")
        self.faults += [f"Killed in {step.name}: {fault}" for fault in found.faults]
        self.contents, self.under_way = found.contents, None

    def _kept(self, step: Step, found: Found) -> str | None:
        whole = _after(self.contents, step.effect)
        if found.contents == self.contents:
            return "none" if step.effect else "unchanged"
        if found.contents == whole:
            return "all"
        # A long step commits in batches, and the journal must then show that it did not end.
        texts = {*self.contents, *whole, *found.contents}
        in_part = all(found.contents.get(t) in (self.contents.get(t), whole.get(t)) for t in texts)
        done = sum(found.contents.get(text) != self.contents.get(text) for text in texts)
        at_a_boundary = done % (BATCH if step.name == "import" else CHANGES_AT_ONCE) == 0
        listed = found.in_force if step.name == "undo" else found.unfinished
        return "whole batches" if in_part and at_a_boundary and step.job in listed else None


def crash(root: Path, rounds: int, progress: Callable[[int], object] = lambda _: None) -> Ledger:
    chance = random.Random(0)
    with _started(seed, root) as (process, heard):
        ledger = Ledger(heard.recv().contents)
        process.join()
    for number in range(rounds + 1):
        kind = KINDS[number % len(KINDS)] if number < rounds else None
        with _started(work, root, kind) as (process, heard):
            found = heard.recv()
            if number:
                ledger.judge(found)
            if kind:
                _kill_during(kind, process, heard, ledger, chance)
        progress(number)
    return ledger


def _kill_during(
    kind: str, process: BaseProcess, heard: Connection, ledger: Ledger, chance: random.Random
) -> None:
    deadline, began = None, 0.0
    while deadline is None or heard.poll(max(0, deadline - time.monotonic())):
        step = heard.recv()
        if step:
            began = time.monotonic()
            if deadline is None and step.name == kind and kind in ledger.seconds:
                deadline = began + chance.uniform(0, _OVERSHOOT * ledger.seconds[kind])
        elif ledger.under_way:
            ledger.seconds[ledger.under_way.name] = time.monotonic() - began
        ledger.hear(step)
    process.kill()
    with suppress(EOFError, OSError):  # It may have died in the middle of a message.
        while True:
            ledger.hear(heard.recv())


@contextmanager
def _started(target: Callable[..., None], *arguments: object) -> Iterator[tuple[BaseProcess, Connection]]:
    heard, said = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=target, args=(*arguments, said))
    process.start()
    said.close()
    try:
        yield process, heard
    finally:
        process.kill()
        process.join()
        heard.close()


def _after(contents: Contents, effect: Effect) -> Contents:
    return {text: state for text, state in (contents | effect).items() if state}


def main(rounds: int) -> None:
    with TemporaryDirectory() as root:
        ledger = crash(
            Path(root), rounds, lambda done: print(f"{done} of {rounds}", end="\r", file=sys.stderr)
        )
    print(f"{rounds} kills, {ledger.acknowledged:,} acknowledged steps, {len(ledger.faults)} faults")
    print("| Killed in | Kept of that step | Kills |\n|---|---|---|")
    for (step, kept), count in sorted(ledger.kills.items()):
        print(f"| {step} | {kept} | {count} |")
    sys.exit("\n".join(ledger.faults) or 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
