"""The memory that reading a large chat export takes, and how near an import comes to its embedder."""

import json
import random
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import parser_for
from memory import Scope
from memory.workspace import Workspace
from memory.writing.embedding import BATCH

_WHO = ("I", "We", "My sister", "The team", "Our landlord", "The vet", "Ines", "The night shift")
_DID = ("ordered", "checked", "decided on", "talked about", "repaired", "will collect", "prefers", "paid for")
_WHAT = ("the boiler", "a ferry ticket", "the release notes", "two tomato plants", "the invoice", "a kayak")
_HOW = (
    "before the frost",
    "near the old market",
    "after a long wait",
    "for 40 euros",
    "with Omar",
    "on Friday",
)


def conversations() -> Iterator[dict[str, object]]:
    """Invented talk in ChatGPT's layout: 20 messages, of 1 to 3 sentences asked and 2 to 12 answered."""
    chance = random.Random(0)

    def talk(fewest: int, most: int) -> str:
        count = chance.randint(fewest, most)
        return " ".join(" ".join(map(chance.choice, (_WHO, _DID, _WHAT, _HOW))) + "." for _ in range(count))

    for chat in range(10**9):
        mapping = {}
        for n in range(20):
            role, text = ("assistant", talk(2, 12)) if n % 2 else ("user", f"{talk(1, 3)} That was {chat}.")
            content = {"content_type": "text", "parts": [text]}
            message = {
                "id": f"{chat}-{n}",
                "author": {"role": role},
                "create_time": 1.7e9 + n,
                "content": content,
            }
            mapping[f"{chat}-{n}"] = {"message": message, "parent": f"{chat}-{n - 1}"}
        yield {"id": str(chat), "title": f"Chat {chat}", "mapping": mapping, "current_node": f"{chat}-19"}


def write_export(path: Path, size: float) -> Path:
    with path.open("w") as out:
        for number, conversation in enumerate(conversations()):
            out.write(("," if number else "[") + json.dumps(conversation))
            if out.tell() >= size:
                break
        out.write("]")
    return path


def reading(workspace: Workspace, file: Path) -> None:
    started = time.process_time()
    messages = len(workspace.importer.read(file))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux counts it in kilobytes.
    print(
        f"Read {file.stat().st_size / 1e6:.0f} MB, {messages:,} messages, in "
        f"{time.process_time() - started:.0f} s of CPU. The whole process peaked at {peak:.0f} MB."
    )


def storing(workspace: Workspace, file: Path) -> None:
    """The embedder's share is timed within the import, so that a busy machine slows both alike."""
    embedder = workspace.models.embedder()
    embedder.embed(["Warm up."] * BATCH)
    embed, embedding = embedder.embed, []

    def timed(texts: list[str]) -> object:
        started = time.perf_counter()
        vectors = embed(texts)
        embedding.append(time.perf_counter() - started)
        return vectors

    embedder.embed = timed  # type: ignore[assignment,method-assign]
    started = time.perf_counter()
    stored = workspace.import_file(file, Scope()).stored
    whole = time.perf_counter() - started
    print(
        f"Stored {stored:,} messages at {stored / whole:.0f} a second. The embedder alone took them at "
        f"{stored / sum(embedding):.0f}, so the import reaches {sum(embedding) / whole:.0%} of its speed."
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--read", type=float, default=200, metavar="MB", help="the export that is only read")
    parser.add_argument("--store", type=float, default=1, metavar="MB", help="the export that is stored")
    arguments = parser.parse_args()
    preset = "light" if arguments.setup == "light" else "local"
    with TemporaryDirectory() as folder, Workspace.open(Path(folder, "data"), preset=preset) as workspace:
        reading(workspace, write_export(Path(folder, "large.json"), arguments.read * 1e6))
        storing(workspace, write_export(Path(folder, "small.json"), arguments.store * 1e6))


if __name__ == "__main__":
    main()
