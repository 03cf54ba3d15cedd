"""Recall among everything that one LongMemEval user said. PATH is as for benchmarks.longmemeval."""

import gzip
import json
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import Bench, open_bench, parser_for, report, sample
from memory import Scope, Verdict
from memory.core.text import clean
from memory.core.trace import Trace

_SHOWN = ("role", "content", "timestamp", "conversation_id")  # The engine never sees which are gold.
_OPENING = 60


def ask(bench: Bench, entry: dict[str, Any]) -> Trace:
    scope = Scope(user=entry["id"])
    bench.clock.advance(max(datetime.fromisoformat(entry["asked_at"]) - bench.clock.now(), timedelta(0)))
    with TemporaryDirectory() as folder:
        log = Path(folder, "said.jsonl")
        lines = (json.dumps({name: message[name] for name in _SHOWN}) for message in entry["messages"])
        log.write_text("\n".join(lines), encoding="utf-8")
        bench.engine.import_file(log, scope=scope)
    return bench.engine.recall(entry["question"], scope=scope, k=10, token_budget=6000)


def has_every_gold_turn(entry: dict[str, Any], trace: Trace) -> bool:
    """A long message is stored in chunks, and any of them counts."""
    gold = [clean(message["content"]) for message in entry["messages"] if message["gold"]]
    return all(any(item.memory.text[:_OPENING] in turn for item in trace.evidence) for turn in gold)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--sample", type=int, help="how many questions to ask (default: all)")
    parser.add_argument("--skip", type=int, default=0, help="leave out the sample's first questions")
    options = parser.parse_args()

    with gzip.open(options.path, "rt", encoding="utf-8") as lines:
        entries = sample(list(map(json.loads, lines)), options.sample)[options.skip :]
    found, answered, declined = defaultdict(list), [], []
    with open_bench(options.setup, options.without) as bench:
        for entry in sorted(entries, key=lambda entry: entry["asked_at"]):  # A clock only moves forward.
            trace = ask(bench, entry)
            if entry["type"] == "abstention":
                declined.append(trace.verdict is not Verdict.ANSWER)
            else:
                found[entry["type"]].append(has_every_gold_turn(entry, trace))
                answered.append(trace.verdict is Verdict.ANSWER)
    for kind, outcomes in sorted(found.items()):
        report(kind, outcomes)
    report("every gold turn among ten", (outcome for outcomes in found.values() for outcome in outcomes))
    report("answerable, answered", answered)
    report("unanswerable, declined", declined)


if __name__ == "__main__":
    main()
