"""PrefEval (Zhao et al., 2025): does a stated preference reach the prompt for a later request?

    python -m benchmarks.prefeval prefeval.jsonl --half held

The file has a `topic`, a `preference` and a `question` on each line. Each user states five preferences of
every topic. A week later, `before_llm_call` is given their requests. Settings are chosen on the requests of
half the topics, and the other half is reported.
"""

import json
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import mean

from benchmarks.harness import open_bench, parser_for, report, sample
from memory import Scope
from memory.core.text import count_tokens

_OF_EACH_TOPIC = 5
_LARGEST_BLOCK = 800  # Tokens.


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", choices=("tuning", "held"), default="held", help="whose requests to ask")
    parser.add_argument("--users", type=int, default=6, help="each has 25 requests, with ten topics")
    arguments = parser.parse_args()
    by_topic = defaultdict(list)
    for row in map(json.loads, arguments.file.read_text(encoding="utf-8").splitlines()):
        by_topic[row["topic"]].append(row)
    asked = sorted(by_topic)[arguments.half == "held" :: 2]

    results = []
    with open_bench(arguments.setup) as bench:
        for user in range(arguments.users):
            scope, first = Scope(user=f"user-{user}"), user * _OF_EACH_TOPIC
            own = [row for rows in by_topic.values() for row in sample(rows, first + _OF_EACH_TOPIC)[first:]]
            for row in sample(own, None, seed=user):
                bench.engine.remember(row["preference"], scope=scope)
            bench.clock.advance(timedelta(weeks=1))
            for row in (row for row in own if row["topic"] in asked):
                briefing = bench.engine.hooks.before_llm_call(row["question"], scope=scope)
                in_evidence = any(item.text == row["preference"] for item in briefing.evidence)
                in_block = json.dumps(row["preference"], ensure_ascii=False) in briefing.block
                results.append((in_evidence, in_block, count_tokens(briefing.block)))

    report("In the evidence", (in_evidence for in_evidence, _, _ in results))
    report("In the block", (in_block for _, in_block, _ in results))
    report(
        f"In a block of at most {_LARGEST_BLOCK} tokens", (ok and n <= _LARGEST_BLOCK for _, ok, n in results)
    )
    sizes = [size for *_, size in results]
    print(f"The block has {mean(sizes):.0f} tokens on average, and {max(sizes)} at most.")


if __name__ == "__main__":
    main()
