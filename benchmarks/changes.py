"""Two short statements, the second of which changes the first or only looks as if it did, and a question."""

import json
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from benchmarks.harness import Bench, open_bench, parser_for, report, sample
from memory import Scope, Verdict
from memory.core.turn import Turn

PAIRS = Path(__file__).with_name("changes.json")


@dataclass(frozen=True, slots=True)
class Pair:
    split: str
    changed: bool
    earlier: str
    later: str
    question: str


def read(split: str) -> list[Pair]:
    pairs = (Pair(**fields) for fields in json.loads(PAIRS.read_text(encoding="utf-8"))["pairs"])
    return [pair for pair in pairs if pair.split == split]


def tell(bench: Bench, pair: Pair) -> Scope:
    scope = Scope(user=uuid4().hex)
    for statement in (pair.earlier, pair.later):
        bench.engine.ask(statement, scope=scope, conversation=uuid4().hex)
        bench.clock.advance(timedelta(days=1))
    return scope


def leads_with(turn: Turn, statement: str) -> bool:
    cited = turn.citations[0].number if turn.verdict is Verdict.ANSWER and turn.citations else None
    return turn.trace is not None and any(
        (e.number, e.text) == (cited, statement) for e in turn.trace.evidence
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--split", choices=("held-out", "calibration"), default="held-out")
    parser.add_argument("--sample", type=int, help="how many pairs to take (default: all)")
    options = parser.parse_args()

    newest_first, offered, wrongly_offered = [], [], []
    with open_bench(options.setup, options.without) as bench:
        for pair in sample(read(options.split), options.sample):
            scope = tell(bench, pair)
            turn = bench.engine.ask(pair.question, scope=scope)
            is_offered = len(bench.engine.plan("supersede", scope=scope)) > 0
            (offered if pair.changed else wrongly_offered).append(is_offered)
            if pair.changed:
                newest_first.append(leads_with(turn, pair.later))
    report("a change: the new value is cited first", newest_first)
    report("a change: Replace is offered", offered)
    report("no change: both stand", (not is_offered for is_offered in wrongly_offered))


if __name__ == "__main__":
    main()
